"""One run of a trace: which memory its variables are, and which numbers its unknowns."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from acc_lsp.analysis.flow.numbers import Number, Sources, Sum, add, note_sources, unknown
from acc_lsp.analysis.flow.parts import WHOLE, Part, Span
from acc_lsp.analysis.flow.state import State, Unit
from acc_lsp.analysis.flow.steps import GLOBAL, Dimension, Home, Place, Queue, Trace
from acc_lsp.text.records import record


class Located(NamedTuple):
    unit: Unit
    part: Part


class Memory:
    """What the frames of one run share."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.globals: dict[int | str, Unit] = {}
        self.serial = 1
        """Of the next unknown. One that is made in a loop may differ between iterations."""
        self._steady = count(-1, -1)
        self.frames: Iterator[int] = count()
        self.sources: Sources = {}

    def fresh(self) -> Sum:
        self.serial += 1
        return unknown(self.serial - 1)

    def value(self, unit: Unit, key: object, *, may_vary: bool = False) -> Number:
        values = self.state.values
        found = values.get((unit, key))
        if found is None:
            found = self.fresh() if may_vary or unit.is_lost else unknown(next(self._steady))
            if unit.written_under:  # Which of its values it has may depend on those.
                note_sources(
                    self.sources, found.terms[0][0], [one[0] for one in unit.written_under]
                )
            self.store(unit, key, found)
        return found

    def store(self, unit: Unit, key: object, value: Number) -> None:
        if not unit.is_lost:
            unit.keys.add(key)
            self.state.values[unit, key] = value


def bound_key(dimension: int, *, is_extent: bool) -> int:
    return 2 * dimension + is_extent


class Frame:
    def __init__(self, trace: Trace, memory: Memory, call_site: int | None = None) -> None:
        self.trace = trace
        self.call_site = call_site
        """In the function that is being checked, if this is one of its callees, at any depth."""
        self.number = next(memory.frames)
        self.needs_declares = False
        """All of it runs on the device, so no construct of its own maps its globals."""
        self.numbers: dict[int, Number] = {}
        self._arguments: dict[int, Located] = {}
        """By the number of the variable that stands for each."""
        self._memory = memory
        self._units: dict[int, Unit] = {}
        self._wholes: dict[int, Located] = {}

    def pass_in(self, arguments: list[Located | Number | None]) -> None:
        for (serial, variable), one in zip(self.trace.parameters, arguments, strict=False):
            if isinstance(one, Located):
                if variable is not None:
                    self._arguments[variable] = one
            elif one is not None:
                self.numbers[serial] = one

    def site(self, own: int) -> int:
        return own if self.call_site is None else self.call_site

    def evaluate(self, number: Number) -> Number:
        if isinstance(number, int):
            return number
        result: Number
        result, terms = number
        for serial, factor in terms:
            value = self.numbers.get(serial)
            if value is None:
                value = self._first_value(serial)
            result = value if factor == 1 and result == 0 else add(result, value, factor)
        return result

    def queue(self, queue: Queue | None) -> Queue | None:
        return Queue(self.evaluate(queue.number)) if queue and queue.number is not None else queue

    def _first_value(self, serial: int) -> Number:
        dimension = self.trace.dimensions.get(serial)
        found = self._bound(dimension) if dimension else None
        if found is None:
            sources = [*map(self.evaluate, map(unknown, self.trace.sources.get(serial, ())))]
            found = self.numbers[serial] = self._memory.fresh()
            if sources:
                note_sources(self._memory.sources, found.terms[0][0], sources)
        return found

    def _bound(self, dimension: Dimension) -> Number | None:
        variable, path, number, is_extent = dimension
        unit, part = self.locate(Place(variable, path))
        if part.spans is None or unit.home is Home.UNKNOWN:
            return None
        if part.spans and is_extent:
            is_whole = number < len(part.spans) and part.has_all_elements
            return part.spans[number].extent if is_whole else None
        return self._memory.value(unit, bound_key(number, is_extent=is_extent))

    def unit(self, index: int) -> Unit:
        found = self._units.get(index)
        if found is None:
            variable = self.trace.variables[index]
            made, site = (self.number, index), self.site(variable.site)
            if variable.home is GLOBAL:
                found = self._memory.globals.get(variable.key)
                if found is None:
                    found = self._memory.globals[variable.key] = Unit(variable, (-1, 0), site)
            elif self.call_site is not None:
                # What is wrong with a callee's own variables is found when the callee is checked.
                found = Unit(variable, made, site)
                found.name = ""
                if variable.home is Home.ARGUMENT:
                    found.home = Home.UNKNOWN
            else:
                found = Unit(variable, made, site)
            self._units[index] = found
        return found

    def locate(self, place: Place) -> Located:
        variable, path, part = place
        if part is WHOLE and not path and (known := self._wholes.get(variable)):
            return known
        if part.spans:
            part = record(Part, (part.fields, tuple(map(self._span, part.spans))))
        if variable in self._arguments:
            return self._within(self._arguments[variable], place, part)
        unit = self._units.get(variable) or self.unit(variable)
        located = record(Located, (unit.child(path) if path else unit, part))
        if part is WHOLE and not path:
            self._wholes[variable] = located
        return located

    def _span(self, span: Span) -> Span:
        low, high, extent, is_dense = span
        if type(low) is int and type(high) is int and type(extent) is int:
            return span
        value = self.evaluate
        first = None if low is None else value(low)
        last = first if high is low else None if high is None else value(high)
        return record(Span, (first, last, None if extent is None else value(extent), is_dense))

    def _within(self, actual: Located, place: Place, part: Part) -> Located:
        unit, outer = actual
        if place.path:
            if outer.spans != ():
                return Located(self.unit(0), Part((), None))
            return Located(unit.child(outer.fields + place.path), part)
        if part == WHOLE:
            return actual
        fields, spans = outer.fields + part.fields, None
        if part.spans == ():
            spans = outer.spans
        elif outer.spans == ():
            spans = part.spans
        elif part.spans and outer.spans and not part.fields:
            spans = _passed_spans(outer.spans, part.spans)
        return Located(unit, Part(fields, spans))


def _passed_spans(actual: tuple[Span, ...], own: tuple[Span, ...]) -> tuple[Span, ...] | None:
    """A callee's subscripts as the caller would write them. It may declare another shape."""
    if len(actual) != len(own):
        return None
    pairs = list(zip(actual, own, strict=True))
    if not all(outer.is_full and outer.extent == inner.extent for outer, inner in pairs[:-1]):
        return None
    outer, inner = pairs[-1]
    if outer.low is None or inner.low is None or inner.high is None or not outer.is_dense:
        return None
    last = Span(add(outer.low, inner.low), add(outer.low, inner.high), outer.extent, inner.is_dense)
    return (*own[:-1], last)
