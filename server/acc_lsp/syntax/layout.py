"""Guesses from indentation alone where the bodies of a module's members are.

A guess only lets the reading of a body wait. `section_tree` finds out when one was wrong.
"""

import re
from collections.abc import Iterator
from itertools import compress, pairwise, repeat
from operator import not_
from typing import Final

from acc_lsp.syntax.paragraphs import is_blank
from acc_lsp.syntax.tree import Op

_MODULE: Final = re.compile(r'"?(?:builtin\.|gpu\.)?module\b')
_MAX_MODULE_NESTING: Final = 4


def likely_bodies(lines: list[str], first: int, stop: int, depth: int = 0) -> Iterator[range]:
    """The lines between a member's `{` and the `}` below its first word."""
    code = (lines[number] for number in range(first, stop) if not is_blank(lines[number]))
    indents = (_indentation(line) for line in code if not line.lstrip().startswith("^"))
    indent = next(indents, "")
    deeper = map(str.startswith, lines[first:stop], repeat((indent + " ", indent + "\t")))
    margin = [
        number
        for number in compress(range(first, stop), map(not_, deeper))
        if not (is_blank(lines[number]) or lines[number].startswith("^", len(indent)))
    ]
    for above, below in pairwise(margin):
        if below == above + 1 or not lines[below].startswith(indent + "}"):
            continue
        head = lines[above].strip()
        if head[-1] != "{" or head[0] == "}" or lines[below].rstrip()[-1] == "{":
            continue
        if not _MODULE.match(head):
            yield range(above + 1, below)
        elif depth < _MAX_MODULE_NESTING:
            yield from likely_bodies(lines, above + 1, below, depth + 1)


def is_member(op: Op) -> bool:
    """Whether only modules are around an op."""
    return all(_MODULE.fullmatch(outer.name) for outer in op.ancestors())


def has_paired_braces(lines: list[str], body: range) -> bool:
    text = "".join(lines[body.start : body.stop])
    return text.count("{") == text.count("}")


def _indentation(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
