"""Measures the command line beside fir-opt and mlir-opt."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from .programs import OUR_COMMAND, environment, llvm_tools
from .report import Row
from .run import Run

PASSES = (
    "--acc-implicit-routine",
    "--acc-implicit-data",
    "--acc-implicit-declare",
    "--acc-legalize-serial",
    "--acc-specialize-for-device",
    "--acc-specialize-for-host",
)
PASSES_WITHOUT_PEER = (
    "--acc-specialize-for-host=enable-host-fallback=true",
    "--acc-specialize-routines",
    "--acc-routine-lowering",
    "--acc-bind-routine",
    "--acc-respell=llvm=main",
)

Command = Sequence[str | Path]


def check(run: Run) -> Iterator[Row]:
    lit = run.inputs.lit()
    yield Row(
        "check, 1,000-line lit test", *_compare(run, [_ours("check", lit)], [["mlir-opt-22", lit]])
    )
    yield replace(check_beside_peer(run, run.inputs.small()), label="check, 700 lines")


def check_project(run: Run) -> Iterator[Row]:
    files = run.inputs.project(30 if run.quick else 300)
    peer = [_peer(path) for path in files]
    yield Row(f"check, {len(files)} files", *_compare(run, [_ours("check", *files)], peer, 1))
    program = [_ours("check", "--program", *files)]
    yield Row(f"check --program, {len(files)} files", *_compare(run, program, [], 1))
    if own := run.own_files:
        peer = [_peer(path) for path in own]
        yield Row(f"check, {len(own)} given files", *_compare(run, [_ours("check", *own)], peer))


def other_commands(run: Run) -> Iterator[Row]:
    tools, lit = llvm_tools(), run.inputs.lit()
    for label, path in run.inputs.both_sizes():
        for words, peer in (
            (("format", "--check"), [_peer(path)]),
            (("report",), []),
            (("check", "--fix", "--diff"), []),
            (("check", "--tools", tools), [_peer(path)]),
            (("opt", "--cse", "--tools", tools), [_peer(path, "--cse")]),
        ):
            name = " ".join(word for word in words if word is not tools)
            yield Row(
                f"{name}, {label}", *_compare(run, [_ours(*words, path)], peer, _repeats(run, path))
            )
    update = _ours("update-test", "--diff", "--tools", tools, lit)
    yield Row("update-test, 1,000-line lit test", *_compare(run, [update], []))


def passes(run: Run) -> Iterator[Row]:
    for label, path in run.inputs.both_sizes():
        for flag in (*PASSES, *PASSES_WITHOUT_PEER):
            peer = [_peer(path, flag)] if flag in PASSES else []
            yield Row(
                f"{flag}, {label}",
                *_compare(run, [_ours("opt", path, flag)], peer, _repeats(run, path)),
            )


def check_beside_peer(run: Run, path: Path, repeats: int | None = None) -> Row:
    return Row("check", *_compare(run, [_ours("check", path)], [_peer(path)], repeats))


def _repeats(run: Run, path: Path) -> int:
    return run.repeats if path == run.inputs.small() else 1


def _ours(*words: str | Path) -> Command:
    return [*OUR_COMMAND, *words]


def _peer(*words: str | Path) -> Command:
    return ["fir-opt-22", *words]


def _cores() -> int:
    return len(os.sched_getaffinity(0))


def _compare(
    run: Run, ours: list[Command], peer: list[Command], repeats: int | None = None
) -> tuple[list, list]:
    def measure(commands: list[Command]) -> list[float]:
        return run.attempt(lambda: [_time_on_all_cores(commands)]) if commands else []

    return run.in_turns(measure, ours, peer, repeats or run.repeats)


def _time_on_all_cores(commands: list[Command]) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(_cores()) as pool:
        list(pool.map(_execute, commands))
    return time.perf_counter() - start


def _execute(command: Command) -> None:
    result = subprocess.run(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment(), check=False
    )
    # With `--check` or `--diff`, status 1 says that there is something to change.
    if result.returncode not in ((0, 1) if {"--check", "--diff"} & {*command} else (0,)):
        words = " ".join(map(str, command))[:300]
        reason = result.stderr.decode(errors="replace")[:1000]
        raise RuntimeError(f"{words} ended with status {result.returncode}\n{reason}")
