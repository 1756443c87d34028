"""Integers that are known up to some unknowns, such as `2*n - 1`. An unknown is a serial number."""

from collections.abc import Callable
from typing import NamedTuple


class Sum(NamedTuple):
    constant: int
    terms: tuple[tuple[int, int], ...]
    """Each unknown with its factor, in the unknowns' order. Never empty."""


Number = int | Sum


def unknown(serial: int) -> Sum:
    return Sum(0, ((serial, 1),))


def add(left: Number, right: Number, factor: int = 1) -> Number:
    """`left + factor * right`."""
    if isinstance(right, int):
        if isinstance(left, int):
            return left + factor * right
        return Sum(left.constant + factor * right, left.terms) if right else left
    if isinstance(left, int) and factor == 1:
        return Sum(left + right.constant, right.terms) if left else right
    constant, terms = (left, {}) if isinstance(left, int) else (left.constant, dict(left.terms))
    constant += factor * right.constant
    for serial, own in right.terms:
        terms[serial] = terms.get(serial, 0) + factor * own
    kept = sorted([term for term in terms.items() if term[1]])
    return Sum(constant, tuple(kept)) if kept else constant


def difference(left: Number | None, right: Number | None) -> int | None:
    """`left - right`, if that is a constant."""
    if isinstance(left, int):
        return left - right if isinstance(right, int) else None
    if left is None or not isinstance(right, Sum) or left.terms != right.terms:
        return None
    return left.constant - right.constant


def at_most(left: Number | None, right: Number | None) -> bool:
    """Whether that is certain."""
    gap = difference(left, right)
    return gap is not None and gap <= 0


def below(left: Number | None, right: Number | None) -> bool:
    """Whether that is certain."""
    gap = difference(left, right)
    return gap is not None and gap < 0


def factor_of(number: Number | None, serial: int) -> int:
    if isinstance(number, Sum):
        for own, factor in number.terms:
            if own == serial:
                return factor
    return 0


def newest(number: Number | None) -> int:
    """The highest serial number of its unknowns, or 0."""
    return max(0, number.terms[-1][0]) if isinstance(number, Sum) else 0


def replaced(number: Number, serial: int, value: Number) -> Number:
    factor = factor_of(number, serial)
    if not factor:
        return number
    assert isinstance(number, Sum)
    others = tuple([term for term in number.terms if term[0] != serial])
    return add(Sum(number.constant, others) if others else number.constant, value, factor)


def evaluated(number: Number, value_of: Callable[[int], Number]) -> Number:
    if isinstance(number, int):
        return number
    (serial, factor), total = number.terms[0], number.constant
    if factor == 1 and len(number.terms) == 1:
        return add(value_of(serial), total) if total else value_of(serial)
    result: Number = total
    for serial, factor in number.terms:
        result = add(result, value_of(serial), factor)
    return result
