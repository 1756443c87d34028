"""How work in steps waits for another thread or process, while the loop carries on."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from acc_lsp.lsp.loop import Pausing, Result


def result_of(future: Future[Result]) -> Pausing[Result]:
    """Use with `yield from`. It raises what the future raised."""
    yield future
    return future.result()


def in_thread(work: Callable[[], Result]) -> Pausing[Result]:
    """For work that blocks, such as running a program. It must not touch a document.

    Cancelling the task does not stop the thread: end the program in a `finally` block.
    """
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return (yield from result_of(future))
