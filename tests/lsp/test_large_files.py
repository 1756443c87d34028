"""What the server keeps of a long text gives the answers of a fresh open, after any edits."""

import random

import pytest

from acc_lsp.text.buffer import Buffer
from tests.support.edits import random_edit
from tests.support.in_process import LocalServer
from tests.support.lsp import URI
from tests.support.programs import kernels

TEXT = kernels(45)
WHOLE_FILE = ("documentSymbol", "foldingRange", "documentLink", "codeLens")
NESTS = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}}
RELATES = {"publishDiagnostics": {"relatedInformation": True}}


class Client:
    def __init__(self, text, capabilities):
        self.received = []
        self.local = LocalServer(self.received.append, capabilities)
        self.local.open(text)

    def finish(self):
        while self.local.server.loop.work():
            pass

    def ask(self, method, **params):
        self.local.send(f"textDocument/{method}", {"textDocument": {"uri": URI}, **params}, id=2)
        self.finish()
        return next(one["result"] for one in reversed(self.received) if "result" in one)

    def edit(self, extent, text):
        start, end = ({"line": line, "character": column} for line, column in extent)
        self.local.change({"range": {"start": start, "end": end}, "text": text})

    def pushed(self):
        self.finish()
        pushes = (one for one in self.received if one.get("method", "").endswith("Diagnostics"))
        return [one["params"]["diagnostics"] for one in pushes]


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr("acc_lsp.lsp.diagnostics._PAUSE_SECONDS", 0)


@pytest.mark.parametrize("seed", range(4))
def test_answers_after_edits(seed):
    capabilities = {
        "textDocument": NESTS | RELATES if seed % 2 else {},
        "general": {"positionEncodings": ["utf-32"]},
    }
    chooser, buffer, client = random.Random(seed), Buffer(TEXT), Client(TEXT, capabilities)
    tokens = client.ask("semanticTokens/full")
    data = tokens["data"]
    for step in range(8):
        for _ in range(2):
            edit = random_edit(chooser, buffer)
            buffer.replace(*edit)
            client.edit(*edit)
        fresh = Client(buffer.text, capabilities)
        fresh.local.server.documents[URI].document._lazy_from = None
        assert client.pushed()[-1] == fresh.pushed()[-1], step
        for method in WHOLE_FILE:
            assert client.ask(method) == fresh.ask(method), (step, method)
        tokens = client.ask("semanticTokens/full/delta", previousResultId=tokens["resultId"])
        for change in tokens["edits"]:
            data[change["start"] : change["start"] + change["deleteCount"]] = change["data"]
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}}
        assert data == fresh.ask("semanticTokens/range", range=everything)["data"], step


def test_whole_file_answers_leave_no_trees():
    client = Client(TEXT, {"textDocument": NESTS})
    bodies = client.local.server.documents[URI].document.sections[0].index.bodies
    before = list(bodies.in_use)
    for method in (*WHOLE_FILE, "semanticTokens/full"):
        client.ask(method)
    assert list(bodies.in_use) == before


def test_errors_go_out_before_the_slow_checks_have_run():
    client = Client(TEXT, {})
    first = client.pushed()[-1]
    client.edit(((8, 6), (8, 6)), "func.call @helper1(%m) : (i32) -> ()\n")
    *_, quick, complete = client.pushed()
    assert [len(quick), len(complete)] == [len(first) + 1, len(first) + 2]


@pytest.mark.parametrize("can_refresh", [True, False])
def test_a_client_that_pulls_gets_the_slow_findings_too(can_refresh):
    workspace = {"diagnostics": {"refreshSupport": can_refresh}}
    client = Client(TEXT, {"textDocument": {"diagnostic": {}}, "workspace": workspace})
    count = len(client.ask("diagnostic")["items"])
    client.edit(((8, 6), (8, 6)), "func.call @helper1(%n) : (i32) -> ()\n")
    answered = len(client.ask("diagnostic")["items"])
    is_refreshed = client.received[-1].get("method") == "workspace/diagnostic/refresh"
    assert answered == count + 1 or (can_refresh and is_refreshed)
    assert len(client.ask("diagnostic")["items"]) == count + 1


def test_a_fault_in_the_checker_fails_the_pull_that_waits_for_it(monkeypatch, caplog):
    monkeypatch.setattr("acc_lsp.checks.diagnostics.Checker.step", lambda _: 1 / 0)
    client = Client(TEXT, {"textDocument": {"diagnostic": {}}})
    client.local.send("textDocument/diagnostic", {"textDocument": {"uri": URI}}, id=2)
    client.finish()
    assert "ZeroDivisionError" in client.received[-1]["error"]["message"]
    caplog.clear()
