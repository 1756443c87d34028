"""From `loc(...)`, written in place or through aliases, to a line of the source program."""

import re
from posixpath import normpath
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tokens import is_string, tokenize
from acc_lsp.syntax.tree import Op

_LINE_AND_COLUMN: Final = re.compile(r"\s*+:\s*+([0-9]{1,9})(?:\s*+:\s*+([0-9]{1,9}))?")


class SourceLine(NamedTuple):
    """As the location gives it, counted from 1."""

    path: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{normpath(self.path)}:{self.line}:{self.column}"


class Pointer(NamedTuple):
    """A file's position or an alias, inside a `loc(...)`."""

    first_token: Span
    span: Span
    clickable: Span
    """The whole `loc(...)`, unless it holds several pointers."""


def pointers_in(parsed: ParsedOp) -> list[Pointer]:
    if __name__ not in parsed.plans:
        parsed.plans[__name__] = _find_pointers(parsed)
    pointers: list[Pointer] = parsed.plans[__name__]
    return pointers


def _find_pointers(parsed: ParsedOp) -> list[Pointer]:
    if "loc" not in parsed.template.text:
        return []
    texts, starts = tokenize(parsed.template.text)
    aliases = {span.start for span in parsed.aliases}
    pointers: list[Pointer] = []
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
                pointers += [Pointer(*one, whole if len(found) == 1 else one[1]) for one in found]
                found = []
        elif depth and span.start in aliases:
            found.append((span, span))
        elif depth and is_string(token) and texts[index + 1] == ":":
            last = index + 1
            while texts[last + 1] == ":" or texts[last + 1].isdigit():
                last += 1
            found.append((span, Span(span.start, starts[last] + len(texts[last]))))
    return pointers


class Resolver:
    def __init__(self, index: Index) -> None:
        self._aliases = index.aliases
        self._watchers = index.watchers
        self._known: dict[str, SourceLine | None] = {}

    def source(self, op: Op, pointer: Pointer) -> SourceLine | None:
        """Of a fused location or a call site, the first file that it leads to."""
        trail: list[str] = []
        pending = [(op, pointer, 0)]
        while pending:
            op, (token, span, _), depth = pending.pop()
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
                self._watchers.note(text)
                if alias := self._aliases.named(text):
                    inner = reversed(pointers_in(alias.parsed))
                    pending += [(alias, one, depth + 1) for one in inner]
            if found:
                self._known.update(dict.fromkeys(trail, found))
                return found
        return None


def source_of(op: Op, index: Index) -> SourceLine | None:
    """Where the op's own `loc(...)` leads."""
    location = op.parsed.location
    own = (one for one in pointers_in(op.parsed) if location and one.span.start >= location.start)
    resolver = Resolver(index)
    found = (resolver.source(op, one) for one in own)
    return next(filter(None, found), None)
