"""Answers that are worked out in small steps, so that a keystroke never waits for one."""

import json
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import Final, NamedTuple, TypeVar

from acc_lsp.lsp.loop import Pausing

STEP_SECONDS: Final = 0.0005

Item = TypeVar("Item")
Steps = Pausing[str]
"""Yields wherever it may pause, and returns the answer as JSON."""


class Job(NamedTuple):
    steps: Steps
    uri: str | None
    """An edit to this document abandons it. With None, an edit to any does."""
    survives_edits: bool = False
    """Its answer is wanted for whatever the text is by then."""


def encode(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), check_circular=False)


def paced(items: Iterable[Item]) -> Iterator[Item | None]:
    """The items, with a None whenever it is time to pause."""
    deadline = perf_counter() + STEP_SECONDS
    for item in items:
        if item is not None:
            yield item
        if perf_counter() > deadline:
            yield None
            deadline = perf_counter() + STEP_SECONDS


def joined_in_steps(pieces: Iterable[str | None], separator: str = ",") -> Steps:
    """A JSON array of what is already encoded. None is only a chance to pause."""
    kept: list[str] = []
    for piece in paced(pieces):
        if piece is None:
            yield None
        elif piece:
            kept.append(piece)
    return f"[{separator.join(kept)}]"


def list_in_steps(
    items: Callable[[], Iterable[object]], before: str = "", after: str = ""
) -> Steps:
    """A JSON array between two texts. An item of None is no item, only a chance to pause."""
    encoded: list[str] = []
    batch: list[object] = []
    deadline = perf_counter() + STEP_SECONDS
    for item in items():
        if item is not None:
            batch.append(item)
        if perf_counter() > deadline:
            encoded.append(encode(batch)[1:-1])
            batch = []
            yield None
            deadline = perf_counter() + STEP_SECONDS
    encoded.append(encode(batch)[1:-1])
    return f"{before}[{','.join(filter(None, encoded))}]{after}"
