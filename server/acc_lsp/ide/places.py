"""From a position in a document to a place in an op's own text, and back."""

from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple, TypeVar, cast

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.syntax.parsed import NOT_OPS, ParsedOp, Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range

Fact = TypeVar("Fact")


class Place(NamedTuple):
    op: Op
    span: Span

    @property
    def range(self) -> Range:
        return self.op.range(self.span)


class Caret:
    """A position in an op's own text. Inside a name, `offset` is that of its sigil."""

    def __init__(self, index: Index, op: Op, offset: int) -> None:
        self.index = index
        self.op = op
        self.offset = offset

    def is_on(self, span: Span) -> bool:
        return span.start <= self.offset < span.end


def carets_at(document: Document, position: Position) -> list[Caret]:
    """For the character at a position, then for the one before it: a word's end counts to it."""
    section = document.section_at(position.line)
    carets = []
    for column in range(position.column, max(position.column - 2, -1), -1):
        at = Position(position.line, column)
        op = section.root.op_at(at)
        offset = offset_at(op, at) if op else None
        if op and offset is not None:
            carets.append(Caret(section.index, op, offset))
    return carets


def offset_at(op: Op, position: Position) -> int | None:
    """None inside one of the op's regions, and past its end."""

    def character(offset: int) -> Range:
        return op.range(Span(offset, offset + 1))

    offsets = range(op.parsed.span.end)
    offset = bisect_right(offsets, position, key=lambda at: character(at).start) - 1
    return offset if offset >= 0 and position < character(offset).end else None


def head(op: Op) -> Place:
    return Place(op, op.parsed.title_span)


def defines_symbol(op: Op) -> bool:
    return op.parsed.symbol is not None and op.parsed.name not in NOT_OPS


def by_shape(work_out: Callable[[ParsedOp], Fact]) -> Callable[[ParsedOp], Fact]:
    """Keeps a function's result in the `ParsedOp`, so that it lives no longer than that."""
    key = f"{work_out.__module__}.{work_out.__name__}"

    def remembered(parsed: ParsedOp) -> Fact:
        if key not in parsed.plans:
            parsed.plans[key] = work_out(parsed)
        return cast("Fact", parsed.plans[key])

    return remembered
