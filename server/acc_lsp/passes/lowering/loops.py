"""`acc.loop` becomes a nest of `scf.for`, or an `scf.execute_region`."""

import re
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import constant_of
from acc_lsp.analysis.regions import entry_types
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.releases import since
from acc_lsp.passes.lowering.regions import put_body
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Builder, Defined, Inserter, New
from acc_lsp.rewrite.nodes import SSAValue
from acc_lsp.syntax.tree import Op

LOOP: Final = "acc.loop"
_CONTROL: Final = ("lowerbound", "upperbound", "step")
_COUNTER_TYPE: Final = re.compile(r"index|i[0-9]+")


class _Dimension(NamedTuple):
    variable: SSAValue
    lower: SSAValue
    upper: SSAValue
    step: SSAValue
    known_step: int | None
    is_inclusive: bool

    @property
    def counts_up(self) -> bool:
        return (self.known_step or 0) > 0


def can_lower(loop: Op, model: AccOp, index: Index) -> bool:
    """Neither `scf` op could give a loop's results, or count in other types."""
    variables = [index.aliases.expand_type(type_ or "") for type_ in entry_types(loop, 0) or ()]
    bounds = [model.uses(group) for group in _CONTROL]
    if loop.parsed.results or any(len(uses) != len(variables) for uses in bounds):
        return False
    types = [use.type for uses in bounds for use in uses] + variables
    return all(_COUNTER_TYPE.fullmatch(type_ or "") for type_ in types)


def lower(builder: Builder, loop: Op, model: AccOp, index: Index) -> None:
    """From LLVM 23 on, every `scf.for` counts from 0 in steps of 1.

    LLVM 22 hands the step on to `scf.for`, which is right only if that is positive.
    """
    node = builder.node(loop)
    variables = node.regions[0].arguments
    inclusive = [item.value == "true" for item in model.items("inclusiveUpperbound")]
    inclusive += [False] * len(variables)
    bounds = [node.operands.get(group, []) for group in _CONTROL]
    steps = [constant_of(loop, use, index) for use in model.uses("step")]
    dimensions = [
        _Dimension(*row) for row in zip(variables, *bounds, steps, inclusive, strict=False)
    ]
    nest = _Nest(builder.instead_of(loop), index)
    if index.release not in since("23") and all(one.counts_up for one in dimensions):
        counters = [nest.open_direct(dimension) for dimension in dimensions]
    else:
        counters = nest.open_normalized(dimensions) if dimensions else []
    for variable, counter in zip(variables, counters, strict=True):
        if counter is not variable:
            standard.index_cast(nest.at, counter, variable)
    put_body(nest.at, loop, is_wrapped=not variables)
    for inside in nest.bodies:
        inside.create("scf.yield")


class _Nest:
    def __init__(self, at: Inserter, index: Index) -> None:
        self.at = at
        """In the innermost loop so far."""
        self.bodies: list[Inserter] = []
        self._expand = index.aliases.expand_type

    def open_direct(self, dimension: _Dimension) -> SSAValue:
        lower, upper = self._index(dimension.lower, "lb"), self._index(dimension.upper, "ub")
        if dimension.is_inclusive:
            upper = self._compute("end", "addi", upper, standard.constant(self.at, 1))
        counter = self._counter(dimension)
        defined = New(counter, "index") if isinstance(counter, str) else counter
        return self._enter(defined, lower, upper, self._index(dimension.step, "step"))

    def open_normalized(self, dimensions: list[_Dimension]) -> list[SSAValue]:
        zero, one = standard.constant(self.at, 0), standard.constant(self.at, 1)
        ranges = [self._range(dimension, one) for dimension in dimensions]
        counters = []
        for dimension, (lower, step, trips) in zip(dimensions, ranges, strict=True):
            trip = self._enter(New("trip", "index"), zero, trips, one)
            offset = self._compute("offset", "muli", trip, step)
            counters.append(self._compute(self._counter(dimension), "addi", offset, lower))
        return counters

    def _range(self, dimension: _Dimension, one: SSAValue) -> tuple[SSAValue, SSAValue, SSAValue]:
        """The first value, the step and the number of trips."""
        lower, upper = self._index(dimension.lower, "lb"), self._index(dimension.upper, "ub")
        step = self._index(dimension.step, "step")
        if not dimension.is_inclusive:
            if dimension.known_step is None:
                gap = self._compute("gap", "subi", upper, lower)
                return lower, step, self._compute("trips", "ceildivsi", gap, step)
            upper = self._compute("last", "subi" if dimension.counts_up else "addi", upper, one)
        span = self._compute("span", "addi", self._compute("gap", "subi", upper, lower), step)
        return lower, step, self._compute("trips", "divsi", span, step)

    def _enter(
        self, counter: Defined, lower: SSAValue, upper: SSAValue, step: SSAValue
    ) -> SSAValue:
        bounds = {"lowerBound": lower, "upperBound": upper, "step": step}
        loop = self.at.create("scf.for", bounds, regions=[[counter]])
        self.at = self.at.builder.inside(loop)
        self.bodies.append(self.at)
        return loop.regions[0].arguments[0]

    def _counter(self, dimension: _Dimension) -> SSAValue | str:
        variable = dimension.variable
        return variable if self._expand(variable.type) == "index" else f"{variable}_index"

    def _index(self, value: SSAValue, stem: str) -> SSAValue:
        if self._expand(value.type) == "index":
            return value
        return standard.index_cast(self.at, value, New(stem, "index"))

    def _compute(
        self, result: str | SSAValue, name: str, left: SSAValue, right: SSAValue
    ) -> SSAValue:
        return standard.arithmetic(self.at, result, name, left, right, may_wrap="div" in name)
