"""What completion offers."""

import re
from enum import Enum, auto
from typing import Final, NamedTuple

LIMIT: Final = 50
"""Of names. A client asks again as the user types on."""

_BLANK_OR_SPECIAL: Final = re.compile(r"«([^»]*)»|[$}\\]")


class ItemKind(Enum):
    OP = auto()
    DIALECT = auto()
    CLAUSE = auto()
    KEY = auto()
    ATTRIBUTE = auto()
    CASE = auto()
    TYPE = auto()
    VALUE = auto()
    SYMBOL = auto()
    BLOCK = auto()
    ALIAS = auto()


class Item(NamedTuple):
    label: str
    kind: ItemKind
    detail: str = ""
    documentation: str = ""
    text: str = ""
    """What to insert, if not the label."""
    is_snippet: bool = False
    """The text has blanks to fill in, such as `«name»`. Equal ones are filled in together."""


def snippet(template: str) -> str:
    """In the syntax of TextMate, which editors share. An empty blank is visited last."""
    numbers = {"": 0}

    def convert(found: re.Match[str]) -> str:
        blank = found[1]
        if blank is None:
            return "\\" + found[0]
        return f"${{{numbers.setdefault(blank, len(numbers))}:{blank}}}" if blank else "$0"

    return _BLANK_OR_SPECIAL.sub(convert, template)
