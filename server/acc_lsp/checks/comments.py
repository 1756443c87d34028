"""The comments that speak to a tool: lit's expectations and our suppressions."""

import re
from collections.abc import Callable
from typing import Final, NamedTuple

from acc_lsp.lit.expectations import read_expectation
from acc_lsp.lit.marks import Marks
from acc_lsp.syntax.tokens import STRING
from acc_lsp.text.buffer import lines_with
from acc_lsp.text.positions import LineChange

_BEFORE_COMMENT: Final = re.compile(rf'(?:[^"/]++|{STRING}|/(?!/))*+(?=//)')
_SUPPRESSION: Final = re.compile(r"acc-lsp: *+(?:ignore(-file)?(?: *+\[([^\]]*+)\]|\s*+(?://|$)))?")


class Suppression(NamedTuple):
    start: int
    end: int
    is_well_formed: bool
    is_for_file: bool
    stands_alone: bool
    names: frozenset[str]
    """Empty for every rule."""


def _suppression(line: str) -> Suppression | None:
    code = _BEFORE_COMMENT.match(line)
    if not code:
        return None
    start = len(line) - len(line[code.end() :].lstrip("/ \t"))
    found = _SUPPRESSION.match(line, start)
    if not found:
        return None
    names = frozenset((found[2] or "").replace(",", " ").split())
    is_well_formed = "ignore" in found[0] and (found[2] is None or bool(names))
    end = len(line.rstrip())
    return Suppression(start, end, is_well_formed, bool(found[1]), not code[0].strip(), names)


class Comments:
    def __init__(self, text: list[str]) -> None:
        self._text = text
        self.expectations = Marks("expected-", read_expectation)
        self.suppressions = Marks("acc-lsp:", _suppression)
        self.followers: list[Callable[[LineChange], None]] = []
        """Each is told of every change."""
        self.update(LineChange(0, 0, len(text)))

    def update(self, change: LineChange) -> None:
        numbers = lines_with("/", self._text, change.first, change.new_stop)
        commented = [(number, self._text[number]) for number in numbers]
        for marks in (self.expectations, self.suppressions):
            marks.update(commented, change)
        for follow in self.followers:
            follow(change)
