"""Finds the definition of a value."""

from typing import NamedTuple

from acc_lsp.dialect import traits as t
from acc_lsp.syntax.parsed import LABEL, Definition, Use
from acc_lsp.syntax.tree import Op, Region, order
from acc_lsp.text.records import record


class Value(NamedTuple):
    """Two uses are of the same value exactly if their `Value`s are equal."""

    op: Op
    """The op or label in whose text it is named."""
    definition: Definition
    number: int

    @property
    def type(self) -> str | None:
        types = self.definition.types
        return types[self.number] if self.number < len(types) else None

    @property
    def producer(self) -> Op | None:
        """The op whose result it is. An argument has none."""
        return self.op if self.definition.is_result else None

    @property
    def region(self) -> Region:
        """Where it is visible."""
        return (
            self.op.region
            if self.definition.is_result
            else argument_region(self.op) or self.op.region
        )

    @property
    def constant(self) -> int | None:
        """Its value, if it is an integer constant."""
        parsed = self.op.parsed
        value = parsed.attributes.get("value") if parsed.traits & t.CONSTANT else None
        return value.integer if value else None


def argument_region(op: Op) -> Region | None:
    """Where the arguments that an op or label names are visible. A declaration has none."""
    if op.parsed.name == LABEL:
        return op.region
    return op.regions[op.parsed.argument_region] if op.regions else None


def resolve(op: Op, use: Use) -> Value | None:
    name, region = op.names[use.hole], op.region
    while (found := region.values.get(name)) is None:
        if region.owner is None:
            return None
        region = region.owner.region
    return record(Value, (found[0], found[1], use.index))


def implied_definition(op: Op, name: str) -> tuple[Op, Use] | None:
    """Where an enclosing op, whose syntax we do not know, seems to define an unresolved name."""
    found = None
    for owner in op.ancestors():
        if name in owner.names:
            uses = owner.parsed.uses
            named = (use for use in uses if use.maybe_definition and owner.names[use.hole] == name)
            found = next(((owner, use) for use in named), found)
    return found


def define(region: Region, op: Op, definition: Definition) -> None:
    """Of several definitions of a name in one region, the first counts."""
    name = op.names[definition.hole]
    earlier = region.values.get(name)
    if earlier is None or (earlier[0] is not op and _precedes(op, earlier[0], region)):
        region.values[name] = op, definition


def _precedes(op: Op, other: Op, region: Region) -> bool:
    if op.region is not region or other.region is not region:
        return op.region is not region
    return bool(order(op) < order(other))


def mentions(region: Region, names: set[str], found: list[Op]) -> list[Op]:
    """Adds each node inside a region that may define or use one of the names."""
    is_apart = names.isdisjoint
    for op in region.ops:
        if not is_apart(op.names):
            found.append(op)
        if op.regions:
            for inner in op.regions:
                mentions(inner, names, found)
    return found
