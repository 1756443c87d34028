"""Call hierarchy."""

from collections.abc import Callable

from lsprotocol import types

from acc_lsp.analysis.index import Index
from acc_lsp.ide.calls import Calls, calls_from, calls_to, function_at
from acc_lsp.ide.outline import title_of
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.features.structure import json_symbol
from acc_lsp.lsp.server import Server
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.tree import Op


def _item(opened: OpenDocument, function: Op, side: str = "") -> Json:
    return json_symbol(opened, function, side) | {"uri": opened.uri}


def _function(opened: OpenDocument, item: types.CallHierarchyItem) -> Op | None:
    """An editor keeps its items while the text changes, so the place may be out of date."""
    document, at = opened.document, opened.position(item.selection_range.start)
    found = function_at(document, at)
    if found and title_of(found) == item.name:
        return found
    name = unquote(item.name)
    named = (op for section in document.sections for op in section.index.symbols.definitions[name])
    return min(named, key=lambda op: abs(op.line - at.line), default=None)


def register(server: Server) -> None:
    def listed(
        item: types.CallHierarchyItem, find: Callable[[Op, Index], list[Calls]], key: str
    ) -> list[Json]:
        opened = server.documents.get(item.uri)
        function = _function(opened, item) if opened else None
        if opened is None or function is None:
            return []
        index = opened.document.section_at(function.line).index
        return [
            {
                key: _item(opened, calls.other, calls.side),
                "fromRanges": [opened.json_range(extent) for extent in calls.ranges],
            }
            for calls in find(function, index)
        ]

    @server.answers(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    def prepare(
        opened: OpenDocument, params: types.CallHierarchyPrepareParams
    ) -> list[Json] | None:
        function = function_at(opened.document, opened.position(params.position))
        return [_item(opened, function)] if function else None

    @server.feature(types.CALL_HIERARCHY_INCOMING_CALLS)
    def incoming(params: types.CallHierarchyIncomingCallsParams) -> list[Json]:
        return listed(params.item, calls_to, "from")

    @server.feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
    def outgoing(params: types.CallHierarchyOutgoingCallsParams) -> list[Json]:
        return listed(params.item, calls_from, "to")
