"""Code lenses: the links between functions, routines and specialized copies, both ways."""

from collections.abc import Iterator
from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import level_name, routine_level
from acc_lsp.analysis.routines import ROUTINE, routines_of
from acc_lsp.dialect import traits as t
from acc_lsp.ide.families import Families, as_copy
from acc_lsp.ide.symbol_uses import specialized_copies
from acc_lsp.syntax.tree import Op, in_text_order


class Lens(NamedTuple):
    op: Op
    title: str
    targets: list[Op]


def lenses(document: Document, device: str) -> Iterator[Lens | None]:
    """None is no lens, only a chance to pause."""
    for section in document.sections:
        index = section.index
        families = Families(index)
        for function in in_text_order(specialized_copies(index)):
            families.add(function)
            yield None
        for op in index.bodies.outside(index.root):
            is_linkable = op.parsed.symbol and (op.parsed.traits & t.FUNCTION or op.name == ROUTINE)
            yield _lens(op, families, index, device) if is_linkable else None


def _lens(op: Op, families: Families, index: Index, device: str) -> Lens | None:
    if copy := as_copy(op, index):
        title = f"{copy.description}, from {copy.routine_name}"
        return Lens(op, title, list(filter(None, [copy.routine, copy.original])))
    if copies := families.copies_of(op):
        levels = ", ".join(level_name(one.level) for one in copies)
        title = f"{_counted(len(copies), 'specialization')}: {levels}"
        return Lens(op, title, [one.function for one in copies])
    if op.name != ROUTINE and (routines := in_text_order(routines_of(op, index))):
        models = (index.model(routine) for routine in routines)
        given = (routine_level(model, device) if model else None for model in models)
        levels = ", ".join(level_name(level) for level in given if level)
        return Lens(op, f"{_counted(len(routines), 'routine')}: {levels}".rstrip(": "), routines)
    return None


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
