"""Shares the checking of a large document's bodies with workers.

They begin at the far end of the list of due bodies, and the checker's own process at the near end.
It does not wait for them, so a slow or dead worker only leaves it more to do.
"""

from collections.abc import Iterable
from contextlib import suppress
from time import perf_counter
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.engine import Engine
from acc_lsp.checks.findings import SectionFindings
from acc_lsp.checks.pool import Pool, WorkerError
from acc_lsp.checks.reports import Report, Wanted, examine
from acc_lsp.syntax.tree import Region
from acc_lsp.text.positions import LineChange

LINES_PER_WORKER: Final = 10_000
"""A process has to start, and to learn the templates that the others learn too."""

_LINES_PER_BATCH: Final = 1000
_BATCHES_AHEAD: Final = 8
_POLL_SECONDS: Final = 0.003
"""A batch takes longer than this."""

Due = tuple[SectionFindings, Region]


class _Worker(NamedTuple):
    document: Document
    errors_only: bool
    wanted: Wanted

    def reports(self, batch: list[tuple[int, str]]) -> list[Report | None]:
        """Each body is given by its owner's first line, and by its section's release."""
        reports: list[Report | None] = []
        for line, release in batch:
            index = self.document.section_starting_above(line).index
            index.release = release
            owners = index.root.ops_between(line, line, reads=False)
            body = next(filter(None, map(index.bodies.of, owners)), None)
            engine = Engine(index, errors_only=self.errors_only)
            reports.append(examine(engine, body, self.wanted) if body else None)
        return reports


class Share:
    """The bodies that were due when it began."""

    def __init__(self, document: Document, due: list[Due], most: int, wanted: Wanted) -> None:
        """It starts at most `most` workers, and none for several bodies that are little work."""
        self.changes: list[LineChange] = []
        """Those since it began."""
        self._batches = list(_batches(reversed(due)))
        self._pool: Pool[list[tuple[int, str]], list[Report | None]] | None = None
        self._reports_left = len(due)
        self._next_poll = 0.0
        worthwhile = sum(_height(body) for _, body in due) // LINES_PER_WORKER
        if processes := min(most, 1 if len(due) == 1 else worthwhile):
            for findings, _ in due:
                findings.changed_topics = set()
            work = _Worker(document, due[0][0].engine.errors_only, wanted)
            items = [
                [(body.line, one.engine.release) for one, body in some] for some in self._batches
            ]
            with suppress(WorkerError):
                self._pool = Pool(work.reports, items, processes, _BATCHES_AHEAD)
                self._pool.is_wanted = lambda number: any(
                    one.is_due(body, wanted) for one, body in self._batches[number]
                )

    @property
    def is_busy(self) -> bool:
        return bool(self._pool and self._reports_left)

    def collect(self) -> None:
        """Hands over the reports that are ready."""
        if perf_counter() < self._next_poll:
            return
        self._next_poll = perf_counter() + _POLL_SECONDS
        try:
            for number, reports in self._pool.take(0) if self._pool else ():
                for (findings, body), report in zip(self._batches[number], reports, strict=True):
                    findings.accept(body, report, self.changes)
                    self._reports_left -= 1
        except WorkerError:
            self.close()

    def close(self) -> None:
        if self._pool:
            self._pool.close()
            for batch in self._batches:
                for findings, _ in batch:
                    findings.changed_topics = None
        self._pool = None


def _height(body: Region) -> int:
    return body.owner.height if body.owner else 0


def _batches(due: Iterable[Due]) -> Iterable[list[Due]]:
    batch: list[Due] = []
    lines = 0
    for one in due:
        batch.append(one)
        lines += _height(one[1])
        if lines >= _LINES_PER_BATCH:
            yield batch
            batch, lines = [], 0
    if batch:
        yield batch
