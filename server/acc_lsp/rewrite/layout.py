"""Edits that add and remove ops and parts of ops, and keep comments and layout."""

from collections.abc import Iterable

from acc_lsp.lit.script import DEFAULT_MARKER
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import LEADING_SPACE, Buffer, apply_edits
from acc_lsp.text.positions import Position, Range, TextEdit, insertion


def begins_line(buffer: Buffer, position: Position) -> bool:
    return not buffer.lines[position.line][: position.column].strip()


def ends_line(buffer: Buffer, position: Position) -> bool:
    """Whether at most a comment follows."""
    rest = buffer.lines[position.line][position.column :].strip()
    return not rest or rest.startswith("//")


def gap(buffer: Buffer, position: Position) -> str:
    """A space, if a word begins here that new text before it would run into."""
    following = buffer.lines[position.line][position.column : position.column + 1]
    return " " if following.isalpha() or following == "_" else ""


def insert_before(buffer: Buffer, op: Op, lines: list[str]) -> TextEdit:
    """New lines, indented like the op. A line may have more indentation of its own."""
    separator = buffer.newline + buffer.indentation(op.line)
    return insertion(op.start, "".join(line + separator for line in lines))


def insert_above(buffer: Buffer, op: Op, lines: list[str]) -> TextEdit:
    """As `insert_before`, but above the op's comments, which may be about the line below them."""
    line = op.line
    while line and _is_remark(buffer.lines[line - 1]):
        line -= 1
    # Comments that open the file are about the file.
    if line in (0, op.line) or not begins_line(buffer, op.start):
        return insert_before(buffer, op, lines)
    indentation = buffer.indentation(op.line)
    text = "".join(indentation + new + buffer.newline for new in lines)
    return insertion(Position(line, 0), text)


def _is_remark(line: str) -> bool:
    text = line.lstrip(LEADING_SPACE)
    return text.startswith("//") and not text.startswith(DEFAULT_MARKER) and "RUN:" not in text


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


def edited_slice(buffer: Buffer, extent: Range, edits: Iterable[TextEdit]) -> str:
    """A part of the text as edits inside it leave it, in time that grows only with that part."""
    origin = extent.start

    def relative(position: Position) -> Position:
        line = position.line - origin.line
        return Position(line, position.column - (0 if line else origin.column))

    moved = [TextEdit(Range(*map(relative, edit.range)), edit.text) for edit in edits]
    return apply_edits(Buffer(buffer.slice(extent)), moved)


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
