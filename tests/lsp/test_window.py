"""Lenses, generated texts and progress in a client that knows nothing of acc-lsp."""

import signal
import stat
import sys

import pytest

from acc_lsp.lsp.documents import path_of
from tests.editors.support import KERNEL
from tests.lsp.wire import command, serving

WINDOW = {"window": {"showDocument": {"support": True}, "workDoneProgress": True}}
SERVER_WITH_COMMANDS = """
import sys
from concurrent.futures import Future
from acc_lsp.__main__ import main
from acc_lsp.lsp import window
from acc_lsp.lsp.features import hover

def register(server):
    server.command("show")(lambda name, text: window.show_text(server, name, text))

    @server.command("wait")
    def wait():
        with window.progress(server, "Waiting") as bar:
            bar.report(40)
            yield Future()

hover.register = register
sys.exit(main())
"""


def serving_commands():
    return serving([sys.executable, "-c", SERVER_WITH_COMMANDS], capabilities=WINDOW)


def click(wire, title):
    lenses = [lens["command"] for lens in wire.ask("codeLens")["result"]]
    found = next(lens for lens in lenses if title in lens["title"])
    assert found["command"] in wire.capabilities["executeCommandProvider"]["commands"]
    wire.send(command(found["command"], *found["arguments"]))


def test_a_lens_shows_its_target_and_asks_if_there_are_several():
    with serving(capabilities=WINDOW) as wire:
        wire.open(KERNEL)
        click(wire, "1 specialization")
        assert wire.sent("window/showDocument")["params"]["selection"]["start"]["line"] == 4
        assert wire.answer(1)["result"] is None

        click(wire, "vector version")
        question = wire.sent("window/showMessageRequest")
        routine, function = question["params"]["actions"]
        assert routine["title"].startswith("1: acc.routine @scale_routine")
        wire.send({"id": question["id"], "result": function})
        assert wire.sent("window/showDocument")["params"]["selection"]["start"]["line"] == 1


def test_a_client_that_cannot_be_shown_a_place_gets_its_own_command_or_a_message():
    with serving() as wire:
        wire.open(KERNEL)
        lens = wire.ask("codeLens")["result"][0]["command"]
        assert lens["command"] == "acc-lsp.showLocations"
        # VS Code registers what the server offers, and fails if an extension has the name.
        assert lens["command"] not in wire.capabilities["executeCommandProvider"]["commands"]
        wire.send(command("acc-lsp.goTo", *lens["arguments"]))
        assert wire.sent("window/showMessage")["params"]["message"].endswith("a.mlir, line 5")
        wire.send(command("acc-lsp.goTo", "too few"))
        assert wire.answer(1)["result"] is None  # That of the first.
        assert wire.answer(1)["error"]["code"] == -32602


@pytest.mark.parametrize(
    "end",
    [
        lambda wire: wire.send({"method": "exit"}),
        lambda wire: wire.process.stdin.close(),
        lambda wire: wire.process.send_signal(signal.SIGTERM),
    ],
    ids=["exit", "closed", "terminated"],
)
def test_a_generated_text_is_private_and_goes_with_the_server(end):
    with serving_commands() as wire:
        wire.send(command("show", "../a b/é.diff", "é\r\n"))
        path = path_of(wire.sent("window/showDocument")["params"]["uri"])
        folder = path.parent.parent
        assert (path.name, path.read_bytes()) == (".._a_b_é.diff", "é\r\n".encode())
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        end(wire)
        assert wire.ending() == (1, "")
        assert not folder.exists()


def test_progress_begins_once_the_client_agrees_and_ends_on_cancelling():
    with serving_commands() as wire:
        wire.send(command("wait"))
        wire.send({"id": wire.sent("window/workDoneProgress/create")["id"], "result": None})
        begun = wire.sent("$/progress")["params"]["value"]
        assert begun == {"kind": "begin", "title": "Waiting", "percentage": 40}
        wire.send({"method": "$/cancelRequest", "params": {"id": 1}})
        assert wire.sent("$/progress")["params"]["value"] == {"kind": "end"}
        assert wire.answer(1)["error"]["code"] == -32800
