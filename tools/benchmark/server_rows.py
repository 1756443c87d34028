"""Measures opening, typing and memory in the language servers."""

import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from .command_rows import check_beside_peer
from .editor import Editor, Opening
from .keystrokes import keystrokes
from .programs import EMPTY_SERVER, FIR_SERVER, MLIR_SERVER, OUR_SERVER, Server
from .report import Row
from .request_rows import time_request
from .requests import COMPLETION, OUTLINE
from .run import Run

SAMPLING_SECONDS = 0.02


class _Session(NamedTuple):
    keystrokes: list[tuple[str, float]]
    outline: list[float]
    completion: list[float]
    peak_memory: int
    workers_memory: int
    findings: int


def large_clean(run: Run) -> Iterator[Row]:
    return _large_file(run, run.inputs.large())


def large_with_hints(run: Run) -> Iterator[Row]:
    return _large_file(run, run.inputs.with_hints())


def _large_file(run: Run, path: Path) -> Iterator[Row]:
    def open_once(server: Server) -> list[Opening]:
        return [_open_afresh(server, path)]

    yield from _opening_rows(*run.in_turns(open_once, OUR_SERVER, FIR_SERVER, run.repeats))
    ours, peer = run.both(partial(_session, run, path), OUR_SERVER, FIR_SERVER)
    yield from _keystroke_rows(run, f"with {ours.findings} findings", ours, peer)
    yield Row("outline after an edit", ours.outline, peer.outline)
    yield Row("completion after an edit", ours.completion, peer.completion)
    yield Row("peak memory", [ours.peak_memory], [peer.peak_memory], in_bytes=True)
    yield Row("its workers' own memory, while opening", [ours.workers_memory], [], in_bytes=True)
    yield check_beside_peer(run, path)


def other_keystrokes(run: Run) -> Iterator[Row]:
    for name, path, peer in (
        ("one function of 19,000 lines", run.inputs.huge_function(), FIR_SERVER),
        ("700 lines", run.inputs.small(), FIR_SERVER),
        ("1,000-line lit test", run.inputs.lit(), MLIR_SERVER),
    ):
        sessions = run.both(partial(_session, run, path), OUR_SERVER, peer)
        yield from _keystroke_rows(run, name, *sessions)


def start_up(run: Run) -> Iterator[Row]:
    def start(server: Server) -> float:
        with Editor(server) as editor:
            return editor.start_up_seconds

    def start_and_open(server: Server) -> float:
        with Editor(server) as editor:
            return editor.start_up_seconds + editor.open(run.inputs.small()).errors

    for label, once, peer in (
        ("start to initialize, beside an empty pygls server", start, EMPTY_SERVER),
        ("start to initialize", start, FIR_SERVER),
        ("start to diagnostics, 700 lines", start_and_open, FIR_SERVER),
    ):
        pairs = [(once(OUR_SERVER), once(peer)) for _ in range(run.repeats)]
        yield Row(label, *zip(*pairs, strict=True))


def scaling(run: Run) -> Iterator[Row]:
    path = run.inputs.tenfold()
    with Editor(OUR_SERVER) as editor:
        ours, workers = _open_watching_workers(editor, path)
        typed = [editor.edit(edit) for _, edit in keystrokes(editor.text, run.inputs.seed, 1)]
        our_peak = editor.client.peak_memory()
    with Editor(FIR_SERVER) as editor:
        peer, peer_peak = editor.open(path), editor.client.peak_memory()
    yield from _opening_rows([ours], [peer])
    yield Row("keystroke", typed, [])
    yield Row("peak memory", [our_peak], [peer_peak], in_bytes=True)
    yield Row("its workers' own memory, while opening", [workers], [], in_bytes=True)
    yield check_beside_peer(run, path, repeats=1)


def _open_afresh(server: Server, path: Path) -> Opening:
    """In a new process, so that no memo is warm."""
    with Editor(server) as editor:
        editor.client.wait_until_idle()
        return editor.open(path)


def _open_watching_workers(editor: Editor, path: Path) -> tuple[Opening, int]:
    sizes, is_open = [0], threading.Event()

    def sample() -> None:
        while not is_open.wait(SAMPLING_SECONDS):
            sizes.append(editor.client.workers_memory())

    editor.client.wait_until_idle()
    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        return editor.open(path), max(sizes)
    finally:
        is_open.set()
        sampler.join()


def _opening_rows(ours: list[Opening], peer: list[Opening]) -> Iterator[Row]:
    labels = "open to the first hover", "open to all errors", "open to all findings"
    for number, label in enumerate(labels):
        yield Row(label, [one[number] for one in ours], [one[number] for one in peer])


def _session(run: Run, path: Path, server: Server) -> _Session:
    """LLVM's servers read the whole text again whatever the edit, so they get fewer."""
    per_kind = run.keystrokes_per_kind if server.takes_ranged_changes else 1
    with Editor(server) as editor:
        _, workers = _open_watching_workers(editor, path)
        findings, typed = len(editor.diagnostics), []
        for kind, edit in keystrokes(editor.text, run.inputs.seed, per_kind):
            typed.append((kind, editor.edit(edit)))
            if edit.removed:
                editor.require_no_errors()
        outline, completion = (time_request(run, editor, one) for one in (OUTLINE, COMPLETION))
        return _Session(typed, outline, completion, editor.client.peak_memory(), workers, findings)


def _keystroke_rows(run: Run, name: str, *sides: _Session) -> Iterator[Row]:
    every_kind = ([seconds for _, seconds in side.keystrokes] for side in sides)
    yield Row(f"keystroke, {name}", *every_kind, with_p95=True)
    for wanted in sorted({kind for kind, _ in sides[0].keystrokes}) if run.verbose else ():
        one_kind = ([time for kind, time in side.keystrokes if kind == wanted] for side in sides)
        yield Row(f"of which: {wanted}", *one_kind)
