"""The edits that take chosen ops out of one function."""

from collections.abc import Container
from typing import Final

from acc_lsp.analysis.regions import entry_label
from acc_lsp.analysis.values import resolve
from acc_lsp.dialect import traits as t
from acc_lsp.passes.base import PassError, Unit
from acc_lsp.passes.lowering import atomics, loops
from acc_lsp.passes.lowering.regions import exits, is_straight
from acc_lsp.passes.lowering.targets import ON_DEVICE
from acc_lsp.rewrite import parts
from acc_lsp.rewrite.draft import Draft
from acc_lsp.rewrite.names import Moves, Names, result_names
from acc_lsp.rewrite.writer import Writer
from acc_lsp.syntax.tree import Op, Region

_DESCRIPTIONS: Final = ("acc.bounds", "acc.map_info")
"""They mean nothing once the ops that use them have gone."""


def lower(
    unit: Unit, body: Region, chosen: list[Op], draft: Draft, true_devices: Container[int] = ()
) -> None:
    """`true_devices` are the numbers for which a chosen `acc.on_device` is true."""
    moves, rewritten = _plan(unit, chosen)
    names = Names(body, moves)
    used: set[Op] = set()
    others = [op for op in body.walk() if op not in rewritten]
    doomed = result_names([*moves.erased, *(op for op in others if op.name in _DESCRIPTIONS)])
    for op in others:
        if not doomed.isdisjoint(op.names) and op.name not in _DESCRIPTIONS:
            used.update(_producers(op, names))
    unused = _unused_descriptions(moves.erased, others, used, names)
    if stranded := used & moves.erased:
        op = min(stranded, key=lambda op: op.start)
        raise PassError(f"the result of the {op.name} on line {op.line + 1} is still needed")
    for op in others:
        if op in unused:
            draft.replace(op.extent, [])
        else:
            draft.add(*names.edits(op))
    for op in chosen:
        _write(unit, op, names, draft, true_devices)


def _plan(unit: Unit, chosen: list[Op]) -> tuple[Moves, set[Op]]:
    """The moves, and all nodes whose own text `_write` takes care of."""
    moves, rewritten = Moves(), set(chosen)
    for op in chosen:
        model = unit.index.any_model(op)
        if op.parsed.traits & t.DATA_ENTRY and model:
            moves.forwarded[op] = model.uses("var")[0]
        if op.regions:
            rewritten.update(exits(op))
            is_kept = op.name == loops.LOOP or not is_straight(op)
            if not is_kept:
                moves.dissolved.add(op.regions[0])
            if (label := entry_label(op)) and (not is_kept or label.parsed.arguments):
                rewritten.add(label)
        if op.name not in (*atomics.ATOMICS, loops.LOOP, ON_DEVICE):
            moves.erased.add(op)
    return moves, rewritten


def _producers(op: Op, names: Names) -> list[Op]:
    return [value.op for use in op.parsed.uses if (value := names.value(op, use))]


def _unused_descriptions(erased: set[Op], others: list[Op], used: set[Op], names: Names) -> set[Op]:
    """Those that only erased ops used. What the rest use is added to `used`."""
    freed = {producer for op in erased for producer in _producers(op, names)}
    unused: set[Op] = set()
    for op in reversed(others):
        if op.name in _DESCRIPTIONS:
            if op in freed and op not in used:
                unused.add(op)
            (freed if op in unused else used).update(_producers(op, names))
    return unused


def _write(unit: Unit, op: Op, names: Names, draft: Draft, true_devices: Container[int]) -> None:
    model = unit.index.any_model(op)
    if model and op.name == loops.LOOP:
        loops.lower(op, model, names, draft, unit.index)
    elif model and op.name in atomics.ATOMICS:
        atomics.lower(op, model, names, draft)
    elif op.name == ON_DEVICE:
        device = resolve(op, op.parsed.uses[0])
        holds = device is not None and device.constant in true_devices
        lines = [
            Writer(op.parsed.generic).constant(names.defined(op, result), holds, "i1")
            for result in op.parsed.results
        ]
        draft.replace(parts.without_location(op) if lines else op.extent, lines)
    elif not op.regions:
        draft.replace(op.extent, [])
    elif is_straight(op):
        _unwrap(op, draft)
    else:
        loops.wrap(op, draft)


def _unwrap(op: Op, draft: Draft) -> None:
    draft.replace(parts.head(op), [])
    for node in filter(None, (entry_label(op), *exits(op))):
        draft.replace(node.extent, [])
    draft.replace(parts.tail(op, with_location=True), [])
    draft.shift(parts.body(op), -len(draft.step(op)))
