"""Hover."""

from lsprotocol import types

from acc_lsp.ide.hover import hover
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.in_comments import hover_in, is_in_test_comment
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.server import Server


def markup(text: str, formats: list[str] | None) -> Json:
    """Our Markdown reads well enough as plain text, for a client that shows only that."""
    is_plain = formats is not None and "markdown" not in formats
    return {"kind": "plaintext" if is_plain else "markdown", "value": text}


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_HOVER)
    def describe(opened: OpenDocument, params: types.HoverParams) -> Pausing[Json | None]:
        position, found = opened.position(params.position), None
        if is_in_test_comment(opened.document, position):
            found = yield from hover_in(opened, position)
        found = found or hover(opened.document, position)
        if found is None:
            return None
        contents = markup(found.markdown, server.supports("text_document.hover.content_format"))
        return {"contents": contents, "range": opened.json_range(found.range)}
