"""The outline of a pass dump: its passes, and under each the symbols of the module."""

from collections.abc import Iterator
from typing import Final

from lsprotocol import types

from acc_lsp.ide.dumps.history import Stage, read_stages, stages
from acc_lsp.ide.dumps.items import op_name
from acc_lsp.ide.markdown import shortened
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.text.positions import Position, Range

_MAX_NAME: Final = 200
_MAX_SYMBOLS: Final = 20_000
"""Past this, only those that a pass has changed are listed."""


def _symbol(opened: OpenDocument, name: str, detail: str, kind: int, lines: range) -> Json:
    def through(last: int) -> Json:
        end = Position(last, len(opened.document.buffer.line(last)))
        return opened.json_range(Range(Position(lines[0], 0), end))

    places = {"range": through(lines[-1]), "selectionRange": through(lines[0])}
    return {"name": shortened(name, _MAX_NAME), "detail": detail, "kind": kind, **places}


def _children(opened: OpenDocument, stage: Stage, *, only_changed: bool) -> Iterator[Json]:
    earlier = {item.key: item.lines for item in stage.before or stage.items}
    for item in stage.items:
        old, name = earlier.get(item.key), item.key[0]
        detail = "" if stage.is_same or old == item.lines else "changed" if old else "new"
        if name.startswith("@") and (detail or not only_changed):
            is_function = op_name(item.lines[0]).endswith("func")
            kind = types.SymbolKind.Function if is_function else types.SymbolKind.Variable
            lines = range(item.line, item.line + len(item.lines))
            yield _symbol(opened, name, detail, kind.value, lines)


def dump_outline(opened: OpenDocument, *, is_nested: bool) -> Iterator[Json | None]:
    """None is no symbol, only a chance to pause."""
    yield from read_stages(opened.document)
    found = stages(opened.document)
    only_changed = sum(len(stage.items) for stage in found) > _MAX_SYMBOLS
    for stage in found:
        # Many editors show no `detail` in a list of symbols.
        name = f"{stage.title} ({stage.mark})" if stage.mark else stage.title
        lines = range(stage.first - 1, stage.stop)
        symbol = _symbol(opened, name, "", types.SymbolKind.Event.value, lines)
        children = [] if stage.is_fragment else _children(opened, stage, only_changed=only_changed)
        if is_nested:
            yield symbol | {"children": list(children)}
            continue
        for one in (symbol, *children):
            location = {"uri": opened.uri, "range": one["selectionRange"]}
            container = "" if one is symbol else symbol["name"]
            yield {
                "name": one["name"],
                "kind": one["kind"],
                "location": location,
                "containerName": container,
            }
