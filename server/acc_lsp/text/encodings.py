"""Columns in characters, to and from the code units that an editor counts."""

from typing import Final

_CODECS: Final = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def to_units(line: str, column: int, encoding: str) -> int:
    if line.isascii():
        return column
    codec, width = _CODECS[encoding]
    return len(line[:column].encode(codec, "surrogatepass")) // width


def from_units(line: str, units: int, encoding: str) -> int:
    """The column at `units`; inside a character, that character's start."""
    if line.isascii():
        return units
    low, high = 0, min(units, len(line))
    while low < high:
        middle = (low + high + 1) // 2
        if to_units(line, middle, encoding) <= units:
            low = middle
        else:
            high = middle - 1
    return low
