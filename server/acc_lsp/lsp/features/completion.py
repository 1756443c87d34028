"""Completion."""

from typing import Final

from lsprotocol import types

from acc_lsp.ide.completion.choice import completions
from acc_lsp.ide.completion.items import LIMIT, Item, ItemKind, snippet
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.features.hover import markup
from acc_lsp.lsp.in_comments import completions_in, is_in_test_comment
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.server import Server

_ITEM: Final = "text_document.completion.completion_item"
_KINDS: Final = {
    ItemKind.OP: types.CompletionItemKind.Function,
    ItemKind.DIALECT: types.CompletionItemKind.Module,
    ItemKind.CLAUSE: types.CompletionItemKind.Keyword,
    ItemKind.KEY: types.CompletionItemKind.Property,
    ItemKind.ATTRIBUTE: types.CompletionItemKind.Enum,
    ItemKind.CASE: types.CompletionItemKind.EnumMember,
    ItemKind.TYPE: types.CompletionItemKind.Class,
    ItemKind.VALUE: types.CompletionItemKind.Variable,
    ItemKind.SYMBOL: types.CompletionItemKind.Reference,
    ItemKind.BLOCK: types.CompletionItemKind.Reference,
    ItemKind.ALIAS: types.CompletionItemKind.Constant,
}


def _json_item(item: Item, extent: Json, *, takes_snippets: bool) -> Json:
    converted: Json = {"label": item.label, "kind": _KINDS[item.kind].value}
    text = item.text or item.label
    if item.is_snippet and takes_snippets:
        text = snippet(text)
        converted["insertTextFormat"] = types.InsertTextFormat.Snippet.value
    elif item.is_snippet:
        text = item.label
    converted["textEdit"] = {"range": extent, "newText": text}
    return converted


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_COMPLETION)
    def complete(opened: OpenDocument, params: types.CompletionParams) -> Pausing[Json]:
        position, in_comment = opened.position(params.position), None
        if is_in_test_comment(opened.document, position):
            in_comment = yield from completions_in(opened, position)
        found = in_comment or completions(opened.document, position)
        extent = opened.json_range(found.range)
        takes_snippets = bool(server.supports(f"{_ITEM}.snippet_support"))
        formats = server.supports(f"{_ITEM}.documentation_format")
        shows_each_detail = server.supports(f"{_ITEM}.label_details_support")
        items = []
        for rank, item in enumerate(found.items):
            converted = _json_item(item, extent, takes_snippets=takes_snippets)
            converted["sortText"] = f"{rank:04}"
            if item.detail and shows_each_detail:
                converted["labelDetails"] = {"description": item.detail}
            elif item.detail:
                converted["detail"] = item.detail
            if item.documentation:
                converted["documentation"] = markup(item.documentation, formats)
            items.append(converted)
        last = found.items[-1].kind if items else None
        is_cut = last is ItemKind.DIALECT or (len(items) >= LIMIT and last is not ItemKind.OP)
        is_cut &= not in_comment or last is ItemKind.DIALECT
        return {"isIncomplete": is_cut, "items": items}
