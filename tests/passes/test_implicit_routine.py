"""`acc-implicit-routine` where LLVM is no guide, and the hint that leads to it."""

# ruff: noqa: E501 - fixtures have an op a line

import random
import re

import pytest

from acc_lsp.analysis.device_calls import is_reached, reaches
from acc_lsp.analysis.document import Document
from acc_lsp.checks.rule import Severity
from tests.passes.oracle import nameless, printed
from tests.passes.running import ROUTINE, offers, run, sides
from tests.support.corpus import CASES, SEPARATOR, name_of
from tests.support.fixtures import assert_marked, diagnostics, errors

CASE_FILES = sorted((CASES / "implicit-routine").glob("*.mlir"))
RIGHT_ANSWERS = {
    # For each function that is marked: its routine, and whether that is new.
    "captures-dangling-info": {"work": ("acc_routine_1", True)},
    "clash-routine": {"work": ("acc_routine_2", True)},
    "dangling-func": {},
    "nested-module": {"work": ("acc_routine_0", True)},
    "no-backlink": {"work": ("r", False)},
    "recursive": {"work": ("acc_routine_0", True), "back": ("acc_routine_1", True)},
    "specialized-callee": {},
    "unresolved-fir-call": {},
}


def function(name, *callees, attributes="", construct=None):
    calls = "".join(f"  func.call @{callee}() : () -> ()\n" for callee in callees)
    if construct:
        calls = f"  acc.{construct} {{\n{calls}  acc.yield\n  }}\n"
    return f"func.func @{name}(){attributes} {{\n{calls}  return\n}}\n"


def info(routine):
    return f" attributes {{acc.routine_info = #acc.routine_info<[@{routine}]>}}"


def marked(text):
    return re.findall(r"func\(@(\w+)\) implicit", text)


@pytest.mark.parametrize("path", CASE_FILES, ids=name_of)
def test_cases_that_llvm_gets_wrong_or_crashes_on(path):
    expected = text = path.read_text()
    for name, (routine, is_new) in RIGHT_ANSWERS[path.stem].items():
        new = rf"\1acc.routine @{routine} func(@{name}) implicit\n" * is_new
        expected = re.sub(rf"( *)func.func @{name}\(\)", rf"{new}\g<0>{info(routine)}", expected)
    assert run(text, ROUTINE) == expected
    assert run(expected, ROUTINE) == expected


@pytest.mark.needs("fir-opt-22")
def test_llvm_accepts_those_results_in_either_form():
    text = SEPARATOR.join(path.read_text() for path in CASE_FILES)
    generic = printed(text, "--mlir-print-op-generic")
    assert nameless(run(generic, ROUTINE)) == nameless(run(text, ROUTINE))


def test_comments_stay_with_their_function_and_quoted_names_stay_quoted():
    before, after = sides("""
         // RUN: mlir-opt %s | FileCheck %s

        +acc.routine @acc_routine_0 func(@"é b") implicit
         // CHECK-LABEL: é b
        -func.func private @"é b"() attributes {pure} // kept
        +func.func private @"é b"() attributes {pure, acc.routine_info = #acc.routine_info<[@acc_routine_0]>} // kept
         func.func private @pointed_at()
         func.func @host() {
           acc.kernels {
             func.call @"é b"() : () -> ()
             %f = func.constant @pointed_at : () -> ()
             func.call_indirect %f() : () -> ()
             acc.terminator
           }
           return
         }
    """)
    assert run(before, ROUTINE) == after


@pytest.mark.parametrize(
    ("bind", "skipping"),
    [
        ("", []),
        ('bind("x")', ["none", "nvidia", "radeon"]),
        ('bind("x" [#acc.device_type<nvidia>])', ["nvidia"]),
        ("bind(@leaf [#acc.device_type<star>])", ["nvidia", "radeon"]),
    ],
)
def test_the_body_of_a_bound_routine_is_skipped(bind, skipping):
    text = f"acc.routine @r func(@f) {bind} seq\n" + function("f", "leaf", attributes=info("r"))
    for device in ("none", "nvidia", "radeon"):
        result = run(text + function("leaf"), f"{ROUTINE}=device-type={device}")
        assert marked(result) == ([] if device in skipping else ["leaf"]), device


def test_an_action_marks_only_what_its_call_leads_to():
    text = function("a", "b") + function("b") + function("c") + function("host_only", "c")
    text += function("host", "a", "c", construct="parallel")
    assert [(title, marked(result())) for _, title, result in offers(text, ROUTINE)] == [
        ("Add an implicit acc.routine for @b", ["b"]),
        ("Add implicit routines for what this acc.parallel calls", ["a", "b", "c"]),
        ("Add an implicit acc.routine for @a", ["a", "b"]),
        ("Add an implicit acc.routine for @c", ["c"]),
    ]


def random_call_graph(seed):
    choose, text = random.Random(seed), ""
    for number in range(8):
        callees = [f"f{choose.randrange(8)}" for _ in range(choose.randrange(3))]
        kind = choose.choice([None] * 4 + ["seq", 'bind("x") seq'])
        text += f"acc.routine @r{number} func(@f{number}) {kind}\n" if kind else ""
        is_linked = choose.random() < (0.7 if kind else 0.1)
        construct = "serial" if choose.random() < 0.2 else None
        attributes = info(f"r{number}") * is_linked
        text += function(f"f{number}", *callees, attributes=attributes, construct=construct)
    return text


def test_the_search_from_one_call_agrees_with_the_search_of_all():
    for seed in range(150):
        text = random_call_graph(seed)
        index = Document(text).sections[0].index
        found = {call for call in index.ops_named["func.call"] if is_reached(call, index, "none")}
        assert found == {reach.call for reach in reaches(index, "none")}, text
        assert run(result := run(text, ROUTINE), ROUTINE) == result


def test_the_hint_says_how_the_device_reaches_the_call():
    assert_marked(
        """
        func.func private @leaf()
        func.func @work() {
          func.call @leaf() : () -> ()
          //        ^^^^^ needs-routine: by acc.serial -> @work -> @leaf
          return
        }
        func.func @host() {
          func.call @leaf() : () -> ()
          acc.serial {
            func.call @work() : () -> ()
            //        ^^^^^ needs-routine: by acc.serial -> @work
            acc.yield
          }
          return
        }
        """,
        at_least=Severity.HINT,
    )


def test_a_long_cycle_of_calls():
    depth = 1500  # past Python's limit on recursion
    text = "".join(function(f"f{n}", f"f{(n + 1) % depth}") for n in range(depth))
    text += function("host", "f0", construct="parallel")
    assert max(len(hint.message) for hint in diagnostics(text)) < 200
    result = run(text, ROUTINE)
    assert marked(result) == [f"f{n}" for n in range(depth)]
    assert not errors(result)
