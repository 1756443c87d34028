"""Integers that are known up to some unknowns, such as `2*n - 1`. An unknown is a serial number."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, NamedTuple


class Sum(NamedTuple):
    constant: int
    terms: tuple[tuple[int, int], ...]
    """Each unknown with its factor, in the unknowns' order. Never empty."""


Number = int | Sum
Sources = dict[int, frozenset[int]]
"""For an unknown such as `n / 2` or `n == 1 .and. done`, those with which its computing began."""
_MAX_SOURCES: Final = 16


@lru_cache(maxsize=4096)
def unknown(serial: int) -> Sum:
    return Sum(0, ((serial, 1),))


# Each function numbers its unknowns from 1, so the same sums come up again and again.
@lru_cache(maxsize=16_384)
def add(left: Number, right: Number, factor: int = 1) -> Number:
    """`left + factor * right`."""
    if isinstance(right, int):
        if isinstance(left, int):
            return left + factor * right
        return Sum(left.constant + factor * right, left.terms)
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


def unknowns_of(number: Number) -> set[int]:
    return {serial for serial, _ in number.terms} if isinstance(number, Sum) else set()


def behind(serials: Iterable[int], sources: Sources) -> set[int]:
    return {source for serial in serials for source in sources.get(serial, ())}


def note_sources(sources: Sources, serial: int, numbers: Iterable[Number]) -> None:
    direct = {one for number in numbers for one in unknowns_of(number)}
    if direct:
        firsts = {source for one in direct for source in sources.get(one, (one,))}
        sources[serial] = frozenset(sorted(firsts)[-_MAX_SOURCES:])


def newest(number: Number | None) -> int:
    """The highest serial number of its unknowns, or 0."""
    serial = number.terms[-1][0] if type(number) is Sum else 0
    return serial if serial > 0 else 0


@lru_cache(maxsize=4096)
def replaced(number: Number, serial: int, value: Number) -> Number:
    factor = factor_of(number, serial)
    if not factor:
        return number
    assert isinstance(number, Sum)
    others = tuple([term for term in number.terms if term[0] != serial])
    return add(Sum(number.constant, others) if others else number.constant, value, factor)
