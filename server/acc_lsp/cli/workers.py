"""Runs the tasks, in several processes where that pays."""

import gc
import os
import sys
from collections.abc import Generator, Sequence
from typing import Final

from acc_lsp.cli.status import FAILURE
from acc_lsp.cli.tasks import Outcome, Task, perform
from acc_lsp.dialect.grammar import READER

# A process has to start, and to learn the templates that the others learn too.
_BYTES_PER_WORKER: Final = 400_000
_FILES_PER_BATCH: Final = 4
_BYTES_PER_COLLECTION: Final = 2_000_000
_REMEMBERED_TEMPLATES: Final = 100_000

_uncollected = 0


class WorkerError(Exception):
    pass


def _perform(task: Task) -> Outcome:
    """With the collector off, finished trees are freed here, without a look at older objects."""
    global _uncollected
    if _uncollected > _BYTES_PER_COLLECTION:
        READER.trim(_REMEMBERED_TEMPLATES)
        gc.collect(0)
        _uncollected = 0
    _uncollected += task.size
    return perform(task)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def outcomes(tasks: Sequence[Task], jobs: int | None) -> Generator[Outcome, None, None]:
    """In the order of the tasks. Closing it ends the workers."""
    worthwhile = sum(task.size for task in tasks) // _BYTES_PER_WORKER
    workers = min(jobs or min(_cores(), worthwhile), len(tasks))
    if workers < 2 or not all(task.path for task in tasks):
        yield from map(_perform, tasks)
    else:
        yield from _in_processes(tasks, workers)


def _in_processes(tasks: Sequence[Task], workers: int) -> Generator[Outcome, None, None]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # A forked worker need not import everything again.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    batch = max(1, min(_FILES_PER_BATCH, len(tasks) // (workers * 8)))
    gc.freeze()
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        try:
            batches = [tasks[first : first + batch] for first in range(0, len(tasks), batch)]
            futures = [pool.submit(_perform_all, some) for some in batches][::-1]
            while futures:
                yield from futures.pop().result()
        except BrokenProcessPool:
            raise WorkerError("a worker was killed, perhaps for memory; try fewer --jobs") from None
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.kill()
            raise


def _perform_all(tasks: Sequence[Task]) -> list[Outcome]:
    return [_perform(task) for task in tasks]


def _start_worker() -> None:
    import signal
    import threading
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(FAILURE)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    threading.Thread(target=end_with_parent, daemon=True).start()
