"""Whether two writes store the same values, as when the host and a kernel each zero an array."""

from collections.abc import Hashable
from itertools import chain, islice
from typing import Final

from acc_lsp.analysis.implicit_data import variable_name
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import meaning, origin_of
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.dialect.meanings import Role, layout_of
from acc_lsp.syntax.tree import Op

_MAX_OPS: Final = 100
_SUBSCRIPT: Final = "a counter, or an integer that may be one"
_ASSIGN: Final = "_FortranAAssign"


def are_alike(first: Op, second: Op, index: Index) -> bool:
    """Each is a store, or a call that leads to one."""
    one = _Forms(index).of_write(first)
    return one is not None and one == _Forms(index).of_write(second)


class _Forms:
    """Describes an expression, the same way for a whole array as for an element in a loop."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._fuel = _MAX_OPS

    def of_write(self, op: Op) -> Hashable | None:
        own = meaning(op, self._index)
        if own.role is Role.CALL and op.parsed.references:
            callee = op.string(op.parsed.references[0])
            if callee == _ASSIGN and len(own.operands) > 1:
                source = resolve(op, own.operands[1])
                store = self._filling(source, op)
                return self.of_write(store) if store else self._of(source)
            return None if callee.startswith("_Fortran") else callee
        stored = next((stored for _, is_write, stored in own.accesses if is_write), None)
        return self._of(resolve(op, stored)) if stored else None

    def _filling(self, source: Value | None, call: Op) -> Op | None:
        """The store just above a call, if flang hands its runtime a temporary."""
        variable = origin_of(source, self._index).variable
        if not (isinstance(variable, Value) and variable.producer):
            return None
        if variable_name(variable, self._index)[:1] not in ("", "."):
            return None
        place = call.region.index(call)
        for near in reversed(call.region.ops[max(place - _MAX_OPS, 0) : place]):
            for op in islice(chain([near], near.descendants()), _MAX_OPS):
                if op.name == "fir.store" and len(op.parsed.uses) == 2:
                    if origin_of(resolve(op, op.parsed.uses[1]), self._index).variable == variable:
                        return op
        return None

    def _of(self, value: Value | None) -> Hashable:
        self._fuel -= 1
        if value is None or self._fuel < 0:
            return object()
        op, own = value.op, meaning(value.op, self._index)
        layout = layout_of(self._index.aliases.expand_type(value.type or "index"))
        if layout.is_address or (value.producer and own.role is Role.LOAD):
            address = resolve(op, own.operands[0]) if not layout.is_address else value
            return self._of_memory(address, is_integer=layout.is_integer)
        if not value.producer:
            return _SUBSCRIPT if layout.is_integer else value
        if own.role is Role.CONSTANT and (given := op.parsed.attributes.get("value")):
            return given.value or op.text(given.span)
        if own.role is Role.CAST or op.name == "hlfir.apply":
            return self._of(resolve(op, own.operands[0]))
        if own.role is Role.ELEMENTAL and op.regions and op.regions[0].ops:
            end = op.regions[0].ops[-1]
            return self._of(resolve(end, end.parsed.uses[0]) if end.parsed.uses else None)
        operands = [self._of(resolve(op, use)) for use in own.operands]
        if op.name.startswith(("arith.add", "arith.mul")):
            return op.name, frozenset(operands)  # Folding moves a constant to the right.
        return op.name, own.detail, *map(op.string, op.parsed.references), *operands

    def _of_memory(self, address: Value | None, *, is_integer: bool) -> Hashable:
        variable, path = origin_of(address, self._index)
        if variable is None:
            return object()
        is_element = any(meaning(op, self._index).selection.subscripts for op in path)
        return _SUBSCRIPT if is_integer and not is_element else variable
