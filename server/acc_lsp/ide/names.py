"""The values, blocks, symbols and aliases that an op names, and where each is defined."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import implied_definition, resolve
from acc_lsp.ide.places import Caret, Place, carets_at
from acc_lsp.ide.symbol_uses import symbol_uses
from acc_lsp.syntax.parsed import ALIAS, LABEL, Span, Use
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position


class NameKind(Enum):
    VALUE = "value"
    BLOCK = "block"
    SYMBOL = "symbol"
    ALIAS = "alias"


class Mention(NamedTuple):
    kind: NameKind
    place: Place
    """The name with its sigil or quotes, without a result number."""
    definition: Place | None
    """Equal to `place` at the definition itself."""

    @property
    def name(self) -> str:
        """Without its sigil or quotes."""
        op, span = self.place
        return op.string(span) if self.kind is NameKind.SYMBOL else op.text(span)[1:]


def mention_at(document: Document, position: Position) -> Mention | None:
    return next(filter(None, map(mention_under, carets_at(document, position))), None)


def mention_under(caret: Caret) -> Mention | None:
    op = caret.op
    for use in op.parsed.uses:
        if caret.is_on(use.span):
            return _use(op, use)
    found = (m for kind in NameKind for m in mentions_in(op, kind, caret.index))
    return next((mention for mention in found if caret.is_on(mention.place.span)), None)


def mentions_in(op: Op, kind: NameKind, index: Index) -> Iterator[Mention]:
    parsed = op.parsed
    own_kind = {LABEL: NameKind.BLOCK, ALIAS: NameKind.ALIAS}.get(parsed.name, NameKind.SYMBOL)
    if parsed.symbol and kind is own_kind:
        yield _definition(kind, op, parsed.symbol)
    if kind is NameKind.VALUE:
        yield from (_definition(kind, op, one.span) for one in parsed.results + parsed.arguments)
        yield from (_use(op, use) for use in parsed.uses)
    elif kind is NameKind.BLOCK:
        for span in parsed.successors:
            yield _reference(kind, op, span, index.blocks(op.region).by_name.get(op.text(span)))
    elif kind is NameKind.ALIAS:
        for span in parsed.aliases:
            yield _reference(kind, op, span, index.aliases.named(op.text(span)))
    else:
        for span, target in symbol_uses(op, index):
            yield _reference(kind, op, span, target)


def _definition(kind: NameKind, op: Op, span: Span) -> Mention:
    return Mention(kind, Place(op, span), Place(op, span))


def _reference(kind: NameKind, op: Op, span: Span, target: Op | None) -> Mention:
    name = target.parsed.symbol if target else None
    return Mention(kind, Place(op, span), Place(target, name) if target and name else None)


def _sigil(use: Use) -> Span:
    return Span(use.span.start, use.span.start + 1)


def _use(op: Op, use: Use) -> Mention:
    name, value = op.names[use.hole], resolve(op, use)
    implied = implied_definition(op, name)
    if not implied and op.regions and use.maybe_definition and not op.parsed.broken:
        implied = op, next(one for one in op.parsed.uses if op.names[one.hole] == name)
    definition = Place(value.op, value.definition.span) if value else None
    # A definition further down, outside the op that seems to bind the name, is of another value.
    if implied and (value is None or implied[0].extent.end <= value.op.start):
        definition = Place(implied[0], _sigil(implied[1]))
    return Mention(NameKind.VALUE, Place(op, _sigil(use)), definition)
