"""Who calls whom, and which of the calls the device makes."""

from collections.abc import Iterable
from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import enclosing, is_within
from acc_lsp.analysis.routines import ROUTINE, routines_of, specialization_of
from acc_lsp.dialect import traits as t
from acc_lsp.ide.families import symbol_at
from acc_lsp.ide.places import Place
from acc_lsp.passes.device_calls import reaches
from acc_lsp.syntax.tree import Op, in_text_order
from acc_lsp.text.positions import Position


class Calls(NamedTuple):
    """Those between two functions that run on the same side."""

    other: Op
    side: str
    """Empty for the host."""
    places: list[Place]


def function_at(document: Document, position: Position) -> Op | None:
    """A routine stands for its function."""
    symbol = symbol_at(document, position)
    if symbol and symbol.name == ROUTINE:
        symbols = document.section_at(position.line).index.symbols
        symbol = symbols.resolve_attribute(symbol, "func_name")
    return symbol if symbol and symbol.parsed.traits & (t.FUNCTION | t.ACC) else None


def calls_to(function: Op, index: Index, device: str) -> list[Calls]:
    calls = in_text_order(index.symbols.calls_to(function))
    return _grouped(((call, _caller(call)) for call in calls), index, device)


def calls_from(function: Op, index: Index, device: str) -> list[Calls]:
    calls = (op for op in function.descendants() if op.parsed.traits & t.CALL)
    return _grouped(((call, _callee(call, index)) for call in calls), index, device)


def _callee(call: Op, index: Index) -> Op | None:
    return index.symbols.resolve_attribute(call, "callee")


def _caller(call: Op) -> Op | None:
    """A function, or a recipe, say."""
    return next((op for op in call.ancestors() if op.parsed.symbol), None)


def _grouped(pairs: Iterable[tuple[Op, Op | None]], index: Index, device: str) -> list[Calls]:
    reached = {reach.callee for reach in reaches(index, device)}
    groups: dict[tuple[Op, str], list[Place]] = {}
    for call, other in pairs:
        if other:
            place = Place(call, call.parsed.attributes["callee"].span)
            groups.setdefault((other, _side(call, index, reached)), []).append(place)
    return [Calls(*key, places) for key, places in groups.items()]


def _side(call: Op, index: Index, reached: set[Op]) -> str:
    if construct := enclosing(call, t.COMPUTE):
        return f"on the device, in {construct.name}"
    if is_within(call, "acc.compute_region"):
        return "on the device, in acc.compute_region"
    caller = _caller(call)
    if caller is None:
        return ""
    if specialization_of(caller) or is_within(caller, "gpu.module"):
        return "on the device"
    if caller.name.endswith(".recipe"):
        return "on the device, in a recipe"
    if routines_of(caller, index):
        return "also on the device, in a routine"
    return "also on the device, which calls the caller" if caller in reached else ""
