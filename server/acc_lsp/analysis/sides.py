"""The one answer to "does this run on the device?"."""

from enum import Enum
from typing import NamedTuple

from acc_lsp.analysis.calls import Site
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.offloading import UNSURE, offloaded_by
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.routines import ROUTINE_INFO, routines_of
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op


class Side(Enum):
    HOST = "host"
    DEVICE = "device"
    """Inside an op that offloads it."""
    ROUTINE = "routine"
    """In a routine, which is compiled for the device and, unless it is `nohost`, for the host."""
    CALLED = "called"
    """In a function without a routine that device code calls, directly or not."""
    UNKNOWN = "unknown"


class Where(NamedTuple):
    side: Side
    offloader: str = ""
    """For `Side.DEVICE`, the name of the op that offloads it."""

    @property
    def is_on_device(self) -> bool:
        """For sure, though perhaps on the host too."""
        return self.side not in (Side.HOST, Side.UNKNOWN)


def where(op: Op, index: Index) -> Where:
    """Where an op runs. Only for a plain function's own code is the call graph asked."""
    return _where(offloaded_by(op.ancestors()), enclosing(op, t.FUNCTION), index)


def where_called(site: Site, index: Index) -> Where:
    return _where(_offloader(site), _function(site), index)


def _where(offloader: str, function: Op | None, index: Index) -> Where:
    if offloader and offloader != UNSURE:
        return Where(Side.DEVICE, offloader)
    if function and _is_routine(function, index):
        return Where(Side.ROUTINE)
    if function is None:
        return Where(Side.UNKNOWN)
    side = index.calls.derived(Side, lambda: _called(index)).get(function, Side.HOST)
    return Where(Side.UNKNOWN if offloader and side is Side.HOST else side)


def _offloader(site: Site) -> str:
    own = site.call.offloader
    if (own and own != UNSURE) or site.caller is None:
        return own
    return offloaded_by(site.caller.ancestors()) or own


def _function(site: Site) -> Op | None:
    return site.caller if site.caller and site.caller.parsed.traits & t.FUNCTION else None


def _is_routine(function: Op, index: Index) -> bool:
    return ROUTINE_INFO in function.parsed.attributes or bool(routines_of(function, index))


def _called(index: Index) -> dict[Op, Side]:
    """The functions that device code calls, and then those that it may call."""
    starts: dict[Side, list[Op | None]] = {Side.CALLED: [], Side.UNKNOWN: []}
    routines: dict[Op, bool] = {}
    for site in index.calls.all():
        offloader, function = _offloader(site), _function(site)
        if function and function not in routines:
            routines[function] = _is_routine(function, index)
        if offloader not in ("", UNSURE) or (function and routines[function]):
            starts[Side.CALLED].append(site.callee)
        elif offloader or function is None:
            starts[Side.UNKNOWN].append(site.callee)
    sides: dict[Op, Side] = {}
    for side, callees in starts.items():
        for callee in callees:
            if callee and callee not in sides:
                sides[callee] = side
                callees += [site.callee for site in index.calls.made_by(callee)]
    return sides
