"""The start and the end of a session, as LSP 3.17 specifies them."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

from acc_lsp.ide.highlighting import Style
from acc_lsp.lsp import offers
from tests.lsp.wire import TOP, insertion, serving
from tests.support.in_process import LocalServer
from tests.support.lsp import COMMAND, ENVIRONMENT

IMPORTS_AT_START = """
import io, sys
from acc_lsp.lsp.main import create_server

protocol = create_server().protocol
protocol.set_writer(output := io.BytesIO())
params = {"capabilities": {}}
protocol.receive({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
assert b"hoverProvider" in output.getvalue()
print(*(name for name in sys.modules if name.startswith(("acc_lsp.", "xdsl"))))
"""


def test_requests_out_of_turn_get_the_specified_errors():
    with serving(initialize=False) as wire:
        assert wire.ask("hover", position=TOP)["error"]["code"] == -32002
        assert wire.call("shutdown")["error"]["code"] == -32002
        wire.send(insertion(1, "dropped"))
        assert "result" in wire.call("initialize", capabilities={})
        assert wire.call("initialize", capabilities={})["error"]["code"] == -32600
        assert wire.open("acc.init\n") == []
        assert wire.call("shutdown")["result"] is None
        wire.send(insertion(1, "dropped"))
        assert wire.ask("hover", position=TOP)["error"]["code"] == -32600
        wire.send({"method": "exit"})
        assert wire.ending() == (0, "")


def test_exit_without_shutdown_is_status_1():
    with serving(initialize=False) as wire:
        wire.send({"method": "exit"})
        assert wire.ending() == (1, "")


def test_unknown_enum_values_are_passed_over():
    numbers, words = {"valueSet": [1, 99]}, ["newer", "markdown"]
    item = {"documentationFormat": words, "tagSupport": numbers, "insertTextModeSupport": numbers}
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {
            "workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "newer"},
            "symbol": {"symbolKind": numbers, "tagSupport": numbers},
        },
        "textDocument": {
            "hover": {"contentFormat": words},
            "completion": {"completionItem": item, "completionItemKind": numbers},
            "publishDiagnostics": {"tagSupport": numbers},
            "rename": {"prepareSupportDefaultBehavior": 99},
            "foldingRange": {"foldingRangeKind": {"valueSet": ["newer"]}},
            "semanticTokens": {
                "requests": {},
                "tokenTypes": [],
                "tokenModifiers": [],
                "formats": ["newer"],
            },
            "newerFeature": {},
        },
    }
    with serving(capabilities=capabilities, trace="newer") as wire:
        assert wire.capabilities["positionEncoding"] == "utf-8"
        wire.open("acc.init\n")
        assert wire.ask("hover", position=TOP)["result"]["contents"]["kind"] == "markdown"
        assert wire.ask("completion", position=TOP, context={"triggerKind": 99})["result"]


def test_header_names_are_not_case_sensitive():
    message = {"jsonrpc": "2.0", "id": 5, "method": "initialize", "params": {"capabilities": {}}}
    body = json.dumps(message).encode()
    headers = b"CONTENT-TYPE: application/vscode-jsonrpc\r\ncontent-length:%d\r\n\r\n" % len(body)
    with serving(initialize=False) as wire:
        wire.process.stdin.write(headers + body)
        wire.process.stdin.flush()
        assert "capabilities" in wire.answer(5)["result"]


@pytest.mark.parametrize("way", ["flag", "initialize"])
def test_the_server_ends_when_its_client_has_gone(way):
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as client:
        flags = [f"--clientProcessId={client.pid}"] if way == "flag" else []
        with serving(COMMAND, *flags, processId=None if flags else client.pid) as wire:
            assert wire.open("acc.init\n") == []
            client.communicate(b"\n")
            assert wire.ending() == (1, "")


def test_initialize_is_answered_before_any_feature_is_imported():
    run = [sys.executable, "-c", IMPORTS_AT_START]
    imported = subprocess.check_output(run, env=ENVIRONMENT, text=True).split()
    assert {name.split(".")[1] for name in imported} == {"lsp"}
    assert not [name for name in imported if ".features" in name]


def test_what_is_offered_is_what_the_features_handle():
    server = LocalServer(lambda _: None, {"textDocument": {"diagnostic": {}}}).server
    server.load_features()
    offered = set(offers.methods(server.client_capabilities.text_document))
    requests = {method for method in server.handlers if types.METHOD_TO_TYPES[method][1]}
    assert offered <= set(server.handlers)
    assert requests - offered == {types.WORKSPACE_EXECUTE_COMMAND}
    assert sorted(server.commands) == sorted(offers.COMMANDS)
    styles = [style.name.lower().replace("_member", "Member") for style in Style]
    assert list(offers.TOKEN_TYPES) == styles
