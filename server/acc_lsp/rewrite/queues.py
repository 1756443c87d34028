"""`async` and `wait` have device types in some releases of an op, and none in others."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.dialect.schema import Clause, OpSpec
from acc_lsp.dialect.tables.acc.attributes import device_list
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.rewrite.nodes import Node

_EVERYWHERE: Final = device_list([NO_DEVICE])
_DEVICE_NUMBER: Final = "waitDevnum"
_HAS_NUMBER: Final = "hasWaitDevnum"


def adapt_queues(node: Node, model: AccOp, wanted: OpSpec) -> None:
    """Changes an edited node from its own row to the one that is wanted."""
    for keyword in ("async", "wait"):
        old, new = model.spec.clause(keyword), wanted.clause(keyword)
        if old and new and bool(old.devices) != bool(new.devices):
            entries = model.entries(keyword)
            if len(entries) > 1 or any(entry.device != NO_DEVICE for entry in entries):
                raise RewriteError(f"its `{keyword}` has no device types there")
            if node.attributes.pop(old.attribute, None) is not None:
                node.attributes[new.attribute] = "" if new.rule is c.UNIT else _EVERYWHERE
            node.operands[new.operands] = node.operands.pop(old.operands, [])
            if new.devices:
                _add_devices(node, new)
            else:
                _drop_devices(node, old, has_number=any(entry.roles for entry in entries))


def _add_devices(node: Node, clause: Clause) -> None:
    values = node.operands[clause.operands]
    if clause.segments:
        number = node.operands.pop(_DEVICE_NUMBER, [])
        values[:0] = number
        if values:
            node.attributes[clause.segments] = f"array<i32: {len(values)}>"
            node.attributes[_HAS_NUMBER] = "[true]" if number else "[false]"
    if values:
        node.attributes[clause.devices] = _EVERYWHERE


def _drop_devices(node: Node, clause: Clause, *, has_number: bool) -> None:
    for name in (clause.devices, clause.segments, _HAS_NUMBER if clause.segments else ""):
        node.attributes.pop(name, None)
    if has_number:
        node.operands[_DEVICE_NUMBER] = [node.operands[clause.operands].pop(0)]
