"""The roles of words, what may come next, and each row's notation and example."""

import re

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.dialect import registry
from acc_lsp.dialect.guide import Next, expected_after, words_of
from acc_lsp.ide.completion.snippets import clause_snippet, op_snippet
from acc_lsp.ide.descriptions import about_word
from acc_lsp.ide.notation import notation
from tests.support.corpus import EVERY_OP

ROWS = [spec for one in registry.all_dialects() for specs in one.ops.values() for spec in specs]


def first_op(text):
    return Document(text).sections[0].root.ops[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("%0 = arith.cmpf olt, %a, %b fastmath<nnan> : f32", "OP CASE CLAUSE CASE"),
        (
            "acc.loop gang({num=%n : i32}) {\n} attributes {seq = []}",
            "OP CLAUSE INNER_WORD INHERENT",
        ),
        ("%0 = fir.load %a : !fir.ref<!fir.box<i32>>", "OP TYPE TYPE"),
        (
            '"a.b"() {acc.declare = #acc.declare<dataClause = acc_copy>} : () -> ()',
            "MARKER ATTRIBUTE CASE CASE",
        ),
        ("acc.parallel async(%a), wait {\n}", "OP CLAUSE CLAUSE"),
    ],
)
def test_roles(text, words):
    assert [word.role.name for word in words_of(first_op(text).parsed)] == words.split()


@pytest.mark.parametrize(
    ("text", "kind", "offered"),
    [
        ("%0 = arith.addf %a, %b ", Next.KEYWORD, "fastmath"),
        ("%0 = arith.addi %a, %b overflow<", Next.CASE, "none nsw nuw"),
        ("acc.loop gang({", Next.KEYWORD, "num dim static"),
        ("acc.wait if(%c) ", Next.KEYWORD, "async wait_devnum attributes"),
        ("scf.for %i = %a to ", Next.OPERAND, "upperBound"),
        ("scf.for %i = %a to %b step %c ", Next.KEYWORD, "iter_args"),
        ("scf.if %c {} ", Next.KEYWORD, "else"),
        ("%0 = memref.load %a[] : ", Next.TYPE, "memref"),
        ("func.call ", Next.SYMBOL, "callee"),
        ("%0 = arith.addf %a %b ", Next.KEYWORD, ""),
    ],
)
def test_what_may_come_next(text, kind, offered):
    choices = expected_after(text, "22").choices
    assert [choice.text for choice in choices if choice.kind is kind] == offered.split()


def test_a_release_is_offered_its_own_spelling():
    offered = {
        one: [c.text for c in expected_after("acc.init ", one).choices] for one in ("22", "main")
    }
    assert set(offered["main"]) - set(offered["22"]) == {"device_types"}


def test_every_start_of_an_op_has_an_answer():
    for section in Document(EVERY_OP.read_text()).sections:
        for op in section.root.walk():
            text = op.text(op.parsed.span)
            for gap in re.finditer(r"[ (<\[]", text):
                expected = expected_after(text[: gap.end()], "22")
                assert expected.spec is None or expected.spec.name == op.name
            for word in words_of(op.parsed):
                assert about_word(word, registry.op_spec(op.name), "22")


def test_every_row_is_described():
    assert [spec.name for spec in ROWS if not spec.about.endswith((".", ".`"))] == []
    for spec in ROWS:
        text, places = notation(spec, spec.releases[0])
        assert all(text[start:end].strip() == text[start:end] != "" for _, start, end in places)


def test_every_example_can_be_read():
    examples = {
        spec.name: op_snippet(spec, spec.releases[0])
        for spec in ROWS
        if spec.is_read and spec.dialect.name != "acc"
    }
    whole = {name: re.sub("[«»]", "", text) for name, text in examples.items() if text != name}
    assert len(whole) > 0.85 * len(examples)
    assert {name: text for name, text in whole.items() if first_op(text).parsed.broken} == {}


def test_examples():
    spec = registry.op_spec("scf.for")
    assert op_snippet(spec, "22") == (
        "scf.for %«i» = %«lowerBound» to %«upperBound» step %«step» {\n\t«»\n}"
    )
    spec = registry.op_spec("arith.addi")
    assert clause_snippet(spec, spec.clause("overflow"), "22") == "overflow<«nsw»>"
