"""The lines of a text that hold one kind of comment, kept in step with edits."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

from acc_lsp.text.positions import LineChange, Position, Range

Mark = TypeVar("Mark")


def columns(line: int, start: int, end: int) -> Range:
    return Range(Position(line, start), Position(line, end))


class Marks(Generic[Mark]):
    """One kind of comment, by line. An edit reads only the lines that it changed."""

    def __init__(self, clue: str, read: Callable[[str], Mark | None]) -> None:
        self._clue = clue
        self._read = read
        self.lines: list[int] = []
        self.marks: list[Mark] = []

    def __iter__(self) -> Iterator[tuple[int, Mark]]:
        return zip(self.lines, self.marks, strict=True)

    def __len__(self) -> int:
        return len(self.lines)

    def update(
        self, changed: Iterable[tuple[int, str]], change: LineChange
    ) -> tuple[list[Mark], list[Mark]]:
        """`changed` has the new lines that may be marks. Returns those that went, and that came."""
        clue, growth = self._clue, change.growth
        new = {n: mark for n, line in changed if clue in line and (mark := self._read(line))}
        low, high = bisect_left(self.lines, change.first), bisect_left(self.lines, change.old_stop)
        if growth:
            self.lines[high:] = [line + growth for line in self.lines[high:]]
        gone, come = self.marks[low:high], [*new.values()]
        self.lines[low:high] = new
        self.marks[low:high] = come
        return gone, come
