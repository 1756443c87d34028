"""Inlay hints."""

from collections.abc import Iterator

from lsprotocol import types

from acc_lsp.ide.hints import hints
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.lists(types.TEXT_DOCUMENT_INLAY_HINT)
    def inlay(opened: OpenDocument, params: types.InlayHintParams) -> Iterator[Json | None]:
        for hint in hints(opened.document, opened.range(params.range), opened.settings.device_type):
            if hint:
                kind = {"kind": types.InlayHintKind.Type.value} if hint.is_type else {}
                position = opened.json_position(hint.position)
                yield {"position": position, "label": hint.label, "paddingLeft": True, **kind}
            else:
                yield None
