"""A document's text, kept as lines so that an edit costs no more than the lines it touches."""

from collections.abc import Iterable
from typing import Final

from acc_lsp.text.positions import LineChange, Position, Range, TextEdit

LEADING_SPACE: Final = " \t\f\ufeff"
"""What may stand before the first word of a line."""


def split_lines(text: str) -> list[str]:
    """Lines with their ends. The last has none, and may be empty."""
    # Unlike str, bytes end lines only where LSP does: at CR, LF and CRLF.
    raw = text.encode("utf-8", "surrogatepass").splitlines(keepends=True)
    lines = [line.decode("utf-8", "surrogatepass") for line in raw]
    if not lines or lines[-1].endswith(("\n", "\r")):
        lines.append("")
    return lines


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
