"""Where a text is cut into sections, and what is not IR in a pass dump."""

import random
import subprocess

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.splitting import Dump
from acc_lsp.checks.diagnostics import Checker
from acc_lsp.text.positions import Position, Range
from tests.support.llvm import opt

G = "func.func private @g()\n"
CALLER = "func.func @f() {\n  call @g() : () -> ()\n  return\n}\n"
SPLIT = "// RUN: mlir-opt -split-input-file %s\n"
HEADER = "// -----// IR Dump After CSE (cse) //----- //\n"
MESSAGES = """e.mlir:1:1: error: no good
module {
^
e.mlir:1:1: note: see current operation:
"builtin.module"() ({
^bb0:
}) : () -> ()
===-------------------------------------------------------------------------===
  Total Execution Time: 0.0027 seconds
"""
MODULE = f"#map = affine_map<(d0) -> (d0)>\nmodule {{\n  {G}}}\n\n"
DUMP = f"x.f90:1:1: warning: hm\n{HEADER}{CALLER}\n{MESSAGES}{HEADER}{MODULE}{MODULE}"


def codes(text):
    return [found.rule.code for found in Checker(Document(text)).diagnostics()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{G}// ----------\n{CALLER}", []),
        (f"{G}// ----- kernels\n{CALLER}", []),
        (f"{G}// -----\r\n{CALLER}", ["call-mismatch"]),
        (f"// RUN: mlir-opt %s\n{G}// -----\n{CALLER}", []),
        (f"// RUN: mlir-opt %s\n{G}// -----\n{G}", ["duplicate-symbol"]),
        (f"// RUN: split-file %s %t\n//--- a.mlir\n{G}//--- b.mlir\n{G}", []),
        (f'// RUN: mlir-opt -split-input-file="// =""=" %s\n{G}// ==\n{G}', []),
        (f"{HEADER}{G}\n{HEADER}{CALLER}", []),
        (f"{HEADER}module {{\n{CALLER}}}\n", ["call-mismatch"]),
        (f"{HEADER}{CALLER.replace('return', 'return %x : i1')}", ["undefined-value"]),
        (DUMP, []),
    ],
)
def test_sections(text, expected):
    assert [code for code in codes(text) if code != "return-mismatch"] == expected


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize(
    "between",
    ["// -----\n", "  // ----- // a\n", "// ----\n", "// -----0\n", "// -------\n", " // -----\n"],
)
@pytest.mark.parametrize("first", [G, G.rstrip()])
@pytest.mark.parametrize("second", [G, CALLER])
def test_a_test_is_split_as_mlir_splits_it(first, between, second):
    text = SPLIT + first + between + second
    assert (not codes(text)) == opt(text, "--split-input-file").accepted


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Before CSE (cse)", Dump("CSE", "cse", False, False, None, None)),
        ("After a::B Failed ()", Dump("a::B", "", True, True, None, None)),
        ("After CSEPass: cse{a=1}", Dump("CSEPass", "cse{a=1}", True, False, None, None)),
        (
            "After CSE (cse) ('func.func' operation: @f)",
            Dump("CSE", "cse", True, False, "func.func", "f"),
        ),
    ],
)
def test_a_header_is_read(words, expected):
    assert Document(f"// -----// IR Dump {words} //----- //\n{G}").sections[1].dump == expected


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flags", [[], ["--mlir-print-debuginfo", "--mlir-timing"]])
def test_a_real_dump_is_clean(flags):
    pipeline = "--pass-pipeline=builtin.module(func.func(cse),canonicalize)"
    command = ["mlir-opt-22", pipeline, "--mlir-print-ir-after-all", *flags]
    printed = subprocess.run(
        command, input=G + CALLER, stdout=-1, stderr=subprocess.STDOUT, text=True, check=True
    ).stdout
    sections = Document(printed).sections
    assert [one.is_fragment for one in sections if one.root.ops] == [True, True, False, False]
    assert codes(printed) == []


@pytest.mark.parametrize("text", [DUMP, f"{SPLIT}{G}// -----\n{CALLER}// -----\n{G}"])
def test_edits_give_the_sections_of_a_fresh_reading(text):
    chooser, document = random.Random(0), Document(text)
    checker = Checker(document)
    pieces = [*text.splitlines(keepends=True), "// -----\n", "\n", "-", ""]
    for _ in range(300):
        line = chooser.randrange(len(document.buffer.lines))
        start = Position(line, chooser.choice([0, 0, 0, 3]))
        end = max(start, Position(line + chooser.choice([0, 1]), 0))
        document.edit(Range(start, end), chooser.choice(pieces))
        fresh = Document(document.buffer.text)
        assert [one.extent for one in document.sections] == [one.extent for one in fresh.sections]
        assert [one[:3] for one in checker.diagnostics()] == [
            one[:3] for one in Checker(fresh).diagnostics()
        ]
