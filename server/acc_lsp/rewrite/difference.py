"""Which lines differ between two texts, in time that grows only with their length."""

from itertools import count
from typing import Final, NamedTuple

from acc_lsp.text.buffer import Buffer, split_lines
from acc_lsp.text.positions import Position, Range, TextEdit

_RUN: Final = 2
"""The texts are in step again where this many lines agree."""


class Difference(NamedTuple):
    old: range
    new: range


def differences(old: list[str], new: list[str]) -> list[Difference]:
    """difflib would take minutes on a compiler's output, whose lines repeat."""
    found: list[Difference] = []
    left = right = 0
    while True:
        while left < len(old) and right < len(new) and old[left] == new[right]:
            left, right = left + 1, right + 1
        if left == len(old) and right == len(new):
            return found
        old_stop, new_stop = _next_agreement(old, left, new, right)
        found.append(Difference(range(left, old_stop), range(right, new_stop)))
        left, right = old_stop, new_stop


def _next_agreement(old: list[str], left: int, new: list[str], right: int) -> tuple[int, int]:
    """Past the end of each text is an empty run, so the search ends there at the latest."""
    old_runs: dict[tuple[str, ...], int] = {}
    new_runs: dict[tuple[str, ...], int] = {}
    for step in count():
        old_run = tuple(old[left + step : left + step + _RUN])
        new_run = tuple(new[right + step : right + step + _RUN])
        old_runs.setdefault(old_run, left + step)
        new_runs.setdefault(new_run, right + step)
        shared = old_run if old_run in new_runs else new_run
        if shared in old_runs:
            break
    return old_runs[shared], new_runs[shared]


def edits_between(buffer: Buffer, text: str) -> list[TextEdit]:
    lines = split_lines(text)
    return [
        TextEdit(
            Range(buffer.clamp(Position(old.start, 0)), buffer.clamp(Position(old.stop, 0))),
            "".join(lines[new.start : new.stop]),
        )
        for old, new in differences(buffer.lines, lines)
    ]


def narrowed(buffer: Buffer, extent: Range, text: str) -> list[TextEdit]:
    """Edits that put a text with plain line feeds in a range, and leave out what stays the same."""
    (first, column), end = extent
    old = split_lines(buffer.slice(extent))
    new = [f"{line}{buffer.newline}" for line in text.split("\n")]
    new[-1] = new[-1].removesuffix(buffer.newline)

    def position(line: int, offset: int) -> Position:
        if line >= len(old):
            return end
        return Position(first + line, offset + (0 if line else column))

    edits = []
    for gone, come in differences(old, new):
        before, after = "".join(old[gone.start : gone.stop]), "".join(new[come.start : come.stop])
        start, stop = position(gone.start, 0), position(gone.stop, 0)
        if len(gone) == len(come) == 1 and _line_end(before) == _line_end(after):
            head = _shared(before.rstrip("\r\n"), after.rstrip("\r\n"))
            tail = _shared(before[head:][::-1], after[head:][::-1])
            start, after = position(gone.start, head), after[head : len(after) - tail]
            stop = position(gone.start, len(before) - tail)
        edits.append(TextEdit(Range(start, stop), after))
    return edits


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _shared(one: str, other: str) -> int:
    """The length of what both begin with."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))
