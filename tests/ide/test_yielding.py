"""What an editor asks for on its own gives way to the next keystroke."""

import pytest
from lsprotocol import types

from acc_lsp.lsp import jobs
from tests.ide.support import FAMILY
from tests.support.in_process import LocalServer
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


@pytest.mark.parametrize("method", AUTOMATIC.split())
def test_a_keystroke_goes_first(monkeypatch, method):
    monkeypatch.setattr(jobs, "STEP_SECONDS", -1)
    outline = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
    output = []
    local = LocalServer(output.append, {"textDocument": outline})
    server = local.server
    local.open(FAMILY + "\n" * 400)
    while server.has_work:
        server.work()
    output.clear()

    local.send(f"textDocument/{method}", PARAMS, id=2)
    for _ in range(3):
        server.work()
    local.change({"range": {"start": START, "end": START}, "text": "\n"})
    server.work()
    refusal, diagnostics = output
    assert refusal["error"]["code"] == types.LSPErrorCodes.ContentModified
    assert diagnostics["params"]["version"] == 1
    assert not server.has_work
