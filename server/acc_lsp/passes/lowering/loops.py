"""`acc.loop` becomes a nest of `scf.for`, or an `scf.execute_region`."""

import re
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_label
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.releases import V22
from acc_lsp.passes.lowering.regions import exits, is_straight
from acc_lsp.rewrite import parts
from acc_lsp.rewrite.draft import Draft
from acc_lsp.rewrite.names import Names
from acc_lsp.rewrite.writer import Writer
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op

LOOP: Final = "acc.loop"
_CONTROL: Final = ("lowerbound", "upperbound", "step")
_COUNTER_TYPE: Final = re.compile(r"index|i[0-9]+")


class _Dimension(NamedTuple):
    variable: Value
    type: str
    lower: Use
    upper: Use
    step: Use
    is_inclusive: bool


def can_lower(loop: Op, model: AccOp, index: Index) -> bool:
    """Neither `scf` op could give a loop's results, or count in other types."""
    variables = _variables(loop)
    bounds = [model.uses(group) for group in _CONTROL]
    if loop.parsed.results or any(len(uses) != len(variables) for uses in bounds):
        return False
    types = [use.type for uses in bounds for use in uses] + _types(variables, index)
    return all(_COUNTER_TYPE.fullmatch(type_ or "") for type_ in types)


def wrap(op: Op, draft: Draft) -> None:
    """Turns an op whose region has no arguments into an `scf.execute_region`."""
    write = Writer(op.parsed.generic)
    draft.replace(parts.head(op), [write.region_head])
    for end in exits(op):
        draft.replace(parts.without_location(end), [Writer(end.parsed.generic).scf_yield])
    draft.replace(parts.tail(op, with_location=False), [write.region_tail])


def lower(loop: Op, model: AccOp, names: Names, draft: Draft, index: Index) -> None:
    """From LLVM 23 on, every `scf.for` counts from 0 in steps of 1."""
    variables = _variables(loop)
    if not variables:
        wrap(loop, draft)
        return
    inclusive = [item.value == "true" for item in model.items("inclusiveUpperbound")]
    inclusive += [False] * len(variables)
    types = _types(variables, index)
    controls = zip(variables, types, *map(model.uses, _CONTROL), inclusive, strict=False)
    nest = _Nest(loop, names, draft.step(loop) or "  ")
    nest.open([_Dimension(*control) for control in controls], normalizes=index.release != V22)
    write, is_wrapped = nest.write, not is_straight(loop)
    # The body is in the innermost loop, and then in a region of its own if it has branches.
    closing = [(nest.depth - 1, write.for_tail)]
    if is_wrapped:
        nest.add(write.region_head)
        inside = [write.region_tail, *write.for_yield]
        closing[:0] = [(nest.depth, line) for line in inside]
    for depth in reversed(range(nest.depth - 1)):
        closing += [*((depth + 1, line) for line in write.for_yield), (depth, write.for_tail)]
    draft.replace(parts.head(loop), nest.lines)
    if label := entry_label(loop):
        draft.replace(label.extent, [])
    for end in exits(loop):
        if is_wrapped or write.generic:
            draft.replace(parts.without_location(end), [write.scf_yield])
        else:
            draft.replace(end.extent, [])
    lines = [nest.indentation * depth + line for depth, line in closing]
    draft.replace(parts.tail(loop, with_location=False), lines)
    draft.shift(parts.body(loop), len(nest.indentation) * (nest.depth - 1 + is_wrapped))


def _variables(loop: Op) -> list[Value]:
    holder = entry_label(loop) or loop
    return [Value(holder, argument, 0) for argument in holder.parsed.arguments]


def _types(variables: list[Value], index: Index) -> list[str]:
    return [index.aliases.expand_type(variable.type or "") for variable in variables]


class _Nest:
    """The lines from before the outermost `scf.for` to the start of the old body."""

    def __init__(self, loop: Op, names: Names, indentation: str) -> None:
        self.write = Writer(loop.parsed.generic)
        self.indentation = indentation
        self.lines: list[str] = []
        self.depth = 0
        self._loop = loop
        self._names = names

    def add(self, *lines: str) -> None:
        self.lines += [self.indentation * self.depth + line for line in lines]

    def open(self, dimensions: list[_Dimension], *, normalizes: bool) -> None:
        if normalizes or any(map(self._counts_down, dimensions)):
            counters = self._open_normalized(dimensions)
        else:
            counters = [self._open_direct(dimension) for dimension in dimensions]
        for (variable, type_, *_), counter in zip(dimensions, counters, strict=True):
            if type_ != "index":
                self.add(self.write.index_cast(self._name(variable), counter, "index", type_))

    def _counts_down(self, dimension: _Dimension) -> bool:
        """LLVM 22 gives `scf.for` the negative step, and so a loop that never runs."""
        step = resolve(self._loop, dimension.step)
        return step is not None and (step.constant or 0) < 0

    def _open_direct(self, dimension: _Dimension) -> str:
        lower, upper = self._index(dimension.lower, "lb"), self._index(dimension.upper, "ub")
        if dimension.is_inclusive:
            upper = self._compute("end", "addi", upper, self._constant(1))
        step, counter = self._index(dimension.step, "step"), self._counter(dimension)
        self._enter(counter, lower, upper, step)
        return counter

    def _open_normalized(self, dimensions: list[_Dimension]) -> list[str]:
        zero, one = self._constant(0), self._constant(1)
        ranges: list[tuple[str, str, str]] = []
        for dimension in dimensions:
            lower, upper = self._index(dimension.lower, "lb"), self._index(dimension.upper, "ub")
            step = self._index(dimension.step, "step")
            if not dimension.is_inclusive:
                inwards = "addi" if self._counts_down(dimension) else "subi"
                upper = self._compute("last", inwards, upper, one)
            span = self._compute("span", "addi", self._compute("gap", "subi", upper, lower), step)
            ranges.append((lower, step, self._compute("trips", "divsi", span, step)))
        counters = [self._counter(dimension) for dimension in dimensions]
        for counter, (lower, step, trips) in zip(counters, ranges, strict=True):
            trip = self._names.fresh.like("trip")
            self._enter(trip, zero, trips, one)
            offset = self._compute("offset", "muli", trip, step)
            self.add(self.write.index_arithmetic(counter, "addi", offset, lower))
        return counters

    def _enter(self, counter: str, lower: str, upper: str, step: str) -> None:
        self.add(*self.write.for_head(counter, lower, upper, step))
        self.depth += 1

    def _name(self, variable: Value) -> str:
        return self._names.defined(variable.op, variable.definition)

    def _counter(self, dimension: _Dimension) -> str:
        name = self._name(dimension.variable)
        return name if dimension.type == "index" else self._names.fresh.like(f"{name}_index")

    def _index(self, use: Use, stem: str) -> str:
        value = self._names.used(self._loop, use)
        if use.type == "index":
            return value
        name = self._names.fresh.like(stem)
        self.add(self.write.index_cast(name, value, use.type or "", "index"))
        return name

    def _constant(self, value: int) -> str:
        name = self._names.fresh.like(f"c{value}")
        self.add(self.write.constant(name, value, "index"))
        return name

    def _compute(self, stem: str, operation: str, left: str, right: str) -> str:
        name = self._names.fresh.like(stem)
        self.add(self.write.index_arithmetic(name, operation, left, right))
        return name
