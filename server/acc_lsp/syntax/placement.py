"""Turns offsets in an op's template into positions in the document."""

from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.template import Template
from acc_lsp.text.positions import Position, Range


class Part(NamedTuple):
    """Where an op's own text goes on after a region: `lines` below the op's first line."""

    start: int
    lines: int
    column: int


class Placement:
    def __init__(self, template: Template, names: list[str], parts: tuple[Part, ...]) -> None:
        self.template, self.names, self.parts = template, names, parts
        self._added = added = [0, *accumulate(map(len, names))]
        # Each line of the op's own text: where it begins in the template, and in the document.
        self._starts: list[int] = []
        self._places: list[tuple[int, int]] = []
        stops = [part.start for part in parts[1:]] + [len(template.text)]
        for (start, lines, column), stop in zip(parts, stops, strict=True):
            while True:
                self._starts.append(start)
                self._places.append((lines, column - start - added[template.holes_before(start)]))
                start, lines, column = template.text.find("\n", start, stop) + 1, lines + 1, 0
                if not start:
                    break

    def range(self, span: Span, first_line: int) -> Range:
        start, end = span
        return Range(
            self._position(start, start, first_line),
            self._position(end, max(start, end - 1), first_line),
        )

    def _position(self, offset: int, on_line_of: int, first_line: int) -> Position:
        lines, shift = self._places[max(bisect_right(self._starts, on_line_of) - 1, 0)]
        added = self._added[self.template.holes_before(offset)]
        return Position(first_line + lines, offset + shift + added)


_last = Placement(Template("", ()), [], (Part(0, 0, 0),))


def placement_of(template: Template, names: list[str], parts: tuple[Part, ...]) -> Placement:
    """Remembers one result, since the many spans of a long op are placed one after another."""
    global _last
    if not (_last.template is template and _last.names is names and _last.parts == parts):
        _last = Placement(template, names, parts)
    return _last
