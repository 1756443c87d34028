"""Finds `loc(...)` in text. It needs no tree, so it also works where we misread an op."""

import re
from collections.abc import Iterator
from typing import Final

from acc_lsp.syntax.tokens import STRING

UNKNOWN: Final = "loc(unknown)"
OF_THE_INPUT: Final = '"<stdin>"'
"""Stands in the location that LLVM gives to whatever has none."""

_FLAT: Final = rf'[^()"]++|{STRING}'
_ANY: Final = re.compile(r"loc(?<![\w.]loc)\s*+\(")
"""Much quicker than the next, and most texts have no match."""
_START: Final = re.compile(rf"{STRING}|//[^\n]*+|([=\[(<,]\s*+)?(?<![\w$.#!%@^-])(loc\s*+\()")
_TO_BRACKET: Final = re.compile(rf"(?:{_FLAT}|\((?:{_FLAT})*+\))*+([()])")
_NOT_LINE_BREAK: Final = re.compile(r"[^\n]")


def trailing_locations(text: str) -> Iterator[tuple[int, int]]:
    """Where those of ops and arguments start and end, but not those that are attributes."""
    position = 0 if _ANY.search(text) else len(text)
    while found := _START.search(text, position):
        position = found.end()
        depth = 1 if found[2] else 0
        while depth:
            bracket = _TO_BRACKET.match(text, position)
            if bracket is None:
                return
            position, depth = bracket.end(), depth + (1 if bracket[1] == "(" else -1)
        if found[2] and not found[1]:
            yield found.start(), position


def with_locations_blanked(text: str) -> str:
    """Nothing else moves, so LLVM then gives each op its own line and column."""
    pieces, done = list[str](), 0
    for start, end in trailing_locations(text):
        location = text[start:end]
        blank = " " * len(location.encode("utf-8", "replace"))
        pieces += (
            text[done:start],
            _NOT_LINE_BREAK.sub(" ", location) if "\n" in location else blank,
        )
        done = end
    return "".join([*pieces, text[done:]])


def without_locations(text: str, holding: tuple[str, ...] = ("",)) -> str:
    """Without those that hold one of some texts, or without all."""
    if not _ANY.search(text):
        return text
    pieces, done = list[str](), 0
    for start, end in trailing_locations(text):
        if any(clue in text[start:end] for clue in holding):
            pieces.append(text[done:start].rstrip(" "))
            done = end
    return "".join([*pieces, text[done:]])
