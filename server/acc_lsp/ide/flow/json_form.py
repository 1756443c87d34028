"""A document's data flow as JSON, for `acc-lsp report` and for editors."""

from collections.abc import Callable, Generator
from typing import Any

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.names import demangled, function_name, source_line
from acc_lsp.analysis.regions import function_around
from acc_lsp.dialect import traits as t
from acc_lsp.ide.flow.call_graph import device_calls
from acc_lsp.ide.flow.explanation import Explanation, Moment, explain, level_of
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range

Json = dict[str, Any]


def functions_of(document: Document, position: Position | None = None) -> list[tuple[Op, Index]]:
    """The one at a position, or else all that use OpenACC."""
    if position is None:
        return [
            (function, section.index)
            for section in document.sections
            for function in sorted(
                section.index.calls.functions_with_acc(), key=lambda op: op.start
            )
        ]
    op = document.op_at(position)
    function = function_around(op) if op else None
    return [(function, document.section_at(position.line).index)] if function else []


def data_flow(
    document: Document, json_range: Callable[[Range], Json], position: Position | None = None
) -> Generator[None, None, Json]:
    """It pauses between functions."""
    functions, nodes, edges = [], dict[Op, Json](), []
    by_index: dict[Index, list[Op]] = {}
    for function, index in functions_of(document, position):
        by_index.setdefault(index, []).append(function)
        if found := explain(function, index):
            functions.append(_Writer(index, json_range).function(found))
        yield
    for index, own in by_index.items():
        writer = _Writer(index, json_range)
        for edge in device_calls(own, index):
            for op in edge[:2]:
                if op not in nodes:
                    nodes[op] = {"id": len(nodes), **writer.node(op)}
            ends = {"from": nodes[edge.caller]["id"], "to": nodes[edge.callee]["id"]}
            edges.append({**ends, "level": edge.level, "range": writer.range(edge.call)})
            yield
    return {"functions": functions, "callGraph": {"nodes": [*nodes.values()], "edges": edges}}


class _Writer:
    def __init__(self, index: Index, json_range: Callable[[Range], Json]) -> None:
        self._index = index
        self._json_range = json_range

    def range(self, op: Op) -> Json:
        return self._json_range(op.range(op.parsed.title_span))

    def _place(self, op: Op) -> Json:
        return {"range": self.range(op), "source": source_line(op, self._index)}

    def node(self, op: Op) -> Json:
        if op.parsed.traits & t.COMPUTE:
            return {"name": op.name, "kind": "construct", "level": None, "range": self.range(op)}
        level = level_of(op, self._index)
        return {
            "name": function_name(op),
            "kind": "function",
            "level": level,
            "range": self.range(op),
        }

    def function(self, found: Explanation) -> Json:
        function, place = found.function, self._place
        return {
            "name": function_name(function),
            "symbol": function.symbol or "",
            **place(function),
            "variables": [
                {
                    "name": timeline.name,
                    "range": self.range(timeline.definition),
                    "events": [self._event(moment) for moment in timeline.moments],
                }
                for timeline in found.timelines
            ],
            "constructs": [
                {
                    "name": op.name,
                    **place(op),
                    "variables": [
                        {
                            "name": use.name,
                            "clause": use.clause,
                            "implicit": use.is_implicit,
                            "why": use.why,
                            "effects": [moment.text for moment in use.effects],
                        }
                        for use in uses
                    ],
                }
                for op, uses in found.constructs.items()
            ],
            "loops": [
                {"levels": levels, "mode": mode, **place(op)} for op, levels, mode in found.loops
            ],
            "calls": [
                {"callee": demangled(callee), "routine": routine, **place(op)}
                for op, callee, routine in found.calls
            ],
        }

    def _event(self, moment: Moment) -> Json:
        event = moment.event
        return {
            "order": moment.order,
            "kind": event.kind,
            "side": event.side.value,
            "text": moment.text,
            "mapped": event.is_mapped,
            "latest": event.latest,
            "queue": event.queue,
            "fault": moment.fault,
            **self._place(moment.op),
        }
