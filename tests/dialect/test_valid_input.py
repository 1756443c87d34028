"""What LLVM accepts, or flang prints, draws no error."""

import re
from pathlib import Path

import pytest

from acc_lsp.dialect.tables.acc.ops import ACC_OPS
from tests.dialect.inputs import BEYOND_OPENACC, LOWERING, OTHER_OPS, PROGRAMS, accepted, compiled
from tests.support.corpus import CORPUS, EVERY_OP, corpus_files, name_of, sections
from tests.support.fixtures import errors, summary
from tests.support.llvm import FORMS, MLIR_OPT_23, opt

AFTER_23 = [
    ("acc-cg-to-gpu-block-redundant-seq-gang-private.mlir", 0),
    ("acc-cg-to-gpu-block-redundant.mlir", 0),
    ("ops-cg.mlir", 8),
]
"""Sections of the corpus's folder for 23 that use what came after its branch."""


@pytest.mark.needs("corpus", "node")
@pytest.mark.parametrize(("name", "number"), AFTER_23)
def test_what_came_after_23(name, number):
    section = sections((CORPUS / "llvm-23" / name).read_text())[number]
    (theirs,) = opt(section, tool=MLIR_OPT_23).errors
    assert theirs in errors(section, "23")[0].message


@pytest.mark.needs("corpus")
@pytest.mark.parametrize(
    ("folder", "release"),
    [
        *((f"llvm-{name}", release) for name in ("22", "23", "main") for release in ("auto", name)),
        ("other-dialects", "auto"),
    ],
)
def test_corpus(folder, release):
    found = {
        (path.name, number): summary(errors(section, release))
        for path in corpus_files(folder)
        for number, section in enumerate(sections(path.read_text()))
        if folder == "llvm-23" or "expected-error" not in section
        if release != "23" or (path.name, number) not in AFTER_23
    }
    assert found
    assert {place: wrong for place, wrong in found.items() if wrong} == {}


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("program", PROGRAMS, ids=name_of)
def test_flang_output(program):
    for form in FORMS:
        assert summary(errors(compiled(program, form))) == [], form


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("stage", LOWERING)
def test_flang_output_on_its_way_to_llvm(stage):
    texts = [compiled(program, "fir") for program in BEYOND_OPENACC]
    lowered = accepted(texts, "fir-opt-22", *LOWERING[stage])
    assert len(lowered) > 2
    assert [summary(found) for text in lowered if (found := errors(text, "22"))] == []


@pytest.mark.needs("fir-opt-22")
@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",)])
def test_rarer_ops_as_llvm_prints_them(flags):
    printed = opt(OTHER_OPS.read_text(), "--split-input-file", *flags, tool="fir-opt-22")
    assert printed.accepted, printed.errors
    assert summary(errors(printed.output, "22") + errors(OTHER_OPS.read_text(), "22")) == []


def test_fir_as_main_spells_it():
    text = Path(__file__).with_name("fir_on_main.mlir").read_text()
    assert summary(errors(text, "main") + errors(text)) == []
    assert errors(text, "22")


def test_the_sample_has_every_op_of_22():
    in_22 = {name for name, specs in ACC_OPS.items() if "22" in specs[0].releases}
    text = EVERY_OP.read_text()
    assert len(in_22) == 54
    assert in_22 <= set(re.findall(r"acc\.[\w.]+", text))
    assert summary(errors(text, "22")) == []


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",), ("--mlir-print-debuginfo",)])
def test_every_op_as_llvm_prints_it(flags):
    printed = opt(EVERY_OP.read_text(), "--split-input-file", *flags)
    assert printed.accepted, printed.errors
    assert summary(errors(printed.output, "22")) == []


LOOKALIKES = {
    "an operand after an alias": """
        #file = #llvm.di_file<"a.c" in "/">
        #variable = #llvm.di_local_variable<scope = #file>
        llvm.func @f(%a: i32) {
          llvm.intr.dbg.value #variable = %a : i32
          llvm.return
        }
        """,
    "a quoted callee": """
        pdl.pattern : benefit(1) {
          %root = operation
          apply_native_constraint "Check"(%root : !pdl.operation)
          rewrite %root with "Rewrite"(%root : !pdl.operation)
        }
        """,
    "an op with no operands in braces": """
        func.func @f(%a: tensor<4xf32>) {
          %b = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} }
              ins(%a, %a : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>)
          return
        }
        """,
    "a result number after a space": """
        %pair:2 = "a.b"() : () -> (i32, i1)
        acc.init if(%pair #1)
        """,
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_text_that_looks_like_something_else(name):
    assert summary(errors(LOOKALIKES[name])) == []


@pytest.mark.needs("mlir-opt-22")
def test_llvm_accepts_the_lookalikes():
    verdict = opt("\n// -----\n".join(LOOKALIKES.values()), "--split-input-file")
    assert verdict.accepted, verdict.errors
