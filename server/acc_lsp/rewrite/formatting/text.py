"""Formats a text, a range of its lines, or the op that a brace closes."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.registry import DIALECT_NAMES
from acc_lsp.rewrite.formatting.indentation import Indenter, UnreadableError
from acc_lsp.rewrite.formatting.line import CLOSERS, Line, read_line
from acc_lsp.text.positions import Position, Range, TextEdit

_BLANK: Final = " \t\r\n\f\v\ufeff"
_LINES_PER_STEP: Final = 200
_MARKER: Final = re.compile(r"// -----|//---")
"""Whether one of these splits a file depends on its indentation, so that stays."""
_PART_MARKER: Final = "//--- "
_FUNCTION: Final = re.compile(r'"?\w+\.func\b')

Changes = list[tuple[int, str]]
"""The number of each line that changes, and its new text with its end."""


class _Formatter:
    def __init__(self, lines: list[str], skipped: dict[int, int]) -> None:
        self._lines = lines
        self._skipped = skipped
        """From a line, the next one that need be read."""
        self._known: dict[str, tuple[Line | None, str]] = {}

    def read(self, number: int) -> tuple[Line | None, str]:
        """None for a comment or a blank line, and the text as it should follow the indentation."""
        written = self._lines[number]
        known = self._known.get(written)
        if known is None:
            whole = written.rstrip("\r\n")
            text, end = whole.lstrip(_BLANK), written[len(whole) :]
            line = None
            if text and not text.startswith("//"):
                line, text = read_line(text)
            known = self._known[written] = line, text + end
        return known

    def block(self, first: int, stop: int, margin: int = 0) -> Iterator[Changes]:
        """Yields nothing but pauses until it knows that it can read all of the lines."""
        lines, known, indenter = self._lines, self._known, Indenter(margin)
        changes: Changes = []
        comments: list[tuple[int, str]] = []
        number = first - 1
        settled: str | None = None  # A plain line's indentation holds for the next plain line.
        for step in count(1):
            number = self._skipped.get(number, number + 1)
            if number >= stop:
                break
            if not step % _LINES_PER_STEP:
                yield []
            line, text = known.get(lines[number]) or self.read(number)
            if settled is not None and line and line.is_plain:
                if lines[number] != (text := settled + text):
                    changes.append((number, text))
                continue
            settled = None
            is_kept = indenter.is_in_angles and not all(map(_is_known, indenter.open_names))
            if line is None:
                if not (is_kept or _MARKER.match(text)):
                    comments.append((number, text))
                continue
            inner = indenter.inner
            indent = indenter.take(line)
            if line.is_plain and indent == indenter.inner and indenter.is_among_ops:
                settled = " " * indent
            if comments:
                changes += self._moved(comments, inner if line.first in CLOSERS else indent)
                comments = []
            if lines[number] != (text := " " * indent + text) and not is_kept:
                changes.append((number, text))
        if indenter.depth:
            raise UnreadableError
        yield changes + self._moved(comments, margin)

    def _moved(self, comments: list[tuple[int, str]], indent: int) -> Changes:
        moved = ((n, " " * indent + text if text[:1] == "/" else text) for n, text in comments)
        return [(number, text) for number, text in moved if text != self._lines[number]]

    def part(self, first: int, stop: int) -> Iterator[Changes]:
        """If it cannot be read as a whole, the functions in it that can."""
        try:
            yield from self.block(first, stop)
        except UnreadableError:
            heads = [n for n in range(first, stop) if _FUNCTION.match(self.read(n)[1])]
            for head, following in zip(heads, [*heads[1:], stop], strict=False):
                end = self._end_of(head, following)
                if end is not None and self.margin(end) == self.margin(head):
                    yield from self.op(head, end)

    def op(self, first: int, last: int) -> Iterator[Changes]:
        """Leaves its first line's indentation as it is."""
        try:
            yield from self.block(first, last + 1, self.margin(first))
        except UnreadableError:
            return

    def margin(self, number: int) -> int:
        line = self._lines[number].expandtabs(2)
        return len(line) - len(line.lstrip(" "))

    def _end_of(self, head: int, stop: int) -> int | None:
        """The line that closes the brace of a function."""
        depth = 0
        for number in range(head, stop):
            if line := self.read(number)[0]:
                depth += line.brackets.count("{") - line.brackets.count("}")
                if depth <= 0 and "}" in line.brackets:
                    return number
        return None

    def start_of(self, last: int) -> int | None:
        """The first line of the statement that has this line."""
        depth = 0
        for number in range(last, -1, -1):
            if line := self.read(number)[0]:
                closing = sum(bracket in ")]}" for bracket in line.brackets)
                depth += closing - sum(bracket in "([{" for bracket in line.brackets)
                if depth <= 0 and line.starts_statement and line.first != "}":
                    return number
        return None


def _is_known(name: str) -> bool:
    """LLVM keeps the body of any other dialect's type or attribute with all its white space."""
    return name[1:-1].partition(".")[0] in DIALECT_NAMES


def _parts(document: Document, first: int, last: int) -> Iterator[tuple[int, int]]:
    """The sections, cut again where `split-file` cuts them, since its parts need not be MLIR."""
    lines = document.buffer.lines
    for extent in document.extents:
        if first < extent.stop and extent.first <= last:
            numbers = range(extent.first, extent.stop)
            cuts = [n for n in numbers if "/" in lines[n] and lines[n].startswith(_PART_MARKER)]
            yield from zip([extent.first, *cuts], [*cuts, extent.stop], strict=True)


def _bodies_outside(document: Document, first: int, last: int) -> dict[int, int]:
    """The first and last line of each body that cannot bear on how the given lines are indented."""
    if first == 0 and last >= len(document.buffer.lines) - 1:
        return {}
    return {
        op.line: op.line + op.height
        for section in document.sections_between(first, last)
        for op in section.index.bodies.outside(section.root)
        if op.parsed.traits & t.FUNCTION and op.height and len(op.parts) == 1
        if not (op.parsed.broken or "\n" in op.parsed.template.text)
        if op.line > last or op.line + op.height < first
    }


def changes_between(document: Document, first: int, last: int) -> Iterator[Changes]:
    """Of the lines `first` to `last`. An empty list is a chance to pause."""
    formatter = _Formatter(document.buffer.lines, _bodies_outside(document, first, last))
    for start, stop in _parts(document, first, last):
        for changes in formatter.part(start, stop):
            yield [change for change in changes if first <= change[0] <= last]


def changes_for_brace(document: Document, line: int) -> Iterator[Changes]:
    """Of the op whose region has just been closed on a line."""
    formatter = _Formatter(document.buffer.lines, {})
    first = formatter.start_of(line)
    if first is not None:
        yield from formatter.op(first, line)


def formatted(document: Document) -> str:
    lines = document.buffer.lines.copy()
    for changes in changes_between(document, 0, len(lines)):
        for number, text in changes:
            lines[number] = text
    return "".join(lines)


def edit_of(number: int, old: str, new: str) -> TextEdit:
    """As small as one edit can be, so that the cursor and marks on the line stay."""
    start = int(old.startswith("\ufeff"))
    old = old[start:]
    if old.lstrip(_BLANK) == new.lstrip(" "):
        tail = len(new.lstrip(" "))
    else:
        pairs = enumerate(zip(reversed(old), reversed(new), strict=False))
        tail = next((n for n, (left, right) in pairs if left != right), min(len(old), len(new)))
    extent = Range(Position(number, start), Position(number, start + len(old) - tail))
    return TextEdit(extent, new[: len(new) - tail])
