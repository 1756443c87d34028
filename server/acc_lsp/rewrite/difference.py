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
