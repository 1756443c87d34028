"""Quick fixes for a name that nothing defines. They search the scope, so are made on demand."""

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect.spelling import closest
from acc_lsp.ide.completion import symbols
from acc_lsp.ide.completion.context import Context, context_at
from acc_lsp.ide.completion.values import in_scope
from acc_lsp.ide.names import NameKind, mention_at
from acc_lsp.rewrite.symbols import reference
from acc_lsp.text.positions import TextEdit


def corrections(document: Document, diagnostic: Diagnostic) -> list[Fix]:
    mention = None if diagnostic.fixes else mention_at(document, diagnostic.range.start)
    # Numbers that look alike tell nothing of what was meant.
    if mention is None or mention.definition or mention.name.isdigit():
        return []
    extent = mention.place.range
    context = context_at(document, extent.end)
    meant = context and closest(context.word, _names(mention.kind, context))
    return [Fix(f"Change to `{meant}`", lambda _: [TextEdit(extent, meant)])] if meant else []


def _names(kind: NameKind, context: Context) -> list[str]:
    if kind is NameKind.VALUE:
        return [f"%{value.op.names[value.definition.hole]}" for value in in_scope(context)]
    if kind is NameKind.BLOCK:
        return list(filter(None, context.index.blocks(context.region).by_name))
    if kind is NameKind.ALIAS:
        defined = context.index.aliases.definitions.keys()
        return [name for name in defined if name[0] == context.word[:1]]
    found = symbols.visible_symbols(context, symbols.wanted_symbol(context))
    return [reference(op.symbol or "") for op in found]
