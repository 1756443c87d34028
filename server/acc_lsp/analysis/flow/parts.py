"""Parts of a variable, and what is certain about how two of them lie. No part is empty."""

from functools import lru_cache
from operator import attrgetter
from typing import Final, NamedTuple

from acc_lsp.analysis.flow.numbers import Number, add, at_most, below, difference


class Span(NamedTuple):
    """Subscripts in one dimension, counted from 0, with both ends included."""

    low: Number | None
    high: Number | None
    extent: Number | None
    """Of the dimension."""
    is_dense: bool = True
    """It has every subscript between its ends. If not, the ends only limit it, or are None."""

    @property
    def is_full(self) -> bool:
        return self.low == 0 and self.is_dense and difference(self.extent, self.high) == 1


@lru_cache(maxsize=1024)
def full_span(extent: Number) -> Span:
    return Span(0, add(extent, -1), extent)


_IS_FULL: Final = attrgetter("is_full")


class Part(NamedTuple):
    """`a(3)%f(1:2)` has the field `f` and two spans."""

    fields: tuple[str, ...] = ()
    spans: tuple[Span, ...] | None = ()
    """None for some elements that we cannot name."""

    @property
    def has_all_elements(self) -> bool:
        return self.spans is not None and all(map(_IS_FULL, self.spans))


WHOLE: Final = Part()


def _is_all_of(outer: Part, inner: Part) -> bool:
    return inner.fields[: len(outer.fields)] == outer.fields and outer.has_all_elements


def _pairs(left: Part, right: Part) -> list[tuple[Span, Span]]:
    """The spans side by side, or none if they cannot be compared."""
    if left.fields != right.fields or not (left.spans and right.spans):
        return []
    if len(left.spans) != len(right.spans):
        return []
    return list(zip(left.spans, right.spans, strict=True))


def spans_overlap(left: Span, right: Span) -> bool:
    if left.is_full or right.is_full:
        return True
    return left.is_dense and right.is_dense and _reaches(left, right) and _reaches(right, left)


def _reaches(left: Span, right: Span) -> bool:
    """Whether `left` begins no later than `right` ends."""
    return (
        left.low == 0
        or at_most(left.low, right.high)
        or at_most(left.low, right.low)
        or at_most(left.high, right.high)
    )


def overlap(left: Part, right: Part) -> bool:
    if _is_all_of(left, right) or _is_all_of(right, left):
        return True
    pairs = _pairs(left, right)
    return bool(pairs) and all(spans_overlap(*pair) for pair in pairs)


def are_apart(left: Part, right: Part) -> bool:
    if any(one != other for one, other in zip(left.fields, right.fields, strict=False)):
        return True
    return any(
        (below(a.high, b.low) or below(b.high, a.low)) and not (a.is_full or b.is_full)
        for a, b in _pairs(left, right)
    )


def covers(outer: Part, inner: Part) -> bool:
    if _is_all_of(outer, inner):
        return True
    pairs = _pairs(outer, inner)
    return bool(pairs) and all(
        a.is_full or (a.is_dense and at_most(a.low, b.low) and at_most(b.high, a.high))
        for a, b in pairs
    )


def without(part: Part, taken: Part) -> list[Part]:
    """Pieces of a part that are certainly left. They may overlap, and need not be all of it."""
    if are_apart(part, taken):
        return [part]
    pieces = []
    spans = part.spans or ()
    for number, (own, other) in enumerate(_pairs(part, taken)):
        if not own.is_dense or other.is_full or other.low is None or other.high is None:
            continue
        before, after = add(other.low, -1), add(other.high, 1)
        ends = []
        if at_most(own.low, before) and (before == own.low or at_most(before, own.high)):
            ends.append(own._replace(high=before))
        if at_most(after, own.high) and (after == own.high or at_most(own.low, after)):
            ends.append(own._replace(low=after))
        pieces += [Part(part.fields, (*spans[:number], end, *spans[number + 1 :])) for end in ends]
    return pieces


def common(left: Part, right: Part) -> Part | None:
    """Something that is certainly in both."""
    if covers(left, right):
        return right
    if covers(right, left):
        return left
    pairs = _pairs(left, right)
    spans = [span for pair in pairs if (span := _common_span(*pair))]
    return Part(left.fields, tuple(spans)) if pairs and len(spans) == len(pairs) else None


def _common_span(left: Span, right: Span) -> Span | None:
    if left.is_full or right.is_full:
        return right if left.is_full else left
    gaps = difference(left.low, right.low), difference(left.high, right.high)
    if gaps[0] is None or gaps[1] is None or not spans_overlap(left, right):
        return None
    low, high = (left if gaps[0] > 0 else right).low, (left if gaps[1] < 0 else right).high
    return Span(low, high, left.extent)
