"""What a function's values stand for while it is being read: numbers, and places in variables."""

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from acc_lsp.analysis.flow.numbers import Number, Sources, Sum, add, note_sources, unknown
from acc_lsp.analysis.flow.parts import WHOLE, Part, Span, full_span
from acc_lsp.analysis.flow.steps import NOWHERE, Dimension, Fact, Home, Place, Test, Variable
from acc_lsp.dialect.meanings import Layout, Selection
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op
from acc_lsp.text.records import record


class Reference(NamedTuple):
    variable: int
    path: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    spans: tuple[Span, ...] | None = ()
    open: tuple[int, ...] = ()
    """Which of the spans a subscript selects from."""
    lows: tuple[Number, ...] = ()
    """The lower bound of each of those."""
    is_element: bool = False
    is_reshaped: bool = False
    """It is still all of its spans, but its subscripts are no longer theirs."""

    def vague(self) -> "Reference":
        return Reference(self.variable, self.path, self.fields, None)


class Shape(NamedTuple):
    lows: tuple[Number, ...] | None
    extents: tuple[Number, ...] | None


class Results(list[Any]):
    """Of an op that has several."""


class Special(Enum):
    NULL = "null"
    FIXED = "a constant that is no integer"


NULL, FIXED = Special


class Values:
    """By name, in one table: a name is defined anew before any use that means the new one."""

    def __init__(self) -> None:
        self.table: dict[str, Any] = {}
        self.variables = [Variable("", Home.UNKNOWN, 0)]
        self.dimensions: dict[Dimension, Sum] = {}
        self.sources: Sources = {}
        self.serial = 1
        self.copies: dict[int, int] = {}
        """The private copy that stands for a variable at this point."""

    def of(self, op: Op, use: Use) -> Any:
        value = self.table.get(op.names[use.hole])
        if type(value) is Results:
            return value[use.index] if use.index < len(value) else None
        return value

    def fresh(self) -> Sum:
        self.serial += 1
        return unknown(self.serial - 1)

    def computed_from(self, operands: Iterable[object]) -> Sum | None:
        """An unknown that stands for some function of the operands, if any is unknown."""
        numbers = [one.number if type(one) is Test else one for one in operands]
        note_sources(self.sources, self.serial, [one for one in numbers if type(one) is Sum])
        return self.fresh() if self.serial in self.sources else None

    def number(self, op: Op, use: Use) -> Number:
        name = op.names[use.hole]
        held = value = self.table.get(name)
        if type(held) is Results:
            value = held[use.index] if use.index < len(held) else FIXED
        if type(value) is Sum or type(value) is int:
            return value
        made = self.fresh()
        if value is None and held is None:
            self.table[name] = made
        elif value is None and held:
            held[use.index] = made
        return made

    def numbers(self, op: Op, uses: Iterable[Use]) -> tuple[Number, ...]:
        return tuple([self.number(op, use) for use in uses])

    def test(self, op: Op, use: Use) -> Test:
        value = self.of(op, use)
        if type(value) is Test:
            return value
        return Test(self.number(op, use), is_equality=True, is_negated=True)

    def reference(self, op: Op, use: Use) -> Reference | None:
        value = self.table.get(op.names[use.hole])
        return value if type(value) is Reference else None

    def new(self, variable: Variable) -> Reference:
        self.variables.append(variable)
        return _whole(len(self.variables) - 1)

    def change(self, reference: Reference, name: str = "", facts: int = 0) -> None:
        old = self.variables[reference.variable]
        self.variables[reference.variable] = Variable(name or old[0], *old[1:4], old.facts | facts)

    def place(self, reference: Reference | None) -> Place:
        if reference is None:
            return NOWHERE
        variable, path, fields, spans, _, _, _, _ = reference
        part = record(Part, (fields, spans)) if fields or spans != () else WHOLE
        return record(Place, (self.copies.get(variable, variable), path, part))

    def bound(self, reference: Reference, number: int, *, is_extent: bool) -> Number:
        if reference.fields or reference.spans != ():
            return self.fresh()
        key = Dimension(reference.variable, reference.path, number, is_extent)
        found = self.dimensions.get(key)
        if found is None:
            found = self.dimensions[key] = self.fresh()
        return found

    def typed(self, reference: Reference, layout: Layout) -> Reference | None:
        """With what the type of a value that stands for it adds."""
        if layout.is_descriptor and (reference.fields or reference.spans is None):
            if reference.spans != ():
                return None  # Each element has its own memory, and we do not tell them apart.
            *outer, last = reference.path + reference.fields
            reference = Reference(
                reference.variable, (*outer, f"{last}*" if layout.is_pointer else last)
            )
        if (
            layout.shape is None
            or reference.open
            or reference.spans is None
            or reference.is_reshaped
        ):
            return reference
        if reference.is_element:
            return reference.vague()
        bound, dimensions = self.bound, range(len(layout.shape))
        extents = [
            bound(reference, number, is_extent=True) if size is None else size
            for number, size in enumerate(layout.shape)
        ]
        lows: list[Number] = [layout.first] * len(extents)
        if layout.is_descriptor:
            lows = [bound(reference, number, is_extent=False) for number in dimensions]
        before = len(reference.spans)
        spans = (*reference.spans, *map(full_span, extents))
        return Reference(*reference[:3], spans, tuple(range(before, len(spans))), tuple(lows))

    def shaped(self, reference: Reference, shape: object, first: int = 1) -> Reference:
        """With the bounds that an operand gives it."""
        if reference.spans is None or reference.is_element:
            return reference.vague()
        if type(shape) is not Shape or reference.is_reshaped:
            return _reshaped(reference)
        rank = len(shape.extents or shape.lows or ())
        spans, open_ = list(reference.spans), reference.open
        if not open_ and shape.extents:
            open_ = tuple(range(len(spans), len(spans) + rank))
            spans += map(full_span, shape.extents)
        elif len(open_) != rank:
            return _reshaped(reference)
        elif shape.extents and not reference.fields:
            for position, extent in zip(open_, shape.extents, strict=True):
                if spans[position].extent != extent and spans[position].is_full:
                    spans[position] = full_span(extent)
        return Reference(*reference[:3], tuple(spans), open_, shape.lows or (first,) * rank)

    def selected(self, op: Op, reference: Reference, selection: Selection) -> Reference:
        if selection.shape:
            reference = self.shaped(reference, self.of(op, selection.shape))
        if field := selection.field:
            name = field if isinstance(field, str) else op.string(field)
            if reference.open or reference.spans is None or reference.is_reshaped:
                return reference.vague()
            reference = Reference(*reference[:2], (*reference.fields, name), reference.spans)
            if selection.field_shape:
                reference = self.shaped(reference, self.of(op, selection.field_shape))
        if selection.is_vague:
            return reference.vague()
        if selection.is_reshaped:
            return _reshaped(reference)
        if not selection.subscripts:
            return reference
        numbers = tuple([self.numbers(op, one) for one in selection.subscripts])
        return subscripted(reference, numbers, selection.first)


@lru_cache(maxsize=1024)
def _whole(variable: int) -> Reference:
    return Reference(variable)


def _reshaped(reference: Reference) -> Reference:
    return Reference(*reference[:4], is_element=reference.is_element, is_reshaped=True)


def subscripted(
    reference: Reference, subscripts: Sequence[Sequence[Number]], first: int | None
) -> Reference:
    """Each subscript is an index, or a triplet of the first, the last and the step."""
    if reference.spans is None or len(subscripts) != len(reference.open):
        return reference.vague()
    spans, open_ = list(reference.spans), []
    for position, low, subscript in zip(reference.open, reference.lows, subscripts, strict=True):
        start, _, extent, _ = spans[position]
        if start is None or (len(subscript) == 3 and subscript[2] != 1):
            spans[position] = Span(None, None, extent, is_dense=False)
        else:
            offset = add(start, low if first is None else first, -1)
            begin = add(subscript[0], offset)
            end = begin if len(subscript) == 1 else add(subscript[1], offset)
            spans[position] = record(Span, (begin, end, extent, True))
        if len(subscript) == 3:
            open_.append(position)
    rest = tuple(spans), tuple(open_), (1,) * len(open_), not open_, False
    return record(Reference, reference[:3] + rest)


def facts_of(layout: Layout) -> int:
    """What its type says of a variable."""
    return (
        (Fact.DESCRIPTOR if layout.is_descriptor else 0)
        | (Fact.POINTER if layout.is_pointer else 0)
        | (Fact.UNTRACKED if layout.is_untracked else 0)
    )
