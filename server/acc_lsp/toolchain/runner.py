"""Runs a program: no shell, a time limit, a cap on its output, and no process left behind."""

import os
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import Enum
from functools import cache
from pathlib import Path
from typing import IO, Final, NamedTuple

from acc_lsp.syntax.limits import MAX_CHARACTERS
from acc_lsp.toolchain.errors import CancelledError, ToolError

TIME_LIMIT_VARIABLE: Final = "ACC_LSP_TOOLS_TIMEOUT"
_DEFAULT_SECONDS: Final = 60.0
_LEAST_BYTES: Final = 64 << 20
_BYTES_PER_INPUT_BYTE: Final = 1000
"""A dump repeats its input for each pass."""
_CHUNK_BYTES: Final = 1 << 16
# Only a process that left its group can keep a pipe open once the group is gone.
_DRAIN_SECONDS: Final = 2.0
# Symbolizing the stack of a debug build takes longer than the run.
_ENVIRONMENT: Final = {"LLVM_DISABLE_SYMBOLIZATION": "1"}


class Ending(Enum):
    EXITED = "exited"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"
    FLOODED = "flooded"


class Finished(NamedTuple):
    command: tuple[str, ...]
    ending: Ending
    status: int
    stdout: bytes
    stderr: bytes
    problem: str
    """Unless it exited, a phrase such as "crashed (SIGSEGV)"."""

    @property
    def succeeded(self) -> bool:
        return self.ending is Ending.EXITED and self.status == 0

    def error(
        self, repeat: Sequence[str] = (), problem: str = "", fed_by: Sequence[str] = ()
    ) -> ToolError:
        """The one message for a run that went wrong. `repeat` is the command for the user."""
        problem = problem or self.problem or f"failed with status {self.status}"
        commands = " | ".join(map(shlex.join, filter(None, (fed_by, repeat or self.command))))
        return ToolError(f"{Path(self.command[0]).name} {problem}. To repeat it: {commands}")


class Cancellation:
    """Lets any thread end a job's runs: those under way, and those that it would start."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self._stops: set[Callable[[], None]] = set()
        self._lock = threading.Lock()

    def cancel(self) -> None:
        with self._lock:
            self.is_cancelled = True
            for stop in self._stops:
                stop()

    def check(self) -> None:
        if self.is_cancelled:
            raise CancelledError

    @contextmanager
    def stopping(self, stop: Callable[[], None]) -> Iterator[None]:
        with self._lock:
            self.check()
            self._stops.add(stop)
        try:
            yield
        finally:
            with self._lock:
                self._stops.discard(stop)
        self.check()


def time_limit() -> float:
    """In seconds, for one run."""
    written = os.environ.get(TIME_LIMIT_VARIABLE)
    if not written:
        return _DEFAULT_SECONDS
    with suppress(ValueError):
        if 0 < float(written) < threading.TIMEOUT_MAX:
            return float(written)
    raise ToolError(f"{TIME_LIMIT_VARIABLE} must be a number of seconds, not {written!r}")


@cache
def _reaper() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-I", "-S", Path(__file__).with_name("reaper.py")],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


if sys.platform != "win32":
    # A forked worker may be killed alone, so it needs a reaper of its own.
    os.register_at_fork(after_in_child=_reaper.cache_clear)


def _tell_reaper(message: str) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            if pipe := _reaper().stdin:
                pipe.write(message.encode())


def _in_thread(work: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


class _Running:
    """A process in a group of its own, and the threads that serve its pipes."""

    def __init__(self, process: "subprocess.Popen[bytes]", max_bytes: int) -> None:
        self._process = process
        self._max_bytes = max_bytes
        self.stdout, self.stderr = bytearray(), bytearray()
        self.stopped_for: Ending | None = None

    def stop(self, why: Ending | None = None) -> None:
        self.stopped_for = self.stopped_for or why
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def wait(self, stdin: bytes, seconds: float) -> None:
        process = self._process
        _in_thread(self._feed, process.stdin, stdin)
        pipes = (process.stdout, self.stdout), (process.stderr, self.stderr)
        readers = [_in_thread(self._collect, pipe, into) for pipe, into in pipes if pipe]
        timer = threading.Timer(seconds, self.stop, [Ending.TIMED_OUT])
        timer.daemon = True
        timer.start()
        try:
            process.wait()
        finally:
            timer.cancel()
        self.stop()  # Its children may still hold the pipes.
        for reader in readers:
            reader.join(_DRAIN_SECONDS)

    @staticmethod
    def _feed(pipe: IO[bytes], data: bytes) -> None:
        with suppress(OSError), pipe:
            pipe.write(data)

    def _collect(self, pipe: IO[bytes], into: bytearray) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), _CHUNK_BYTES):
                into += chunk
                if len(self.stdout) + len(self.stderr) > self._max_bytes:
                    self.stop(Ending.FLOODED)
                    return


def run(
    command: Sequence[str | Path],
    stdin: bytes = b"",
    *,
    cancellation: Cancellation | None = None,
    seconds: float | None = None,
    max_bytes: int | None = None,
    cwd: Path | None = None,
    environment: Mapping[str, str] | None = None,
    merges_output: bool = False,
) -> Finished:
    """Blocks until the program and all that it started are gone.

    `environment` adds to ours. With `merges_output`, both streams come as `stdout`. Raises
    `ToolError` if the program cannot start, and `CancelledError`.
    """
    words = tuple(map(str, command))
    seconds = seconds or time_limit()
    max_bytes = max_bytes or min(_LEAST_BYTES + _BYTES_PER_INPUT_BYTE * len(stdin), MAX_CHARACTERS)
    cancellation = cancellation or Cancellation()
    cancellation.check()
    try:
        process = subprocess.Popen(
            words,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if merges_output else subprocess.PIPE,
            cwd=cwd,
            env={**_ENVIRONMENT, **os.environ, **(environment or {})},
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise ToolError(f"{words[0]} cannot be run: {reason}") from None
    running = _Running(process, max_bytes)
    try:
        _tell_reaper(f"+{process.pid}\n")
        with cancellation.stopping(running.stop):
            running.wait(stdin, seconds)
    finally:
        running.stop()
        status = process.wait()
        _tell_reaper(f"-{process.pid}\n")
    ending = running.stopped_for or (Ending.EXITED if 0 <= status < 256 else Ending.CRASHED)
    problem = {
        Ending.EXITED: "",
        Ending.CRASHED: f"crashed ({_cause_of_crash(status)})",
        Ending.TIMED_OUT: f"was stopped after {seconds:g} s",
        Ending.FLOODED: f"was stopped after printing over {max_bytes / (1 << 20):.3g} MB",
    }[ending]
    return Finished(words, ending, status, bytes(running.stdout), bytes(running.stderr), problem)


def _cause_of_crash(status: int) -> str:
    try:
        return signal.Signals(-status).name
    except ValueError:
        return f"status {status:#x}"
