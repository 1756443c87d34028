"""The outline, workspace symbols, folding and selection ranges."""

from collections.abc import Iterator
from typing import Final

from lsprotocol import types

from acc_lsp.ide.folding import folds
from acc_lsp.ide.outline import Category, category_of, outline, symbols_matching, title_of
from acc_lsp.ide.places import head
from acc_lsp.ide.selection_ranges import selections
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.jobs import Job, Steps, encode, list_in_steps
from acc_lsp.lsp.server import Server
from acc_lsp.syntax.tree import Op

_MAX_MATCHES: Final = 1000
_MAX_SELECTIONS: Final = 64
"""Each is nested in the next, and clients limit how deep JSON may nest."""
_KINDS: Final = {
    Category.MODULE: types.SymbolKind.Module,
    Category.FUNCTION: types.SymbolKind.Function,
    Category.ROUTINE: types.SymbolKind.Interface,
    Category.RECIPE: types.SymbolKind.Constructor,
    Category.GLOBAL: types.SymbolKind.Variable,
    Category.CONSTRUCT: types.SymbolKind.Struct,
    Category.LOOP: types.SymbolKind.Operator,
}


def json_symbol(opened: OpenDocument, op: Op, detail: str) -> Json:
    extent, name = op.ranges([op.parsed.span, head(op).span])
    return {
        "name": title_of(op),
        "kind": _KINDS[category_of(op)].value,
        "detail": detail,
        "range": opened.json_range(extent),
        "selectionRange": opened.json_range(name),
    }


def _flat_symbol(opened: OpenDocument, op: Op) -> Json:
    container = next((title_of(outer) for outer in op.ancestors() if outer.parsed.symbol), "")
    return {
        "name": title_of(op),
        "kind": _KINDS[category_of(op)].value,
        "location": opened.json_location(head(op).range),
        "containerName": container,
    }


def _nested_outline(opened: OpenDocument) -> Steps:
    """Written piece by piece: one module may hold everything."""
    pieces, depth = ["["], -1
    for heading in outline(opened.document, opened.settings.device_type):
        if heading:
            ended, depth = depth - heading.depth + 1, heading.depth
            symbol = encode(json_symbol(opened, heading.op, heading.detail))
            pieces.append(f'{"]}" * ended}{"," if ended else ""}{symbol[:-1]},"children":[')
        yield
    return "".join([*pieces, "]}" * (depth + 1), "]"])


def _flat_outline(opened: OpenDocument) -> Iterator[Json | None]:
    for heading in outline(opened.document, opened.settings.device_type):
        yield _flat_symbol(opened, heading.op) if heading else None


def _search(documents: list[OpenDocument], query: str) -> Iterator[Json | None]:
    room = _MAX_MATCHES
    for opened in documents:
        for op in symbols_matching(opened.document, query):
            yield _flat_symbol(opened, op) if op else None
            room -= op is not None
            if not room:
                return


def _json_selection(opened: OpenDocument, at: types.Position) -> Json:
    found: Json = {}
    for extent in reversed(selections(opened.document, opened.position(at))[:_MAX_SELECTIONS]):
        found = {"range": opened.json_range(extent)} | ({"parent": found} if found else {})
    return found


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def symbols(opened: OpenDocument, _: types.DocumentSymbolParams) -> Job:
        if server.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
            return Job(_nested_outline(opened), opened.uri)
        return Job(list_in_steps(lambda: _flat_outline(opened)), opened.uri)

    @server.feature(types.WORKSPACE_SYMBOL)
    def search(params: types.WorkspaceSymbolParams) -> Job:
        return Job(list_in_steps(lambda: _search([*server.documents.values()], params.query)), None)

    @server.lists(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def folding(opened: OpenDocument, _: types.FoldingRangeParams) -> Iterator[Json | None]:
        for fold in folds(opened.document):
            if fold:
                kind = {"kind": types.FoldingRangeKind.Comment.value} if fold.is_comment else {}
                yield {"startLine": fold.first, "endLine": fold.last, **kind}
            else:
                yield None

    @server.answers(types.TEXT_DOCUMENT_SELECTION_RANGE)
    def selection(opened: OpenDocument, params: types.SelectionRangeParams) -> list[Json]:
        return [_json_selection(opened, at) for at in params.positions]
