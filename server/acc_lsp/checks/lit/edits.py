"""Edits that add, move and remove comment lines, and keep the other expectations on target."""

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.lit.reach import llvm_text
from acc_lsp.checks.rule import Fix
from acc_lsp.lit.directives import Directive
from acc_lsp.lit.expectations import Expectation
from acc_lsp.lit.marks import Marks, columns
from acc_lsp.rewrite.layout import begins_line, remove
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range, TextEdit, insertion


def _with_offset(line: int, mark: Expectation, offset: int) -> TextEdit:
    if mark.place:
        extent = columns(line, mark.place_start, mark.place_start + len(mark.place))
        return TextEdit(extent, f"{offset:+}")
    keyword = f"expected-{mark.kind}{'-re' * mark.is_pattern}"
    return insertion(Position(line, mark.start + len(keyword)), f"@{offset:+}")


def keep_on_target(marks: Marks[Expectation], first_moved: int, by: int) -> list[TextEdit]:
    edits: list[TextEdit] = []
    for line, mark in marks:
        if mark.place[:1] in ("+", "-") and not first_moved + by <= line < first_moved:
            offset = int(mark.place)
            if change := by * ((line + offset >= first_moved) - (line >= first_moved)):
                edits.append(_with_offset(line, mark, offset + change))
    return edits


def replacing(extent: Range, text: str, title: str = "") -> Fix:
    return Fix(title or f"Change to `{text}`", lambda _: [TextEdit(extent, text)])


def moving_to_same(marks: Marks[Expectation], line: int, label: Directive) -> Fix:
    """A label ends before its first capture, and a `-SAME` line takes the rest."""
    text = label.line
    first = next(block for block in label.pattern.blocks if text[block.start] == "[")
    start = len(text[: first.start].rstrip("%@^#!"))
    end = len(text[:start].rstrip())
    if end <= label.pattern.start:
        return replacing(columns(line, label.start, label.end - 1), label.prefix)

    def edits(buffer: Buffer) -> list[TextEdit]:
        head = f"{buffer.newline}{buffer.indentation(line)}// {label.prefix}-SAME: "
        return [TextEdit(columns(line, end, start), head), *keep_on_target(marks, line + 1, 1)]

    return Fix(f"Move the capture to a `{label.prefix}-SAME` line", edits)


def comment_above(title: str, marks: Marks[Expectation], line: int, comment: str) -> Fix:
    def edits(buffer: Buffer) -> list[TextEdit]:
        # A comment that is no expectation would become the target of a `@below`.
        place = line
        while "expected-" not in comment and _stands_alone_at(buffer, marks, place - 1):
            place -= 1
        text = f"{buffer.indentation(line)}// {comment}{buffer.newline}"
        return [insertion(Position(place, 0), text), *keep_on_target(marks, place, 1)]

    return Fix(title, edits)


def _stands_alone_at(buffer: Buffer, marks: Marks[Expectation], line: int) -> bool:
    return line in marks.lines and buffer.lines[line].lstrip().startswith("//")


def expect(marks: Marks[Expectation], error: Diagnostic, line: int) -> Fix:
    comment = f"expected-error@+1 {{{{{llvm_text(error)}}}}}"
    return comment_above("Insert an `expected-error` comment", marks, line, comment)


def retarget(line: int, mark: Expectation, target: int) -> Fix:
    title = f"Expect it on line {target + 1}"
    return Fix(title, lambda _: [_with_offset(line, mark, target - line)])


def removal(marks: Marks[Expectation], line: int, mark: Expectation) -> Fix:
    def edits(buffer: Buffer) -> list[TextEdit]:
        before = buffer.lines[line][: mark.start].rstrip()
        extent = columns(line, len(before.rstrip("/")), mark.end)
        moved = keep_on_target(marks, line + 1, -1) if begins_line(buffer, extent.start) else []
        return [remove(buffer, extent), *moved]

    return Fix("Remove the expectation", edits)
