"""A document's text, kept as lines so that an edit costs no more than the lines it touches."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Final

from acc_lsp.text.positions import LineChange, Position, Range, TextEdit

LEADING_SPACE: Final = " \t\f\ufeff"
"""What may stand before the first word of a line."""

_NO_ENDS_FOR_LSP: Final = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_LINE: Final = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_SHARES_LINES: Final = 10_000_000
"""In a shorter text, finding equal lines costs more time than their memory is worth."""
_CHUNK: Final = 1 << 17
_LINES_PER_SEARCH: Final = 256


def split_lines(text: str) -> list[str]:
    """Lines with their ends. The last has none, and may be empty."""
    if any(map(text.__contains__, _NO_ENDS_FOR_LSP)):
        lines = _LINE.findall(text)
    elif len(text) < _SHARES_LINES:
        lines = text.splitlines(keepends=True)
    else:
        lines = list(chain.from_iterable(_shared_lines(text)))
    if not lines or lines[-1].endswith(("\n", "\r")):
        lines.append("")
    return lines


def _shared_lines(text: str) -> Iterator[Iterable[str]]:
    """Compiler output repeats its lines, and equal ones are kept once."""
    known: dict[str, str] = {}
    start = 0
    while start < len(text):
        stop = text.find("\n", start + _CHUNK) + 1 or len(text)
        lines = text[start:stop].splitlines(keepends=True)
        yield map(known.setdefault, lines, lines)
        start = stop


def lines_with(character: str, lines: Sequence[str], first: int, stop: int) -> list[int]:
    """Their numbers. One character is found many times faster than a word."""
    found: list[int] = []
    for start in range(first, stop, _LINES_PER_SEARCH):
        some = lines[start : min(start + _LINES_PER_SEARCH, stop)]
        if character in "".join(some):
            found += [number for number, line in enumerate(some, start) if character in line]
    return found


class Buffer:
    def __init__(self, text: str) -> None:
        self.lines = split_lines(text)
        self.size = len(text)

    @property
    def text(self) -> str:
        return "".join(self.lines)

    @property
    def newline(self) -> str:
        """The line end that new text should use."""
        return self.lines[0][len(self.line(0)) :] or "\n"

    @property
    def whole(self) -> Range:
        return Range(Position(0, 0), Position(len(self.lines) - 1, len(self.lines[-1])))

    def line(self, number: int) -> str:
        """A line without its end."""
        return self.lines[number].rstrip("\r\n")

    def indentation(self, number: int) -> str:
        line = self.lines[number]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def clamp(self, position: Position) -> Position:
        if position.line >= len(self.lines):
            return self.whole.end
        return Position(position.line, min(position.column, len(self.line(position.line))))

    def slice(self, extent: Range) -> str:
        start, end = extent
        if start.line == end.line:
            return self.lines[start.line][start.column : end.column]
        middle = "".join(self.lines[start.line + 1 : end.line])
        return self.lines[start.line][start.column :] + middle + self.lines[end.line][: end.column]

    def replace(self, extent: Range, text: str) -> LineChange:
        start, end = sorted(map(self.clamp, extent))
        lines = self.lines
        first, stop = start.line, end.line + 1
        joined = lines[first][: start.column] + text + lines[end.line][end.column :]
        if first and joined.startswith("\n") and lines[first - 1].endswith("\r"):
            first -= 1
            joined = lines[first] + joined
        old, new = lines[first:stop], split_lines(joined)
        if stop < len(lines):
            new.pop()
        lines[first:stop] = new
        self.size += len(joined) - sum(map(len, old))
        return _narrowed(first, old, new)


def _narrowed(first: int, old: list[str], new: list[str]) -> LineChange:
    """Leaves out equal lines at both ends: some clients resend the whole text."""
    shared = min(len(old), len(new))
    head = next((i for i in range(shared) if old[i] != new[i]), shared)
    tail = next((i for i in range(shared - head) if old[-1 - i] != new[-1 - i]), shared - head)
    return LineChange(first + head, first + len(old) - tail, first + len(new) - tail)


def apply_edits(buffer: Buffer, edits: Iterable[TextEdit]) -> str:
    """The text after edits that do not overlap. Insertions at one place keep their order."""
    pieces: list[str] = []
    done = Position(0, 0)
    for edit in sorted(edits, key=lambda edit: edit.range):
        if edit.range.start < done:
            raise ValueError(f"edits overlap at line {edit.range.start.line + 1}")
        pieces += buffer.slice(Range(done, edit.range.start)), edit.text
        done = edit.range.end
    pieces.append(buffer.slice(Range(done, buffer.whole.end)))
    return "".join(pieces)
