"""What an editor asks for on its own gives way to the next keystroke."""

import json

import pytest
from lsprotocol import types

from acc_lsp.lsp import jobs
from acc_lsp.lsp.main import create_server
from tests.ide.support import FAMILY
from tests.support.lsp import URI

START = {"line": 0, "character": 0}
PARAMS = {
    "textDocument": {"uri": URI},
    "position": {"line": 2, "character": 12},
    "range": {"start": START, "end": {"line": 99, "character": 0}},
}
AUTOMATIC = (
    "semanticTokens/full semanticTokens/range codeLens inlayHint documentSymbol foldingRange "
    "documentLink documentHighlight"
)


class Output(list):
    def write(self, frame):
        self.append(json.loads(frame.partition(b"\r\n\r\n")[2]))


@pytest.mark.parametrize("method", AUTOMATIC.split())
def test_a_keystroke_goes_first(monkeypatch, method):
    monkeypatch.setattr(jobs, "STEP_SECONDS", -1)
    server, output = create_server(), Output()
    server.protocol.set_writer(output)

    def send(method, params, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        server.protocol.handle_message(server.protocol.structure_message(message))

    outline = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
    send("initialize", {"processId": None, "capabilities": {"textDocument": outline}}, id=1)
    item = {"uri": URI, "languageId": "mlir", "version": 1, "text": FAMILY}
    send("textDocument/didOpen", {"textDocument": item})
    server.work()
    output.clear()
    send(f"textDocument/{method}", PARAMS, id=2)
    for _ in range(3):
        server.work()
    change = {"range": {"start": START, "end": START}, "text": "\n"}
    document = {"uri": URI, "version": 2}
    send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
    server.work()
    refusal, diagnostics = output
    assert refusal["error"]["code"] == types.LSPErrorCodes.ContentModified
    assert diagnostics["params"]["version"] == 2
    assert not server.has_work
