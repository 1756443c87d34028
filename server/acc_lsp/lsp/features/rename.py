"""Rename."""

from lsprotocol import types

from acc_lsp.ide.rename import RenameError, renamable_at, rename
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server, request_failed


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(opened: OpenDocument, params: types.PrepareRenameParams) -> Json | None:
        try:
            mention = renamable_at(opened.document, opened.position(params.position))
        except RenameError as error:
            raise request_failed(str(error)) from None
        if mention is None:
            return None
        return {"range": opened.json_range(mention.place.range), "placeholder": mention.name}

    @server.answers(types.TEXT_DOCUMENT_RENAME, types.RenameOptions(prepare_provider=True))
    def apply(opened: OpenDocument, params: types.RenameParams) -> Json:
        try:
            edits = rename(opened.document, opened.position(params.position), params.new_name)
        except RenameError as error:
            raise request_failed(str(error)) from None
        return server.workspace_edit(opened, edits)
