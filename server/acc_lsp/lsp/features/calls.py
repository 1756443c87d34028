"""Call hierarchy."""

from collections.abc import Callable

from lsprotocol import types

from acc_lsp.analysis.index import Index
from acc_lsp.ide.calls import Calls, calls_from, calls_to, function_at
from acc_lsp.ide.outline import title_of
from acc_lsp.lsp.across_files import defined, elsewhere
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.features.structure import json_symbol
from acc_lsp.lsp.programs import programs_of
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
    def named(item: types.CallHierarchyItem) -> tuple[OpenDocument, Op] | None:
        opened = programs_of(server).document(item.uri)
        function = _function(opened, item) if opened else None
        return defined(server, opened, function) if opened and function else None

    def listed(
        opened: OpenDocument, function: Op, find: Callable[[Op, Index], list[Calls]], key: str
    ) -> list[Json]:
        index = opened.document.section_at(function.line).index
        return [
            {
                key: _item(*defined(server, opened, calls.other), calls.side),
                "fromRanges": [opened.json_range(extent) for extent in calls.ranges],
            }
            for calls in find(function, index)
        ]

    @server.answers(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
    def prepare(
        opened: OpenDocument, params: types.CallHierarchyPrepareParams
    ) -> list[Json] | None:
        function = function_at(opened.document, opened.position(params.position))
        return [_item(*defined(server, opened, function))] if function else None

    @server.feature(types.CALL_HIERARCHY_INCOMING_CALLS)
    def incoming(params: types.CallHierarchyIncomingCallsParams) -> list[Json]:
        if (found := named(params.item)) is None:
            return []
        callees = [found, *((member, one.op) for member, one in elsewhere(server, *found))]
        return [calls for callee in callees for calls in listed(*callee, calls_to, "from")]

    @server.feature(types.CALL_HIERARCHY_OUTGOING_CALLS)
    def outgoing(params: types.CallHierarchyOutgoingCallsParams) -> list[Json]:
        found = named(params.item)
        return listed(*found, calls_from, "to") if found else []
