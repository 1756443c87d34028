"""Answers that are worked out in small steps, so that a keystroke never waits for one."""

import json
from collections.abc import Callable, Generator, Iterable
from time import perf_counter
from typing import Final, NamedTuple

STEP_SECONDS: Final = 0.0005

Steps = Generator[None, None, str]
"""Yields wherever it may pause, and returns the answer as JSON."""


class Job(NamedTuple):
    steps: Steps
    uri: str | None
    """An edit to this document abandons it. With None, an edit to any does."""
    survives_edits: bool = False
    """It takes one step, and its answer is wanted for whatever the text is by then."""


def encode(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), check_circular=False)


def in_one_step(answer: Callable[[], str]) -> Steps:
    yield from ()
    return answer()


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
            yield
            deadline = perf_counter() + STEP_SECONDS
    encoded.append(encode(batch)[1:-1])
    return f"{before}[{','.join(filter(None, encoded))}]{after}"
