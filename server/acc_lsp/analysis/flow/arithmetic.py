"""The values of ops that touch no memory: integers, tests, shapes and casts."""

from collections.abc import Callable
from typing import Final

from acc_lsp.analysis.flow.numbers import Number, Sum, add
from acc_lsp.analysis.flow.references import FIXED, NULL, Reference, Results, Shape, Special, Values
from acc_lsp.analysis.flow.steps import (
    Test,
)
from acc_lsp.dialect.meanings import Meaning, Role, layout_of
from acc_lsp.syntax.tree import Op


def fixed_value(own: Meaning) -> object:
    """Of an op that needs no evaluator."""
    if own.role is Role.CONSTANT:
        return FIXED if own.detail is None else own.detail
    return NULL if own.role is Role.NULL else None


def _unfollowed(values: Values, op: Op, own: Meaning) -> Number | None:
    if not own.result.is_integer or len(op.parsed.result_types or ()) != 1:
        return None
    return values.computed_from([values.of(op, use) for use in own.operands])


def _sum(values: Values, op: Op, own: Meaning) -> Number:
    left, right = own.operands
    number = values.number
    return add(number(op, left), number(op, right), -1 if own.detail == -1 else 1)


def _product(values: Values, op: Op, own: Meaning) -> Number | None:
    left, right = values.numbers(op, own.operands)
    factor, other = (left, right) if isinstance(left, int) else (right, left)
    if isinstance(factor, int) and abs(factor) < 1 << 32:
        return add(0, other, factor)
    return _unfollowed(values, op, own)


def _comparison(values: Values, op: Op, own: Meaning) -> object:
    left, right = values.numbers(op, own.operands)
    if own.detail in ("sgt", "sle"):
        left, right = right, left
    if own.detail not in ("eq", "ne", "slt", "sge", "sgt", "sle"):
        return _unfollowed(values, op, own)
    is_negated = own.detail in ("ne", "sge", "sle")
    return Test(add(left, right, -1), own.detail in ("eq", "ne"), is_negated)


def _negation(values: Values, op: Op, own: Meaning) -> object:
    left, right = own.operands
    is_not = right.type == "i1" and values.of(op, right) in (1, -1)
    return values.test(op, left).negated() if is_not else _unfollowed(values, op, own)


def _choice(values: Values, op: Op, own: Meaning) -> object:
    test, chosen, other = [values.of(op, use) for use in own.operands]
    if type(test) is not Test or type(chosen) not in (int, Sum) or test[1:] != (False, False):
        return _unfollowed(values, op, own)
    if isinstance(test.number, int):
        return chosen if test.number < 0 else other if type(other) in (int, Sum) else None
    # flang keeps an extent from being negative, and we follow no empty array.
    is_extent = other == 0 and add(test.number, chosen) == 0
    return chosen if is_extent else _unfollowed(values, op, own)


def _cast(values: Values, op: Op, own: Meaning) -> object:
    value = values.of(op, own.operands[0])
    if type(value) is Sum:
        return value if own.result.is_integer else None
    if type(value) is Reference:
        if own.result.is_descriptor:
            return value
        is_scalar = own.result.is_address and not (own.result.shape or own.result.is_box)
        if is_scalar and value.open:
            return value.vague()
        return values.typed(value, own.result)
    if value is NULL or not own.result.is_integer:
        return value if type(value) is Special else FIXED if type(value) is int else None
    if value is None and layout_of(own.operands[0].type or "").is_integer:
        return values.number(op, own.operands[0])
    return None if value is FIXED else value


def _shape(values: Values, op: Op, own: Meaning) -> Shape:
    numbers = values.numbers(op, own.operands)
    if own.detail == "shape_shift":
        return Shape(numbers[::2], numbers[1::2])
    return Shape(numbers, None) if own.detail == "shift" else Shape(None, numbers)


def _bounds(values: Values, op: Op, own: Meaning) -> Results:
    reference, number = (values.of(op, use) for use in own.operands)
    if type(reference) is Reference and type(number) is int and 0 <= number < len(reference.open):
        low, high, _, _ = (reference.spans or ())[reference.open[number]]
        if low is not None and high is not None:
            return Results([reference.lows[number], add(add(high, low, -1), 1), None])
    return Results([None] * 3)


def _extent(values: Values, op: Op, own: Meaning) -> object:
    return _bounds(values, op, own)[1]


EVALUATORS: Final[dict[Role, Callable[[Values, Op, Meaning], object]]] = {
    Role.PURE: _unfollowed,
    Role.SUM: _sum,
    Role.PRODUCT: _product,
    Role.COMPARISON: _comparison,
    Role.NEGATION: _negation,
    Role.CHOICE: _choice,
    Role.CAST: _cast,
    Role.SHAPE: _shape,
    Role.BOUNDS: _bounds,
    Role.EXTENT: _extent,
}
