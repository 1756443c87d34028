"""The links between a function, its `acc.routine` ops and its specialized copies."""

from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.symbols import path_of, table_of
from acc_lsp.syntax.shape import Attribute, Span
from acc_lsp.syntax.tree import Op

ROUTINE: Final = "acc.routine"
ROUTINE_INFO: Final = "acc.routine_info"
SPECIALIZED: Final = "acc.specialized_routine"


class Specialization(NamedTuple):
    """The three parts of a `#acc.specialized_routine`."""

    routine: Attribute
    level: Attribute
    original: Attribute


def own_attribute(op: Op, name: str) -> Attribute | None:
    """An attribute such as `acc.routine_info`, if its value is of the kind of that name."""
    attribute = op.shape.attributes.get(name)
    return attribute if attribute and attribute.type == name else None


def specialization_of(function: Op) -> Specialization | None:
    attribute = own_attribute(function, SPECIALIZED)
    return Specialization(*attribute.items) if attribute else None


def linked(origin: Op, reference: Span, index: Index) -> Op | None:
    """What a link names. A function that was moved into a `gpu.module` still links outwards."""
    found = index.symbols.resolve(origin, reference)
    module = None if found else table_of(origin).owner
    if module and module.name == "gpu.module":
        first, *inner = path_of(origin, reference)
        return None if inner else index.symbols.named(module, first)
    return found


def listed_routines(function: Op, index: Index) -> list[Op]:
    """The routines that a function's `acc.routine_info` names."""
    info = own_attribute(function, ROUTINE_INFO)
    found = (linked(function, item.span, index) for item in (info.items if info else ()))
    return [op for op in found if op and op.name == ROUTINE]


def routines_of(function: Op, index: Index) -> list[Op]:
    """The routines linked to a function in either direction."""
    both = listed_routines(function, index) + index.symbols.routines_naming(function)
    return list(dict.fromkeys(both))


def routine_of_copy(function: Op, index: Index) -> Op | None:
    link = specialization_of(function)
    routine = linked(function, link.routine.span, index) if link else None
    return routine if routine and routine.name == ROUTINE else None


def copies_of(routine: Op, index: Index) -> list[Op]:
    """In the order of the text. Not watched, so not for the check of one op."""
    referrers = index.symbols.referring(routine)
    copies = [op for op in referrers if routine_of_copy(op, index) is routine]
    return sorted(copies, key=lambda op: op.start)
