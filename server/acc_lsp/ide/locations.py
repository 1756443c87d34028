"""From `loc(...)`, written in place or through aliases, to a line of the source program."""

import re
from collections.abc import Iterator
from itertools import chain
from posixpath import normpath
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.ide.places import Caret, Place, by_shape
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tokens import is_string, tokenize
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Range

LINKED_LINES: Final = 20_000
_LOCATION: Final = re.compile(r"loc(?<!\wloc)\s*+\(")
_LINE_AND_COLUMN: Final = re.compile(r"\s*+:\s*+([0-9]{1,9})(?:\s*+:\s*+([0-9]{1,9}))?")


class SourceLine(NamedTuple):
    """As the location gives it, counted from 1."""

    path: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{normpath(self.path)}:{self.line}:{self.column}"


class _Pointer(NamedTuple):
    """A file's position or an alias, inside a `loc(...)`."""

    first_token: Span
    span: Span
    clickable: Span
    """The whole `loc(...)`, unless it holds several pointers."""


@by_shape
def _pointers(parsed: ParsedOp) -> list[_Pointer]:
    if "loc" not in parsed.template.text:
        return []
    texts, starts = tokenize(parsed.template.text)
    aliases = {span.start for span in parsed.aliases}
    pointers: list[_Pointer] = []
    found: list[tuple[Span, Span]] = []
    first = depth = 0
    for index, token in enumerate(texts):
        span = Span(starts[index], starts[index] + len(token))
        if token == "(" and (depth or texts[index - 1] == "loc"):
            first, depth = first if depth else starts[index - 1], depth + 1
        elif depth and token == ")":
            depth -= 1
            if not depth:
                whole = Span(first, span.end)
                pointers += [_Pointer(*one, whole if len(found) == 1 else one[1]) for one in found]
                found = []
        elif depth and span.start in aliases:
            found.append((span, span))
        elif depth and is_string(token) and texts[index + 1] == ":":
            last = index + 1
            while texts[last + 1] == ":" or texts[last + 1].isdigit():
                last += 1
            found.append((span, Span(span.start, starts[last] + len(texts[last]))))
    return pointers


@by_shape
def _location_spans(parsed: ParsedOp) -> list[Span]:
    """Of the op and of its arguments, each with the space before it."""
    if "loc" not in parsed.template.text:
        return []
    texts, starts = tokenize(parsed.template.text)
    spans: list[Span] = []
    first = depth = 0
    for index, token in enumerate(texts):
        is_location = index > 1 and texts[index - 1] == "loc" and texts[index - 2] not in "=[,"
        if token == "(" and (depth or is_location):
            first, depth = first if depth else starts[index - 2] + len(texts[index - 2]), depth + 1
        elif depth and token == ")":
            depth -= 1
            spans += [] if depth else [Span(first, starts[index] + 1)]
    return spans


class _Resolver:
    def __init__(self, index: Index) -> None:
        self._aliases = index.aliases
        self._known: dict[str, SourceLine | None] = {}

    def source(self, place: Place, first_token: Span) -> SourceLine | None:
        """Of a fused location or a call site, the first file that it leads to."""
        trail: list[str] = []
        pending = [(place, first_token, 0)]
        while pending:
            (op, span), token, depth = pending.pop()
            del trail[depth:]
            text = op.text(token)
            found = self._known.get(text)
            if text[0] == '"':
                numbers = _LINE_AND_COLUMN.match(op.text(Span(token.end, span.end)))
                if numbers and len(text) > 2:
                    found = SourceLine(unquote(text), int(numbers[1]), int(numbers[2] or 1))
            elif text not in self._known:
                self._known[text] = None
                trail.append(text)
                if alias := self._aliases.named(text):
                    inner = reversed(_pointers(alias.parsed))
                    pending += [(Place(alias, p.span), p.first_token, depth + 1) for p in inner]
            if found:
                self._known.update(dict.fromkeys(trail, found))
                return found
        return None


def source_under(caret: Caret) -> tuple[Place, SourceLine] | None:
    for pointer in _pointers(caret.op.parsed):
        if caret.is_on(pointer.clickable):
            place = Place(caret.op, pointer.span)
            source = _Resolver(caret.index).source(place, pointer.first_token)
            return (Place(caret.op, pointer.clickable), source) if source else None
    return None


def source_of(op: Op, index: Index) -> SourceLine | None:
    """Where the op's own `loc(...)` leads."""
    location = op.parsed.location
    own = (one for one in _pointers(op.parsed) if location and one.span.start >= location.start)
    resolver = _Resolver(index)
    found = (resolver.source(Place(op, one.span), one.first_token) for one in own)
    return next(filter(None, found), None)


def source_links(document: Document, first: int, last: int) -> Iterator[tuple[Range, SourceLine]]:
    """Those that begin on the lines `first` to `last`."""
    if not _LOCATION.search("".join(document.buffer.lines[first : last + 1])):
        return
    for section in document.sections_between(first, last):
        resolver = _Resolver(section.index)
        for op in section.root.ops_between(first, last):
            for pointer in _pointers(op.parsed):
                extent = op.range(pointer.clickable)
                if first <= extent.start.line <= last:
                    source = resolver.source(Place(op, pointer.span), pointer.first_token)
                    yield from [(extent, source)] if source else ()


def own_text(op: Op) -> str:
    """Without its regions' ops and its locations."""
    ends = [0, *chain.from_iterable(_location_spans(op.parsed)), op.parsed.span.end]
    text = "".join(op.text(Span(*kept)) for kept in zip(ends[::2], ends[1::2], strict=True))
    return text.replace("{}", "{…}") if op.regions else text
