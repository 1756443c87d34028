"""Quick fixes for a misspelt name or type. They search the scope, so are made on demand."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.ir.values import TYPE_MISMATCH
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.typos import closest
from acc_lsp.ide.completion import symbols
from acc_lsp.ide.completion.context import Context, context_at
from acc_lsp.ide.completion.items import LIMIT
from acc_lsp.ide.completion.types import values_due
from acc_lsp.ide.completion.values import TYPE_LENGTH, in_scope, whole_type
from acc_lsp.ide.markdown import shortened
from acc_lsp.ide.names import Mention, NameKind, mention_at
from acc_lsp.rewrite.symbols import reference_to
from acc_lsp.syntax.parsed import Span
from acc_lsp.text.positions import Range, TextEdit

_COMPARED: Final = 1000
"""Editors ask for fixes on their own, and the next keystroke waits meanwhile."""


def corrections(document: Document, diagnostic: Diagnostic) -> list[Fix]:
    mention = None if diagnostic.fixes else mention_at(document, diagnostic.range.start)
    if mention and diagnostic.rule is TYPE_MISMATCH:
        return list(_retyped(document, mention))
    # Numbers that look alike tell nothing of what was meant.
    if mention is None or mention.definition or mention.name.isdigit():
        return []
    extent = mention.place.range
    context = context_at(document, extent.end)
    meant = context and closest(context.word, islice(_names(mention.kind, context), _COMPARED))
    return [_change(extent, meant)] if meant else []


def _change(extent: Range, text: str) -> Fix:
    return Fix(f"Change to `{shortened(text, TYPE_LENGTH)}`", lambda _: [TextEdit(extent, text)])


def _retyped(document: Document, mention: Mention) -> Iterator[Fix]:
    """Only in a clause, where each value has a type of its own."""
    op, span = mention.place
    use = next((one for one in op.parsed.uses if one.span.start == span.start), None)
    value = resolve(op, use) if use and op.parsed.traits & t.ACC else None
    if use and use.type and value and (type_ := whole_type(value)):
        pattern = re.compile(re.escape(use.type) + r"(?=\s*+[,)}\[])")
        for found in islice(pattern.finditer(op.parsed.template.text, span.end), LIMIT):
            extent = op.range(Span(*found.span()))
            context = context_at(document, extent.start)
            if context and values_due(context.inner)[:1] == [op.text(use.span)]:
                yield _change(extent, type_)
                return


def _names(kind: NameKind, context: Context) -> Iterator[str]:
    if kind is NameKind.VALUE:
        return (f"%{value.op.names[value.definition.hole]}" for value in in_scope(context))
    if kind is NameKind.BLOCK:
        return filter(None, context.index.blocks(context.region).by_name)
    if kind is NameKind.ALIAS:
        defined = context.index.aliases.definitions.keys()
        return (name for name in defined if name[0] == context.word[:1])
    found = symbols.visible_symbols(context, symbols.wanted_symbol(context))
    return (reference_to(op) for op in found)
