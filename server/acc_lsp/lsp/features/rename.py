"""Rename."""

from lsprotocol import types

from acc_lsp.ide.lit import names as lit_names
from acc_lsp.ide.rename import RenameError, renamable_at, rename
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.in_comments import name_in
from acc_lsp.lsp.server import Server, request_failed


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def prepare(opened: OpenDocument, params: types.PrepareRenameParams) -> Json | None:
        position = opened.position(params.position)
        if named := name_in(opened.document, position):
            return {"range": opened.json_range(named.range), "placeholder": named.name}
        try:
            mention = renamable_at(opened.document, position)
        except RenameError as error:
            raise request_failed(str(error)) from None
        if mention is None:
            return None
        return {"range": opened.json_range(mention.place.range), "placeholder": mention.name}

    @server.answers(types.TEXT_DOCUMENT_RENAME)
    def apply(opened: OpenDocument, params: types.RenameParams) -> Json:
        document, position = opened.document, opened.position(params.position)
        try:
            if named := name_in(document, position):
                edits = lit_names.rename(document, named, params.new_name)
            else:
                edits = rename(document, position, params.new_name)
        except RenameError as error:
            raise request_failed(str(error)) from None
        return server.workspace_edit(opened, edits)
