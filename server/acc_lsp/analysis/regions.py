"""Small questions about an op's regions and surroundings."""

from acc_lsp.dialect import traits as t
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tree import Op, Region


def entry_types(op: Op, number: int) -> list[str | None] | None:
    """The types of the arguments of one of an op's regions. None where its label is broken."""
    ops = op.regions[number].ops
    if ops and ops[0].name == LABEL:
        if ops[0].parsed.broken:
            return None
        arguments = ops[0].parsed.arguments
    else:
        arguments = op.parsed.arguments if number == op.parsed.argument_region else []
    return [argument.types[0] if argument.types else None for argument in arguments]


def ops_of(region: Region) -> list[Op]:
    """Without the labels."""
    return [op for op in region.ops if op.name != LABEL]


def enclosing(op: Op, traits: int) -> Op | None:
    """The nearest op around this one that has any of the traits."""
    owner = op.region.owner
    while owner is not None and not owner.parsed.traits & traits:
        owner = owner.region.owner
    return owner


def function_around(op: Op) -> Op | None:
    """The op itself, if it is a function."""
    return op if op.parsed.traits & t.FUNCTION else enclosing(op, t.FUNCTION)


def is_within(op: Op, name: str) -> bool:
    """Whether an op of that name is around this one, at any depth."""
    owner = op.region.owner
    while owner is not None and owner.parsed.name != name:
        owner = owner.region.owner
    return owner is not None


def has_body(op: Op) -> bool:
    return bool(op.regions and (not op.regions[0].is_read or op.regions[0].ops))


def entry_label(op: Op) -> Op | None:
    ops = op.regions[0].ops
    return ops[0] if ops and ops[0].parsed.name == LABEL else None
