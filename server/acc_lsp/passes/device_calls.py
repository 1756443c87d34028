"""The calls that the device reaches and whose callee has no routine, in LLVM's order."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.dialect import traits as t
from acc_lsp.passes.device_symbols import is_bound, is_valid_on_device
from acc_lsp.syntax.tree import Op, in_text_order


class Reach(NamedTuple):
    call: Op
    callee: Op
    origin: Op
    """The compute construct or the `acc.routine` at which the path begins."""
    previous: "Reach | None" = None
    """The call of the function that this call is in, unless the path begins there."""
    depth: int = 0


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
    for reach in _in_constructs(index):
        first.setdefault(reach.callee, reach)
        yield reach
    # LLVM puts a new routine before its function, and then visits all routines from the top.
    starts = [
        (callee.start, _onward(reach, index))
        for callee, reach in first.items()
        if not index.symbols.routines_naming(callee)
    ]
    seen, walked = set(first), set[Op]()
    for routine in in_text_order(index.ops_named[ROUTINE]):
        function = index.symbols.resolve_attribute(routine, "func_name")
        if function and function not in walked and (calls := _unmarked_calls(function, index)):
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
    """Whether `reaches` has this call. It searches backwards, and so reads only the callers."""
    calls, seen = [call] if unmarked_callee(call, index) else [], set[Op]()
    symbols = index.symbols
    for one in calls:
        if one in index.device_calls:
            return True
        function = enclosing(one, t.FUNCTION)
        if function is None or function in seen:
            continue
        seen.add(function)
        referrers = symbols.referring(function)
        callers = [op for op in referrers if op.parsed.traits & t.CALL]
        # If only calls name it, there is no routine to look for.
        if len(callers) < len(referrers) and (routines := symbols.routines_naming(function)):
            if any(not is_bound(routine, index, device) for routine in routines):
                return True
        elif _is_unmarked(function, index):
            calls += [op for op in callers if symbols.resolve_attribute(op, "callee") is function]
    return False


def functions_from(callees: list[Op], index: Index, device: str) -> list[Op]:
    """Functions without a routine, and all such functions that they lead to."""
    found, seen = list(dict.fromkeys(callees)), set(callees)
    for function in found:
        routines = index.symbols.routines_naming(function)
        if routines and all(is_bound(routine, index, device) for routine in routines):
            continue
        for _, other in unmarked_callees(calls_in(function, index), index):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _in_constructs(index: Index) -> list[Reach]:
    found = [
        Reach(call, callee, enclosing(call, t.COMPUTE) or call)
        for call, callee in unmarked_callees(index.device_calls, index)
    ]
    origins = {reach.origin for reach in found}
    if any(enclosing(origin, t.COMPUTE) for origin in origins):
        ends = {origin: origin.extent.end for origin in origins}
        found.sort(key=lambda reach: ends[reach.origin])
    return found


def _onward(reach: Reach, index: Index) -> list[Reach]:
    calls = _unmarked_calls(reach.callee, index)
    return [Reach(*pair, reach.origin, reach, reach.depth + 1) for pair in calls]


def calls_in(function: Op, index: Index) -> Iterable[Op]:
    return index.calls_in[function.regions[0]] if function.regions else ()


def _unmarked_calls(function: Op, index: Index) -> list[tuple[Op, Op]]:
    """Without those in its own compute constructs, which the device reaches anyway."""
    calls = calls_in(function, index)
    return unmarked_callees((call for call in calls if call not in index.device_calls), index)


def unmarked_callees(calls: Iterable[Op], index: Index) -> list[tuple[Op, Op]]:
    pairs = [(call, callee) for call in calls if (callee := unmarked_callee(call, index))]
    return sorted(pairs, key=lambda pair: pair[0].start) if len(pairs) > 1 else pairs
