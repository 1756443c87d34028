"""Plain text with POSIX extended regexes in `{{...}}`, as in `expected-error-re` and FileCheck.

Python's `re` reads another syntax, and a pattern that is half typed could keep it busy for hours.
Here a pattern maps a set of offsets in the text, as the bits of an integer, to the offsets at
which it can end, so nothing is tried twice.
"""

import re
import string
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Final

Step = Callable[[str, int], int]

_MAX_COUNT: Final = 255
_MAX_DEPTH: Final = 50
_EMPTY: Final = "invalid regex: empty (sub)expression"
_TOKEN: Final = re.compile(
    r"\[\^?\]?(?:\[:\w+:\]|[^\]])*+\]?|\{[0-9]{1,3}(?:,[0-9]{0,3})?\}?|\\.|.", re.DOTALL
)
_CLOSED: Final = re.compile(r"\[\^?+\]?+(?:\[:\w+:\]|[^\]])*+\]")
_MEMBER: Final = re.compile(r"\[:(\w+):\]|(.)(?:-(.))?", re.DOTALL)
_COUNTS: Final = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_GRAPHIC: Final = string.ascii_letters + string.digits + string.punctuation
_CLASSES: Final = {
    "alnum": string.ascii_letters + string.digits,
    "alpha": string.ascii_letters,
    "blank": " \t",
    "cntrl": "".join(map(chr, [*range(32), 127])),
    "digit": string.digits,
    "graph": _GRAPHIC,
    "lower": string.ascii_lowercase,
    "print": _GRAPHIC + " ",
    "punct": string.punctuation,
    "space": string.whitespace,
    "upper": string.ascii_uppercase,
    "xdigit": string.hexdigits,
}


class PatternError(Exception):
    pass


@lru_cache(maxsize=4096)
def matches(pattern: str, text: str) -> bool:
    return bool(compile_pattern(pattern)(text, (2 << len(text)) - 1))


def compile_pattern(pattern: str) -> Step:
    steps: list[Step] = []
    done = 0
    while (opening := pattern.find("{{", done)) >= 0:
        closing = pattern.find("}}", opening + 2)
        if closing < 0:
            raise PatternError("found start of regex with no end '}}'")
        steps += map(_one_of, pattern[done:opening])
        steps.append(_regex(pattern[opening + 2 : closing]))
        done = closing + 2
    return partial(_sequence, [*steps, *map(_one_of, pattern[done:])])


@lru_cache(maxsize=1024)
def regex_problem(regex: str) -> str | None:
    """Why LLVM would refuse a regex, in its words."""
    try:
        _regex(regex)
    except PatternError as error:
        return str(error)
    return None


def _regex(regex: str) -> Step:
    if not regex:
        raise PatternError(_EMPTY)
    tokens = [")", *reversed(_TOKEN.findall(regex))]
    step = _group(tokens, 0)
    if tokens:
        raise PatternError("invalid regex: parentheses not balanced")
    return step


def _group(tokens: list[str], depth: int) -> Step:
    """Takes tokens from the end of the list, up to the group's `)`."""
    branches: list[list[Step]] = [[]]
    repeated = False
    while tokens and depth < _MAX_DEPTH:
        token, steps = tokens.pop(), branches[-1]
        if not steps and (token == "|" or (token == ")" and len(branches) > 1)):
            raise PatternError(_EMPTY)
        if token == ")":
            return partial(_either, branches)
        counts = _counts(token)
        if counts and (repeated or not steps):
            raise PatternError("invalid regex: repetition-operator operand invalid")
        repeated = counts is not None
        if counts:
            steps.append(partial(_repeat, steps.pop(), *counts))
        elif token == "|":
            branches.append([])
        else:
            steps.append(_group(tokens, depth + 1) if token == "(" else _atom(token))
    raise PatternError("invalid regex: parentheses not balanced")


def _counts(token: str) -> tuple[int, int | None] | None:
    if token[0] != "{" or len(token) == 1:
        return _COUNTS.get(token)
    if token[-1] != "}":
        raise PatternError("invalid regex: braces not balanced")
    bounds = token[1:-1].split(",")
    least, most = int(bounds[0]), int(bounds[-1] or _MAX_COUNT)
    if not least <= most <= _MAX_COUNT:
        raise PatternError("invalid regex: invalid repetition count(s)")
    return least, most if bounds[-1] else None


def _atom(token: str) -> Step:
    if token == "^":
        return lambda _, starts: starts & 1
    if token == "$":
        return lambda text, starts: starts & (1 << len(text))
    if token == ".":
        return _character(lambda _: True)
    if token[0] == "[" and not _CLOSED.fullmatch(token):
        raise PatternError("invalid regex: brackets ([ ]) not balanced")
    if token == "\\":
        raise PatternError("invalid regex: trailing backslash (\\)")
    if token[0] != "[":
        return _one_of(token[-1])
    negated = token[1] == "^"
    ranges: list[tuple[str, str]] = []
    for name, low, high in _MEMBER.findall(token[1 + negated : -1]):
        if name and name not in _CLASSES:
            raise PatternError("invalid regex: invalid character class")
        if high and high < low:
            raise PatternError("invalid regex: invalid character range")
        ranges += [(one, one) for one in _CLASSES[name]] if name else [(low, high or low)]
    return _character(lambda one: any(low <= one <= high for low, high in ranges) != negated)


def _one_of(characters: str) -> Step:
    return _character(characters.__contains__)


def _character(accepts: Callable[[str], bool]) -> Step:
    masks: dict[str, int] = {}

    def step(text: str, starts: int) -> int:
        if text not in masks:
            digits = {ord(one): "01"[accepts(one)] for one in set(text)}
            masks[text] = int("0" + text[::-1].translate(digits), 2)
        return (starts & masks[text]) << 1

    return step


def _sequence(steps: list[Step], text: str, starts: int) -> int:
    for step in steps:
        starts = starts and step(text, starts)
    return starts


def _either(branches: list[list[Step]], text: str, starts: int) -> int:
    ends = 0
    for steps in branches:
        ends |= _sequence(steps, text, starts)
    return ends


def _repeat(step: Step, least: int, most: int | None, text: str, starts: int) -> int:
    for _ in range(least):
        before, starts = starts, step(text, starts)
        if starts == before:
            break
    ends, count = starts, least
    while starts and count != most:
        starts = step(text, starts) & ~ends
        ends, count = ends | starts, count + 1
    return ends
