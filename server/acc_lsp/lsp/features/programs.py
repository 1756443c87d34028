"""Follows the files of the setting `programs`, and offers to mark a definition in another one."""

from collections.abc import Iterator
from functools import partial

from lsprotocol import types

from acc_lsp.analysis.device_calls import functions_from
from acc_lsp.checks.across_files import NO_ROUTINE, unmarked_definition
from acc_lsp.ide.calls import function_at
from acc_lsp.lsp.across_files import defined
from acc_lsp.lsp.diagnostic_json import json_diagnostic
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.programs import programs_of
from acc_lsp.lsp.server import Server
from acc_lsp.passes.implicit_routine import mark, title_for
from acc_lsp.text.positions import Range


def _markings(server: Server, opened: OpenDocument, extent: Range) -> Iterator[Json | None]:
    document = opened.document
    if not (
        document.program
        and server.supports("text_document.code_action.code_action_literal_support")
    ):
        return
    for found in opened.diagnostics():
        if found.rule is NO_ROUTINE and extent.start.line == found.range.start.line:
            callee = function_at(document, found.range.start)
            index = document.section_at(found.range.start.line).index
            if callee and (there := unmarked_definition(callee, index)):
                member, _ = defined(server, opened, callee)
                functions = functions_from([there.op], there.index, opened.settings.device_type)
                edits = mark(functions, there.index, member.document.buffer)
                is_open = member.uri in server.documents
                yield {
                    "title": f"{title_for(there.op, there.index)} in {there.file.name}",
                    "kind": types.CodeActionKind.QuickFix.value,
                    "diagnostics": [json_diagnostic(opened, found)],
                    "edit": server.workspace_edit(member, edits)
                    if is_open
                    else {"changes": {member.uri: member.json_edits(edits)}},
                }


def register(server: Server) -> None:
    programs = programs_of(server)
    programs.update()
    server.when_configured.append(programs.update)
    server.action_sources.append(partial(_markings, server))
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(programs.update)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(programs.update)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        programs.saved(params.text_document.uri)
