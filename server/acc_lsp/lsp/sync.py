"""Keeps open documents in step with the editor."""

from lsprotocol import types

from acc_lsp.lsp import diagnostics, memory
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.server import Server


def register(server: Server) -> None:
    def forget(uri: str, *, is_closed: bool) -> None:
        server.abandon_jobs(uri)
        if opened := server.documents.pop(uri, None):
            diagnostics.withdraw(server, opened, is_closed=is_closed)
            memory.closed(server, opened)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        forget(item.uri, is_closed=False)
        encoding = types.PositionEncodingKind(server.workspace.position_encoding).value
        opened = server.documents[item.uri] = OpenDocument(
            item, encoding, server.settings_for(item.uri)
        )
        diagnostics.schedule(server, opened)
        memory.watch(server, opened)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        opened = server.documents.get(params.text_document.uri)
        if opened is not None:
            server.abandon_jobs(opened.uri)
            opened.version = params.text_document.version
            for change in params.content_changes:
                opened.change(change)
            diagnostics.schedule(server, opened)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        forget(params.text_document.uri, is_closed=True)
