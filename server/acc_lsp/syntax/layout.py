"""Guesses from indentation alone where the bodies of a module's members are.

A guess only lets the reading of a body wait. `section_tree` finds out when one was wrong.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Final

from acc_lsp.syntax.paragraphs import is_blank
from acc_lsp.syntax.tree import Op

_MODULE: Final = re.compile(r'"?(?:builtin\.|gpu\.)?module\b')
_USUAL_INDENT: Final = "  "
_MAX_MODULE_NESTING: Final = 4


def likely_bodies(lines: list[str], first: int, stop: int) -> Iterator[range]:
    """The lines between a member's `{` and the `}` below its first word."""
    return _bodies(lines, first, stop, _not_deeper(lines, range(first, stop), _USUAL_INDENT), 0)


def _not_deeper(lines: list[str], numbers: Iterable[int], indent: str) -> list[int]:
    first_word = indent + "!"  # A line with more white space sorts before this.
    return [number for number in numbers if lines[number] >= first_word]


def _bodies(
    lines: list[str], first: int, stop: int, shallow: list[int], depth: int
) -> Iterator[range]:
    """`shallow` has the lines that are indented no more than a module's members usually are."""
    code = (lines[number] for number in range(first, stop) if not is_blank(lines[number]))
    indents = (_indentation(line) for line in code if not line.lstrip().startswith("^"))
    indent = next(indents, "")
    near = shallow[bisect_left(shallow, first) : bisect_left(shallow, stop)]
    closing = indent + "}"
    margin = [
        number
        for number in _not_deeper(
            lines, near if indent in _USUAL_INDENT else range(first, stop), indent
        )
        if not (is_blank(lines[number]) or lines[number].startswith("^", len(indent)))
    ]
    for above, below in pairwise(margin):
        if below == above + 1 or not lines[below].startswith(closing):
            continue
        head = lines[above].strip()
        if head[-1] != "{" or head[0] == "}" or lines[below].rstrip()[-1] == "{":
            continue
        if not _MODULE.match(head):
            yield range(above + 1, below)
        elif depth < _MAX_MODULE_NESTING:
            yield from _bodies(lines, above + 1, below, shallow, depth + 1)


def is_member(op: Op) -> bool:
    """Whether only modules are around an op."""
    outer = op.region.owner
    while outer is not None and _MODULE.fullmatch(outer.parsed.name):
        outer = outer.region.owner
    return outer is None


def has_paired_braces(lines: list[str], body: range) -> bool:
    text = "".join(lines[body.start : body.stop])
    return text.count("{") == text.count("}")


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
