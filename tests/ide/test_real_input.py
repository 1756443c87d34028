"""Completion offers what valid files go on to say, and a rename leaves them valid."""

import random
import re

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.ide.completion.choice import completions
from acc_lsp.ide.names import NameKind, mentions_in
from acc_lsp.ide.rename import rename
from acc_lsp.ide.words import Role, words_of
from acc_lsp.text.buffer import apply_edits
from acc_lsp.text.positions import Position, Range
from tests.support.corpus import EVERY_OP, FORTRAN, sections
from tests.support.llvm import opt

TEXTS = sections(EVERY_OP.read_text())


def words_to_type(text):
    """Each with the end of what is typed of it: a name whole, any other word's first letter."""
    document = Document(text)
    for op in document.sections[0].root.walk():
        if "acc." not in op.parsed.template.text:
            continue
        for word in words_of(op.parsed):
            if word.role not in (Role.ATTRIBUTE, Role.INNER_WORD):
                line, column = op.range(word.span).start
                # The ops of a dialect other than acc come after its dot.
                is_foreign = word.role is Role.OP and not op.name.startswith("acc.")
                typed = op.text(word.span).find(".") + 1 if is_foreign else 0
                yield op.text(word.span), Position(line, column + (typed or 1 + op.parsed.generic))
        for span in [*(use.span for use in op.parsed.uses), *op.parsed.references]:
            yield op.text(span), op.range(span).end


def not_offered(text):
    """With the rest of the line not typed yet, but for the `{` of a region."""
    missed = []
    for word, cursor in words_to_type(text):
        document = Document(text)
        line = document.buffer.line(cursor.line)
        end = Position(cursor.line, len(line.removesuffix(" {")))
        document.edit(Range(cursor, max(cursor, end)), "")
        if word.strip('"') not in [item.label for item in completions(document, cursor).items]:
            missed.append((word, line[: cursor.column]))
    return missed


@pytest.mark.parametrize("number", range(len(TEXTS)))
def test_each_word_is_offered_as_it_is_typed(number):
    assert list(words_to_type(TEXTS[number]))
    assert not_offered(TEXTS[number]) == []


def renamed(text, chooser, count):
    document = Document(text)
    for number in range(count):
        kind = list(NameKind)[number % len(NameKind)]
        index = document.sections[0].index
        found = (one for op in index.root.walk() for one in mentions_in(op, kind, index))
        if defined := [mention for mention in found if mention.definition]:
            edits = rename(document, chooser.choice(defined).place.range.start, f"fresh{number}")
            document = Document(apply_edits(document.buffer, edits))
    return document.buffer.text


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("form", ["hlfir", "generic", "debug"])
def test_llvm_reads_the_same_program_after_renames(flang, form):
    def without_symbols(text):
        verdict = opt(text, tool="fir-opt-22")
        assert verdict.accepted, verdict.errors
        return re.sub(r"@[\w.]+", "@", verdict.output)

    text = flang(next(path for path in FORTRAN if "routine" in path.stem), form)
    changed = renamed(text, random.Random(0), 40)
    assert changed.count("fresh") > 40
    assert without_symbols(changed) == without_symbols(text)
