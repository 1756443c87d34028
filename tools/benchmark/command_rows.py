"""Measures the command line beside fir-opt and mlir-opt."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .programs import OUR_COMMAND, environment
from .report import Goal, Row
from .run import Run

PASSES = (
    "--acc-implicit-routine",
    "--acc-specialize-routines",
    "--acc-specialize-for-device",
    "--acc-specialize-for-host",
    "--acc-legalize-serial",
    "--acc-implicit-declare",
)
PASSES_WITHOUT_PEER = {"--acc-specialize-routines"}

Command = Sequence[str | Path]

# A child's peak memory starts from its parent's, so a small process has to be the parent.
_REPORT_PEAK_MEMORY = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def check_project(run: Run) -> Iterator[Row]:
    files = run.inputs.project(30 if run.quick else 300)
    ours = [_our_check(*files)]
    peer = [_peer_check(path) for path in files]
    label = f"check {len(files)} files, on {_cores()} cores"
    yield Row(label, *_compare(run, ours, peer), Goal(2, 5))


def check_one_file(run: Run) -> Iterator[Row]:
    lit, small = run.inputs.lit(), run.inputs.small()
    mlir_opt = ["mlir-opt-22", lit]
    yield Row("check, 1,000-line lit test", *_compare(run, [_our_check(lit)], [mlir_opt]))
    yield Row("check, 700 lines", *_compare(run, [_our_check(small)], [_peer_check(small)]))


def passes(run: Run) -> Iterator[Row]:
    for size, path in (("700", run.inputs.small()), ("90,000", run.inputs.large())):
        for flag in PASSES:
            peer = [] if flag in PASSES_WITHOUT_PEER else [_peer_pass(path, flag)]
            yield Row(f"{flag}, {size} lines", *_compare(run, [_our_pass(path, flag)], peer))


def scaling(run: Run) -> Iterator[Row]:
    """Compares two sizes in one tool, where the other rows compare two tools."""
    paths = run.inputs.large(), run.inputs.large(900_000)
    check, apply = (_peer_check, _peer_pass) if run.peer_only else (_our_check, _our_pass)
    jobs = {"check": [check(path) for path in paths]}
    for flag in PASSES:
        if not (run.peer_only and flag in PASSES_WITHOUT_PEER):
            jobs[flag] = [apply(path, flag) for path in paths]
    for label, commands in jobs.items():
        base, tenfold = map(_time_and_peak_memory, commands)
        yield Row(label, [base[0]], [tenfold[0]])
        yield Row(f"{label}, peak memory", [base[1]], [tenfold[1]], in_bytes=True)


def _our_check(*paths: Path) -> Command:
    return [*OUR_COMMAND, "check", *paths]


def _peer_check(path: Path) -> Command:
    return ["fir-opt-22", path]


def _our_pass(path: Path, flag: str) -> Command:
    return [*OUR_COMMAND, "opt", path, flag]


def _peer_pass(path: Path, flag: str) -> Command:
    return ["fir-opt-22", path, flag]


def _cores() -> int:
    return len(os.sched_getaffinity(0))


def _compare(run: Run, ours: list[Command], peer: list[Command]) -> tuple[list, list]:
    def measure(commands: list[Command]) -> list[float]:
        return [_time_on_all_cores(commands) for _ in range(run.repeats)] if commands else []

    return run.both(measure, ours, peer)


def _time_on_all_cores(commands: list[Command]) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(_cores()) as pool:
        list(pool.map(_execute, commands))
    return time.perf_counter() - start


def _time_and_peak_memory(command: Command) -> tuple[float, int]:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        _execute([sys.executable, "-S", "-c", _REPORT_PEAK_MEMORY, *command], output.fileno())
        seconds = time.perf_counter() - start
        output.seek(0)
        return seconds, int(output.read()) * 1024


def _execute(command: Command, output: int = subprocess.DEVNULL) -> None:
    result = subprocess.run(
        command, stdout=output, stderr=subprocess.PIPE, env=environment(), check=False
    )
    if result.returncode != 0:
        words = " ".join(map(str, command))[:300]
        reason = result.stderr.decode(errors="replace")[:1000]
        raise RuntimeError(f"{words} ended with status {result.returncode}\n{reason}")
