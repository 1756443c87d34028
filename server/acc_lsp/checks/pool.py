"""Worker processes, for many files or for the functions of one."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final, Generic, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Item = TypeVar("Item")
Result = TypeVar("Result")

START_METHOD: Final = "fork" if sys.platform == "linux" else "spawn"
"""A forked worker need not import or read anything again, but only Linux makes that safe."""


class WorkerError(Exception):
    pass


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Pool(Generic[Item, Result]):
    """Works through the items in order. It has no thread: call `take` to keep the workers fed."""

    def __init__(
        self, work: Callable[[Item], Result], items: Sequence[Item], processes: int, ahead: int
    ) -> None:
        """Each worker is given `ahead` items at a time. Raises `WorkerError`."""
        import multiprocessing  # slow to import, and small inputs need none

        context: Any = multiprocessing.get_context(START_METHOD)
        self.is_wanted: Callable[[int], bool] = lambda _: True
        """Asked of an item's number just before that is given to a worker."""
        self._numbers = iter(range(len(items)))
        self._workers: dict[Connection, Any] = {}
        gc.freeze()  # or a worker's collector would touch, and so copy, every page
        try:
            for _ in range(processes):
                ours, theirs = context.Pipe()
                worker = context.Process(target=_serve, args=(work, items, theirs), daemon=True)
                worker.start()
                theirs.close()
                self._workers[ours] = worker
            for connection in [*self._workers] * ahead:
                self._feed(connection)
        except OSError as error:
            self.close()
            raise WorkerError(f"a worker could not be started: {error.strerror}") from None

    def take(self, timeout: float | None) -> list[tuple[int, Result]]:
        """Some finished items' numbers, with their results. Raises `WorkerError`."""
        from multiprocessing.connection import wait

        results: list[tuple[int, Result]] = []
        ready: list[Any] = wait(self._workers, timeout)
        try:
            for connection in ready:
                results.append(connection.recv())
                self._feed(connection)
        except (EOFError, OSError):
            raise WorkerError("a worker was killed, perhaps for memory; try fewer --jobs") from None
        return results

    def waiting(self) -> Callable[[], object]:
        """Gives a function for another thread, which returns when `take` would or after `close`."""
        from multiprocessing.connection import wait

        workers = dict(self._workers)

        def until_ready() -> None:
            with suppress(OSError):
                wait([*workers, *(worker.sentinel for worker in workers.values())])

        return until_ready

    def close(self) -> None:
        """Does not wait for the workers to be gone."""
        import threading

        while self._workers:
            connection, worker = self._workers.popitem()
            worker.kill()
            connection.close()
            threading.Thread(target=worker.join, daemon=True).start()

    def _feed(self, connection: "Connection") -> None:
        if (number := next(filter(self.is_wanted, self._numbers), None)) is not None:
            connection.send(number)


def _serve(work: Callable[[Item], Result], items: Sequence[Item], parent: "Connection") -> None:
    import signal
    import threading
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if process := parent_process():
            process.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.disable()
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        while True:
            number = parent.recv()
            parent.send((number, work(items[number])))
    except (EOFError, OSError):
        os._exit(1)


def _leave_standard_input() -> None:
    """`multiprocessing` would close it, and wait for the lock that the server's reader held."""
    sys.stdin = None


if START_METHOD == "fork":
    os.register_at_fork(after_in_child=_leave_standard_input)
