"""The places in a document that lead to the source program."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.sources import Resolver, SourceLine, pointers_in
from acc_lsp.ide.places import Caret, Place, by_shape
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tokens import tokenize
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Range

_LOCATION: Final = re.compile(r"loc(?<!\wloc)\s*+\(")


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


def source_under(caret: Caret) -> tuple[Place, SourceLine] | None:
    for pointer in pointers_in(caret.op.parsed):
        if caret.is_on(pointer.clickable):
            source = Resolver(caret.index).source(caret.op, pointer)
            return (Place(caret.op, pointer.clickable), source) if source else None
    return None


def source_links(document: Document, first: int, last: int) -> Iterator[tuple[Range, SourceLine]]:
    """Those that begin on the lines `first` to `last`."""
    if not _LOCATION.search("".join(document.buffer.lines[first : last + 1])):
        return
    for section in document.sections_between(first, last):
        resolver = Resolver(section.index)
        for op in section.root.ops_between(first, last):
            for pointer in pointers_in(op.parsed):
                extent = op.range(pointer.clickable)
                if first <= extent.start.line <= last:
                    source = resolver.source(op, pointer)
                    yield from [(extent, source)] if source else ()


def own_text(op: Op) -> str:
    """Without its regions' ops and its locations."""
    ends = [0, *chain.from_iterable(_location_spans(op.parsed)), op.parsed.span.end]
    text = "".join(op.text(Span(*kept)) for kept in zip(ends[::2], ends[1::2], strict=True))
    return text.replace("{}", "{…}") if op.regions else text
