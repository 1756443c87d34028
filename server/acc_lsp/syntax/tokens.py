"""Splits a template into tokens. A type or attribute with its `<...>` is one token."""

import re
from functools import cache, lru_cache
from typing import Final, NamedTuple

from acc_lsp.syntax.limits import MAX_TYPE_NESTING

BRACKETED_TYPES: Final = ("memref", "tensor", "vector", "complex", "tuple")
BRACKETED_ATTRIBUTES: Final = ("dense", "dense_resource", "sparse", "affine_map", "strided")

STRING: Final = r'"(?:[^"\\\n]++|\\.)*+"'
_SUFFIX: Final = r"(?:[\w$.]++|-(?!>))*+"
AFFINE_SET: Final = r"affine_set\s*+<(?:[^<>/]++|//[^\n]*+|/|[<>]=)*+>"
_TOKEN: Final = re.compile(
    rf"""(?:[ \t\r\n\f\v\0\ufeff]++|//[^\n]*+)*+
    (?: ( [!\#]{_SUFFIX}< | (?:{"|".join(BRACKETED_TYPES + BRACKETED_ATTRIBUTES)})\s*+<(?!\{{) )
      | ( {AFFINE_SET}
        | [A-Za-z_][\w$.]*+ | %(?:[ \t]*+\#[0-9]++)? | -> | \{{-\# | \#-\}} | [!\#]{_SUFFIX}
        | @?{STRING} | "[^\n]*+
        | 0x[0-9a-fA-F]++ | [0-9]++(?:\.[0-9]*+(?:[eE][-+]?[0-9]++)?)?
        | . ) )""",
    re.VERBOSE | re.ASCII | re.DOTALL,
)
_WHOLE_STRING: Final = re.compile(STRING)
_SCALAR_TYPE: Final = re.compile(r"[su]?i[0-9]+|index|none|token|[bt]?f[0-9]+(?:E[0-9]M[0-9]\w*)?")

TYPE_NAME: Final = re.compile(rf"{STRING}|!(\w++)\.([\w.]++)")
"""Finds the dialect and the name of each type within a token, and passes over strings."""

CLOSER_OF: Final = {"(": ")", "[": "]", "{": "}"}


class Tokens(NamedTuple):
    """Both lists end with an empty token at the end of the text."""

    texts: list[str]
    starts: list[int]


@cache
def _to_bracket(*, has_comments: bool) -> re.Pattern[str]:
    """Skips shallow groups whole, so that Python sees only the outer brackets of a long type."""
    plain = r'[^<>"/-]++|//[^\n]*+|/' if has_comments else '[^<>"-]++'
    flat = f"{plain}|->?|{STRING}"
    return re.compile(rf"(?:{flat}|<(?:{flat}|<(?:{flat}|<(?:{flat})*+>)*+>)*+>)*+")


def angle_end(text: str, start: int, position: int, stop: int) -> int:
    """Where the name at `start`, whose `<` is just before `position`, is closed, or 0."""
    end = _closed(text, position, stop, has_comments=False)
    # Between a dialect's brackets, LLVM counts even those in a comment.
    if text[start] not in "!#" and text.find("//", position, end or stop) >= 0:
        return _closed(text, position, stop, has_comments=True)
    return end


def _closed(text: str, position: int, stop: int, *, has_comments: bool) -> int:
    depth, to_bracket = 1, _to_bracket(has_comments=has_comments)
    while 0 < depth <= MAX_TYPE_NESTING:
        skipped = to_bracket.match(text, position, stop)
        position = skipped.end() + 1 if skipped else stop + 1
        if position > stop or text[position - 1] == '"':
            return 0
        depth += 1 if text[position - 1] == "<" else -1
    return 0 if depth else position


def tokenize_range(text: str, position: int, stop: int) -> Tokens:
    texts: list[str] = []
    starts: list[int] = []
    match = _TOKEN.match
    balanced = True
    while found := match(text, position, stop):
        position = found.end()
        start = found.start(2)
        if start < 0:
            start = found.start(1)
            # After one failure, trying again at each inner `<` would take quadratic time.
            end = angle_end(text, start, position, stop) if balanced else 0
            balanced = end > 0
            position = end or position
        texts.append(text[start:position])
        starts.append(start)
    texts.append("")
    starts.append(stop)
    return Tokens(texts, starts)


@lru_cache(maxsize=1)
def tokenize(text: str) -> Tokens:
    """Remembers one result: a line is split into ops, and its only op is read next."""
    return tokenize_range(text, 0, len(text))


def is_word(token: str) -> bool:
    first = token[:1]
    return (first.isalpha() or first == "_") and first.isascii() and token[-1] not in "<>"


def is_string(token: str) -> bool:
    return _WHOLE_STRING.fullmatch(token) is not None


def is_type(token: str) -> bool:
    """Whether a token is a whole type. Function types take several."""
    if token.endswith(">"):
        return token[0] == "!" or token[: token.find("<")].rstrip() in BRACKETED_TYPES
    if token.startswith("!"):
        return len(token) > 1 and token[-1] != "<"
    return _SCALAR_TYPE.fullmatch(token) is not None
