"""Edits that add, move and remove comment lines, and keep the other expectations on target."""

from bisect import bisect_right
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from acc_lsp.checks.diagnostics import Diagnostic, Note
from acc_lsp.checks.rule import Fix
from acc_lsp.lit.expectations import Expectation, aim, kept_on_target, with_offset
from acc_lsp.lit.marks import Marks, columns
from acc_lsp.rewrite.layout import begins_line, remove
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range, TextEdit, insertion

if TYPE_CHECKING:
    from acc_lsp.lit.directives import Directive


def _after_inserting(marks: Marks[Expectation], above: list[int]) -> list[TextEdit]:
    """`above` has a line's number once for each line that is inserted above it."""
    return kept_on_target(marks, lambda line: line + bisect_right(above, line))


def _after_removing(marks: Marks[Expectation], removed: int) -> list[TextEdit]:
    edits = kept_on_target(marks, lambda line: line - (line > removed))
    return [edit for edit in edits if edit.range.start.line != removed]


def replacing(extent: Range, text: str, title: str = "") -> Fix:
    return Fix(title or f"Change to `{text}`", lambda _: [TextEdit(extent, text)])


def moving_to_same(marks: Marks[Expectation], line: int, label: "Directive") -> Fix:
    """A label ends before its first capture, and a `-SAME` line takes the rest."""
    text = label.line
    first = next(block for block in label.pattern.blocks if text[block.start] == "[")
    start = len(text[: first.start].rstrip("%@^#!"))
    end = len(text[:start].rstrip())
    if end <= label.pattern.start:
        return replacing(columns(line, label.start, label.end - 1), label.prefix)

    def edits(buffer: Buffer) -> list[TextEdit]:
        head = f"{buffer.newline}{buffer.indentation(line)}// {label.prefix}-SAME: "
        return [TextEdit(columns(line, end, start), head), *_after_inserting(marks, [line + 1])]

    return Fix(f"Move the capture to a `{label.prefix}-SAME` line", edits)


def comment_above(title: str, marks: Marks[Expectation], line: int, comment: str) -> Fix:
    def edits(buffer: Buffer) -> list[TextEdit]:
        # A comment that is no expectation would become the target of a `@below`.
        place = line
        while "expected-" not in comment and _stands_alone_at(buffer, marks, place - 1):
            place -= 1
        text = f"{buffer.indentation(line)}// {comment}{buffer.newline}"
        return [insertion(Position(place, 0), text), *_after_inserting(marks, [place])]

    return Fix(title, edits)


def _stands_alone_at(buffer: Buffer, marks: Marks[Expectation], line: int) -> bool:
    return line in marks.lines and buffer.lines[line].lstrip().startswith("//")


def _expectation(kind: str, offset: int, text: str) -> str:
    return f"// expected-{kind}@{offset:+} {{{{{_first_line(text)}}}}}"


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0].partition("\r")[0]


def _expecting(title: str, marks: Marks[Expectation], wanted: list[tuple[int, str, str]]) -> Fix:
    """Puts a comment above the line of each message, which is given with its kind and text."""

    def edits(buffer: Buffer) -> list[TextEdit]:
        inserted: list[TextEdit] = []
        for line, group in groupby(sorted(wanted, key=itemgetter(0)), key=itemgetter(0)):
            messages, start = [*group], buffer.indentation(line)
            text = "".join(
                start + _expectation(kind, len(messages) - number, words) + buffer.newline
                for number, (_, kind, words) in enumerate(messages)
            )
            inserted.append(insertion(Position(line, 0), text))
        return inserted + _after_inserting(marks, sorted(line for line, _, _ in wanted))

    return Fix(title, edits)


def expect(marks: Marks[Expectation], errors: list[Diagnostic], line: int) -> Fix:
    """For the errors that LLVM gives for one mistake, and the notes that nothing expects yet."""
    wanted = [(line, "error", error.llvm_text) for error in errors]
    if notes := [note for error in errors for note in error.related if note.is_llvms]:
        taken = {one.target for one in aim(marks.lines, marks.marks) if one.mark.kind == "note"}
        lines = ((note.range.start.line, note.message) for note in notes)
        wanted += [(at, "note", message) for at, message in lines if at not in taken]
    return _expecting("Insert an `expected-error` comment", marks, wanted)


def expect_note(marks: Marks[Expectation], note: Note) -> Fix:
    wanted = [(note.range.start.line, "note", note.message)]
    return _expecting("Insert an `expected-note` comment", marks, wanted)


def reword(line: int, mark: Expectation, error: Diagnostic) -> Fix:
    text = _first_line(error.llvm_text)
    extent = columns(line, mark.end - 2 - len(mark.text), mark.end - 2)
    if mark.is_pattern:
        place = f"@{mark.place}" if mark.place else ""
        text = f"expected-{mark.kind}{place} {{{{{text}}}}}"
        extent = columns(line, mark.start, mark.end)
    return replacing(extent, text, "Update the expectation's text")


def retarget(line: int, mark: Expectation, target: int) -> Fix:
    title = f"Expect it on line {target + 1}"
    return Fix(title, lambda _: [with_offset(line, mark, target - line)])


def removal(marks: Marks[Expectation], line: int, mark: Expectation) -> Fix:
    def edits(buffer: Buffer) -> list[TextEdit]:
        before = buffer.lines[line][: mark.start].rstrip()
        extent = columns(line, len(before.rstrip("/")), mark.end)
        moved = _after_removing(marks, line) if begins_line(buffer, extent.start) else []
        return [remove(buffer, extent), *moved]

    return Fix("Remove the expectation", edits)
