"""The syntax of the op at the cursor, and the part of it that the cursor is in."""

from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.ide.completion.context import context_at
from acc_lsp.ide.descriptions import clause_text, op_text
from acc_lsp.ide.notation import notation
from acc_lsp.text.positions import Position

_ONE_LINE = 10_000
"""Editors wrap a signature themselves."""


class Part(NamedTuple):
    start: int
    end: int
    meaning: str


class Signature(NamedTuple):
    syntax: str
    meaning: str
    parts: list[Part]
    active: int | None


def signature_at(document: Document, position: Position) -> Signature | None:
    context = context_at(document, position)
    spec = context.spec if context else None
    if not (context and spec and spec.is_read) or context.is_generic or context.start:
        return None
    text, places = notation(spec, context.release, _ONE_LINE)
    _, choices, inside = context.expected
    begun = [choice.clause for choice in choices if choice.text.startswith(context.word)]
    is_at_keyword = context.word[:1].isalpha() and len(context.brackets) == 1
    near = [*(begun if is_at_keyword else ()), *inside[:1], context.clause, *begun]
    numbers = (n for wanted in near for n, (clause, _, _) in enumerate(places) if clause is wanted)
    parts = [Part(start, end, clause_text(spec, clause)) for clause, start, end in places]
    return Signature(text, op_text(spec), parts, next(numbers, None))
