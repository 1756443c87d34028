"""A lazy document reads only what it is asked about, and answers as one that is read whole."""

import os
import re
from collections import Counter

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.sides import Side, where
from acc_lsp.checks import pool, rule, sharing
from acc_lsp.checks.diagnostics import Checker
from acc_lsp.checks.routines.nohost import ON_HOST
from acc_lsp.text.positions import Position, Range
from tests.support.edits import answers, outline
from tests.support.programs import kernels

TEXT = kernels(40)
LAYOUTS = {
    "as printed": lambda text: text,
    "on one line": lambda text: text.replace("\n", " "),
    "no indentation": lambda text: re.sub(r"(?m)^ +", "", text),
    "tabs and CRLF": lambda text: text.replace("  ", "\t").replace("\n", "\r\n"),
    "inner braces at the margin": lambda text: text.replace("\n    }", "\n  }"),
    "outer braces indented": lambda text: text.replace("\n  }", "\n    }", 7),
    "two functions that look like one": lambda text: text.replace(
        "\n  }\n  func", "\n    } func", 3
    ),
    "braces in comments": lambda text: text.replace("return", "return // }"),
    "a brace left open": lambda text: text.replace("acc.yield\n    }", "acc.yield", 1),
    "cut short": lambda text: text[:-40],
    "an alias inside a function": lambda text: text.replace("return", "!t = i1\n    return", 2),
    "a value outside the functions": lambda text: "%twice = arith.constant 1 : i32\n" + text,
    "an op of 23, late": lambda text: "acc.serial {\n      acc.barrier\n".join(
        text.rsplit("acc.parallel {\n", 1)
    ),
}


def whole(text):
    document = Document(text)
    return answers(Checker(document).diagnostics(), document.buffer)


def place_of(document, words):
    before = document.buffer.text.partition(words)[0]
    return Position(before.count("\n"), len(before.rpartition("\n")[2]))


def replace(document, old, new):
    start = place_of(document, old)
    document.edit(Range(start, Position(start.line, start.column + len(old))), new)


def read_bodies(document):
    return [body.owner.symbol for body in document.sections[0].index.bodies.in_use]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_answers(layout):
    text = LAYOUTS[layout](kernels(12))
    document = Document(text, lazy_from=0)
    assert answers(Checker(document).diagnostics(), document.buffer) == whole(text)
    assert outline(document) == outline(Document(text))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_first_answer(layout):
    text = LAYOUTS[layout](kernels(3))
    fresh = Document(text)
    for op in fresh.sections[0].root.walk():
        assert Document(text, lazy_from=0).op_at(op.start).extent == fresh.op_at(op.start).extent


def test_only_what_is_asked_about_is_read():
    document = Document(TEXT, "22", lazy_from=0)
    assert document.op_at(place_of(document, "func.call @helper9")).name == "func.call"
    assert read_bodies(document) == ["kernel9"]
    assert len(document.sections[0].index.symbols.referrers("helper3")) == 1
    assert read_bodies(document) == ["kernel9", "kernel3"]


def test_only_the_edited_function_keeps_a_tree():
    document = Document(TEXT, "22", lazy_from=0)
    checker = Checker(document)
    codes = Counter(found.rule.code for found in checker.diagnostics())
    assert (codes, read_bodies(document)) == ({"needs-routine": 40, "undefined-value": 4}, [])
    replace(document, "%missing", "%n")
    assert (len(checker.diagnostics()), read_bodies(document)) == (43, ["helper7"])
    assert checker.put_away_unused(keep=0)
    assert (len(checker.diagnostics()), read_bodies(document)) == (43, [])


def test_errors_do_not_wait_and_hints_do_not_flicker():
    document = Document(TEXT, lazy_from=0)
    checker = Checker(document)
    checker.is_stepped = True
    assert {found.rule.code for found in checker.diagnostics()} == {"undefined-value"}
    while not checker.is_complete():
        checker.step()
    replace(document, "func.call @helper0(%n)", "\n\nfunc.call @helper0(%m)")
    lines = []
    while not lines or not checker.is_complete():
        hints = [one for one in checker.diagnostics() if one.rule.code == "needs-routine"]
        lines.append([one.range.start.line for one in hints[1:]])
        assert len(hints) == 40
        checker.step()
    assert lines == [list(range(22, 490, 12))] * len(lines)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_reports_count_unless_an_edit_has_outdated_them(monkeypatch, method):
    if method == "fork" != pool.START_METHOD:
        pytest.skip("needs fork")
    take = pool.Pool.take
    monkeypatch.setattr(pool, "START_METHOD", method)
    monkeypatch.setattr(sharing, "LINES_PER_WORKER", 100)
    monkeypatch.setattr(sharing, "_POLL_SECONDS", 0)
    monkeypatch.setattr(pool.Pool, "take", lambda *_: [])
    document = Document(TEXT, lazy_from=0)
    checker = Checker(document)
    checker.workers = 1
    checker.step()
    replace(document, "@shared(i32)", "@shared(i64)\n\n")
    assert not checker.has_all_errors()
    monkeypatch.setattr(pool.Pool, "take", lambda self, _: take(self, None))
    checker.step()
    monkeypatch.setattr(pool.Pool, "take", take)
    assert checker.due_bodies == 40  # the callers of `@shared`
    assert answers(checker.diagnostics(), document.buffer) == whole(document.buffer.text)


def additions(function, _):
    return sum(op.name == "arith.addi" for op in function.descendants())


def counts_its_callees_additions(function, index):
    site = index.calls.made_by(function)[0]
    yield ON_HOST.at(function, function.parsed.symbol, str(index.facts.of(additions, site.callee)))


@pytest.mark.parametrize("lazy_from", [None, 0])
def test_a_function_is_checked_again_when_a_fact_changes(lazy_from):
    document = Document(kernels(2), lazy_from=lazy_from)
    checker = Checker(document)

    def messages():
        return [one.message for one in checker.diagnostics() if one.rule is ON_HOST]

    rule.FUNCTION_CHECKS.append(counts_its_callees_additions)
    try:
        assert messages() == ["1", "1"]
        replace(document, "addi", "subi")
        assert messages() == ["0", "1"]
    finally:
        rule.FUNCTION_CHECKS.pop()


def test_a_long_functions_slow_check_is_left_to_a_worker(monkeypatch):
    if pool.START_METHOD != "fork":
        pytest.skip("needs fork")
    monkeypatch.setattr("acc_lsp.checks.diagnostics._LONG_FUNCTION", 0)
    document = Document(kernels(2), lazy_from=0)
    checker = Checker(document)
    checker.is_stepped = True
    rule.FUNCTION_CHECKS.append(lambda op, _: [ON_HOST.at(op, op.parsed.symbol, str(os.getpid()))])
    try:
        while not checker.is_complete():
            checker.step()
    finally:
        rule.FUNCTION_CHECKS.pop()
    processes = [int(one.message) for one in checker.diagnostics() if one.rule is ON_HOST]
    assert len(processes) == 2
    assert os.getpid() not in processes


def test_where_code_runs():
    def function(name, body="", attributes=""):
        return f"func.func @{name}() {attributes}{{\n  {body}\n  return\n}}\n"

    def call(name):
        return f"func.call @{name}() : () -> ()"

    index = (
        Document(
            function("main", f"acc.serial {{\n{call('direct')}\n}}\nx.y {{\n{call('perhaps')}\n}}")
            + function("direct", call("indirect"))
            + function("indirect")
            + function("perhaps")
            + "acc.routine @r func(@routine) seq\n"
            + function("routine")
            + f"gpu.module @g {{\n{function('moved')}}}\n"
        )
        .sections[0]
        .index
    )
    returns = [op for op in index.root.walk() if op.name == "func.return"]
    assert {op.parent.symbol: where(op, index).side for op in returns} == {
        "main": Side.HOST,
        "direct": Side.CALLED,
        "indirect": Side.CALLED,
        "perhaps": Side.UNKNOWN,
        "routine": Side.ROUTINE,
        "moved": Side.DEVICE,
    }
