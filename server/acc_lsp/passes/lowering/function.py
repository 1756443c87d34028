"""Takes chosen ops out of one function."""

from collections.abc import Container
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import resolve
from acc_lsp.dialect import traits as t
from acc_lsp.passes.base import PassError
from acc_lsp.passes.lowering import atomics, loops
from acc_lsp.passes.lowering.private_copies import keep_private
from acc_lsp.passes.lowering.regions import put_body
from acc_lsp.passes.lowering.targets import ON_DEVICE
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.nodes import Node
from acc_lsp.syntax.tree import Op

_DESCRIPTIONS: Final = ("acc.bounds", "acc.map_info")
"""They mean nothing once the ops that use them have gone."""


def lower(builder: Builder, index: Index, chosen: list[Op], true_devices: Container[int]) -> None:
    """`true_devices` are the numbers for which a chosen `acc.on_device` is true."""
    keep_private(builder, index, chosen)
    nodes = list(map(builder.node, chosen))
    for op in chosen:
        _lower(builder, index, op, true_devices)
    for op, node in zip(chosen, nodes, strict=True):
        if op.parsed.traits & t.DATA_ENTRY and node.results:
            variable = node.operands["var"][0]
            if not index.aliases.differ(node.result.type, variable.type):
                builder.replace_uses(node.result, variable)
    _erase_descriptions(builder, nodes[:])
    for op, node in zip(chosen, nodes, strict=True):
        if any(value.definer is node and builder.users(value) for value in node.results):
            raise PassError(f"the result of the {op.name} on line {op.line + 1} is still needed")


def _lower(builder: Builder, index: Index, op: Op, true_devices: Container[int]) -> None:
    model = index.any_model(op)
    if model and op.name == loops.LOOP:
        loops.lower(builder, op, model, index)
    elif model and op.name in atomics.ATOMICS:
        atomics.lower(builder, op, model)
    elif op.name == ON_DEVICE:
        device, at = resolve(op, op.parsed.uses[0]), builder.instead_of(op)
        for result in builder.node(op).results:
            standard.constant(
                at, device is not None and device.constant in true_devices, "i1", result
            )
    elif op.regions:
        put_body(builder.instead_of(op), op)
    else:
        builder.erase(op)


def _erase_descriptions(builder: Builder, erased: list[Node]) -> None:
    while erased:
        for value in erased.pop().uses:
            node = value.definer
            if (
                node
                and node.name in _DESCRIPTIONS
                and not node.is_erased
                and not builder.users(value)
            ):
                builder.erase(node)
                erased.append(node)
