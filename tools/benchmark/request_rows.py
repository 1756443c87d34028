"""Measures the servers' requests and commands."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from .client import Message
from .editor import Editor
from .keystrokes import keystrokes, places
from .programs import FIR_SERVER, OUR_SERVER, Server, llvm_tools
from .report import Row
from .requests import OPERAND, OUTLINE, REQUESTS, Request
from .run import Run


def time_request(run: Run, editor: Editor, request: Request) -> list[float]:
    """Each follows an edit at the cursor. One more goes first, as when the file was opened."""
    if not request.is_offered(editor.server_capabilities):
        return []
    samples, previous = [], {"previousResultId": ""} if request.method.endswith("/delta") else {}
    for line, params in request.seeded_params(editor.text, run.inputs.seed, run.repeats + 1):
        editor.edit_near(line)
        try:
            reply = editor.ask(request.method, params | previous)
        finally:
            editor.undo()
        samples.append(reply.seconds)
        if previous:
            previous = {"previousResultId": reply.message["result"]["resultId"]}
    return samples[1:]


def requests(run: Run) -> Iterator[Row]:
    def measure(path: Path, server: Server) -> list[list[float]]:
        with Editor(server) as editor:
            editor.open(path)
            return [run.attempt(partial(time_request, run, editor, one)) for one in REQUESTS]

    for size, path in run.inputs.both_sizes():
        sides = run.both(partial(measure, path), OUR_SERVER, FIR_SERVER)
        for request, ours, peer in zip(REQUESTS, *sides, strict=True):
            name = request.method.removeprefix("textDocument/") + request.note
            yield Row(f"{name}, {size}", ours, peer)


def busy_keystroke(run: Run) -> Iterator[Row]:
    with Editor(OUR_SERVER) as editor:
        editor.open(run.inputs.with_hints())
        automatic = [
            (request.method, request.seeded_params(editor.text, run.inputs.seed, 1)[0][1])
            for request in REQUESTS
            if request.automatic
        ]
        samples = []
        for _, edit in keystrokes(editor.text, run.inputs.seed, run.repeats):
            samples.append(editor.edit(edit, straight_after=automatic))
            editor.client.wait_until_all_answered()
    label = "keystroke straight after an editor's own requests, 90,000 lines"
    yield Row(label, samples, [], with_p95=True)


def commands(run: Run) -> Iterator[Row]:
    for size, path in run.inputs.both_sizes():
        with Editor(OUR_SERVER, llvm_tools()) as editor:
            editor.open(path)
            line, column = places(editor.text, OPERAND)[0]
            for label, name, argument in (
                ("dataFlow", "dataFlow", {"position": {"line": line, "character": column}}),
                ("listPasses", "listPasses", {}),
                ("runPass, ours", "runPass", {"pass": "acc-implicit-routine"}),
                ("runPass, the build's", "runPass", {"pass": "cse"}),
            ):
                yield Row(f"{label}, {size}", _execute(run, editor, name, argument), [])
    with Editor(OUR_SERVER, llvm_tools()) as editor:
        editor.open(run.inputs.lit())
        for name, argument in (
            ("listTests", {}),
            ("runTest", {"show": False}),
            ("dumpPipeline", {"pipeline": "builtin.module(cse,canonicalize)", "show": False}),
        ):
            yield Row(f"{name}, 1,000-line lit test", _execute(run, editor, name, argument), [])


def dump(run: Run) -> Iterator[Row]:
    with Editor(OUR_SERVER) as editor:
        opening = editor.open(run.inputs.dump())
        line, column = places(editor.text, OPERAND)[-1]
        size = f"a dump of {round(editor.text.count(chr(10)), -3):,} lines"
        yield Row(f"open to all errors, {size}", [opening.errors], [])
        yield Row(f"outline, {size}", time_request(run, editor, OUTLINE), [])
        for name, argument in (
            ("showPassDifference", {"line": line}),
            (
                "findPass",
                {
                    "position": {"line": line, "character": column},
                    "subject": "op",
                    "change": "appears",
                },
            ),
        ):
            yield Row(
                f"{name}, {size}", _execute(run, editor, name, argument | {"show": False}), []
            )


def _execute(run: Run, editor: Editor, name: str, argument: Message) -> list[float]:
    params = {"command": f"acc-lsp.{name}", "arguments": [{"uri": editor.uri, **argument}]}
    return run.attempt(lambda: [editor.ask("workspace/executeCommand", params).seconds])
