"""What follows a directive's colon: text, `{{regexes}}`, `[[captures]]` and `[[#numbers]]`."""

import re
from typing import Final, NamedTuple

from acc_lsp.lit.posix_regex import regex_problem

_OPENING: Final = re.compile(r"\{\{|\[\[(?!\[)")
_IN_BLOCK: Final = re.compile(r"\\.|[\[\]]")
NAME: Final = re.compile(r"\$?[A-Za-z_][A-Za-z0-9_]*")
_NUMERIC_HEAD: Final = re.compile(
    rf"\s*(?:%#?(?:\.[0-9]+)?[udxX]\s*,\s*)?(?:({NAME.pattern})\s*:)?\s*(?:==)?"
)
_NUMERIC_TOKEN: Final = re.compile(
    rf"(?P<call>(?:add|sub|mul|div|min|max)\s*\()|(?P<number>0[xX][0-9a-fA-F]+|[0-9]+|@LINE\b)"
    rf"|(?P<name>{NAME.pattern})|\S"
)
_REDUCIBLE: Final = re.compile(r"f0,0\)|\(0\)|0[-+]0|(?<![0)])-0")
_MAX_NUMERIC_TOKENS: Final = 500


class Problem(NamedTuple):
    """Why FileCheck refuses the file, in its words where it has them."""

    start: int
    end: int
    message: str


class Capture(NamedTuple):
    """A mention of a FileCheck variable. The columns are those of its name."""

    name: str
    start: int
    end: int
    is_definition: bool
    is_numeric: bool


class Block(NamedTuple):
    """The columns of a `{{...}}` or `[[...]]`, brackets included."""

    start: int
    end: int


class Pattern(NamedTuple):
    start: int
    end: int
    blocks: tuple[Block, ...] = ()
    captures: tuple[Capture, ...] = ()
    """In the order in which FileCheck takes them: `[[#N:N+1]]` uses `N` and then defines it."""
    problem: Problem | None = None

    def plain_text(self, line: str, filler: str = "\0") -> str:
        """The line up to the pattern's end, with only the pattern's own text left in it."""
        pieces, done = [" " * self.start], self.start
        for start, end in self.blocks:
            pieces += line[done:start], filler * (end - start)
            done = end
        return "".join(pieces) + line[done : self.end]


class _RefusedError(Exception):
    pass


def read_pattern(line: str, start: int, end: int) -> Pattern:
    """Reads up to the first problem."""
    blocks: list[Block] = []
    captures: list[Capture] = []
    done, problem = start, None
    while not problem and (opening := _OPENING.search(line, done, end)):
        inside, done = opening.end(), end
        try:
            if opening[0] == "{{":
                done = _regex_end(line, inside, end)
                _check_regex(line[inside : done - 2])
            else:
                done = _block_end(line, inside, end)
                _read_block(line, inside, done - 2, captures)
        except _RefusedError as error:
            problem = Problem(opening.start(), done, str(error))
        blocks.append(Block(opening.start(), done))
    return Pattern(start, end, tuple(blocks), tuple(captures), problem)


def _regex_end(line: str, inside: int, end: int) -> int:
    closing = line.find("}}", inside, end)
    if closing < 0:
        raise _RefusedError("found start of regex string with no end '}}'")
    return closing + 2


def _check_regex(regex: str) -> None:
    if problem := regex_problem(regex):
        raise _RefusedError(problem)


def _block_end(line: str, inside: int, end: int) -> int:
    depth = 0
    for found in _IN_BLOCK.finditer(line, inside, end):
        if found[0] == "]" and not depth:
            if line.startswith("]]", found.start()):
                return found.start() + 2
            raise _RefusedError('missing closing "]" for regex variable')
        depth += (found[0] == "[") - (found[0] == "]")
    raise _RefusedError("Invalid substitution block, no ]] found")


def _read_block(line: str, start: int, end: int, captures: list[Capture]) -> None:
    head, colon, regex = line[start:end].partition(":")
    if head.startswith("#"):
        return _read_numeric(line, start + 1, end, captures)
    if " " in head or "\t" in head:
        raise _RefusedError("unexpected whitespace")
    if head.startswith("@LINE") and not colon:
        return _read_numeric(line, start, end, captures)
    name = NAME.match(head)
    if not name:
        raise _RefusedError("invalid variable name" if head or colon else "empty variable name")
    if name[0] != head:
        raise _RefusedError(f"invalid name in string variable {'definition' if colon else 'use'}")
    captures.append(Capture(head, start, start + len(head), bool(colon), False))
    return _check_regex(regex) if regex else None


def _read_numeric(line: str, start: int, end: int, captures: list[Capture]) -> None:
    head = _NUMERIC_HEAD.match(line, start, end)
    assert head
    outline = ""  # `f0,0)+0` for `add(A, 1) + B`
    for token in _NUMERIC_TOKEN.finditer(line, head.end(), end):
        if token["name"]:
            captures.append(Capture(token[0], *token.span(), False, True))
        outline += "f" if token["call"] else "0" if token.lastgroup else token[0]
    if head[1]:
        captures.append(Capture(head[1], *head.span(1), True, True))
    if len(outline) > _MAX_NUMERIC_TOKENS:
        return
    while _REDUCIBLE.search(outline):
        outline = _REDUCIBLE.sub("0", outline)
    if outline not in ("", "0"):
        raise _RefusedError("invalid numeric expression")
