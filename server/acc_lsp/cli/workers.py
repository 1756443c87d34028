"""Runs the tasks, in several processes where that pays."""

import gc
from collections.abc import Generator, Sequence
from typing import Final

from acc_lsp.checks.pool import Pool, WorkerError, cores
from acc_lsp.cli.tasks import Outcome, Task, perform
from acc_lsp.dialect.grammar import READER

__all__ = ["WorkerError", "outcomes"]

# A process has to start, and to learn the templates that the others learn too.
_BYTES_PER_WORKER: Final = 400_000
_BYTES_PER_BUILD_RUN: Final = 100_000
"""Running the user's build on a file takes about as long as reading so much."""
_REMEMBERED_TEMPLATES: Final = 100_000
_FILES_AHEAD: Final = 3


def _perform(task: Task, workers: int = 0) -> Outcome:
    """The collector is off. A tree is freed fastest while the processor's cache still has it."""
    READER.trim(_REMEMBERED_TEMPLATES)
    gc.collect(0)
    return perform(task, workers)


def outcomes(tasks: Sequence[Task], jobs: int | None) -> Generator[Outcome, None, None]:
    """In the order of the tasks. Closing it ends the workers."""
    gc.freeze()  # What has been imported is no garbage.
    sizes = [task.size + _BYTES_PER_BUILD_RUN * bool(task.settings.tools) for task in tasks]
    workers = min(jobs or min(cores(), sum(sizes) // _BYTES_PER_WORKER), len(tasks))
    is_mostly_one = bool(tasks) and max(sizes) > max(sum(sizes) * 2 // 3, 5 * _BYTES_PER_WORKER)
    if workers < 2 or is_mostly_one or not all(task.path for task in tasks):
        # A large file shares out its functions instead.
        yield from (_perform(task, (jobs or cores()) - 1) for task in tasks)
        return
    pool = Pool(_perform, tasks, workers, _FILES_AHEAD if len(tasks) > 8 * workers else 1)
    try:
        finished: dict[int, Outcome] = {}
        for number in range(len(tasks)):
            while number not in finished:
                finished.update(pool.take(None))
            yield finished.pop(number)
    finally:
        pool.close()
