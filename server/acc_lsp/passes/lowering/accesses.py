"""Where a function reads and writes a variable, through any view of it."""

import re
from collections.abc import Container, Iterator
from enum import Flag, auto
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import Effects
from acc_lsp.dialect.model import op_model
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.nodes import Node, SSAValue
from acc_lsp.syntax.tree import Op

PRIVATE: Final = "acc.private"
FIRSTPRIVATE: Final = "acc.firstprivate"
REDUCTION: Final = "acc.reduction"
PRIVATIZING: Final = (PRIVATE, FIRSTPRIVATE, REDUCTION)


class Mode(Flag):
    READS = auto()
    WRITES = auto()
    WHOLE = auto()
    """It writes all of the variable."""
    KEEPS = auto()
    """It may keep the address, so any op may use it from then on."""


_ANYTHING: Final = Mode.READS | Mode.WRITES | Mode.KEEPS


class Access(NamedTuple):
    op: Op
    mode: Mode


def effects_of(op: Op) -> Effects | None:
    model = op_model(op.parsed)
    return model.spec.effects if model else None


def has_fortran_attribute(value: SSAValue, name: str) -> bool:
    op = value.definer.source if value.definer else None
    given = op.parsed.attributes.get("fortran_attrs") if op else None
    return bool(op and given and name in re.findall(r"\w+", op.text(given.span)))


def operands_in(node: Node, groups: str) -> list[SSAValue]:
    op = node.source
    model = op_model(op.parsed) if op and groups else None
    uses = op.parsed.uses if op else []
    return [node.written_uses[uses.index(use)] for use in model.uses(groups)] if model else []


class Accesses:
    """Asked before the builder has changed anything."""

    def __init__(self, builder: Builder, index: Index) -> None:
        self._builder = builder
        self._expand = index.aliases.expand_type

    def root(self, value: SSAValue) -> tuple[SSAValue, bool]:
        """What it is a view of, and whether that is storage which this function has made."""
        seen = set()
        while (node := value.definer) and (op := node.source) and value in node.results:
            effects = effects_of(op)
            if op.name in PRIVATIZING or (effects and effects.allocates):
                return value, "!fir.ptr<" not in self._expand(value.type)  # Its target may be any.
            is_entry = op.parsed.traits & t.DATA_ENTRY
            viewed = operands_in(node, "var" if is_entry else effects.views if effects else "")
            if not viewed or value in seen:
                break
            seen.add(value)
            value = viewed[0]
        return value, False

    def of(self, variable: SSAValue, shared: Container[Op] = ()) -> list[Access]:
        """In the order of the text. A private copy counts only if it is among the `shared`."""
        found: list[Access] = []
        work, seen = [(variable, True, variable.type.startswith("!fir."))], {variable}
        while work:
            value, is_whole, is_safe = work.pop()
            for node in self._builder.users(value):
                op = node.source
                assert op
                effects = effects_of(op)
                if mode := self._mode(node, op, value, is_whole=is_whole, is_safe_in_calls=is_safe):
                    found.append(Access(op, mode))
                if op.name in PRIVATIZING and op not in shared:
                    continue
                keeps_all = is_whole and not (effects and (effects.part or effects.reads))
                # A Fortran procedure may keep the address only of a target.
                stays_safe = is_safe and "target" not in op.parsed.template.text
                for view in self.views(node):
                    if view not in seen:
                        seen.add(view)
                        work.append((view, keeps_all, stays_safe))
        return sorted(found, key=lambda access: access.op.start)

    def views(self, node: Node) -> Iterator[SSAValue]:
        """Any address or descriptor among its results may be of the same data."""
        for result in node.results:
            type_ = self._expand(result.type)
            is_address = types.is_pointer_like(type_) or types.is_mappable(type_)
            if is_address or not type_ or types.head(type_) == "!fir.boxchar":
                yield result

    def _mode(
        self, node: Node, op: Op, value: SSAValue, *, is_whole: bool, is_safe_in_calls: bool
    ) -> Mode:
        traits, effects, mode = op.parsed.traits, effects_of(op), Mode(0)
        if op.name in (FIRSTPRIVATE, REDUCTION):
            return Mode.READS | Mode.WRITES if op.name == REDUCTION else Mode.READS
        if traits & t.ACC and not op.name.startswith("acc.atomic") and not traits & t.TERMINATOR:
            return _ANYTHING if traits & t.ISOLATED else mode
        if (
            effects is None
            or traits & t.TERMINATOR
            or (op.regions and not traits & t.ACC and not effects.reads)
        ):
            return _ANYTHING
        if traits & t.CALL:
            return Mode.READS | Mode.WRITES if is_safe_in_calls else _ANYTHING
        if value in operands_in(node, effects.reads):
            mode |= Mode.READS
        elif value in operands_in(node, effects.stored):
            return _ANYTHING
        elif effects.views and not any(self.views(node)):
            return _ANYTHING  # The address has become a number.
        if value in operands_in(node, effects.writes) + operands_in(node, effects.frees):
            mode |= Mode.WRITES
            if is_whole and effects.stored and not operands_in(node, effects.indices):
                mode |= Mode.WHOLE
        return mode
