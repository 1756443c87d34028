"""Iterations of a parallel loop that certainly meet in one element."""

from collections.abc import Iterator

from acc_lsp.analysis.flow.footprints import Sweep, Touch
from acc_lsp.analysis.flow.numbers import difference, factor_of, newest
from acc_lsp.analysis.flow.parts import Part, spans_overlap
from acc_lsp.analysis.flow.results import Fault, Kind
from acc_lsp.analysis.flow.state import Unit
from acc_lsp.analysis.flow.steps import MAYBE, READ, WRITE, Home, Parallelism

_MAX_PAIRS = 10_000


def races(
    touches: list[Touch], sweep: Sweep, loop: int, parallelism: Parallelism, implied: set[Unit]
) -> Iterator[Fault]:
    """`implied` are the scalars that no clause names, which a compiler is free to privatize."""
    written = {touch.unit for touch in touches if touch.mode is WRITE and touch.unit.name}
    by_unit: dict[Unit, list[Touch]] = {}
    for touch in touches:
        if touch.unit in written:
            by_unit.setdefault(touch.unit, []).append(touch)
    has_lanes = not {"worker", "vector"}.isdisjoint(parallelism.levels)
    for unit, own in by_unit.items():
        is_private = unit.home is Home.PRIVATE
        # Each gang has its own copy, which it may well add to and use after the loop.
        if is_private and not (has_lanes or (unit in implied and parallelism.is_combined)):
            continue
        fault = _same_elements(own, sweep, loop, is_private=is_private, is_implied=unit in implied)
        if fault := fault or _at_a_distance(own, sweep, loop):
            yield fault


def _same_elements(
    touches: list[Touch], sweep: Sweep, loop: int, *, is_private: bool, is_implied: bool
) -> Fault | None:
    reads: dict[Part, Touch] = {}
    has_written = False
    for touch in touches:
        if touch.mode is READ:
            if not (has_written or touch.is_atomic):
                reads.setdefault(touch.part, touch)
            continue
        has_written = True
        if touch.mode is MAYBE or touch.is_atomic or touch.source < sweep.start:
            continue
        if sweep.varies(touch.part):
            continue
        name, is_scalar = touch.unit.name, not touch.part.spans
        what = f"`{name}`" if is_scalar else f"the same elements of `{name}`"
        notes = ((loop, "its iterations run in parallel"),)
        read = reads.get(touch.part)
        if read and not _picks_one_iteration(touch, sweep):
            message = f"parallel iterations all update {what}, with no `reduction` or atomic"
            return Fault(Kind.RACE, touch.site, name, message, (*notes, (read.site, "read here")))
        is_temporary = is_scalar and (is_private or is_implied)
        if not (is_temporary or sweep.is_conditional(touch.guard)):
            message = f"parallel iterations all write {what}, which is not `private` to them"
            return Fault(Kind.RACE, touch.site, name, message, notes)
    return None


def _picks_one_iteration(touch: Touch, sweep: Sweep) -> bool:
    return any(factor_of(number, sweep.start) for number, _, _ in touch.guard)


def _at_a_distance(touches: list[Touch], sweep: Sweep, loop: int) -> Fault | None:
    distinct = {
        (touch.mode, touch.part): touch
        for touch in reversed(touches)
        if touch.mode is not MAYBE and not touch.is_atomic
        if not sweep.is_conditional(touch.guard)
    }
    sure = list(distinct.values())[::-1]
    writes = [touch for touch in sure if touch.mode is WRITE]
    for write in writes[: _MAX_PAIRS // (len(sure) + 1) + 1]:
        for other in sure:
            is_write = other.mode is WRITE
            if is_write and max(write.source, other.source) < sweep.start:
                continue
            are_nested = write.guard <= other.guard or other.guard <= write.guard
            if are_nested and (distance := _distance(write.part, other.part, sweep)):
                name, count = write.unit.name, abs(distance)
                away = (
                    f"an iteration at a distance of {count}"
                    if count > 1
                    else "a neighbouring iteration"
                )
                message = (
                    f"this {'writes' if is_write else 'reads'} an element of `{name}` that "
                    f"{away} writes, and the two run in parallel"
                )
                notes = (loop, "its iterations run in parallel"), (write.site, "written here")
                return Fault(Kind.DEPENDENCE, other.site, name, message, notes)
    return None


def _distance(write: Part, other: Part, sweep: Sweep) -> int | None:
    """How many iterations lie between two that certainly touch the same element."""
    if not (write.spans and other.spans and sweep.step) or write.fields != other.fields:
        return None
    if len(write.spans) != len(other.spans):
        return None
    distances = set()
    for one, two in zip(write.spans, other.spans, strict=True):
        latest = max(newest(end) for end in (one.low, one.high, two.low, two.high))
        if latest < sweep.start:
            if not spans_overlap(one, two):
                return None
            continue
        gap, stride = difference(two.low, one.low), factor_of(one.low, sweep.start) * sweep.step
        is_point = one.low == one.high and two.low == two.high
        if latest > sweep.start or gap is None or not (is_point and stride) or gap % stride:
            return None
        distances.add(gap // stride)
    distance = distances.pop() if len(distances) == 1 else 0
    # A loop with unknown bounds is taken to run twice, but a block of it may be no longer.
    return distance if abs(distance) < (sweep.trips or 2) else None
