"""What LLVM accepts, or flang prints, draws no error."""

import re

import pytest

from acc_lsp.dialect.acc_ops import ACC_OPS
from tests.support.corpus import EVERY_OP, FORTRAN, corpus_files, name_of, sections
from tests.support.fixtures import errors, summary
from tests.support.llvm import FORMS, opt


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
    }
    assert found
    assert {place: wrong for place, wrong in found.items() if wrong} == {}


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("program", FORTRAN, ids=name_of)
def test_flang_output(flang, program):
    for form in FORMS:
        assert summary(errors(flang(program, form))) == [], form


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
