"""Changes what an acc op's per-device clauses say, in MLIR's own operands and attributes."""

from collections.abc import Collection
from typing import Final

from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.dialect.tables.acc.attributes import device_list
from acc_lsp.rewrite.nodes import Node
from acc_lsp.rewrite.retouch import items_of, joined, words_of
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tree import Op

_VALUED: Final = {
    "bind": (("bindIdName", "bindIdNameDeviceType"), ("bindStrName", "bindStrNameDeviceType")),
    "collapse": (("collapse", "collapseDeviceType"),),
}
_GANG_DIMENSIONS: Final = ("gangDim", "gangDimDeviceType")
_GANG_KINDS: Final = "gangOperandsArgType"
_DEVICE_NUMBERS: Final = "hasWaitDevnum"


def _arrays(model: AccOp, keyword: str) -> list[tuple[str, ...]]:
    """The attributes that have an item for each entry, in the order of the entries."""
    clause = model.spec.clause(keyword)
    assert clause
    if keyword in _VALUED:
        return list(_VALUED[keyword])
    if not clause.operands:
        return (
            [(clause.attribute,), _GANG_DIMENSIONS] if keyword == "gang" else [(clause.attribute,)]
        )
    extra = (_DEVICE_NUMBERS,) if keyword == "wait" else ()
    return [(clause.attribute,), (clause.devices, clause.segments, *extra)]


def can_remove(op: Op, model: AccOp, keyword: str, numbers: Collection[int]) -> bool:
    """A list behind an alias can go, but not lose a part."""
    entries = model.entries(keyword)
    if not numbers or max(numbers) >= len(entries):
        return False
    names = [name for arrays in _arrays(model, keyword) for name in arrays]
    names += [_GANG_KINDS] if keyword == "gang" else []
    lists = filter(None, map(op.parsed.attributes.get, names))
    return len(numbers) == len(entries) or all(one.kind is not Kind.ALIAS for one in lists)


def remove_entries(node: Node, model: AccOp, keyword: str, numbers: Collection[int]) -> None:
    """`numbers` count `model.entries(keyword)`, and the node is being edited."""
    clause, entries = model.spec.clause(keyword), model.entries(keyword)
    assert clause
    first = 0
    for arrays in _arrays(model, keyword):
        given = model.attributes.get(arrays[0])
        size = len(given.items) or given.kind is Kind.UNIT if given else 0
        for name in arrays:
            _keep_items(
                node, name, [number not in numbers for number in range(first, first + size)]
            )
        first += size
    kept = [number not in numbers for number, entry in enumerate(entries) for _ in entry.uses]
    if kept:
        operands = zip(node.operands[clause.operands], kept, strict=False)
        node.operands[clause.operands] = [value for value, stays in operands if stays]
        if keyword == "gang":
            _keep_items(node, _GANG_KINDS, kept)


def add_default_device(node: Node, model: AccOp, name: str) -> None:
    """To a list of device types, such as a loop's `seq`."""
    node.attributes[name] = device_list([*(item.value for item in model.items(name)), NO_DEVICE])


def _keep_items(node: Node, name: str, kept: list[bool]) -> None:
    text = node.attributes.get(name)
    if text is None or all(kept):
        return
    if not any(kept):
        del node.attributes[name]
        return
    opening = "[" if text.startswith("[") else text[: text.index(":") + 1] + " "
    items = zip(items_of(words_of(text[len(opening.rstrip()) : -1])), kept, strict=False)
    node.attributes[name] = (
        opening + ", ".join(joined(item).strip() for item, stays in items if stays) + text[-1]
    )
