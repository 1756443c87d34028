"""The commands with which editors' own extensions list and run passes, and their JSON Schemas."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Final

from pygls.exceptions import JsonRpcInvalidParams

from acc_lsp.checks.pass_safety import Safety
from acc_lsp.dialect import releases
from acc_lsp.dialect.tables.acc.attributes import DEVICE_TYPES
from acc_lsp.lsp.apart import in_worker
from acc_lsp.lsp.building import driver_of, newest_run, tool_errors_shown
from acc_lsp.lsp.diagnostics import errors_known
from acc_lsp.lsp.documents import Json, OpenDocument, path_of
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.schemas import BOOLEAN, RANGE, STRING, array, command, record
from acc_lsp.lsp.server import Server, request_failed
from acc_lsp.lsp.waiting import in_thread
from acc_lsp.lsp.window import progress
from acc_lsp.passes.base import Option, Pass, PassError
from acc_lsp.passes.pipeline import Call, calls_of_pipeline, pass_named
from acc_lsp.passes.registry import PASSES, steps_for_file
from acc_lsp.rewrite.difference import edits_between
from acc_lsp.text.buffer import apply_edits
from acc_lsp.text.positions import TextEdit
from acc_lsp.toolchain.errors import ToolError

LIST_PASSES: Final = "acc-lsp.listPasses"
RUN_PASS: Final = "acc-lsp.runPass"
DOCUMENT_SETTINGS: Final = "acc-lsp.documentSettings"

_MAX_LINES_IN_SERVER: Final = 3000
"""In a longer text, even one step of our own pass would be felt while typing."""
_OPTION: Final = record(name=STRING, default=STRING, help=STRING, choices=array(STRING))
_RUN: Final = {
    "uri": STRING,
    "pass": STRING,
    "options": {
        "type": "object",
        "additionalProperties": {"type": ["string", "boolean", "integer"]},
    },
    "pipeline": STRING,
    "fromBuild": BOOLEAN,
}

SCHEMAS: Final = {
    LIST_PASSES: command(
        "acc-lsp's passes, in the order of a pipeline. With an open document, then those of its "
        "build. `source` is `acc-lsp` or the program. An option without choices takes free text.",
        record(uri=STRING),
        array(record(name=STRING, title=STRING, source=STRING, options=array(_OPTION))),
        least=0,
    ),
    RUN_PASS: command(
        "What a `pass` or a `pipeline` makes of a whole open document. The server does not apply "
        "the edits. `fromBuild` asks for the build's pass where acc-lsp has one of that name. "
        "`plainBecause` says why names and comments are lost, and `messages` what the passes said.",
        record("pass", "options", "pipeline", "fromBuild", **_RUN),
        record(
            "plainBecause",
            "messages",
            version={"type": "integer"},
            edits=array(record(range=RANGE, newText=STRING)),
            text=STRING,
            plainBecause=STRING,
            messages=STRING,
        ),
    ),
    DOCUMENT_SETTINGS: command(
        "The settings in force for an open document. `release` is what `llvm` comes to there.",
        record(uri=STRING),
        record(
            llvm={"enum": [releases.AUTO, *releases.ALL]},
            release={"enum": list(releases.ALL)},
            deviceType={"enum": list(DEVICE_TYPES)},
        ),
    ),
}


def _listed(name: str, title: str, options: Iterable[Option], source: str) -> Json:
    fields = [{key: getattr(option, key) for key in _OPTION["required"]} for option in options]
    return {"name": name, "title": title, "source": source, "options": fields}


def _passes_of_build(opened: OpenDocument) -> Pausing[list[Json]]:
    """A build that does not answer leaves ours usable. Its verdict has told the user why."""
    from acc_lsp.toolchain.catalogue import catalogue

    try:
        with driver_of(opened) as driver:
            known = yield from in_thread(lambda: catalogue(driver))
    except ToolError:
        return []
    return [_listed(*one, driver.name) for one in known.values()]


def _result(opened: OpenDocument, edits: list[TextEdit], text: str) -> Json:
    return {"version": opened.version, "edits": opened.json_edits(edits), "text": text}


def _run_ours(
    server: Server, opened: OpenDocument, pass_: Pass, given: dict[str, str]
) -> Pausing[Json]:
    """It works on the open document's own trees."""
    texts = {name: value.lower() for name, value in given.items()}
    edits: list[TextEdit] = []
    try:
        options = pass_.with_defaults(texts, opened.settings.device_type)
        yield from errors_known(server, opened)
        if refusal := Safety(opened.review).refusal(pass_):
            raise PassError(refusal)
        for step in steps_for_file(pass_, options, opened.document):
            edits += step
            yield None
    except PassError as error:
        raise request_failed(f"{pass_.name}: {error}") from None
    return _result(opened, edits, apply_edits(opened.document.buffer, edits))


def _run_apart(
    server: Server, opened: OpenDocument, request: Json, given: dict[str, str]
) -> Pausing[Json]:
    from acc_lsp.ide.pipelines import PassRun, run_or_refusal

    settings, buffer = opened.settings, opened.document.buffer
    options = " ".join(f"{name}={value}" for name, value in given.items() if value)
    calls = [Call(str(request.get("pass")), options)]
    with tool_errors_shown():
        if "pipeline" in request and not (calls := calls_of_pipeline(str(request["pipeline"]))):
            raise JsonRpcInvalidParams("the `pipeline` has no pass")
    file, from_build = str(path_of(opened.uri) or "-"), bool(request.get("fromBuild"))
    run = PassRun(
        buffer.text, file, calls, settings.tools, settings.llvm, settings.device_type, from_build
    )
    working = in_worker(partial(run_or_refusal, run))
    with (
        tool_errors_shown(),
        newest_run(opened, RUN_PASS) as cancellation,
        cancellation.stopping(working.close),
        progress(server, f"Running {', '.join(call.name for call in calls)}"),
    ):
        outcome = yield from working
    if isinstance(outcome, str):
        raise request_failed(outcome)
    text, notes, why = outcome
    said = {"plainBecause": why, "messages": "\n".join(notes)}
    result = _result(opened, edits_between(buffer, text), text)
    return result | {key: value for key, value in said.items() if value}


def register(server: Server) -> None:
    @server.command(LIST_PASSES)
    def list_passes(*arguments: Any) -> Pausing[list[Json]]:
        ours = [_listed(one.name, one.title, one.options, "acc-lsp") for one in PASSES.values()]
        is_for_document = arguments and isinstance(arguments[0], dict)
        opened = server.documents.get(str(arguments[0].get("uri"))) if is_for_document else None
        if opened and opened.settings.tools:
            return ours + (yield from _passes_of_build(opened))
        return ours

    @server.document_command(RUN_PASS)
    def run_pass(opened: OpenDocument, request: Json) -> Pausing[Json]:
        name, options = str(request.get("pass")), request.get("options") or {}
        if not isinstance(options, dict):
            raise JsonRpcInvalidParams("`options` must be an object")
        given = {
            key: str(value).lower() if isinstance(value, bool) else str(value)
            for key, value in options.items()
        }
        is_the_builds = request.get("fromBuild") or (opened.settings.tools and name not in PASSES)
        if is_the_builds or "pipeline" in request:
            return _run_apart(server, opened, request, given)
        try:
            pass_ = pass_named(name)
        except PassError as error:
            raise JsonRpcInvalidParams(str(error)) from None
        if len(opened.document.buffer.lines) > _MAX_LINES_IN_SERVER:
            return _run_apart(server, opened, request, given)
        return _run_ours(server, opened, pass_, given)

    @server.document_command(DOCUMENT_SETTINGS)
    def document_settings(opened: OpenDocument, _: Json) -> Json:
        found = (section.index.release for section in opened.document.sections)
        return {
            "llvm": opened.settings.llvm,
            "release": max(found, key=releases.ALL.index),
            "deviceType": opened.settings.device_type,
        }
