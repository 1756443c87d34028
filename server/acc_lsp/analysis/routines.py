"""The links between a function, its `acc.routine` ops and its specialized copies."""

from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.offloading import SPECIALIZED as SPECIALIZED
from acc_lsp.analysis.symbols import path_of
from acc_lsp.syntax.parsed import Attribute, Kind, Span
from acc_lsp.syntax.tree import Op, in_text_order

ROUTINE: Final = "acc.routine"
ROUTINE_INFO: Final = "acc.routine_info"


class Specialization(NamedTuple):
    """The three parts of a `#acc.specialized_routine`."""

    routine: Attribute
    level: Attribute
    original: Attribute


def own_attribute(op: Op, name: str) -> Attribute | None:
    """An attribute such as `acc.routine_info`, if its value is of the kind of that name."""
    attribute = op.parsed.attributes.get(name)
    return attribute if attribute and attribute.type == name else None


def aliased_link(op: Op, name: str, index: Index) -> Op | None:
    """The alias in whose text the value of an attribute such as `acc.routine_info` is."""
    alias, value = None, op.parsed.attributes.get(name)
    if value is None or value.kind is not Kind.ALIAS:
        return None
    # Expanding watches each alias on the way, and rules out a cycle.
    if index.aliases.expand_attribute(op, value).type != name:
        return None
    while value and value.kind is Kind.ALIAS:
        alias = index.aliases.named((alias or op).text(value.span))
        value = alias.parsed.attributes.get("value") if alias else None
    return alias


def specialization_of(function: Op) -> Specialization | None:
    attribute = own_attribute(function, SPECIALIZED)
    return Specialization(*attribute.items) if attribute else None


def linked(origin: Op, reference: Span, index: Index) -> Op | None:
    """What a link names. A function that was moved into a `gpu.module` still links outwards."""
    if found := index.symbols.resolve(origin, reference):
        return found
    path = path_of(origin, reference)
    return index.symbols.outside_gpu_module(origin, path[0]) if len(path) == 1 else None


def linked_by_alias(origin: Op, alias: Op, index: Index) -> dict[str, Op | None]:
    """What each plain symbol in an alias means at an op that uses it."""
    paths = (path_of(alias, reference) for reference in alias.parsed.references)
    names, symbols = (path[0] for path in paths if len(path) == 1), index.symbols
    return {
        name: symbols.named(origin, name) or symbols.outside_gpu_module(origin, name)
        for name in names
    }


def listed_routines(function: Op, index: Index) -> list[Op]:
    """The routines that a function's `acc.routine_info` names."""
    info = own_attribute(function, ROUTINE_INFO)
    found = [linked(function, item.span, index) for item in (info.items if info else ())]
    if alias := aliased_link(function, ROUTINE_INFO, index):
        found += linked_by_alias(function, alias, index).values()
    return [op for op in found if op and op.name == ROUTINE]


def routines_of(function: Op, index: Index) -> list[Op]:
    """The routines linked to a function in either direction."""
    naming = index.symbols.routines_naming(function)
    if ROUTINE_INFO not in function.parsed.attributes:
        return naming
    return list(dict.fromkeys(listed_routines(function, index) + naming))


def routine_of_copy(function: Op, index: Index) -> Op | None:
    link = specialization_of(function)
    routine = linked(function, link.routine.span, index) if link else None
    return routine if routine and routine.name == ROUTINE else None


def copies_of(routine: Op, index: Index) -> list[Op]:
    """In the order of the text."""
    referrers = index.symbols.referring(routine)
    copies = [op for op in referrers if routine_of_copy(op, index) is routine]
    return in_text_order(copies)
