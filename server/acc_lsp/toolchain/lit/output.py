"""Cuts what a test printed into passages: functions, other items of a module, and messages.

MLIR's printer indents in one way only, so this goes by indentation, for any dialect.
"""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.lit.protection import code_of
from acc_lsp.lit.script import DEFAULT_MARKER
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.tokens import STRING
from acc_lsp.toolchain.lit.failures import MESSAGE

_CONTAINER: Final = re.compile(r' *"?(?:(?:builtin|gpu)\.)?module\b.*\{$')
_BARE_CONTAINER: Final = re.compile(r' *(?:module \{|"builtin\.module"\(\) \(\{)$')
_FUNCTION: Final = re.compile(r' *"?\w+\.func\b')
_SYMBOL: Final = re.compile(
    rf' *\w+\.[\w.]+ [^@("{{]*@([\w$.]+|{STRING})|.*\bsym_name = ({STRING})'
)
_CARET: Final = re.compile(r"[ \t~]*\^[ ~]*")


class Passage(NamedTuple):
    section: int
    lines: list[str]
    """Indented as the passage's own."""
    symbol: str | None = None
    is_ir: bool = True

    @property
    def is_function(self) -> bool:
        return bool(self.is_ir and self.symbol and _FUNCTION.match(self.lines[0]))


def passages_of(output: str) -> tuple[list[Passage], int]:
    """In order, and how many sections there are."""
    sections: list[list[str]] = [[]]
    for line in output.replace("\r\n", "\n").split("\n"):
        if line == DEFAULT_MARKER:
            sections.append([])
        elif code_of(line).strip():  # `acc-lsp opt` keeps comments.
            sections[-1].append(line.rstrip())
    passages = [one for number, lines in enumerate(sections) for one in _passages(number, lines)]
    return passages, len(sections)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _passages(section: int, lines: list[str]) -> Iterator[Passage]:
    number = 0
    containers: list[int] = []
    while number < len(lines):
        line, depth = lines[number], _depth(lines[number])
        stop = number + 1
        if _CARET.fullmatch(line) or (stop < len(lines) and _CARET.fullmatch(lines[stop])):
            pass  # A message's quotation of the input.
        elif _CONTAINER.match(line):
            containers.append(depth)
            if not _BARE_CONTAINER.match(line):
                yield Passage(section, [line.strip()])
        elif containers and depth <= containers[-1] and line[depth] in "}^":
            if line[depth] == "}":
                containers.pop()
        else:
            stop = _end_of_op(lines, number)
            message = MESSAGE.match(line)
            if message and message["kind"] != "note":
                yield Passage(section, [line[message.start("kind") :]], is_ir=False)
            elif not message:
                is_ir = bool(containers or _FUNCTION.match(line))
                yield _item(section, [one[depth:] for one in lines[number:stop]], is_ir=is_ir)
        number = stop


def _end_of_op(lines: list[str], first: int) -> int:
    """An op with regions goes on to a line as deep as its first that opens no further one."""
    depth, stop = _depth(lines[first]), first + 1
    if not code_of(lines[first]).endswith("{"):
        return stop
    while stop < len(lines) and _depth(line := lines[stop]) >= depth:
        is_level = _depth(line) == depth
        if is_level and line[depth] not in "}^":
            break
        stop += 1
        if is_level and line[depth] == "}" and not line.endswith("{"):
            break
    return stop


def _item(section: int, lines: list[str], *, is_ir: bool) -> Passage:
    if not is_ir:
        return Passage(section, lines, is_ir=False)
    found = _SYMBOL.match(lines[0])
    name = found and (found[1] or found[2])
    symbol = unquote(name) if name and name[0] == '"' else name
    return Passage(section, [code_of(line).rstrip() for line in lines], symbol)
