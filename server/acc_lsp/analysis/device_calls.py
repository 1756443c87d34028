"""The calls that the device reaches and whose callee has no routine, in LLVM's order."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from acc_lsp.analysis.calls import Site
from acc_lsp.analysis.device_symbols import is_bound, is_valid_on_device
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op, in_text_order


class Reach(NamedTuple):
    site: Site
    callee: Op
    start: Op | Site
    """The `acc.routine` at which the path begins, or its first call, in a compute construct."""
    previous: "Reach | None" = None
    """The call of the function that this call is in, unless the path begins there."""
    depth: int = 0

    @property
    def call(self) -> Op:
        """This reads a body."""
        return self.site.op

    @property
    def origin(self) -> Op:
        """The `acc.routine` or the compute construct. This reads a body."""
        start = self.start
        if isinstance(start, Op):
            return start
        return start.op_at(start.call.construct[1]) if start.call.construct else start.op


def unmarked_callee(call: Op, index: Index) -> Op | None:
    """The function that a direct call names, if it is not valid on the device."""
    callee = index.symbols.resolve_attribute(call, "callee")
    return callee if callee and _is_unmarked(callee, index) else None


def _is_unmarked(op: Op, index: Index) -> bool:
    is_function = op.parsed.traits & t.FUNCTION and not op.parsed.broken
    return bool(is_function) and not is_valid_on_device(op, index)


def reaches(index: Index, device: str) -> Iterator[Reach]:
    """First those in compute constructs, then breadth first from each routine in turn."""
    first: dict[Op, Reach] = {}
    in_constructs = [site for site in index.calls.all() if site.call.construct]
    for site, callee in sorted(_unmarked(in_constructs, index), key=_visiting_order):
        yield (reach := Reach(site, callee, site))
        first.setdefault(callee, reach)
    # LLVM puts a new routine before its function, and then visits all routines from the top.
    starts = [
        (callee.start, _onward(reach, index))
        for callee, reach in first.items()
        if not index.symbols.routines_naming(callee)
    ]
    seen, walked = set(first), set[Op]()
    for routine in in_text_order(index.ops_named[ROUTINE]):
        function = index.symbols.resolve_attribute(routine, "func_name")
        if function and function not in walked and (calls := _own_calls(function, index)):
            if not is_bound(routine, index, device):
                walked.add(function)
                starts.append((routine.start, [Reach(*pair, routine) for pair in calls]))
    for _, found in sorted(starts, key=lambda start: start[0]):
        queue = deque(found)
        while queue:
            yield (reach := queue.popleft())
            if reach.callee not in seen and not index.symbols.routines_naming(reach.callee):
                seen.add(reach.callee)
                queue += _onward(reach, index)


def is_reached(call: Op, index: Index, device: str) -> bool:
    """Whether `reaches` has this call."""
    around = enclosing(call, t.COMPUTE | t.FUNCTION)
    if around is None or not unmarked_callee(call, index):
        return False

    def callers() -> set[Op | None]:
        return {one.site.caller for one in reaches(index, device) if not one.site.call.construct}

    is_in_construct = bool(around.parsed.traits & t.COMPUTE)
    return is_in_construct or around in index.calls.derived((is_reached, device), callers)


def functions_from(callees: list[Op], index: Index, device: str) -> list[Op]:
    """Functions without a routine, and all such functions that they lead to."""
    found, seen = list(dict.fromkeys(callees)), set(callees)
    for function in found:
        routines = index.symbols.routines_naming(function)
        if routines and all(is_bound(routine, index, device) for routine in routines):
            continue
        for other in unmarked_callees_of(function, index):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def unmarked_callees_of(function: Op, index: Index) -> list[Op]:
    """One for each call, in the order of the text."""
    return [callee for _, callee in _unmarked(index.calls.made_by(function), index)]


def _visiting_order(pair: tuple[Site, Op]) -> tuple[object, ...]:
    """LLVM visits an inner construct before the one around it."""
    home, call, _ = pair[0]
    line, column = call.construct[2] if call.construct else (0, 0)
    return home.line + line, column, call.place


def _onward(reach: Reach, index: Index) -> list[Reach]:
    calls = _own_calls(reach.callee, index)
    return [Reach(*pair, reach.start, reach, reach.depth + 1) for pair in calls]


def _own_calls(function: Op, index: Index) -> list[tuple[Site, Op]]:
    """Without those in its own compute constructs, which the device reaches anyway."""
    return _unmarked(
        [one for one in index.calls.made_by(function) if not one.call.construct], index
    )


def _unmarked(sites: Iterable[Site], index: Index) -> list[tuple[Site, Op]]:
    return [(one, one.callee) for one in sites if one.callee and _is_unmarked(one.callee, index)]
