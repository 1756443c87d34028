"""The order in which the one working thread does things.

First whatever other threads have handed over, which includes the client's messages. Then timers,
urgent work, steps of answers, steps of background work, and last the work for idle moments.
"""

import logging
from collections import deque
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import Future
from dataclasses import dataclass
from enum import IntEnum
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, Final, NoReturn, TypeVar

logger: Final = logging.getLogger(__name__)

Result = TypeVar("Result")
Callback = Callable[[], object]
Pausing = Generator[Future[Any] | None, None, Result]
"""Work in steps. It yields None to let others run, or a future to sleep until that is done."""


class Priority(IntEnum):
    DIAGNOSTICS = 0
    ANSWER = 1
    BACKGROUND = 2


@dataclass(slots=True, eq=False)
class _Task:
    steps: Pausing[Any]
    priority: Priority
    on_result: Callable[[Any], None] | None
    on_error: Callable[[Exception], None] | None
    awaited: Future[Any] | None = None


def _guarded(callback: Callback) -> None:
    try:
        callback()
    except Exception:
        logger.exception("%s failed", getattr(callback, "__qualname__", callback))


class Loop:
    """Only `call_soon` may be called from another thread."""

    def __init__(self) -> None:
        self.urgent: dict[Hashable, Callback] = {}
        """What to do as soon as no message is waiting. A later entry replaces one with its key."""
        self.is_ending = False
        self._inbox: SimpleQueue[Callback] = SimpleQueue()
        self._timers: dict[Hashable, tuple[float, Callback]] = {}
        self._tasks: dict[Hashable, _Task] = {}
        self._running: _Task | None = None
        self._idle: deque[Callback] = deque()
        self._at_exit: list[Callback] = []

    def call_soon(self, callback: Callback) -> None:
        self._inbox.put(callback)

    def call_later(self, key: Hashable, seconds: float, callback: Callback) -> None:
        """Replaces the timer that has this key."""
        self._timers[key] = (monotonic() + seconds, callback)

    def when_idle(self, callback: Callback) -> None:
        self._idle.append(callback)

    def at_exit(self, callback: Callback) -> None:
        self._at_exit.append(callback)

    def start(
        self,
        key: Hashable,
        steps: Pausing[Result],
        priority: Priority = Priority.BACKGROUND,
        on_result: Callable[[Result], None] | None = None,
        on_error: Callable[[Exception], None] | None = None,
    ) -> None:
        """Cancels whatever has this key. Tasks of one priority take turns."""
        self.cancel(key)
        self._tasks[key] = _Task(steps, priority, on_result, on_error)

    def cancel(self, key: Hashable) -> None:
        """A task's `finally` blocks run, and the future that it waits for is cancelled."""
        self._timers.pop(key, None)
        task = self._tasks.pop(key, None)
        if task is not None and task is not self._running:
            if task.awaited is not None:
                task.awaited.cancel()
            _guarded(task.steps.close)

    def is_running(self, key: Hashable) -> bool:
        return key in self._tasks

    @property
    def has_work(self) -> bool:
        """Not counting what waits for a timer, a future or an idle moment."""
        return bool(self.urgent) or not self._inbox.empty() or bool(self._ready())

    def work(self) -> bool:
        """Does the one thing that comes first. False if there is none."""
        if not self._inbox.empty():
            _guarded(self._inbox.get())
        elif (timer := self._next_timer()) and timer[0] <= 0:
            _guarded(self._timers.pop(timer[1])[1])
        elif self.urgent:
            _guarded(self.urgent.pop(next(iter(self.urgent))))
        elif ready := self._ready():
            key, task = min(ready, key=lambda entry: entry[1].priority)
            _guarded(lambda: self._step(key, task))
        else:
            return False
        return True

    def run(self) -> NoReturn:
        """Until something raises `SystemExit` or `KeyboardInterrupt`."""
        try:
            while True:
                if self.work():
                    continue
                if self._idle:
                    _guarded(self._idle.popleft())
                else:
                    self._sleep()
        finally:
            self.is_ending = True
            for key in list(self._tasks):
                self.cancel(key)
            while self._at_exit:
                _guarded(self._at_exit.pop())

    def _ready(self) -> list[tuple[Hashable, _Task]]:
        return [entry for entry in self._tasks.items() if entry[1].awaited is None]

    def _next_timer(self) -> tuple[float, Hashable] | None:
        """The seconds until it is due, and its key."""
        if not self._timers:
            return None
        key, (due, _) = min(self._timers.items(), key=lambda entry: entry[1][0])
        return due - monotonic(), key

    def _sleep(self) -> None:
        timer = self._next_timer()
        try:
            callback = self._inbox.get(timeout=max(timer[0], 0) if timer else None)
        except Empty:
            return
        _guarded(callback)

    def _step(self, key: Hashable, task: _Task) -> None:
        self._tasks[key] = self._tasks.pop(key)
        self._running = task
        try:
            awaited = next(task.steps)
        except StopIteration as done:
            if self._finish(key, task) and task.on_result:
                task.on_result(done.value)
        except Exception as error:
            if not (self._finish(key, task) and task.on_error):
                raise
            task.on_error(error)
        else:
            if self._tasks.get(key) is not task:
                task.steps.close()  # It has cancelled itself.
            elif awaited is not None:
                self._put_to_sleep(task, awaited)
        finally:
            self._running = None

    def _finish(self, key: Hashable, task: _Task) -> bool:
        """False if its last step cancelled it."""
        return self._tasks.get(key) is task and self._tasks.pop(key) is task

    def _put_to_sleep(self, task: _Task, awaited: Future[Any]) -> None:
        def wake() -> None:
            task.awaited = None

        task.awaited = awaited
        awaited.add_done_callback(lambda _: self.call_soon(wake))
