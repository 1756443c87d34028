"""Prints measurements as Markdown tables."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

ABSENT = "-"


@dataclass(frozen=True)
class Row:
    """Samples in seconds, or in bytes. A side that was not measured has none."""

    label: str
    ours: Sequence[float]
    peer: Sequence[float]
    in_bytes: bool = False
    with_p95: bool = False


def percentile_95(samples: Sequence[float]) -> float:
    return sorted(samples)[math.ceil(0.95 * len(samples)) - 1]


def print_table(title: str, rows: Iterable[Row]) -> None:
    """Prints each row as soon as it is measured. The ratio is the peer's figure over ours."""
    for index, row in enumerate(rows):
        if index == 0:
            print(f"\n| {title} | ours | peer | ratio |\n|---|--:|--:|--:|")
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
        yield cells


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _figure(value: float | None, in_bytes: bool) -> str:
    if value is None:
        return ABSENT
    if in_bytes:
        return f"{_rounded(value / 1e6)} MB"
    return f"{_rounded(value)} s" if value >= 1 else f"{_rounded(value * 1000)} ms"
