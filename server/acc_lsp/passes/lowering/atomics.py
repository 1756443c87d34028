"""Atomic reads, writes and updates become loads and stores."""

from typing import Final

from acc_lsp.analysis.regions import entry_label
from acc_lsp.dialect import types
from acc_lsp.dialect.model import AccOp
from acc_lsp.passes.lowering.regions import exits, is_straight
from acc_lsp.rewrite import parts
from acc_lsp.rewrite.draft import Draft
from acc_lsp.rewrite.names import Names
from acc_lsp.rewrite.writer import Writer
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


def lower(op: Op, model: AccOp, names: Names, draft: Draft) -> None:
    write = Writer(op.parsed.generic)
    address = names.used(op, model.uses("x")[0])
    pointer = parts.written_type(op, _type(model, "x"))
    element = types.element(pointer) or parts.written_type(op, _type(model, "expr"))
    if op.name == UPDATE:
        label, end = op.regions[0].ops[0], exits(op)[0]
        old = names.defined(label, label.parsed.arguments[0])
        new = names.used(end, end.parsed.uses[0])
        draft.replace(parts.head(op), [write.load(old, address, pointer, element)])
        draft.replace(label.extent, [])
        draft.replace(parts.without_location(end), [write.store(new, address, pointer, element)])
        draft.replace(parts.tail(op, with_location=True), [])
        draft.shift(parts.body(op), -len(draft.step(op)))
        return
    other = names.used(op, model.uses("expr" if op.name == WRITE else "v")[0])
    if op.name == WRITE:
        lines = [write.store(other, address, pointer, element)]
    elif types.head(pointer) == "memref":
        lines = [write.memref_copy(address, other, pointer)]
    else:
        value = names.fresh.like("read")
        lines = [
            write.load(value, address, pointer, element),
            write.store(value, other, pointer, element),
        ]
    draft.replace(parts.without_location(op), lines)


def _type(model: AccOp, group: str) -> str:
    use = model.use(group)
    return (use and use.type) or ""


def _holds_scalar(pointer: str) -> bool:
    element = types.element(pointer)
    if element is None or types.head(element) in _NOT_SCALAR:
        return False
    return pointer.startswith("!fir.") or types.dimensions(pointer) == []
