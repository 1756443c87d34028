"""What LLVM rejects draws an error, on its op and with its text."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.dialect.mutations import mutations
from tests.support.corpus import CORPUS, EVERY_OP, sections
from tests.support.fixtures import errors
from tests.support.llvm import opt

EXPECTATION = re.compile(r"expected-error\s*(?:@([+-]\d+|below))?\s*\{\{(.*)\}\}")
MUTATIONS = 500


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


def disagreements(texts, seed, count=MUTATIONS):
    mutants = list(mutations(texts, seed, count))
    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(opt, [text for text, _ in mutants]))
    assert 0 < sum(verdict.accepted for verdict in verdicts) < count
    return [
        (change, text.splitlines()[change[0]], verdict.errors[:1], [e.message for e in ours[:1]])
        for (text, change), verdict in zip(mutants, verdicts, strict=True)
        if bool(ours := errors(text, "22")) == verdict.accepted
    ]


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flags", [(), ("--mlir-print-op-generic",)], ids=["custom", "generic"])
def test_mutations_of_every_op(flags):
    texts = sections(EVERY_OP.read_text())
    if flags:
        texts = [opt(text, *flags).output for text in texts]
    wrong = disagreements(texts, seed=1)
    assert len(wrong) <= MUTATIONS // 100, wrong


@pytest.mark.needs("mlir-opt-22", "corpus")
def test_mutations_of_upstream_ops():
    wrong = disagreements(sections((CORPUS / "llvm-22" / "ops.mlir").read_text()), seed=1)
    assert len(wrong) <= MUTATIONS // 100, wrong
