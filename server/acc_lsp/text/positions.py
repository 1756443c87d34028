"""Places in a document. Lines and columns count from 0, columns in characters."""

from typing import NamedTuple

from acc_lsp.text.records import record


class Position(NamedTuple):
    line: int
    column: int


class Range(NamedTuple):
    start: Position
    end: Position


class TextEdit(NamedTuple):
    range: Range
    text: str


def insertion(position: Position, text: str) -> TextEdit:
    return TextEdit(Range(position, position), text)


class LineChange(NamedTuple):
    """Lines `first` to `old_stop` of the old text became `first` to `new_stop`."""

    first: int
    old_stop: int
    new_stop: int

    @property
    def growth(self) -> int:
        return self.new_stop - self.old_stop

    def then(self, later: "LineChange") -> "LineChange":
        """The one change that covers this change and a later one."""
        stop = max(self.new_stop, later.old_stop)
        return LineChange(min(self.first, later.first), stop - self.growth, stop + later.growth)

    def moved(self, extent: Range) -> Range:
        """Where a range is afterwards. One on a line that is gone goes to the last new line."""
        start, end = extent
        first, stop, new_stop = self
        growth = new_stop - stop
        if end.line < first or not growth:
            return extent
        if start.line >= stop:
            start = record(Position, (start[0] + growth, start[1]))
            return record(Range, (start, record(Position, (end[0] + growth, end[1]))))
        return Range(
            Position(self._moved_line(start.line), start.column),
            Position(self._moved_line(end.line), end.column),
        )

    def _moved_line(self, line: int) -> int:
        if line >= self.old_stop:
            return line + self.growth
        return min(line, max(self.new_stop - 1, 0)) if line >= self.first else line
