"""Semantic tokens: what each piece of an op's text is."""

from bisect import bisect
from collections.abc import Iterator
from enum import IntEnum
from heapq import heappop, heappush
from itertools import accumulate
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.dialect import traits as t
from acc_lsp.ide.places import by_shape
from acc_lsp.ide.words import Role, words_of
from acc_lsp.syntax.parsed import ALIAS, LABEL, NOT_OPS, RESOURCES, ParsedOp, Span
from acc_lsp.syntax.tokens import is_string, is_type, is_word, tokenize
from acc_lsp.syntax.tree import Op


class Style(IntEnum):
    """By the protocol's names."""

    KEYWORD = 0
    FUNCTION = 1
    VARIABLE = 2
    PARAMETER = 3
    PROPERTY = 4
    ENUM = 5
    ENUM_MEMBER = 6
    TYPE = 7
    MACRO = 8
    LABEL = 9
    STRING = 10
    NUMBER = 11


class _Mark(NamedTuple):
    span: Span
    style: Style
    is_definition: bool = False


Token = tuple[int, int, int, Style, bool]
"""A line, the columns of its start and end, its style, and whether it defines a name."""

_STYLES: Final = {
    Role.OP: Style.KEYWORD,
    Role.CLAUSE: Style.KEYWORD,
    Role.INNER_WORD: Style.KEYWORD,
    Role.INHERENT: Style.PROPERTY,
    Role.MARKER: Style.PROPERTY,
    Role.ATTRIBUTE: Style.ENUM,
    Role.CASE: Style.ENUM_MEMBER,
}


def tokens(document: Document, first: int, last: int) -> Iterator[Token | None]:
    """Those on lines `first` to `last`, in order. None is no token, only a chance to pause."""
    for section in document.sections_between(first, last):
        # An op's text goes on after its regions, so its tokens wait for those of the ops inside.
        waiting: list[Token] = []
        is_whole = first <= section.first and section.stop <= last + 1
        for op in section.root.walk() if is_whole else section.root.ops_between(first, last):
            if marks := _all_marks(op.parsed):
                start = op.start
                while waiting and waiting[0] < start:
                    yield heappop(waiting)
                if op.height or op.parts:
                    for token in _on_any_lines(op, marks):
                        if first <= token[0] <= last:
                            heappush(waiting, token)
                else:
                    yield from _on_one_line(op, start.line, marks)
            yield None
        yield from sorted(waiting)


def _on_any_lines(op: Op, marks: list[_Mark]) -> Iterator[Token]:
    placed = zip(marks, op.ranges([mark.span for mark in marks]), strict=True)
    for (_, style, defines), ((line, column), end) in placed:
        if line == end.line:
            yield line, column, end.column, style, defines


def _on_one_line(op: Op, line: int, marks: list[_Mark]) -> list[Token]:
    """Several times as fast."""
    holes, shift = op.parsed.template.holes, [*accumulate(map(len, op.names), initial=op.column)]
    return [
        (line, start + shift[bisect(holes, start)], end + shift[bisect(holes, end)], style, defines)
        for (start, end), style, defines in marks
    ]


def _word_marks(parsed: ParsedOp) -> list[_Mark]:
    """The ops of acc stand out as keywords. Other ops, and types, are marked whole further on."""
    whole = (Role.TYPE,) if parsed.traits & t.ACC else (Role.TYPE, Role.OP)
    words = (word for word in words_of(parsed) if word.role not in whole)
    return [_Mark(word.span, _STYLES[word.role]) for word in words]


@by_shape
def _all_marks(parsed: ParsedOp) -> list[_Mark]:
    """Where two overlap, the first that is found stays."""
    if parsed.name == RESOURCES:
        return []
    taken = bytearray(parsed.span.end)
    marks = []
    for mark in (*_word_marks(parsed), *_names(parsed), *_literals(parsed), *_aliases(parsed)):
        start, end = mark.span
        if start < end and taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            marks.append(mark)
    return sorted(marks)


def _names(parsed: ParsedOp) -> Iterator[_Mark]:
    if parsed.symbol:
        style = {LABEL: Style.LABEL, ALIAS: Style.MACRO}.get(parsed.name, Style.FUNCTION)
        yield _Mark(parsed.symbol, style, is_definition=True)
    if parsed.name and parsed.name not in NOT_OPS:
        yield _Mark(parsed.name_span, Style.FUNCTION)
    yield from (_Mark(one.span, Style.VARIABLE, is_definition=True) for one in parsed.results)
    yield from (_Mark(one.span, Style.PARAMETER, is_definition=True) for one in parsed.arguments)
    yield from (_Mark(use.span, Style.VARIABLE) for use in parsed.uses)
    yield from (_Mark(span, Style.LABEL) for span in parsed.successors)
    yield from (_Mark(span, Style.FUNCTION) for span in parsed.references)


def _literals(parsed: ParsedOp) -> Iterator[_Mark]:
    texts, starts = tokenize(parsed.template.text)
    for token, start, follower in zip(texts, starts, texts[1:], strict=False):
        span = Span(start, start + len(token))
        if is_type(token):
            yield _Mark(span, Style.TYPE)
        elif is_string(token):
            yield _Mark(span, Style.STRING)
        elif token[0].isdigit():
            yield _Mark(span, Style.NUMBER)
        elif follower == "=" and is_word(token):
            yield _Mark(span, Style.PROPERTY)


def _aliases(parsed: ParsedOp) -> Iterator[_Mark]:
    return (_Mark(span, Style.MACRO) for span in parsed.aliases)
