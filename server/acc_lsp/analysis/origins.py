"""Which variable or constant a value stands for, and which ops must run before which.

These read further than `analysis.index` allows by itself, so they watch the ops on their way.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import Value, mentions, resolve
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.meanings import Meaning, Role, meaning_of
from acc_lsp.syntax.parsed import LABEL, Use
from acc_lsp.syntax.tree import Op, order

# Broken text may hold a cycle of values.
_MAX_STEPS: Final = 64
_CASTS: Final = frozenset({Role.CAST})
_VIEWS: Final = frozenset({Role.CAST, Role.VIEW, Role.DECLARATION, Role.LOAD})


class Origin(NamedTuple):
    variable: Value | str | None
    """An argument or allocation, or the name of a global. None where we cannot tell."""
    path: list[Op]
    """The ops that made the value from it, the last one first."""


def meaning(op: Op, index: Index) -> Meaning:
    parsed = op.parsed
    found: Meaning | None = parsed.plans.get("meaning")
    if found is None:
        if parsed.uses_aliases:
            return meaning_of(parsed, index.aliases.expand_type)
        found = parsed.plans["meaning"] = meaning_of(parsed)
    return found


def _back_from(value: Value | None, through: frozenset[Role], index: Index) -> Iterator[Value]:
    """A value, and those that it was made from by the given ops or by data entry ops."""
    for _ in range(_MAX_STEPS):
        if value is None:
            return
        yield value
        own = meaning(value.op, index)
        passes = own.role in through or value.op.parsed.traits & t.DATA_ENTRY
        # What is loaded from an array is no view of it, but a descriptor is one of its data.
        if not (passes and value.producer and own.operands) or (
            own.role is Role.LOAD and value.op.name == "memref.load"
        ):
            return
        index.watchers.note(value.op)
        value = resolve(value.op, own.operands[0])


def source_of_number(op: Op, use: Use, index: Index) -> Value | None:
    """An integer operand as it was before any casts."""
    value = [None, *_back_from(resolve(op, use), _CASTS, index)][-1]
    return None if value and value.producer and meaning(value.op, index).role in _CASTS else value


def constant_of(op: Op, use: Use | None, index: Index) -> int | None:
    value = source_of_number(op, use, index) if use else None
    return value.constant if value else None


def origin_of(value: Value | None, index: Index) -> Origin:
    values = list(_back_from(value, _VIEWS, index))
    path = [one.op for one in values if one.producer]
    return Origin(_variable(values[-1], index) if values else None, path)


def _variable(value: Value, index: Index) -> Value | str | None:
    op, parsed = value.op, value.op.parsed
    if parsed.broken:
        return None
    if not value.producer:
        owner = value.region.owner
        is_first = op.name != LABEL or op.region.ops[0] is op
        return value if is_first and owner and owner.parsed.traits & t.FUNCTION else None
    role = meaning(op, index).role
    if role is Role.GLOBAL:
        return op.string(parsed.references[0]) if parsed.references else None
    return value if role is Role.ALLOCATION or not (parsed.uses or parsed.regions) else None


def beside(op: Op, other: Op) -> Op | None:
    """The op itself, or the one around it, that is in the other's region."""
    found: Op | None = op
    while found is not None and found.region is not other.region:
        found = found.parent
    return found


def always_precedes(first: Op, second: Op, index: Index) -> bool:
    """Whether every way to `second` leads through `first`."""
    index.watchers.note(first)
    outer = beside(second, first)
    if outer is None:
        return False
    if first.region not in index.labels:
        return bool(order(first) < order(outer))
    blocks = index.blocks(first.region)
    earlier, later = blocks.number(first), blocks.number(outer)
    if earlier == later:
        return bool(order(first) < order(outer))
    return blocks.is_reachable(later) and blocks.dominates(earlier, later)


def entries_before(op: Op, use: Use, variable: Value, index: Index) -> Iterator[Op]:
    """The data entry ops for an operand's variable that are visible at the op, the last first."""
    expand = index.aliases.expand_type
    for entry in reversed(mentions(variable.region, {op.names[use.hole]}, [])):
        model = index.model(entry) if entry.parsed.traits & t.DATA_ENTRY else None
        if (
            model
            and entry.parsed.results
            and [*map(expand, entry.parsed.result_types or ())] == [expand(use.type or "")]
            and resolve(entry, model.uses("var")[0]) == variable
            and always_precedes(entry, op, index)
        ):
            yield entry
