"""Runs long work in a worker process, so that typing goes on meanwhile."""

from collections.abc import Callable
from operator import call

from acc_lsp.checks.pool import Pool, WorkerError
from acc_lsp.lsp.loop import Pausing, Result
from acc_lsp.lsp.server import request_failed
from acc_lsp.lsp.waiting import in_thread


def in_worker(work: Callable[[], Result]) -> Pausing[Result]:
    """Use with `yield from`. Cancelling the task ends the worker.

    `work` and its result can be pickled, as a `partial` of a module's function and a text can. It
    returns the failures that it expects, since whatever it raises is only logged.
    """
    try:
        pool: Pool[Callable[[], Result], Result] = Pool(call, [work], processes=1, ahead=1)
        try:
            yield from in_thread(pool.waiting())
            return pool.take(None)[0][1]
        finally:
            pool.close()
    except WorkerError:
        raise request_failed("acc-lsp's worker process failed; see the log") from None
