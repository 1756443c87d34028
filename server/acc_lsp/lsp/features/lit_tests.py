"""Runs a lit test and updates its `CHECK` lines. Either happens only on a user's command."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from acc_lsp.analysis.document import Section
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.lit.failures import TEST_FAILURE
from acc_lsp.lsp import diagnostics, window
from acc_lsp.lsp.building import tool_errors_shown
from acc_lsp.lsp.documents import Json, OpenDocument, path_of
from acc_lsp.lsp.lenses import lens
from acc_lsp.lsp.loop import Pausing, Result
from acc_lsp.lsp.schemas import BOOLEAN, COUNT, RANGE, STRING, array, command, record
from acc_lsp.lsp.server import Server, request_failed
from acc_lsp.lsp.waiting import in_thread
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range
from acc_lsp.toolchain.errors import ToolError

if TYPE_CHECKING:
    from acc_lsp.toolchain.lit.failures import Failure
    from acc_lsp.toolchain.lit.running import Outcome
    from acc_lsp.toolchain.lit.session import Session

LIST_TESTS: Final = "acc-lsp.listTests"
RUN_TEST: Final = "acc-lsp.runTest"
SHOW_OUTPUT: Final = "acc-lsp.showTestOutput"
UPDATE_TEST: Final = "acc-lsp.updateTest"

_REQUEST: Final = record("line", "show", uri=STRING, line=COUNT, show=BOOLEAN)
_VERSION: Final = {"type": "integer"}

SCHEMAS: Final = {
    LIST_TESTS: command(
        "Whether an open document has `RUN` lines, and its sections if they split it.",
        record(uri=STRING),
        record(isTest=BOOLEAN, sections=array(record(line=COUNT, range=RANGE, name=STRING))),
    ),
    RUN_TEST: command(
        "Runs an open document's `RUN` lines on its text, or on the section that holds `line`. "
        "Failures also become diagnostics. Unless `show` is false, the user gets a message.",
        _REQUEST,
        record(
            status={"enum": ["passed", "failed", "skipped", "errored"]},
            message=STRING,
            seconds={"type": "number"},
            version=_VERSION,
            failures=array(
                record(
                    "expected",
                    "actual",
                    range=RANGE,
                    message=STRING,
                    expected=STRING,
                    actual=STRING,
                )
            ),
            log=STRING,
            outputUri={"type": ["string", "null"]},
        ),
    ),
    SHOW_OUTPUT: command(
        "Opens all that FileCheck read in the last run, at the line nearest to the failure.",
        record(uri=STRING),
        {"type": "null"},
    ),
    UPDATE_TEST: command(
        "Runs the `RUN` lines, and writes `CHECK` lines for the file or for the function at "
        "`line`. Unless `show` is false, the server applies the edits.",
        _REQUEST,
        record(version=_VERSION, edits=array(record(range=RANGE, newText=STRING)), message=STRING),
    ),
}


class _Output(NamedTuple):
    uri: str
    line: int


_outputs: Final[WeakKeyDictionary[OpenDocument, _Output]] = WeakKeyDictionary()


def _sections(opened: OpenDocument) -> list[Section]:
    """Those that can be run on their own."""
    script = opened.document.script
    if not script.split_marker or script.has_parts:
        return []
    sections = [section for section in opened.document.sections if section.root.ops]
    return sections if len(sections) > 1 else []


def _text_on(buffer: Buffer, line: int) -> Range:
    text = buffer.line(line)
    return Range(Position(line, len(buffer.indentation(line))), Position(line, len(text)))


def _listed(opened: OpenDocument, number: int, section: Section) -> Json:
    from acc_lsp.toolchain.lit.subjects import definitions

    buffer, line = opened.document.buffer, _head_of(section)
    symbols = [*definitions(section.root)]
    named = next((op for op in symbols if op.name.endswith(".func")), None) or next(
        iter(symbols), None
    )
    extent = Range(Position(line, 0), buffer.clamp(Position(section.stop - 1, buffer.size)))
    name = f"@{named.symbol}" if named else f"section {number}"
    return {"line": line, "range": opened.json_range(extent), "name": name}


def _head_of(section: Section) -> int:
    return section.root.ops[0].line


def _line_of(opened: OpenDocument, request: Json) -> int | None:
    line = request.get("line")
    if line is not None and (
        type(line) is not int or not 0 <= line < len(opened.document.buffer.lines)
    ):
        raise JsonRpcInvalidParams("`line` must be the number of a line of the document")
    return line


def _with_session(opened: OpenDocument, work: Callable[[Session], Result]) -> Pausing[Result]:
    from acc_lsp.toolchain.lit.session import session_for
    from acc_lsp.toolchain.runner import Cancellation

    tools, path, cancellation = opened.settings.tools, path_of(opened.uri), Cancellation()
    assert tools

    def in_session() -> Result:
        with session_for(tools, path, cancellation) as session:
            return work(session)

    try:
        return (yield from in_thread(in_session))
    finally:
        cancellation.cancel()


def _require_a_test(opened: OpenDocument) -> None:
    from acc_lsp.toolchain.errors import HOW_TO_NAME_A_BUILD

    if opened.settings.tools is None:
        raise request_failed(f"this needs a build of LLVM; {HOW_TO_NAME_A_BUILD}")
    if not opened.document.script:
        raise request_failed("this file has no `RUN` line")


def _diagnostic(failure: Failure, buffer: Buffer) -> Diagnostic:
    nearest = f"\nnearest output, line {failure.output_line + 1}: {failure.actual}"
    message = failure.message + (nearest if failure.actual else "")
    return Diagnostic(_text_on(buffer, failure.line), TEST_FAILURE, message, source="lit")


def _run(server: Server, opened: OpenDocument, request: Json) -> Pausing[Json]:
    from acc_lsp.toolchain.lit.running import run_test

    _require_a_test(opened)
    document, line = opened.document, _line_of(opened, request)
    text, section = document.buffer.text, None
    if line is not None and _sections(opened):
        section = range(document.section_at(line).first, document.section_at(line).stop)
    failures = opened.review.lit.failures
    result: Json = {"seconds": 0, "failures": [], "log": "", "outputUri": None}
    with failures.running(section or range(len(document.buffer.lines))) as edits:
        try:
            with window.progress(server, "Running the test"):
                outcome = yield from _with_session(opened, lambda it: run_test(it, text, section))
        except ToolError as error:
            result |= {"status": "errored", "message": str(error)}
        else:
            result |= _reported(server, opened, outcome)
            before = Buffer(text)
            for failure in outcome.failures:
                for found in failures.add([_diagnostic(failure, before)], edits):
                    result["failures"].append(_json_failure(opened, failure, found.range))
        finally:
            if server.documents.get(opened.uri) is opened:
                diagnostics.refresh(server, opened)
    return result | {"version": opened.version}


def _reported(server: Server, opened: OpenDocument, outcome: Outcome) -> Json:
    """Keeps the output for the user to open."""
    uri = None
    if outcome.output is not None:
        name = opened.uri.rpartition("/")[2].rpartition(".")[0]
        uri = window.text_uri(server, f"{name}.output.mlir", outcome.output)
        line = outcome.failures[0].output_line if outcome.failures else 0
        _outputs[opened] = _Output(uri, line)
        if server.supports("workspace.code_lens.refresh_support"):
            server.workspace_code_lens_refresh(None)
    status, message = outcome.status.value, outcome.message
    return {
        "status": status,
        "message": message,
        "seconds": outcome.seconds,
        "log": outcome.log,
        "outputUri": uri,
    }


def _json_failure(opened: OpenDocument, failure: Failure, extent: Range) -> Json:
    from acc_lsp.ide.lit.names import directive_on

    converted = {"range": opened.json_range(extent), "message": failure.message}
    directive = directive_on(opened.document, extent.start.line)
    if directive and failure.actual:
        converted |= {"expected": directive.text, "actual": failure.actual}
    return converted


def _show_output(server: Server, opened: OpenDocument) -> None:
    if opened not in _outputs:
        raise request_failed("this test has not been run")
    uri, line = _outputs[opened]
    at = {"line": line, "character": 0}
    window.show_location(server, uri, {"start": at, "end": at})


def _announce(server: Server, opened: OpenDocument, result: Json) -> None:
    status, message = result["status"], result["message"]
    text = f"acc-lsp: test {status}" + (f": {message}" if message != status else "")
    kind = types.MessageType.Error if status in ("failed", "errored") else types.MessageType.Info
    if status == "failed" and result["outputUri"]:
        window.ask(server, text, kind, {"Open Output": lambda: _show_output(server, opened)})
    else:
        window.show_message(server, text, kind)


def _update(server: Server, opened: OpenDocument, request: Json) -> Pausing[Json]:
    from acc_lsp.rewrite.difference import edits_between
    from acc_lsp.toolchain.lit.updating import update_test

    _require_a_test(opened)
    text, line = opened.document.buffer.text, _line_of(opened, request)
    with tool_errors_shown(), window.progress(server, "Updating the test"):
        updated = yield from _with_session(opened, lambda it: update_test(it, text, line))
    edits = edits_between(opened.document.buffer, updated.text)
    if request.get("show", True):
        if edits:
            window.apply_edits(server, opened, edits, "Update the CHECK lines")
        if updated.left or not edits:
            window.show_message(server, f"acc-lsp: {updated.summary()}")
    return {
        "version": opened.version,
        "edits": opened.json_edits(edits),
        "message": updated.summary(),
    }


def _lenses(opened: OpenDocument) -> Iterator[Json | None]:
    script, buffer, uri = opened.document.script, opened.document.buffer, opened.uri
    if not (opened.settings.tools and script.commands):
        return
    first = _text_on(buffer, script.run_line_numbers[0])
    yield lens(opened, first, "Run test", RUN_TEST, {"uri": uri})
    if opened in _outputs:
        yield lens(opened, first, "Show output", SHOW_OUTPUT, {"uri": uri})
    for line in map(_head_of, _sections(opened)):
        yield lens(
            opened, _text_on(buffer, line), "Run section", RUN_TEST, {"uri": uri, "line": line}
        )


def _actions(opened: OpenDocument, extent: Range) -> Iterator[Json | None]:
    document = opened.document
    if not (opened.settings.tools and any(one.is_filecheck for one in document.script.commands)):
        return
    from acc_lsp.toolchain.lit.subjects import subject_at

    if found := subject_at(document, extent.start.line):
        title = f"Update the CHECK lines of {found[1].title}"
        arguments = [{"uri": opened.uri, "line": extent.start.line}]
        invocation = {"title": title, "command": UPDATE_TEST, "arguments": arguments}
        yield {"title": title, "kind": "refactor.rewrite", "command": invocation}


def register(server: Server) -> None:
    server.lens_sources.append(_lenses)
    server.action_sources.append(_actions)

    @server.document_command(LIST_TESTS)
    def list_tests(opened: OpenDocument, _: Json) -> Json:
        sections = [_listed(opened, n, one) for n, one in enumerate(_sections(opened), 1)]
        return {"isTest": bool(opened.document.script), "sections": sections}

    @server.document_command(RUN_TEST, survives_edits=True)
    def run(opened: OpenDocument, request: Json) -> Pausing[Json]:
        result = yield from _run(server, opened, request)
        if request.get("show", True):
            _announce(server, opened, result)
        return result

    @server.document_command(SHOW_OUTPUT)
    def show_output(opened: OpenDocument, _: Json) -> None:
        _show_output(server, opened)

    @server.document_command(UPDATE_TEST)
    def update(opened: OpenDocument, request: Json) -> Pausing[Json]:
        return _update(server, opened, request)
