"""Diagnostics, pushed or pulled as the client prefers."""

from typing import Final
from weakref import WeakKeyDictionary

from lsprotocol import types

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.lsp import memory
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.jobs import Job, encode, in_one_step
from acc_lsp.lsp.server import Server

SOURCE: Final = "acc-lsp"

_encoded: Final[WeakKeyDictionary[OpenDocument, dict[int, tuple[Diagnostic, str]]]] = (
    WeakKeyDictionary()
)


def json_diagnostic(opened: OpenDocument, diagnostic: Diagnostic) -> Json:
    converted: Json = {
        "range": opened.json_range(diagnostic.range),
        "severity": int(diagnostic.rule.severity),
        "code": diagnostic.rule.code,
        "source": diagnostic.source,
        "message": diagnostic.message,
    }
    if diagnostic.related:
        converted["relatedInformation"] = [
            {"location": opened.json_location(note.range), "message": note.message}
            for note in diagnostic.related
        ]
    return converted


def _current(server: Server, opened: OpenDocument) -> str:
    """As a JSON array. Those that an edit left alone are not encoded again."""
    earlier = _encoded.get(opened, {})
    with memory.reading(server, is_first=opened not in _encoded):
        now = _encoded[opened] = {
            id(found): earlier.get(id(found)) or (found, encode(json_diagnostic(opened, found)))
            for found in opened.diagnostics()
        }
    return f"[{','.join([text for _, text in now.values()])}]"


def _pulls(server: Server) -> bool:
    return server.supports("text_document.diagnostic") is not None


def _push(server: Server, uri: str, version: int | None, diagnostics: str) -> None:
    about = encode({"uri": uri} if version is None else {"uri": uri, "version": version})[:-1]
    method = types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
    server.protocol.send_json(
        f'{{"jsonrpc":"2.0","method":"{method}","params":{about},"diagnostics":{diagnostics}}}}}'
    )


def schedule(server: Server, opened: OpenDocument) -> None:
    """However many edits arrive before there is time, only the last text is checked."""
    if not _pulls(server):
        uri = opened.uri
        server.urgent[uri] = lambda: _push(server, uri, opened.version, _current(server, opened))


def withdraw(server: Server, uri: str) -> None:
    if not _pulls(server):
        _push(server, uri, None, "[]")


def refresh(server: Server, opened: OpenDocument) -> None:
    """For when something other than its text has changed a document's diagnostics."""
    schedule(server, opened)
    if _pulls(server) and server.supports("workspace.diagnostics.refresh_support"):
        server.workspace_diagnostic_refresh(None)


def refresh_all(server: Server) -> None:
    """For when something other than a text has changed."""
    for opened in server.documents.values():
        schedule(server, opened)
    if _pulls(server) and server.supports("workspace.diagnostics.refresh_support"):
        server.workspace_diagnostic_refresh(None)


def offer_pull(server: Server) -> None:
    """Call during `initialize`. A client that got both kinds would show each problem twice."""
    if not _pulls(server):
        return
    options = types.DiagnosticOptions(
        identifier=SOURCE, inter_file_dependencies=False, workspace_diagnostics=False
    )

    @server.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)
    def pull(params: types.DocumentDiagnosticParams) -> Job:
        def report() -> str:
            opened = server.documents.get(params.text_document.uri)
            return f'{{"kind":"full","items":{_current(server, opened) if opened else "[]"}}}'

        return Job(in_one_step(report), params.text_document.uri, survives_edits=True)
