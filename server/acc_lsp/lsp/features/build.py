"""Commands that run the user's own build: for a dump, a crash reproducer and bytecode."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from acc_lsp.lsp import schemas
from acc_lsp.lsp.building import driver_of, tool_errors_shown
from acc_lsp.lsp.documents import Json, OpenDocument, path_of
from acc_lsp.lsp.lenses import lens
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.server import Server, request_failed
from acc_lsp.lsp.waiting import in_thread
from acc_lsp.lsp.window import progress, show_message, show_text
from acc_lsp.passes.pipeline import calls_of_pipeline
from acc_lsp.text.positions import Position, Range
from acc_lsp.toolchain.errors import ToolError

BUILD_STATUS: Final = "acc-lsp.buildStatus"
DUMP_PIPELINE: Final = "acc-lsp.dumpPipeline"
RUN_REPRODUCER: Final = "acc-lsp.runReproducer"
READ_BYTECODE: Final = "acc-lsp.readBytecode"

_REPRODUCER: Final = "mlir_reproducer:"
_LAST_LINES: Final = 100
"""LLVM prints a reproducer's pipeline at the end of the file."""
_TEXT_OR_NULL: Final = {"type": ["string", "null"]}
_DUMP: Final = schemas.record(
    "uri", "problem", text=schemas.STRING, uri=schemas.STRING, problem=schemas.STRING
)
_SHOWN: Final = (
    "Unless `show` is false, the server opens `text`, at `uri`. `problem` says what cut it short."
)

SCHEMAS: Final = {
    BUILD_STATUS: schemas.command(
        "The program of the user's build that an open document gets, or why it gets none.",
        schemas.record(uri=schemas.STRING),
        schemas.record(**dict.fromkeys(("tools", "program", "version", "problem"), _TEXT_OR_NULL)),
    ),
    DUMP_PIPELINE: schemas.command(
        f"The IR of an open document after each pass of a pipeline, run by the build. {_SHOWN}",
        schemas.record("show", uri=schemas.STRING, pipeline=schemas.STRING, show=schemas.BOOLEAN),
        _DUMP,
    ),
    RUN_REPRODUCER: schemas.command(
        f"The same for the pipeline of the crash reproducer in the section at `line`. {_SHOWN}",
        schemas.record("show", uri=schemas.STRING, line=schemas.COUNT, show=schemas.BOOLEAN),
        _DUMP,
    ),
    READ_BYTECODE: schemas.command(
        "A file of MLIR bytecode as the build prints it. The file need not be open.",
        schemas.record(uri=schemas.STRING),
        schemas.record(text=schemas.STRING),
    ),
}


def _reproducer_lenses(opened: OpenDocument) -> Iterator[Json | None]:
    lines = opened.document.buffer.lines
    for section in opened.document.sections if opened.settings.tools else ():
        for line in range(max(section.first, section.stop - _LAST_LINES), section.stop):
            if lines[line].lstrip().startswith(_REPRODUCER):
                at, argument = Position(line, 0), {"uri": opened.uri, "line": line}
                yield lens(opened, Range(at, at), "Run it again", RUN_REPRODUCER, argument)
        yield None


def _status(opened: OpenDocument, _: Json) -> Pausing[Json]:
    tools = opened.settings.tools
    status: Json = {
        "tools": tools and str(tools),
        "program": None,
        "version": None,
        "problem": None,
    }
    if tools:
        try:
            with driver_of(opened) as driver:
                status["program"] = str(driver.program.path)
                status["version"] = yield from in_thread(driver.version)
        except ToolError as error:
            status["problem"] = str(error)
    return status


def register(server: Server) -> None:
    server.lens_sources.append(_reproducer_lenses)
    server.document_command(BUILD_STATUS, survives_edits=True)(_status)

    def dump(
        opened: OpenDocument, request: Json, extents: Sequence[range], pipeline: str | None
    ) -> Pausing[Json]:
        """Without a pipeline, that of the reproducer."""
        from acc_lsp.toolchain import dumping
        from acc_lsp.toolchain.batch import plain_text
        from acc_lsp.toolchain.catalogue import flags_of

        lines = opened.document.buffer.lines
        texts = [plain_text(lines[extent.start : extent.stop]) for extent in extents]

        def work() -> tuple[str, str | None]:
            if pipeline is None:
                return dumping.dump_of(driver, texts, [dumping.RUN_REPRODUCER])
            return dumping.dump_of(driver, texts, flags_of(calls_of_pipeline(pipeline), driver))

        with (
            tool_errors_shown(),
            driver_of(opened, replacing=DUMP_PIPELINE) as driver,
            progress(server, f"Running {driver.name}"),
        ):
            text, problem = yield from in_thread(work)
        answer: Json = {"text": text} | ({"problem": problem} if problem else {})
        if request.get("show") is not False:
            path = path_of(opened.uri)
            answer["uri"] = show_text(server, f"{path.stem if path else 'text'}.dump.mlir", text)
            if problem:
                show_message(server, f"acc-lsp: {problem}", types.MessageType.Warning)
        return answer

    @server.document_command(DUMP_PIPELINE, survives_edits=True)
    def dump_pipeline(opened: OpenDocument, request: Json) -> Pausing[Json]:
        pipeline, sections = request.get("pipeline"), opened.document.sections
        if not (isinstance(pipeline, str) and pipeline.strip()):
            raise JsonRpcInvalidParams("expected a `pipeline`, such as `canonicalize,cse`")
        if opened.document.is_dump:
            raise request_failed("a pipeline cannot run on a dump")
        return dump(opened, request, [range(one.first, one.stop) for one in sections], pipeline)

    @server.document_command(RUN_REPRODUCER, survives_edits=True)
    def run_reproducer(opened: OpenDocument, request: Json) -> Pausing[Json]:
        if not isinstance(line := request.get("line"), int):
            raise JsonRpcInvalidParams("expected a `line`")
        section = opened.document.section_at(line)
        extent = range(section.first, section.stop)
        if not any(_REPRODUCER in opened.document.buffer.lines[number] for number in extent):
            raise request_failed("there is no crash reproducer there")
        return dump(opened, request, [extent], None)

    @server.command(READ_BYTECODE)
    def read_bytecode(*arguments: Any) -> Pausing[Json]:
        from acc_lsp.project.source import SourceError, read_bytes
        from acc_lsp.toolchain.bytecode import printed_bytecode
        from acc_lsp.toolchain.runner import Cancellation

        is_valid = len(arguments) == 1 and isinstance(arguments[0], dict)
        uri = str(arguments[0].get("uri")) if is_valid else ""
        path = path_of(uri)
        if path is None or not path.is_file():
            raise JsonRpcInvalidParams("expected one argument: an object with a file's `uri`")
        tools, cancellation = server.settings_for(uri).tools, Cancellation()

        def work() -> str:
            return printed_bytecode(read_bytes(path), tools, str(path), cancellation)

        try:
            return {"text": (yield from in_thread(work))}
        except (SourceError, ToolError) as error:
            raise request_failed(f"{path.name}: {error}") from None
        finally:
            cancellation.cancel()
