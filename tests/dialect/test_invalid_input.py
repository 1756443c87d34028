"""What LLVM rejects draws an error, on its op and with its text."""

import re

import pytest

from tests.dialect.inputs import (
    LOWERING,
    OTHER_OPS,
    PROGRAMS,
    accepted,
    compiled,
    upstream_sections,
)
from tests.dialect.mutations import acc_lines, compare, mutations
from tests.support.corpus import CORPUS, EVERY_OP, sections
from tests.support.fixtures import errors
from tests.support.llvm import MLIR_OPT_23
from tests.support.seeds import FIRST_SEED, ROUNDS

EXPECTATION = re.compile(r"expected-error\s*(?:@([+-]\d+|below))?\s*\{\{(.*)\}\}")
GENERIC = "--mlir-print-op-generic"
FIR_OPT = "fir-opt-22"
# Most of a longer text is the same few descriptions of derived types, and is slow to check.
LONGEST = 100_000


def lines_of(diagnostic):
    op = diagnostic.op
    return {diagnostic.range.start.line, op.line, op.range(op.parsed.name_span).start.line}


@pytest.mark.needs("corpus")
def test_each_error_that_upstream_expects():
    text = (CORPUS / "llvm-22" / "invalid.mlir").read_text()
    found = errors(text, "22")
    expected = [
        (number + (1 if mark[1] == "below" else int(mark[1] or 0)), mark[2])
        for number, line in enumerate(text.splitlines())
        if (mark := EXPECTATION.search(line))
    ]
    assert len(expected) > 50
    missing = [
        (line + 1, message)
        for line, message in expected
        if not any(message in one.message and line in lines_of(one) for one in found)
    ]
    assert missing == []


def assert_caught(share, count, texts, tool, **where):
    """We find this share of the mistakes that the tool finds, and no other."""
    short = [text for text in texts if len(text) < LONGEST]
    found = compare(mutations(short, FIRST_SEED, count * ROUNDS, **where), tool)
    assert found.accepted
    assert found.false == []
    assert len(found.missed) <= (1 - share) * found.rejected, found.missed


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flags", [(), (GENERIC,)], ids=["custom", "generic"])
def test_mistakes_in_every_acc_op(flags):
    texts = accepted(sections(EVERY_OP.read_text()), "mlir-opt-22", *flags)
    assert_caught(0.99, 300, texts, "mlir-opt-22", lines_of=acc_lines)


@pytest.mark.needs("mlir-opt-22", "corpus")
def test_mistakes_in_the_acc_ops_of_22():
    texts = upstream_sections("llvm-22", "ops.")
    assert_caught(0.99, 300, texts, "mlir-opt-22", lines_of=acc_lines)


@pytest.mark.needs("corpus", "node")
@pytest.mark.parametrize("flags", [(), (GENERIC,)], ids=["custom", "generic"])
def test_mistakes_in_the_acc_ops_of_23(flags):
    texts = accepted(upstream_sections("llvm-23", "ops"), MLIR_OPT_23, *flags)
    assert_caught(0.995, 400, texts, MLIR_OPT_23, lines_of=acc_lines)


@pytest.mark.needs("corpus", "node")
def test_mistakes_anywhere_in_lowered_tests():
    texts = upstream_sections("llvm-23", "acc-cg", "acc-compute", "acc-recipe", "acc-routine")
    assert_caught(0.98, 300, accepted(texts, MLIR_OPT_23), MLIR_OPT_23)


@pytest.mark.needs("flang-22", FIR_OPT)
@pytest.mark.parametrize("form", ["hlfir", "fir", "generic", "llvm"])
def test_mistakes_anywhere_in_what_flang_prints(form):
    texts = [compiled(program, "fir" if form in LOWERING else form) for program in PROGRAMS]
    assert_caught(0.98, 150, accepted(texts, FIR_OPT, *LOWERING.get(form, ())), FIR_OPT)


@pytest.mark.needs(FIR_OPT)
def test_mistakes_anywhere_in_rarer_ops():
    assert_caught(0.98, 300, sections(OTHER_OPS.read_text()), FIR_OPT)
