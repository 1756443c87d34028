"""Prints measurements as Markdown tables."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

ABSENT = "-"


@dataclass(frozen=True)
class Goal:
    """Least ratios of the peer's figure to ours: 0.5 allows us twice its time."""

    must: float
    aim: float


@dataclass(frozen=True)
class Row:
    """Samples in seconds, or in bytes. A side that was not measured has none."""

    label: str
    ours: Sequence[float]
    peer: Sequence[float]
    goal: Goal | None = None
    in_bytes: bool = False
    with_p95: bool = False


def percentile_95(samples: Sequence[float]) -> float:
    return sorted(samples)[math.ceil(0.95 * len(samples)) - 1]


def print_table(title: str, rows: Iterable[Row], sides: tuple[str, str]) -> None:
    """Prints each row as soon as it is measured. The ratio is the second side over the first."""
    for index, row in enumerate(rows):
        if index == 0:
            headings = [title, *sides, "ratio", *(("must", "aim") if row.goal else ())]
            print(f"\n| {' | '.join(headings)} |\n|---|{'--:|' * (len(headings) - 1)}")
        for cells in _lines(row):
            print(f"| {' | '.join(cells)} |", flush=True)


def _lines(row: Row) -> Iterable[list[str]]:
    summaries = {"": statistics.median}
    if row.with_p95:
        summaries = {", median": statistics.median, ", p95": percentile_95}
    for suffix, summarise in summaries.items():
        ours, peer = (summarise(side) if side else None for side in (row.ours, row.peer))
        ratio = peer / ours if ours and peer else None
        cells = [row.label + suffix, _figure(ours, row.in_bytes), _figure(peer, row.in_bytes)]
        cells.append(ABSENT if ratio is None else f"{_rounded(ratio)}x")
        if row.goal:
            cells += [_verdict(ratio, row.goal.must), _verdict(ratio, row.goal.aim)]
        yield cells


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _figure(value: float | None, in_bytes: bool) -> str:
    if value is None:
        return ABSENT
    if in_bytes:
        return f"{_rounded(value / 1e6)} MB"
    return f"{_rounded(value)} s" if value >= 1 else f"{_rounded(value * 1000)} ms"


def _verdict(ratio: float | None, wanted: float) -> str:
    if ratio is None:
        return f"{wanted:g}x"
    return f"{wanted:g}x {'met' if ratio >= wanted else 'MISSED'}"
