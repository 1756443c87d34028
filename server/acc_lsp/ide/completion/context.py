"""Works out where the cursor is: in which region and statement, and inside which brackets."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.grammar import SHORT_NAMES
from acc_lsp.dialect.guide import Choice, Expected, Next, expected_after
from acc_lsp.dialect.registry import op_spec
from acc_lsp.dialect.schema import Clause, OpSpec
from acc_lsp.dialect.unknown_ops import traits_of
from acc_lsp.ide.lexemes import CLOSER_OF, LEXEME
from acc_lsp.ide.notation import release_of, spec_for
from acc_lsp.syntax.parsed import NOT_OPS
from acc_lsp.syntax.tokens import is_string
from acc_lsp.syntax.tree import Op, Region, order
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range

WANTS_MORE: Final = frozenset({",", "=", ":", "->"})
LOOP_BOUNDS: Final = ("=", "to", "step")
"""What leads each of the lists that follow `control(...)`."""

_REVERSED_WORD: Final = re.compile(r"(?:[0-9]*+\#)?[\w$.-]*+[%^]|[\w$.]*+[@\#!]?")
_REST_OF_WORD: Final = re.compile(r"[\w$.]*+")
_BEFORE_NAME: Final = re.compile(r'[\s\ufeff]*+(%[^=(]*+=\s*+)?(")?')
_READ_BEHIND: Final = 200_000
_READ_AHEAD: Final = 20_000


class Brackets:
    """A pair around the cursor, or the statement. An inner pair shows only as its opener."""

    def __init__(self, opener: str, head: str) -> None:
        self.opener = opener
        self.head = head
        """The lexeme before the opener."""
        self.before: list[str] = []
        self.after: list[str] = []
        self.pairs: list[Brackets] = []
        """The inner pairs that open before the cursor."""

    @property
    def last(self) -> str:
        return self.before[-1] if self.before else ""

    @property
    def key(self) -> str:
        """Of the `key = value` whose value the cursor is in."""
        for place in reversed(range(1, len(self.before))):
            if self.before[place] in ("=", ","):
                return self.before[place - 1] if self.before[place] == "=" else ""
        return ""


class Start(NamedTuple):
    """An op's name may stand at the cursor."""

    has_results: bool
    is_quoted: bool


@dataclass(frozen=True)
class Context:
    index: Index
    word: str
    """What is typed so far, with its sigil."""
    range: Range
    rest_of_line: str
    region: Region
    earlier: list[Op]
    """The nodes of the region before the cursor's statement."""
    op: Op | None
    """What the reader made of the statement."""
    start: Start | None
    name: str
    """Of the statement's op, if the cursor is past it."""
    is_generic: bool
    brackets: list[Brackets]
    """Outermost first. The first is the statement, from after the op's name."""
    written: str
    """The statement's own text before the word, with `{}` for each region."""

    @cached_property
    def expected(self) -> Expected:
        return expected_after(self.written.lstrip(), self.release)

    def choices(self, kind: Next) -> list[Choice]:
        """What the reader would take at the cursor. None, if the op has a mistake before it."""
        return [one for one in self.expected.choices if one.kind is kind] if self.name else []

    @property
    def inner(self) -> Brackets:
        return self.brackets[-1]

    @property
    def spec(self) -> OpSpec | None:
        return spec_for(self.name, self.index.release) if op_spec(self.name) else None

    @property
    def release(self) -> str:
        return release_of(self.spec, self.index.release) if self.spec else self.index.release

    @property
    def clause(self) -> Clause | None:
        """The one whose parentheses the cursor is in."""
        if not self.spec or len(self.brackets) == 1 or self.brackets[1].opener != "(":
            return None
        head = self.brackets[1].head
        is_bound = head in LOOP_BOUNDS and "control" in self.brackets[0].before
        return self.spec.clause("control" if is_bound else head)


def context_at(document: Document, position: Position) -> Context | None:
    """None in a comment or a string, and far into an op longer than any that a compiler prints."""
    buffer, section = document.buffer, document.section_at(position.line)
    line = buffer.line(position.line)
    typed = _REVERSED_WORD.match(line[: position.column][::-1])
    at = Position(position.line, position.column - (typed.end() if typed else 0))
    word = line[at.column : position.column]
    rest = _REST_OF_WORD.match(line, position.column) if word else None
    end = Position(at.line, rest.end()) if rest else position

    region, count = _place(section.root, at)
    op = region.ops[count - 1] if count else None
    before = _own_text(buffer, op, op.start, at) if op else ""
    if op and not _goes_on(buffer, op, before):
        op = None
    if op is None:
        before = _after_region_opens(line[: at.column])
    if len(before) > _READ_BEHIND:
        return None
    after = _own_text(buffer, op, end, max(end, op.extent.end)) if op else line[end.column :]

    named = _BEFORE_NAME.fullmatch(before, max(before.rfind("\n"), before.rfind("\r")) + 1)
    start = Start(bool(named[1]), bool(named[2])) if named else None
    brackets = _brackets(before[:-1] if start and start.is_quoted else before, after[:_READ_AHEAD])
    if brackets is None:
        return None
    written = _take_name(brackets[0])
    if written and start and not start.has_results:
        start = None if len(brackets) > 1 or brackets[0].last in WANTS_MORE else start
    name = written.strip('"')
    if _begins_body(SHORT_NAMES.get(name, name), brackets):
        start, name, written = Start(has_results=False, is_quoted=False), "", ""
    return Context(
        section.index,
        word,
        Range(at, position),
        line[end.column :],
        region,
        region.ops[: count - (op is not None)],
        op,
        start,
        SHORT_NAMES.get(name, name),
        name != written,
        brackets,
        before,
    )


def _begins_body(name: str, brackets: list[Brackets]) -> bool:
    """The reader takes `{ acc. }` for a dictionary, though the op's first braces are its body."""
    inner, lexemes = brackets[-1], brackets[0].before
    is_first = len(brackets) == 2 and inner.opener == "{" and lexemes.count("{") == 1
    is_empty = not inner.before and inner.head != "attributes"
    return is_first and is_empty and bool(traits_of(name) & t.ORDERED)


def _place(region: Region, at: Position) -> tuple[Region, int]:
    """The innermost region, and how many of its nodes begin at or before a position."""
    while True:
        base = region.owner.line if region.owner else region.first_line
        count = bisect_right(region.ops, (at.line - base, at.column), key=order)
        op = region.ops[count - 1] if count else None
        inner = _region_around(op, at) if op else None
        if inner is None:
            return region, count
        region = inner


def _region_around(op: Op, at: Position) -> Region | None:
    for region, (start, end) in zip(op.regions, op.ranges(op.parsed.regions), strict=True):
        is_open = op.parsed.broken and region is op.regions[-1] and op.extent.end == end
        if start < at and (at < end or (is_open and at == end)):
            return None if _has_no_region(op) else region
    return None


def _has_no_region(op: Op) -> bool:
    """The reader takes such an op's dictionary for a region, as long as it is not closed."""
    spec = op_spec(op.name)
    return spec is not None and spec.is_read and not spec.regions


def _own_text(buffer: Buffer, op: Op, start: Position, end: Position) -> str:
    """With `{}` for each region."""
    pieces: list[str] = []
    for region in op.ranges(op.parsed.regions):
        if start <= region.start and region.end <= end and not _has_no_region(op):
            pieces += buffer.slice(Range(start, region.start)), "{}"
            start = region.end
    return "".join([*pieces, buffer.slice(Range(start, end))])


def _goes_on(buffer: Buffer, op: Op, before: str) -> bool:
    """Whether the cursor's line belongs to the op before it. Only layout can tell."""
    newline = max(before.rfind("\n"), before.rfind("\r"))
    if newline < 0:
        return True
    line = before[newline + 1 :]
    text = line.lstrip()
    is_indented = len(line) - len(text) > len(buffer.indentation(op.line))
    return text.startswith(("}", ")")) or (is_indented and op.name not in NOT_OPS)


def _after_region_opens(line: str) -> str:
    """Of a line with no op of its region, the part that is in that region."""
    braces = [found.end() for found in LEXEME.finditer(line) if found[0] == "{"]
    return line[braces[-1] :] if braces else line


def _brackets(before: str, after: str) -> list[Brackets] | None:
    around = [Brackets("", "")]
    for found in LEXEME.finditer(before):
        text = found[0]
        if text.startswith(("//", '"', '@"')) and found.end() == len(before):
            if not is_string(text.removeprefix("@")):
                return None
        if text == CLOSER_OF.get(around[-1].opener):
            around.pop()
        elif not text.startswith("//"):
            head = around[-1].last
            around[-1].before.append(text)
            if text in CLOSER_OF:
                around[-1].pairs.append(Brackets(text, head))
                around.append(around[-1].pairs[-1])
    level, skipped = len(around) - 1, 0
    for text in LEXEME.findall(after):
        is_closer = text in ")]}>"
        if not skipped and is_closer:
            level = max(level - 1, 0)
        elif not skipped:
            around[level].after.append(text)
        skipped = max(skipped + (text in CLOSER_OF) - is_closer, 0)
    return around


def _take_name(statement: Brackets) -> str:
    """Removes the results and the op's name, and returns that as it is written."""
    lexemes = statement.before
    first = lexemes.index("=") + 1 if "=" in lexemes and lexemes[0][0] == "%" else 0
    name = lexemes[first] if first < len(lexemes) else ""
    if not name or name[0] == "%":
        return ""
    del lexemes[: first + 1]
    return name
