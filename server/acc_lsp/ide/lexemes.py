"""Splits text more finely than the reader does: also inside types and attributes."""

import re
from typing import Final

CLOSER_OF: Final = {"(": ")", "[": "]", "{": "}", "<": ">"}

LEXEME: Final = re.compile(
    r"""//[^\r\n]*+ | @?"(?:[^"\\\r\n]++|\\.)*+"? | ->
    | [%^](?:[\w$.]++|-(?!>))*+(?:\#[0-9]*+)? | [@\#!][\w$.]*+ | \w[\w$.]*+ | [^\s\ufeff]""",
    re.VERBOSE,
)
"""A comment, or a string that is not closed, runs to the end of its line."""
