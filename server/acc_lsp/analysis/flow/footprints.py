"""What a loop touches over all its iterations, from what one of them touches."""

from functools import lru_cache
from typing import NamedTuple

from acc_lsp.analysis.flow.numbers import (
    Number,
    Sources,
    Sum,
    add,
    behind,
    factor_of,
    newest,
    replaced,
    unknowns_of,
)
from acc_lsp.analysis.flow.parts import Part, Span
from acc_lsp.analysis.flow.state import Condition, Guard, Unit
from acc_lsp.analysis.flow.steps import MAYBE, READ, Mode
from acc_lsp.text.records import record


class Touch(NamedTuple):
    unit: Unit
    mode: Mode
    part: Part
    guard: Guard
    is_atomic: bool
    source: int
    """The newest unknown on which a written value may depend."""
    site: int


class Sweep(NamedTuple):
    """One run of a loop. Unknowns from `start` on differ between its iterations."""

    start: int
    first: Number | None = None
    """The counter, if it has one, is the unknown `start`."""
    last: Number | None = None
    step: int | None = None
    trips: int | None = None

    def varies(self, part: Part) -> bool:
        return part.spans is None or any(
            span.low is None or max(newest(span.low), newest(span.high)) >= self.start
            for span in part.spans
        )

    def is_conditional(self, guard: Guard) -> bool:
        """Whether only some iterations may meet it."""
        return any(newest(condition[0]) >= self.start for condition in guard)

    def may_be_cut_short(self, sources: Sources, condition: Condition) -> bool:
        """Whether it may set an upper limit to the number of iterations, as `n > 0` does not."""
        if self.first is None or self.last is None:
            return False
        number, is_equality, holds = condition
        length = add(self.last, self.first, -1)
        terms = length.terms if isinstance(length, Sum) else ()
        tested, limiting = unknowns_of(number), unknowns_of(length)
        behind_test, behind_limit = behind(tested, sources), behind(limiting, sources)
        if behind_test & {self.start, *limiting, *behind_limit} or behind_limit & tested:
            return True  # They are related in a way that we do not follow.
        slopes = [slope for serial, own in terms if (slope := own * factor_of(number, serial))]
        if is_equality:
            return holds and bool(slopes)
        return any(not self.step or (slope * self.step > 0) == holds for slope in slopes)


def widened(touches: list[Touch], sweep: Sweep) -> list[Touch]:
    """In order. A read keeps only what it certainly takes from before the loop."""
    later: dict[Unit, set[Part]] = {}
    result: list[Touch] = []
    for touch in reversed(touches):
        unit, mode, part, guard, _, _, _ = touch
        is_conditional = bool(guard) and sweep.is_conditional(guard)
        only_first = False
        if mode is not READ:
            later.setdefault(unit, set()).add(part)
        elif written := later.get(unit):
            if is_conditional:
                touch = touch._replace(mode=MAYBE)
            else:
                only_first = written != {part}
        if part.spans:
            part = _swept(part, sweep, only_first=only_first, is_sparse=is_conditional)
            touch = record(Touch, (unit, touch.mode, part, *touch[3:]))
        result.append(touch)
    distinct: dict[object, Touch] = {}
    for touch in reversed(result):
        distinct.setdefault(touch[:5], touch)
    return list(distinct.values())


@lru_cache(maxsize=1024)
def _swept(part: Part, sweep: Sweep, *, only_first: bool, is_sparse: bool) -> Part:
    spans, (start, first, last, step, _) = part.spans or (), sweep
    moving = [max(newest(span.low), newest(span.high)) >= start for span in spans]
    # A diagonal has each subscript of both dimensions, but not each pair.
    is_dense = not is_sparse and step in (1, -1) and sum(moving) == 1
    result = []
    for span, moves in zip(spans, moving, strict=True):
        low, high, extent, _ = span
        factor = factor_of(low, start)
        if not moves:
            result.append(span)
        elif (
            low is None
            or high is None
            or first is None
            or last is None
            or not newest(low) == newest(high) == start
            or factor != factor_of(high, start)
            or not (step or only_first)
        ):
            result.append(Span(None, None, extent, is_dense=False))
        elif only_first:
            low, high = replaced(low, start, first), replaced(high, start, first)
            result.append(Span(low, high, extent, span.is_dense))
        else:
            ends = (first, last) if factor * (step or 1) > 0 else (last, first)
            low, high = replaced(low, start, ends[0]), replaced(high, start, ends[1])
            result.append(Span(low, high, extent, span.is_dense and is_dense and abs(factor) == 1))
    return Part(part.fields, tuple(result))
