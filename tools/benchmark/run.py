"""What one run of the benchmark measures, and how thoroughly."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from .inputs import Inputs

Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Run:
    inputs: Inputs
    quick: bool = False
    verbose: bool = False
    own_files: tuple[Path, ...] = ()
    failures: list[str] = field(default_factory=list)

    @property
    def repeats(self) -> int:
        return 1 if self.quick else 7

    @property
    def keystrokes_per_kind(self) -> int:
        return 2 if self.quick else 10

    def attempt(self, measure: Callable[[], list]) -> list:
        """A measurement that fails has no samples, and is listed at the end."""
        try:
            return measure()
        except RuntimeError as failure:
            self.failures.append(str(failure))
            return []

    def both(
        self, measure: Callable[[Subject], list], ours: Subject, peer: Subject
    ) -> tuple[list, list]:
        """Our samples and the peer's, taken one after the other so that they share no core."""
        return measure(ours), measure(peer)

    def in_turns(
        self, measure: Callable[[Subject], list], ours: Subject, peer: Subject, repeats: int
    ) -> tuple[list, list]:
        """As `both`, several times over, so that a slow spell of the machine hits both sides."""
        turns = [self.both(measure, ours, peer) for _ in range(repeats)]
        return [one for own, _ in turns for one in own], [one for _, own in turns for one in own]
