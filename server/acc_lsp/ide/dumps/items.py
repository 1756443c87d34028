"""Cuts a dumped module into its functions and other items, each as it would be printed alone."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.syntax.tokens import STRING
from acc_lsp.toolchain.mapping.written import NAME

_ALIAS: Final = re.compile(r"([#!][\w$-]++) = (.*)")
_ALIAS_USE: Final = re.compile(rf"{STRING}|[#!][\w$-]++(?![.<])")
_MODULE: Final = re.compile(r'"?(?:\w++\.)?module\b')
_SYMBOL: Final = re.compile(rf"(?:[\w.]++ (?:[^@%{{(]*+(?:\([^()@%]*+\))?)?)@({STRING}|[\w$.-]++)")
_GENERIC_SYMBOL: Final = re.compile(r'\bsym_name = "([^"]*+)"')
_OP_NAME: Final = re.compile(r'\s*+(?:%[^=]*+= )?"?([\w.]++|\^|\})?')
_DISTINCT: Final = re.compile(r"distinct\[[0-9]+\]")
# An alias may double the text at each step.
_MAX_ALIAS: Final = 20_000

Key = tuple[str, int]
"""An item's symbol, or else its text, and how many before it have the same."""


class Item(NamedTuple):
    """An op that stands in a module, or the first or last line of a module."""

    key: Key
    line: int
    """Of the document."""
    depth: int
    lines: tuple[str, ...]
    """Without line ends and the module's indentation, and with aliases spelt out."""


def op_name(line: str) -> str:
    """`^` for a label, and `}` for the end of a region."""
    found = _OP_NAME.match(line)
    return (found[1] or "").removeprefix("func.") if found else ""


def masked(line: str) -> str:
    """Without indentation, comments, and the names of values and blocks."""
    return NAME.sub(_mask, line).strip()


def _mask(found: re.Match[str]) -> str:
    return found[1][0] if found[1] else found[0] if found[0].startswith('"') else ""


def _identity(first_line: str) -> str:
    if first_line.startswith('"'):
        found = _GENERIC_SYMBOL.search(first_line)
    else:
        found = _SYMBOL.match(first_line)
    if found:
        return "@" + found[1].strip('"')
    return "module" if _MODULE.match(first_line) else masked(first_line)


def _spelt_out(lines: list[str]) -> list[str]:
    """A module is printed with aliases, and a function alone without. Their own lines go blank."""
    aliases: dict[str, str] = {}

    def expanded(text: str) -> str:
        return _ALIAS_USE.sub(lambda use: aliases.get(use[0], use[0]), text)

    lines = [line.rstrip() for line in lines]
    lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
    for number, line in enumerate(lines):
        if line[:1] in ("#", "!") and (alias := _ALIAS.match(line)):
            lines[number], value = "", alias[2]
            value = expanded(value[4:-1] if value.startswith("loc(") else value)
            aliases[alias[1]] = value if len(value) < _MAX_ALIAS else alias[1]
    if aliases:
        clues = {name[0] for name in aliases}
        lines = [expanded(line) if any(clue in line for clue in clues) else line for line in lines]
    return [_DISTINCT.sub("distinct[]", line) if "distinct[" in line else line for line in lines]


def items_of(text: list[str], first: int, stop: int) -> list[Item]:
    lines, seen = _spelt_out(text[first:stop]), Counter[str]()
    items: list[Item] = []
    for start, end, depth, identity in _cuts(lines):
        indentation = len(lines[start]) - len(lines[start].lstrip())
        own = tuple([line[indentation:] or line.strip() for line in lines[start:end]])
        items.append(Item((identity, seen[identity]), first + start, depth, own))
        seen[identity] += 1
    return items


def _cuts(lines: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """Each item's lines, depth and identity."""
    modules: list[tuple[int, str]] = []
    start = 0
    while start < len(lines):
        head, end = lines[start].lstrip(), start + 1
        indentation = len(lines[start]) - len(head)
        if head.startswith("{-#"):
            return
        if head.startswith("}") and modules and indentation <= modules[-1][0]:
            yield start, end, len(modules) - 1, f"end of {modules.pop()[1]}"
        elif _MODULE.match(head) and head.endswith("{"):
            yield start, end, len(modules), _identity(head)
            modules.append((indentation, _identity(head)))
        elif head and not head.startswith("//"):
            space = " " * indentation
            inside = f"{space} ", f"{space}}}", f"{space}^", f"{space}]"
            while end < len(lines) and lines[end].startswith(inside):
                end += 1
            yield start, end, len(modules), _identity(head)
        start = end
