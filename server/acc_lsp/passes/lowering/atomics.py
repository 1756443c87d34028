"""Atomic reads, writes and updates become loads and stores."""

from typing import Final

from acc_lsp.analysis.regions import entry_label
from acc_lsp.dialect import types
from acc_lsp.dialect.model import AccOp
from acc_lsp.passes.lowering.regions import exits, is_straight
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Builder
from acc_lsp.syntax.tree import Op

READ: Final = "acc.atomic.read"
WRITE: Final = "acc.atomic.write"
UPDATE: Final = "acc.atomic.update"
ATOMICS: Final = frozenset({READ, WRITE, UPDATE})
_NOT_SCALAR: Final = ("!fir.array", "!fir.box", "!fir.class", "!fir.char", "!fir.type")


def can_lower(op: Op, model: AccOp) -> bool:
    """LLVM also leaves the atomics for whose types it knows no load, store or copy."""
    address = _type(model, "x")
    if op.name == READ:
        is_same = "".join(address.split()) == "".join(_type(model, "v").split())
        return is_same and (types.head(address) == "memref" or _holds_scalar(address))
    if op.name == WRITE:
        return _holds_scalar(address) or types.head(address) == "!llvm.ptr"
    label, yields = entry_label(op), exits(op)
    has_ends = bool(label and label.parsed.arguments and yields and yields[0].parsed.uses)
    return has_ends and is_straight(op) and _holds_scalar(address)


def lower(builder: Builder, op: Op, model: AccOp) -> None:
    node, pointer = builder.node(op), _type(model, "x")
    address, at = node.operands["x"][0], builder.instead_of(op)
    if op.name == UPDATE:
        body, end = node.regions[0], builder.node(exits(op)[0])
        standard.load(at, address, pointer, body.arguments[0])
        at.splice(body)
        standard.store(builder.instead_of(end), end.uses[0], address, pointer)
    elif op.name == WRITE:
        standard.store(at, node.operands["expr"][0], address, pointer)
    else:
        standard.copy(at, address, node.operands["v"][0], pointer)


def _type(model: AccOp, group: str) -> str:
    use = model.use(group)
    return (use and use.type) or ""


def _holds_scalar(pointer: str) -> bool:
    element = types.element(pointer)
    if element is None or types.head(element) in _NOT_SCALAR:
        return False
    return pointer.startswith("!fir.") or types.dimensions(pointer) == []
