"""FileCheck's directives, found in a line as FileCheck finds them."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from acc_lsp.lit.filecheck import Prefixes, prefixes_of
from acc_lsp.lit.patterns import Pattern, Problem, read_pattern
from acc_lsp.lit.script import Script

KINDS: Final = ("LABEL", "NEXT", "SAME", "NOT", "DAG", "EMPTY", "COUNT")
FOLLOWERS: Final = frozenset({"NEXT", "SAME", "EMPTY"})
"""The kinds that go on from where the directive before them matched."""

_SUFFIX: Final = (
    r"(?:(?P<joint>[-_])(?P<kind>LABEL|NEXT|SAME|NOT|DAG|EMPTY|COUNT(?=-0*[1-9]))"
    r"(?:(?<=COUNT)-[0-9]+)?)?(?P<literal>\{\s*LITERAL\s*(?:,\s*LITERAL\s*)*\})?:"
    r"|[-_](?P<count>COUNT-)(?![0-9]*[1-9][0-9]*\{)\w*:?"
    r"|[-_](?P<not>NOT-(?:DAG|NEXT|SAME|EMPTY)|(?:DAG|NEXT|SAME|EMPTY)-NOT):"
)


class Directive(NamedTuple):
    start: int
    end: int
    """After its colon."""
    prefix: str
    kind: str
    """One of `KINDS`, or empty for a plain `CHECK:`."""
    pattern: Pattern
    problem: Problem | None
    line: str
    """The whole line, without its end."""

    @property
    def name(self) -> str:
        return self.line[self.start : self.end].rstrip(":")

    @property
    def text(self) -> str:
        return self.line[self.pattern.start : self.pattern.end]

    @property
    def is_literal(self) -> bool:
        return self.name.endswith("}")


Placed = tuple[int, Directive]
"""With its line's number."""


def directives_of(lines: Sequence[str], script: Script, first: int = 0) -> list[Placed]:
    """Those of any prefix that a `RUN` line uses. `first` is the number of `lines[0]`."""
    prefixes = prefixes_of(script)
    if not prefixes.checks:
        return []
    search = _finder(prefixes).search
    found = (
        (n, read_directive(line, prefixes)) for n, line in enumerate(lines, first) if search(line)
    )
    return [(number, directive) for number, directive in found if directive]


@lru_cache(maxsize=32)
def _finder(prefixes: Prefixes) -> re.Pattern[str]:
    checks, comments = (
        "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
        for names in prefixes
    )
    return re.compile(rf"(?:{comments}):|(?P<prefix>{checks})(?:{_SUFFIX})")


@lru_cache(maxsize=1 << 14)
def read_directive(line: str, prefixes: Prefixes) -> Directive | None:
    finder, line = _finder(prefixes), line.rstrip("\r\n")
    found = finder.search(line)
    # This is not a look-behind in the regex, which would keep it from skipping ahead.
    while found and _is_inside_a_word(line, found.start()):
        found = finder.search(line, found.start() + 1)
    if not (found and found["prefix"]):
        return None
    end = len(line.rstrip(" \t"))
    start = max(found.end(), min(end, len(line) - len(line[found.end() :].lstrip(" \t"))))
    pattern = Pattern(start, end) if found["literal"] else read_pattern(line, start, end)
    message = _refusal(found, is_empty=start >= end)
    problem = Problem(*found.span(), message) if message else pattern.problem
    return Directive(*found.span(), found["prefix"], found["kind"] or "", pattern, problem, line)


def _is_inside_a_word(line: str, column: int) -> bool:
    before = line[column - 1 : column]
    return before in ("-", "_") or (before.isascii() and before.isalnum())


def _refusal(found: re.Match[str], *, is_empty: bool) -> str | None:
    prefix = found["prefix"]
    if found["joint"] == "_":
        return f"misspelled directive '{found[0]}'"
    if found["count"]:
        return f"invalid count in -COUNT specification on prefix '{prefix}'"
    if found["not"]:
        return f"unsupported -NOT combo on prefix '{prefix}'"
    if found["kind"] == "EMPTY":
        message = f"found non-empty check string for empty check with prefix '{prefix}:'"
        return None if is_empty else message
    return f"found empty check string with prefix '{prefix}:'" if is_empty else None
