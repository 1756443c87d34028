"""The server under bursts, cancellations, wrong requests, faults and abrupt ends."""

import signal
import sys

import pytest

from tests.lsp.wire import DOCUMENT, TOP, insertion, request, serving

FUNCTIONS = "".join(f"func.func @f{n}() {{\n  return\n}}\n" for n in range(20_000))
FAULTY_SERVER = """
import sys
from acc_lsp.__main__ import main
from acc_lsp.checks.rule import check
from acc_lsp.lsp.features import hover

@check("acc.init")
def faulty_check(op, index):
    raise ValueError("a faulty check")

def register(server, others=hover.register):
    others(server)
    server.answers("textDocument/linkedEditingRange")(lambda *_: 1 / 0)
    server.lists("textDocument/documentColor")(lambda *_: [1 / 0])

hover.register = register
sys.exit(main())
"""


@pytest.fixture
def wire():
    with serving() as running:
        yield running


def test_a_burst_of_edits_is_not_checked_one_by_one(wire):
    wire.open(FUNCTIONS)
    wire.send(*(insertion(version, "acc.inti\n") for version in range(1, 301)))
    pushes = [wire.pushed()]
    while pushes[-1]["version"] < 300:
        pushes.append(wire.pushed())
    assert len(pushes[-1]["diagnostics"]) == 300
    assert len(pushes) < 150


@pytest.mark.parametrize(
    ("interruption", "code"),
    [({"method": "$/cancelRequest", "params": {"id": 7}}, -32800), (insertion(1, "\n"), -32801)],
    ids=["cancelled", "outdated"],
)
def test_a_long_answer_is_abandoned(wire, interruption, code):
    wire.open(FUNCTIONS)
    wire.send(request(7, "documentSymbol"), interruption)
    assert wire.answer(7)["error"]["code"] == code
    assert len(wire.ask("documentSymbol")["result"]) == 20_000


def test_an_unopened_document_has_no_answers(wire):
    wire.send(
        insertion(1, "x"),
        {"method": "textDocument/didClose", "params": DOCUMENT},
        {"method": "$/cancelRequest", "params": {"id": 99}},
    )
    assert wire.ask("hover", position=TOP)["result"] is None
    assert wire.ask("documentSymbol")["result"] is None
    wire.send({"id": 2, "method": "shutdown"}, {"method": "exit"})
    assert wire.ending()[0] == 0


def test_a_position_past_the_end_is_the_end(wire):
    wire.open("acc.init\nacc.ini")
    far = {"line": 2**31 - 1, "character": 2**31 - 1}
    wire.send(insertion(1, "t", far), insertion(2, " // é", far | {"line": 0}))
    while (pushed := wire.pushed())["version"] < 2:
        pass
    assert pushed["diagnostics"] == []
    assert wire.ask("definition", position=far).keys() >= {"result"}


def test_a_wrong_message_costs_only_itself(wire):
    wire.open("acc.init\n")
    assert wire.ask("noSuchThing")["error"]["code"] == -32601
    assert wire.ask("hover", position="here")["error"]["code"] == -32602
    wire.process.stdin.write(b"Content-Length: 3\r\n\r\n{]x" + b"Content-Length: 1\r\n\r\n7")
    wire.process.stdin.flush()
    assert [wire.answer(None)["error"]["code"] for _ in range(2)] == [-32700, -32600]
    assert "acc.init" in wire.ask("hover", position=TOP)["result"]["contents"]["value"]


def test_a_fault_costs_only_its_rule_or_request():
    with serving([sys.executable, "-c", FAULTY_SERVER]) as wire:
        assert [one["code"] for one in wire.open("acc.init if(%no)\n")] == ["undefined-value"]
        assert wire.ask("linkedEditingRange", position=TOP)["error"]["code"] == -32603
        assert wire.ask("documentColor")["error"]["code"] == -32603
        assert wire.ask("hover", position=TOP)["result"]
        wire.process.stdin.close()
        _, log = wire.ending()
    assert "a faulty check" in log
    assert "ZeroDivisionError" in log


def test_a_refusal_is_not_logged_as_a_fault(wire):
    wire.open("%a = arith.constant true\n%b = arith.constant true\n")
    assert wire.ask("rename", position=TOP, newName="b")["error"]["code"] == -32803
    wire.process.stdin.close()
    assert wire.ending() == (1, "")


def close_input(wire):
    wire.process.stdin.write(b"Content-Length: 100\r\n\r\n{")
    wire.process.stdin.close()


def close_output(wire):
    wire.process.stdout.close()
    wire.send(insertion(1, "x"))


def close_output_and_ask(wire):
    wire.process.stdout.close()
    wire.send({"id": 2, "method": "shutdown"}, request(3, "hover", position=TOP))
    wire.process.stdin.close()


def interrupt(wire):
    wire.process.send_signal(signal.SIGINT)


@pytest.mark.parametrize("end", [close_input, close_output, close_output_and_ask, interrupt])
def test_an_abrupt_end_is_quiet(wire, end):
    wire.open("acc.init\n")
    end(wire)
    status, log = wire.ending()
    assert status == 1
    assert "Traceback" not in log
