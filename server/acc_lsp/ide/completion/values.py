"""Offers the values in scope: those that fit first, and among them the nearest."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.guide import Next
from acc_lsp.dialect.model import op_model
from acc_lsp.dialect.schema import Form
from acc_lsp.ide.completion.context import LOOP_BOUNDS, Context
from acc_lsp.ide.completion.items import LIMIT, Item, ItemKind
from acc_lsp.ide.locations import own_text
from acc_lsp.ide.markdown import excerpt, shortened
from acc_lsp.ide.places import offset_at
from acc_lsp.syntax.parsed import LABEL, Definition, Use
from acc_lsp.syntax.tokens import is_type, tokenize_range
from acc_lsp.syntax.tree import Op, Region

TYPE_LENGTH: Final = 80
SEARCHED: Final = 5000
"""So many values are searched for those that fit. What is typed is searched for among all."""
_PRODUCERS: Final = {
    "privateOperands": "acc.private",
    "firstprivateOperands": "acc.firstprivate",
    "reductionOperands": "acc.reduction",
    "cacheOperands": "acc.cache",
    "launchArgs": "acc.par_width",
}
_DEVICE_DATA: Final = ("dataClauseOperands", "accVar")
_WITHOUT_TYPES: Final = (Form.UNTYPED_VALUE, Form.UNTYPED_VALUES, Form.CAPTURES)
_IN_BRACES: Final = (Form.DEVICE_GROUPS, Form.WAIT)
_COLON: Final = re.compile(r"\s*+:")


def value_items(context: Context) -> list[Item]:
    group, rule, type_ = _expectation(context)
    aliases = context.index.aliases
    wanted = type_ and aliases.expand_type(type_)

    @cache
    def is_fitting(found: str | None) -> bool:
        found = found and aliases.expand_type(found)
        return bool(found and wanted in (None, found) and rule.accepts(found))

    is_from_fitting_op = _producer_test(group)
    fitting: list[Value] = []
    others: list[Value] = []
    for value in islice(in_scope(context, context.word[1:].partition("#")[0]), SEARCHED):
        (fitting if is_from_fitting_op(value) and is_fitting(value.type) else others).append(value)
        if len(fitting) >= LIMIT:
            break
    layout = _layout(context)
    return [_item(value, layout) for value in (fitting + others[:LIMIT])[:LIMIT]]


def _expectation(context: Context) -> tuple[str, c.TypeRule, str | None]:
    """The operand group at the cursor, what that takes, and the type that the text gives."""
    use, clause, spec = _use_at(context), context.clause, context.spec
    model = op_model(context.op.parsed) if context.op else None
    groups = (name for name, uses in (model.operands.items() if model else ()) if use in uses)
    expected = (choice.text for choice in context.choices(Next.OPERAND) if choice.text)
    group = next(chain(groups, expected), clause.operands if clause else "")
    rule = spec.operands[group].rule if spec and group in spec.operands else c.ANY_TYPE
    type_ = use.type if use else None
    if not type_ and clause and (colon := _COLON.match(context.rest_of_line)):
        following = tokenize_range(context.rest_of_line, colon.end(), len(context.rest_of_line))
        is_only = not context.inner.before and is_type(following.texts[0])
        type_ = following.texts[0] if is_only else None
    return group, rule, type_


def _use_at(context: Context) -> Use | None:
    op = context.op
    offset = offset_at(op, context.range.start) if op and context.word else None
    return next((use for use in op.parsed.uses if use.span.start == offset), None) if op else None


def _producer_test(group: str) -> Callable[[Value], bool]:
    if group in _PRODUCERS:
        return lambda value: value.op.parsed.name == _PRODUCERS[group]
    if group in _DEVICE_DATA:
        apart = set(_PRODUCERS.values())
        return lambda v: bool(v.op.parsed.traits & t.DATA_ENTRY) and v.op.parsed.name not in apart
    if group == "var":
        return lambda value: not value.op.parsed.traits & t.DATA_ENTRY
    return lambda _: True


def _layout(context: Context) -> str:
    """Around `%value : type`, if the value is all that there is in a clause that takes that."""
    clause, inner = context.clause, context.inner
    if (
        not clause
        or clause.form in (*_WITHOUT_TYPES, Form.GROUP, Form.KEYWORD)
        or inner.after
        or inner.last not in ("", "=")
    ):
        return ""
    if clause.form is Form.CONTROL and inner.head not in LOOP_BOUNDS:
        return ""
    return "{%s}" if clause.form in _IN_BRACES and inner.opener == "(" else "%s"


def in_scope(context: Context, typed: str = "") -> Iterator[Value]:
    """Those whose name has what is typed. Nearest first."""
    region, earlier, here = context.region, context.earlier, context.op
    while True:
        for op in reversed(_dominating(region, earlier, here, context.index)):
            parsed = op.parsed
            for definition in parsed.arguments if parsed.name == LABEL else parsed.results:
                if typed in op.names[definition.hole]:
                    for number in range(min(definition.count, LIMIT)):
                        yield Value(op, definition, number)
        owner = region.owner
        if owner is None:
            return
        arguments = _arguments(owner, region)
        yield from (Value(owner, one, 0) for one in arguments if typed in owner.names[one.hole])
        if owner.parsed.traits & t.ISOLATED:
            return
        region, here = owner.region, owner
        earlier = region.ops[: region.index(owner)]


def _dominating(region: Region, earlier: list[Op], here: Op | None, index: Index) -> list[Op]:
    blocks = index.blocks(region)
    block = blocks.number(here or earlier[-1]) if earlier else 0
    if not block or not blocks.is_reachable(block):
        return earlier
    starts = [0, *map(region.index, blocks.starts), len(region.ops)]
    kept = (number for number in range(block + 1) if blocks.dominates(number, block))
    return [op for number in kept for op in earlier[starts[number] : starts[number + 1]]]


def _arguments(owner: Op, region: Region) -> list[Definition]:
    """With those that syntax unknown to us seems to name."""
    implied = {
        owner.names[use.hole]: Definition(use.hole, use.span, 1, is_result=False)
        for use in owner.parsed.uses
        if use.maybe_definition and resolve(owner, use) is None
    }
    return [*(owner.parsed.arguments if region is owner.regions[0] else ()), *implied.values()]


def name_of(value: Value) -> str:
    number = f"#{value.number}" if value.definition.count > 1 else ""
    return f"%{value.op.names[value.definition.hole]}{number}"


def whole_type(value: Value) -> str:
    """Empty if it is not known whole: the reader takes symbols and strings out of a type's text."""
    type_ = value.type or ""
    return "" if "@" in type_ or '"' in type_ else type_


def _item(value: Value, layout: str) -> Item:
    name, type_ = name_of(value), whole_type(value)
    text = layout % f"{name} : {type_}" if layout and type_ else ""
    detail = shortened(value.type or "", TYPE_LENGTH)
    return Item(name, ItemKind.VALUE, detail, excerpt(own_text(value.op)), text)
