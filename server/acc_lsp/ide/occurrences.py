"""Finds every mention of one value, block, symbol or alias."""

from collections.abc import Iterator

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import argument_region
from acc_lsp.ide.names import Mention, NameKind, mentions_in
from acc_lsp.ide.places import Place
from acc_lsp.ide.symbol_uses import ops_naming
from acc_lsp.syntax.tree import Op, Region, in_text_order


def occurrences(wanted: Mention, index: Index) -> Iterator[Mention | None]:
    """Op by op, with the definition. None is no mention, only a chance to pause."""
    if wanted.definition is None:
        return
    for op in _suspects(wanted, wanted.definition, index):
        if op is not None:
            found = mentions_in(op, wanted.kind, index)
            yield from (mention for mention in found if mention.definition == wanted.definition)
        yield None


def value_scope(definition: Place) -> list[Region]:
    """The regions in which a value is visible."""
    op, span = definition
    if any(result.span == span for result in op.parsed.results):
        return [op.region]
    if any(argument.span == span for argument in op.parsed.arguments):
        return list(filter(None, [argument_region(op)]))
    return list(op.regions)


def _suspects(wanted: Mention, definition: Place, index: Index) -> Iterator[Op | None]:
    definer, name = definition.op, wanted.name
    if wanted.kind is NameKind.SYMBOL:
        yield from in_text_order([definer, *ops_naming(name, index)])
    elif wanted.kind is NameKind.BLOCK:
        for op in definer.region.ops:
            yield op if op is definer or op.parsed.successors else None
    elif wanted.kind is NameKind.ALIAS:
        text = definer.symbol
        for op in index.root.walk():
            is_named = op is definer or any(op.text(span) == text for span in op.parsed.aliases)
            yield op if is_named else None
    else:
        scope = value_scope(definition)
        if definer.region not in scope:
            yield definer
        for region in scope:
            yield from (op if name in op.names else None for op in region.walk())
