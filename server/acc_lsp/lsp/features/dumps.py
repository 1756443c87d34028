"""Lenses and actions in a pass dump. They need no build."""

from collections.abc import Iterator
from typing import Final

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.lsp import schemas
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.lenses import lens
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.server import Server, request_failed
from acc_lsp.lsp.window import show_location, show_message, show_text
from acc_lsp.text.positions import Position, Range

SHOW_DIFFERENCE: Final = "acc-lsp.showPassDifference"
FIND_PASS: Final = "acc-lsp.findPass"

_SUBJECTS: Final = ("op", "diagnostic")
_CHANGES: Final = ("appears", "goes")

SCHEMAS: Final = {
    SHOW_DIFFERENCE: schemas.command(
        "What the section of a dump at `line` changed. `before` has the value numbers of `after`. "
        "Unless `show` is false, the server opens `diff`, at `uri`.",
        schemas.record("show", uri=schemas.STRING, line=schemas.COUNT, show=schemas.BOOLEAN),
        schemas.record(
            "uri", **dict.fromkeys(("title", "before", "after", "diff", "uri"), schemas.STRING)
        ),
    ),
    FIND_PASS: schemas.command(
        "The pass of a dump in which the op or diagnostic on a line appears or goes. "
        "Unless `show` is false, the server goes to `range` and shows `message`.",
        schemas.record(
            "show",
            uri=schemas.STRING,
            position=schemas.POSITION,
            subject={"enum": list(_SUBJECTS)},
            change={"enum": list(_CHANGES)},
            show=schemas.BOOLEAN,
        ),
        schemas.record(message=schemas.STRING, range={"anyOf": [schemas.RANGE, {"type": "null"}]}),
    ),
}


def _code_of(opened: OpenDocument, line: int) -> Range:
    buffer = opened.document.buffer
    return Range(
        Position(line, len(buffer.indentation(line))), Position(line, len(buffer.line(line)))
    )


def _lenses(opened: OpenDocument) -> Iterator[Json | None]:
    if not opened.document.is_dump:
        return
    from acc_lsp.ide.dumps.history import read_stages, stages

    yield from read_stages(opened.document)
    for stage in stages(opened.document):
        title = "No change" if stage.is_same else "Show what changed"
        if stage.before is None:
            title = f"First dump of {stage.subject or 'the module'}"
        argument = {"uri": opened.uri, "line": stage.first - 1}
        yield lens(opened, _code_of(opened, stage.first - 1), title, SHOW_DIFFERENCE, argument)


def _diagnostic_on(opened: OpenDocument, line: int) -> Diagnostic | None:
    on_line = (found for found in opened.diagnostics() if found.range.start.line == line)
    return min(on_line, key=lambda found: found.rule.severity, default=None)


def _actions(opened: OpenDocument, extent: Range) -> Iterator[Json | None]:
    document, line = opened.document, extent.start.line
    section = document.section_at(line)
    if not (section.dump and section.first <= line < section.stop):
        return
    if document.buffer.line(line).lstrip()[:1] in ("", "/", "#", "!", "}"):
        return
    found = _diagnostic_on(opened, line)
    subjects = {"op": "this op"} | ({"diagnostic": f"`{found.rule.code}`"} if found else {})
    place = {"uri": opened.uri, "position": opened.json_position(extent.start)}
    for subject, name in subjects.items():
        for change in _CHANGES:
            title = f"Find the pass where {name} {change}"
            argument = place | {"subject": subject, "change": change}
            command = {"title": title, "command": FIND_PASS, "arguments": [argument]}
            yield {"title": title, "command": command}


def _line(opened: OpenDocument, given: object) -> int:
    if not isinstance(given, int) or not 0 <= given < len(opened.document.buffer.lines):
        raise JsonRpcInvalidParams("expected a line of the document")
    return given


def register(server: Server) -> None:
    server.lens_sources.append(_lenses)
    server.action_sources.append(_actions)

    @server.document_command(SHOW_DIFFERENCE)
    def show_difference(opened: OpenDocument, request: Json) -> Pausing[Json]:
        from acc_lsp.ide.dumps.history import both_sides, read_stages, stage_at
        from acc_lsp.rewrite.unified import unified_diff

        line = _line(opened, request.get("line"))
        yield from read_stages(opened.document)
        stage = stage_at(opened.document, line)
        if stage is None:
            raise request_failed("that line is not in a section of a pass dump")
        sides: list[tuple[str, str]] = []
        for part in both_sides(stage):
            sides.append(part)
            yield None
        before, after = ("".join([part[side] for part in sides]) for side in (0, 1))
        diff = "" if stage.before is None else unified_diff(before, after, stage.title)
        answer = {"title": stage.title, "before": before, "after": after, "diff": diff}
        if request.get("show") is False:
            return answer
        if diff:
            return answer | {"uri": show_text(server, f"{stage.title}.diff", diff)}
        why = "nothing earlier shows it" if stage.before is None else "nothing has changed"
        show_message(server, f"{stage.title}: {why}.")
        return answer

    @server.document_command(FIND_PASS)
    def find_pass(opened: OpenDocument, request: Json) -> Pausing[Json]:
        from acc_lsp.ide.dumps.history import read_stages
        from acc_lsp.ide.dumps.tracing import trace_diagnostic, trace_op

        position, document = request.get("position"), opened.document
        line = _line(opened, position.get("line") if isinstance(position, dict) else None)
        if request.get("subject") not in _SUBJECTS or request.get("change") not in _CHANGES:
            raise JsonRpcInvalidParams(f"expected a subject {_SUBJECTS} and a change {_CHANGES}")
        is_backwards = request["change"] == "appears"
        yield from read_stages(document)
        if request["subject"] == "op":
            tracing = trace_op(document, line, is_backwards=is_backwards)
        elif found := _diagnostic_on(opened, line):
            every = opened.diagnostics()
            tracing = trace_diagnostic(document, every, found, is_backwards=is_backwards)
        else:
            raise request_failed("there is no diagnostic on that line")
        message, target = yield from tracing
        extent = None if target is None else opened.json_range(_code_of(opened, target))
        if request.get("show") is not False:
            if extent:
                show_location(server, opened.uri, extent)
            show_message(server, message, types.MessageType.Info)
        return {"message": message, "range": extent}
