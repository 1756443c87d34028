"""Pieces of encoded answers that are kept, and only renumbered when their lines move."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Final, TypeVar

from acc_lsp.analysis.document import Document, Section
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.syntax.tree import Region

Piece = TypeVar("Piece")

_LINE_NUMBER: Final = re.compile(r'(?<="line":)([0-9]+)')
_LINES_PER_RUN: Final = 100
LONG_BODY: Final = 1000
"""In lines. The answer for a longer one is worked out in steps."""


def line_template(encoded: str) -> tuple[str, list[int]]:
    """A `%` template for JSON without spaces, and the line numbers that fill it."""
    parts = _LINE_NUMBER.split(encoded.replace("%", "%%"))
    return "%d".join(parts[::2]), list(map(int, parts[1::2]))


class Movable:
    """JSON about the text from some line on."""

    __slots__ = ("_line", "_offsets", "_template", "_text")

    def __init__(self, encoded: str, line: int) -> None:
        self._text, self._line = encoded, line
        self._template, lines = line_template(encoded)
        self._offsets = [number - line for number in lines]

    def at(self, line: int) -> str:
        if line != self._line:
            self._text = self._template % tuple(map(line.__add__, self._offsets))
            self._line = line
        return self._text


def by_lines(
    opened: OpenDocument, kind: Hashable, work_out: Callable[[int, int], Piece]
) -> Iterator[tuple[int, Piece]]:
    """Cuts a text into runs of lines, and gives each one's first line and `work_out(first, last)`.

    The piece may depend on those lines, on aliases and on `kind`, and is kept while they stay.
    """
    document = opened.document
    earlier: dict[Hashable, Any] = opened.pieces.get(kind, {})
    now: dict[Hashable, Any] = {}
    for section, first, stop, body in _runs(document):
        bodies = section.index.bodies
        if body:
            yield first, bodies.answer(body, kind, lambda: work_out(first, stop - 1))  # noqa: B023
            continue
        ops = section.root.ops_between(first, stop - 1)
        key = bodies.era, *document.buffer.lines[first:stop], *ops
        if key not in earlier:
            earlier[key] = work_out(first, stop - 1)
        now[key] = earlier[key]
        opened.pieces[kind] = earlier  # in case an edit ends this early
        yield first, now[key]
    opened.pieces[kind] = now


def _runs(document: Document) -> Iterator[tuple[Section, int, int, Region | None]]:
    sections = document.sections
    stops = [*(section.first for section in sections[1:]), len(document.buffer.lines)]
    for section, stop in zip(sections, stops, strict=True):
        done = section.first
        for body in section.index.bodies.in_order(LONG_BODY):
            first, height = body.line, body.owner.height if body.owner else 0
            yield from _between(section, done, first)
            done = first + height + 1
            yield section, first, done, body
        yield from _between(section, done, stop)


def _between(section: Section, first: int, stop: int) -> Iterator[tuple[Section, int, int, None]]:
    for start in range(first, stop, _LINES_PER_RUN):
        yield section, start, min(start + _LINES_PER_RUN, stop), None
