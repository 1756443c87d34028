"""Chooses what to offer at a position."""

from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.dialect.guide import Next
from acc_lsp.dialect.schema import Form
from acc_lsp.ide.completion import attributes, clauses, symbols, types, values
from acc_lsp.ide.completion.context import LOOP_BOUNDS, Context, context_at
from acc_lsp.ide.completion.items import Item
from acc_lsp.ide.completion.ops import op_items
from acc_lsp.text.positions import Position, Range


class Completions(NamedTuple):
    range: Range
    """What an item replaces."""
    items: list[Item]
    """Best first."""


def completions(document: Document, position: Position) -> Completions:
    context = context_at(document, position)
    if context is None:
        return Completions(Range(position, position), [])
    has_sigil = context.word.startswith(tuple("%@^#!"))
    return Completions(context.range, _names(context) if has_sigil else _words(context))


def _names(context: Context) -> list[Item]:
    sigil = context.word[0]
    if sigil == "@":
        return symbols.symbol_items(context, symbols.wanted_symbol(context))
    if not context.name:
        return []  # the name is being defined
    if sigil == "%":
        return values.value_items(context)
    if sigil == "^":
        return symbols.block_items(context)
    if sigil == "!":
        in_use = types.type_items(context) if types.is_at_type(context) else []
        known = [*symbols.alias_items(context), *attributes.type_items(context)]
        return list({item.text or item.label: item for item in in_use + known}.values())
    rule = None if context.rest_of_line.startswith("<") else attributes.expected_value(context)
    fitting = attributes.value_items(context, rule) if rule and not rule.item else []
    fitting = fitting or attributes.marker_items(context)
    return [
        *fitting,
        *symbols.alias_items(context),
        *(() if fitting else attributes.attribute_items(context)),
    ]


def _words(context: Context) -> list[Item]:
    spec, start, inner = context.spec, context.start, context.inner
    if start and (start.has_results or start.is_quoted or not spec):
        return op_items(context, start)
    if (is_wanted := symbols.wanted_symbol(context)) and not context.word:
        return symbols.symbol_items(context, is_wanted)
    if types.is_at_type(context):
        return types.type_items(context)
    cases = attributes.case_items(context)
    if len(context.brackets) == 1:
        allowed = clauses.clause_items(context, spec) if spec and not context.is_generic else ()
        return [*cases, *allowed, *(op_items(context, start) if start else ())]
    if cases or inner.opener == "<":
        return cases or attributes.boolean_items(context)
    if rule := attributes.expected_value(context):
        return attributes.value_items(context, rule)
    if inner is attributes.dictionary_of(context):
        is_key = inner.last in ("", ",")
        return list(attributes.key_items(context)) if is_key else attributes.marker_items(context)
    clause = context.clause
    if clause is None or inner.opener not in "({" or clause.form is Form.GROUP:
        return values.value_items(context) if context.choices(Next.OPERAND) else []
    words = list(clauses.inner_word_items(context, clause))
    is_operand = inner.last == "=" if clause.form is Form.GANG else inner.last in ("", ",")
    takes_values = inner.head in LOOP_BOUNDS if clause.form is Form.CONTROL else clause.operands
    if takes_values and is_operand and not context.word:
        is_in_type_list = clause.form in (Form.VALUES, Form.VALUES_OR_BARE) and ":" in inner.before
        return words + ([] if is_in_type_list else values.value_items(context))
    return words
