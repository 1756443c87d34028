"""Where a text is cut into sections: as its `RUN` lines would cut it, or as a pass dump."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from acc_lsp.lit.script import DEFAULT_MARKER, PART_HEADER, Script
from acc_lsp.text.buffer import LEADING_SPACE, lines_with

_HEADER: Final = re.compile(
    r"// (?:-----//|\*\*\*) IR Dump (Before|After) (.*?)(?: //----- //| \*\*\*)?\s*$"
)
_SCOPE: Final = re.compile(r" \('([^']*)' operation(?:: @(.*))?\)$")
_PASS: Final = re.compile(r"(.*?)( Failed)?(?: \((.*)\)|: (.*?)( Failed)?)?")
_MODULE: Final = re.compile(r'(?:builtin\.)?module [{@a]|"builtin\.module"\(')
_ALIAS: Final = re.compile(r"[#!][\w.$-]+ =")
_IR: Final = re.compile(
    r"""\s*$ | [}^%] | // | \{-\# | \#-\} | [\#!][\w.$-]+\ = | "[\w.]+"\( | module\ [{@a]
    | \w+(?:\.\w+)+(?:[ (]|\s*$)""",
    re.VERBOSE,
)
_MESSAGE: Final = re.compile(r"(?:\S.*?: )?(?:error|warning|note|remark): ")


class Dump(NamedTuple):
    """What the header above a section of a pass dump says."""

    pass_name: str
    """As in `CSE`."""
    argument: str
    """As in `cse`, with any options. It may be empty."""
    is_after: bool
    has_failed: bool
    anchor: str | None
    """Under `--mlir-print-ir-module-scope`, the name of the op that the pass ran on."""
    symbol: str | None
    """That op's symbol, as written after the `@`."""


class Extent(NamedTuple):
    """The lines of a section. Between two there may be a marker, a header or LLVM's messages."""

    first: int
    stop: int
    dump: Dump | None = None
    is_fragment: bool = False
    """A dump of less than a module."""
    stray: int | None = None
    """The column at which the marker on the line above is followed by more dashes."""


class Splitting(NamedTuple):
    """How one text is cut. Without a `RUN` line, `is_test` is false and there is no marker."""

    is_test: bool
    marker: str | None
    has_parts: bool

    @staticmethod
    def of(script: Script) -> "Splitting":
        return Splitting(bool(script), script.split_marker, script.has_parts)

    def extents(self, lines: list[str]) -> list[Extent]:
        """The first begins on line 0."""
        clues = range(len(lines)) if self.is_test else lines_with("/", lines, 0, len(lines))
        cuts = [number for number in clues if self._cuts(lines[number])]
        bounds = pairwise([-1, *cuts, len(lines)])
        if self.is_test:
            return [self._between_markers(lines, above, below) for above, below in bounds]
        if any(_header(lines[number]) for number in cuts):
            return [one for above, below in bounds for one in _of_dump(lines, above, below)]
        return [Extent(above + 1, below) for above, below in bounds]

    def depends_on(self, lines: Iterable[str], *, is_dump: bool) -> bool:
        """Whether the extents may change when these lines of a section come or go."""
        return any(self._cuts(line) or (is_dump and line[:1] != " ") for line in lines)

    def _cuts(self, line: str) -> bool:
        if not self.is_test:
            return line.strip(LEADING_SPACE + "\r\n") == DEFAULT_MARKER or bool(_header(line))
        return self._marker_in(line) >= 0 or bool(self.has_parts and PART_HEADER.match(line))

    def _marker_in(self, line: str) -> int:
        """MLIR finds it anywhere in a line, and takes it for a near miss if a 0 follows."""
        marker = self.marker
        column = line.find(marker) if marker else -1
        return -1 if marker and line.startswith("0", column + len(marker)) else column

    def _between_markers(self, lines: list[str], above: int, below: int) -> Extent:
        stray = None
        if above >= 0 and self.marker and (column := self._marker_in(lines[above])) >= 0:
            end = column + len(self.marker)
            stray = end if lines[above].startswith("-", end) else None
        code, comment, _ = lines[below].partition("//") if below < len(lines) else ("", "", "")
        return Extent(above + 1, below + bool(comment and code.strip(LEADING_SPACE)), stray=stray)


def _header(line: str) -> Dump | None:
    found = _HEADER.match(line.lstrip(LEADING_SPACE))
    if not found:
        return None
    scope = _SCOPE.search(found[2])
    parts = _PASS.fullmatch(found[2][: scope.start()] if scope else found[2])
    name, failed, argument, pipeline, failed_last = parts.groups("") if parts else [""] * 5
    anchor, symbol = scope.groups() if scope else (None, None)
    has_failed = bool(failed or failed_last)
    return Dump(name, argument or pipeline, found[1] == "After", has_failed, anchor, symbol)


def _of_dump(lines: list[str], above: int, below: int) -> Iterator[Extent]:
    """The IR under a header, and then any module that the program printed as its result.

    Only the lines that are not indented are looked at: all that LLVM prints begins with one.
    """
    dump = _header(lines[above]) if above >= 0 else None
    first, is_ir, is_inside = above + 1, True, False
    outermost, previous = "", ""
    aliases: int | None = None
    for number in [number for number in range(first, below) if lines[number][:1] != " "]:
        line = lines[number].lstrip("\ufeff")
        is_result = bool(outermost) or not is_ir
        if is_inside:
            pass
        elif is_result and _MODULE.match(line) and not _MESSAGE.match(previous):
            start = number if aliases is None else aliases
            if is_ir:
                yield _dumped(first, start, dump, outermost)
            first, is_ir, dump, outermost = start, True, None, line
        elif is_ir and not _IR.match(line):
            yield _dumped(first, number, dump, outermost)
            is_ir = False
        elif not outermost and line.strip() and not line.startswith(("#", "!", "//")):
            outermost = line
        if line.strip() and not line.startswith(("//", "^", "\t")):
            is_inside = is_ir and line.rstrip().endswith("{")
        aliases = (number if aliases is None else aliases) if _ALIAS.match(line) else None
        previous = line
    if is_ir:
        yield _dumped(first, below, dump, outermost)


def _dumped(first: int, stop: int, dump: Dump | None, outermost: str) -> Extent:
    return Extent(first, stop, dump, bool(dump) and not _MODULE.match(outermost))
