"""Who calls whom, and which of the calls the device makes."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from acc_lsp.analysis.calls import Site
from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.analysis.sides import Side, Where, where_called
from acc_lsp.dialect import traits as t
from acc_lsp.ide.families import symbol_at
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range

_SIDES: Final = {
    Side.ROUTINE: "also on the device, in a routine",
    Side.CALLED: "also on the device, which calls the caller",
}


class Calls(NamedTuple):
    """Those between two functions that run on the same side."""

    other: Op
    side: str
    """Empty for the host."""
    ranges: list[Range]


def function_at(document: Document, position: Position) -> Op | None:
    """A routine stands for its function."""
    symbol = symbol_at(document, position)
    if symbol and symbol.name == ROUTINE:
        symbols = document.section_at(position.line).index.symbols
        symbol = symbols.resolve_attribute(symbol, "func_name")
    return symbol if symbol and symbol.parsed.traits & (t.FUNCTION | t.ACC) else None


def calls_to(function: Op, index: Index) -> list[Calls]:
    sites = sorted(index.calls.to(function), key=lambda site: site.range)
    return _grouped(((site, site.caller) for site in sites), index)


def calls_from(function: Op, index: Index) -> list[Calls]:
    return _grouped(((site, site.callee) for site in index.calls.made_by(function)), index)


def _grouped(pairs: Iterable[tuple[Site, Op | None]], index: Index) -> list[Calls]:
    groups: dict[tuple[Op, str], list[Range]] = {}
    for site, other in pairs:
        if other and other.parsed.symbol:
            groups.setdefault((other, _words(where_called(site, index))), []).append(site.range)
    return [Calls(*key, ranges) for key, ranges in groups.items()]


def _words(found: Where) -> str:
    if found.side is not Side.DEVICE:
        return _SIDES.get(found.side, "")
    if found.offloader.endswith(".recipe"):
        return "on the device, in a recipe"
    is_acc = found.offloader.startswith("acc.")
    return f"on the device, in {found.offloader}" if is_acc else "on the device"
