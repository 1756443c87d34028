"""A function, its `acc.routine` ops and its specialized copies, seen from any of them.

A routine's `func(...)` names the original, or, after `acc-routine-lowering`, a copy. The original
may then be gone, and only the copies remember its name.
"""

from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import level_name
from acc_lsp.analysis.routines import (
    ROUTINE,
    routine_of_copy,
    routines_of,
    specialization_of,
)
from acc_lsp.ide.names import NameKind, mention_at
from acc_lsp.ide.places import defines_symbol, offset_at
from acc_lsp.ide.symbol_uses import specialized_copies, symbol_uses
from acc_lsp.rewrite.symbols import reference
from acc_lsp.syntax.tree import Op, in_text_order
from acc_lsp.text.positions import Position


class Copy(NamedTuple):
    function: Op
    level: str
    routine: Op | None
    routine_name: str
    original: Op | None
    original_name: str

    @property
    def description(self) -> str:
        return f"{level_name(self.level)} version of {reference(self.original_name)}"


class Family(NamedTuple):
    original: Op | None
    routines: list[Op]
    copies: list[Copy]


def as_copy(function: Op, index: Index) -> Copy | None:
    link = specialization_of(function)
    if link is None:
        return None
    original = dict(symbol_uses(function, index)).get(link.original.span)
    return Copy(
        function,
        link.level.value,
        routine_of_copy(function, index),
        function.text(link.routine.span),
        original if original and not specialization_of(original) else None,
        function.string(link.original.span),
    )


class Families:
    """The links of one section, as its text is now."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._copies: dict[object, list[Copy]] = {}

    def add(self, function: Op) -> None:
        """Call for each of `specialized_copies`, in the order of the text."""
        copy = as_copy(function, self._index)
        if copy:
            for key in filter(None, (copy.routine, _origin(copy))):
                self._copies.setdefault(key, []).append(copy)

    def copies_of(self, op: Op) -> list[Copy]:
        """Of a routine or an original."""
        return self._copies.get(op, [])

    def family_of(self, member: Op) -> Family:
        index = self._index
        function = member
        if member.name == ROUTINE:
            function = index.symbols.resolve_attribute(member, "func_name") or member
        copy = as_copy(function, index)
        original = copy.original if copy else None if function.name == ROUTINE else function
        routines = [member] if member.name == ROUTINE else []
        routines += routines_of(original, index) if original else []
        copies = list(self._copies.get(_origin(copy) if copy else original, []))
        copies += [one for routine in routines for one in self.copies_of(routine)]
        routines += [one.routine for one in copies if one.routine]
        ordered = sorted(set(copies), key=lambda one: one.function.start)
        return Family(original, in_text_order(routines), ordered)


def _origin(copy: Copy) -> object:
    """What the copies of one original share."""
    return copy.original or (copy.function.region, copy.original_name)


def families_in(index: Index) -> Families:
    families = Families(index)
    for function in in_text_order(specialized_copies(index)):
        families.add(function)
    return families


def symbol_at(document: Document, position: Position) -> Op | None:
    """The symbol named at a position, or else the one whose own text is there."""
    mention, op = mention_at(document, position), document.op_at(position)
    if mention and mention.kind is NameKind.SYMBOL:
        return mention.definition.op if mention.definition else None
    is_own_text = op and offset_at(op, position) is not None
    return op if op and is_own_text and defines_symbol(op) else None


def implementations(document: Document, position: Position) -> list[Op]:
    """The specialized copies of the routine or function at a position."""
    symbol = symbol_at(document, position)
    copies = (
        families_in(document.section_at(position.line).index).copies_of(symbol) if symbol else []
    )
    return [copy.function for copy in copies]
