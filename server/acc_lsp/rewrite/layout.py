"""Edits that add and remove ops and parts of ops, and keep comments and layout."""

from collections.abc import Iterable

from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range, TextEdit, insertion


def begins_line(buffer: Buffer, position: Position) -> bool:
    return not buffer.lines[position.line][: position.column].strip()


def gap(buffer: Buffer, position: Position) -> str:
    """A space, if a word begins here that new text before it would run into."""
    following = buffer.lines[position.line][position.column : position.column + 1]
    return " " if following.isalpha() or following == "_" else ""


def remove(buffer: Buffer, extent: Range) -> TextEdit:
    """Also takes the space before it, or its whole lines if nothing else is on them."""
    start, end = extent
    before, after = buffer.lines[start.line][: start.column], buffer.lines[end.line][end.column :]
    if before.strip():
        return TextEdit(Range(Position(start.line, len(before.rstrip())), end), gap(buffer, end))
    if after.strip():
        end = Position(end.line, end.column + len(after) - len(after.lstrip()))
    else:
        start, end = Position(start.line, 0), buffer.clamp(Position(end.line + 1, 0))
    return TextEdit(Range(start, end), "")


def replace(op: Op, span: Span, text: str) -> TextEdit:
    return TextEdit(op.range(span), text)


def insert_at(op: Op, offset: int, text: str) -> TextEdit:
    """Directly after the part of the op's own text that ends at `offset`."""
    return insertion(op.range(Span(offset - 1, offset)).end, text)


def merged(edits: Iterable[TextEdit]) -> list[TextEdit]:
    """In order, with those that touch joined, so that no client has to choose their order."""
    runs: list[list[TextEdit]] = []
    for edit in sorted(edits, key=lambda edit: edit.range):
        if runs and runs[-1][-1].range.end == edit.range.start:
            runs[-1].append(edit)
        else:
            runs.append([edit])
    return [
        TextEdit(Range(run[0].range.start, run[-1].range.end), "".join([e.text for e in run]))
        for run in runs
    ]
