"""Edits that add and remove ops and parts of ops, and keep comments and layout."""

from acc_lsp.syntax.shape import Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range, TextEdit, insertion


def begins_line(buffer: Buffer, position: Position) -> bool:
    return not buffer.lines[position.line][: position.column].strip()


def ends_line(buffer: Buffer, position: Position) -> bool:
    """Whether at most a comment follows."""
    rest = buffer.lines[position.line][position.column :].strip()
    return not rest or rest.startswith("//")


def insert_before(buffer: Buffer, op: Op, lines: list[str]) -> TextEdit:
    """New lines, indented like the op. A line may have more indentation of its own."""
    separator = buffer.newline + buffer.indentation(op.line)
    return insertion(op.start, "".join(line + separator for line in lines))


def insert_after(buffer: Buffer, op: Op, lines: list[str]) -> TextEdit:
    """As `insert_before`. A comment on the op's last line stays with the op."""
    end = op.extent.end
    if ends_line(buffer, end):
        end = Position(end.line, len(buffer.line(end.line)))
    separator = buffer.newline + buffer.indentation(op.line)
    return insertion(end, "".join(separator + line for line in lines))


def remove(buffer: Buffer, extent: Range) -> TextEdit:
    """Also takes the space before it, or its whole lines if nothing else is on them."""
    start, end = extent
    before, after = buffer.lines[start.line][: start.column], buffer.lines[end.line][end.column :]
    if before.strip():
        start = Position(start.line, len(before.rstrip()))
    elif after.strip():
        end = Position(end.line, end.column + len(after) - len(after.lstrip()))
    else:
        start, end = Position(start.line, 0), buffer.clamp(Position(end.line + 1, 0))
    return TextEdit(Range(start, end), "")


def replace(op: Op, span: Span, text: str) -> TextEdit:
    return TextEdit(op.range(span), text)


def insert_at(op: Op, offset: int, text: str) -> TextEdit:
    """Directly after the part of the op's own text that ends at `offset`."""
    return insertion(op.range(Span(offset - 1, offset)).end, text)
