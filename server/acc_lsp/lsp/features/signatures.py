"""Signature help."""

from lsprotocol import types

from acc_lsp.ide.signatures import signature_at
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.features.hover import markup
from acc_lsp.lsp.server import Server

_INFORMATION = "text_document.signature_help.signature_information"


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_SIGNATURE_HELP)
    def help_with(opened: OpenDocument, params: types.SignatureHelpParams) -> Json | None:
        found = signature_at(opened.document, opened.position(params.position))
        if found is None:
            return None
        formats = server.supports(f"{_INFORMATION}.documentation_format") or []
        takes_offsets = server.supports(
            f"{_INFORMATION}.parameter_information.label_offset_support"
        )
        parameters = [
            {
                "label": [start, end] if takes_offsets else found.syntax[start:end],
                "documentation": markup(meaning, formats),
            }
            for start, end, meaning in found.parts
        ]
        signature = {
            "label": found.syntax,
            "documentation": markup(found.meaning, formats),
            "parameters": parameters,
        }
        # Without a number, clients mark the first part; with one past the last, they mark none.
        active = len(parameters) if found.active is None else found.active
        return {"signatures": [signature], "activeSignature": 0, "activeParameter": active}
