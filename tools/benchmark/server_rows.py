"""Measures the language servers."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from .editor import Editor
from .keystrokes import KINDS, keystrokes
from .programs import FIR_SERVER, MLIR_SERVER, OUR_SERVER, Server
from .report import Goal, Row
from .requests import COMPLETION, REQUESTS, Request
from .run import Run


def keystroke_large(run: Run) -> Iterator[Row]:
    return _keystroke_rows(run, "90,000 lines", run.inputs.large(), FIR_SERVER, Goal(50, 100))


def keystroke_function(run: Run) -> Iterator[Row]:
    path = run.inputs.huge_function()
    return _keystroke_rows(run, "one function of 19,000 lines", path, FIR_SERVER, Goal(10, 30))


def keystroke_small(run: Run) -> Iterator[Row]:
    return _keystroke_rows(run, "700 lines", run.inputs.small(), FIR_SERVER, Goal(5, 10))


def keystroke_lit(run: Run) -> Iterator[Row]:
    return _keystroke_rows(run, "1,000-line lit test", run.inputs.lit(), MLIR_SERVER, Goal(2, 5))


def completion(run: Run) -> Iterator[Row]:
    def measure(server: Server) -> list[float]:
        with Editor(server) as editor:
            editor.open(run.inputs.large())
            return _time_request(run, editor, COMPLETION, count=4 * run.repeats)

    yield Row("completion, 90,000 lines", *run.both(measure, OUR_SERVER, FIR_SERVER), Goal(20, 50))


def opening(run: Run) -> Iterator[Row]:
    def measure(server: Server) -> list[float]:
        return [_open_afresh(server, run.inputs.large())[0] for _ in range(run.repeats)]

    samples = run.both(measure, OUR_SERVER, FIR_SERVER)
    yield Row("open to diagnostics, 90,000 lines", *samples, Goal(0.5, 2))


def memory(run: Run) -> Iterator[Row]:
    def measure(server: Server) -> list[int]:
        return [_type(run, run.inputs.large(), server)[1]]

    samples = run.both(measure, OUR_SERVER, FIR_SERVER)
    yield Row("peak memory after edits, 90,000 lines", *samples, Goal(1, 2), in_bytes=True)


def requests(run: Run) -> Iterator[Row]:
    for size, path in (("700", run.inputs.small()), ("90,000", run.inputs.large())):
        ours, peer = run.both(partial(_time_all_requests, run, path), OUR_SERVER, FIR_SERVER)
        for index, request in enumerate(REQUESTS):
            label = f"{request.method.removeprefix('textDocument/')}, {size} lines"
            yield Row(label, ours[index] if ours else [], peer[index])


def busy_keystroke(run: Run) -> Iterator[Row]:
    def measure(server: Server) -> list[float]:
        with Editor(server) as editor:
            editor.open(run.inputs.large())
            automatic = [
                (request.method, *request.seeded_params(editor.text, run.inputs.seed, 1))
                for request in REQUESTS
                if request.automatic and request.is_offered(editor.server_capabilities)
            ]
            samples = []
            for _, edit in keystrokes(editor.text, run.inputs.seed, run.repeats):
                samples.append(editor.edit(edit, straight_after=automatic))
                editor.client.wait_until_all_answered()
            return samples

    label = "keystroke straight after an editor's own requests, 90,000 lines"
    yield Row(label, *run.both(measure, OUR_SERVER, FIR_SERVER), with_p95=True)


def start_up(run: Run) -> Iterator[Row]:
    def start(server: Server) -> tuple[float, float]:
        with Editor(server) as editor:
            ready = editor.start_up_seconds
            return ready, ready + editor.open(run.inputs.small())

    def measure(server: Server) -> list[tuple[float, float]]:
        return [start(server) for _ in range(run.repeats)]

    sides = run.both(measure, OUR_SERVER, FIR_SERVER)
    for index, label in enumerate(("start to initialize", "start to diagnostics, 700 lines")):
        yield Row(label, *([sample[index] for sample in side] for side in sides))


def scaling(run: Run) -> Iterator[Row]:
    """Compares two sizes in one server, where the other rows compare two servers."""
    server = FIR_SERVER if run.peer_only else OUR_SERVER
    base, tenfold = (_open_afresh(server, run.inputs.large(lines)) for lines in (90_000, 900_000))
    yield Row("open to diagnostics", [base[0]], [tenfold[0]])
    yield Row("open, peak memory", [base[1]], [tenfold[1]], in_bytes=True)


def _open_afresh(server: Server, path: Path) -> tuple[float, int]:
    """Seconds and peak bytes, in a new process so that no memo is warm."""
    with Editor(server) as editor:
        return editor.open(path), editor.client.peak_memory()


@cache
def _type(run: Run, path: Path, server: Server) -> tuple[list[tuple[str, float]], int]:
    """Each keystroke's kind and seconds, and the peak bytes after all of them."""
    with Editor(server) as editor:
        editor.open(path)
        samples = []
        for kind, edit in keystrokes(editor.text, run.inputs.seed, run.keystrokes_per_kind):
            samples.append((kind, editor.edit(edit)))
            if edit.removed:
                editor.require_no_errors()
        return samples, editor.client.peak_memory()


def _keystroke_rows(run: Run, name: str, path: Path, peer: Server, goal: Goal) -> Iterator[Row]:
    sides = run.both(lambda server: _type(run, path, server)[0], OUR_SERVER, peer)
    every_kind = ([seconds for _, seconds in side] for side in sides)
    yield Row(f"keystroke, {name}", *every_kind, goal, with_p95=True)
    for wanted in KINDS if run.verbose else ():
        one_kind = ([seconds for kind, seconds in side if kind == wanted] for side in sides)
        yield Row(f"of which: {wanted}", *one_kind, goal)


def _time_all_requests(run: Run, path: Path, server: Server) -> list[list[float]]:
    with Editor(server) as editor:
        editor.open(path)
        return [_time_request(run, editor, request, run.repeats) for request in REQUESTS]


def _time_request(run: Run, editor: Editor, request: Request, count: int) -> list[float]:
    if not request.is_offered(editor.server_capabilities):
        return []
    samples = []
    for params in request.seeded_params(editor.text, run.inputs.seed, count):
        editor.outdate_cached_answers()
        samples.append(editor.ask(request.method, params).seconds)
    return samples
