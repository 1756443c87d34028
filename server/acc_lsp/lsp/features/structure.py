"""The outline, workspace symbols, folding and selection ranges."""

from collections.abc import Iterator
from typing import Final

from lsprotocol import types

from acc_lsp.analysis.index import Index
from acc_lsp.ide.folding import folds
from acc_lsp.ide.outline import (
    Category,
    category_of,
    detail_of,
    is_heading,
    symbols_matching,
    title_of,
)
from acc_lsp.ide.places import head
from acc_lsp.ide.selection_ranges import selections
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.jobs import Job, Steps, encode, list_in_steps, paced
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.movable import LONG_BODY, Movable
from acc_lsp.lsp.programs import programs_of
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
    return {
        "name": title_of(op),
        "kind": _KINDS[category_of(op)].value,
        "location": opened.json_location(head(op).range),
        "containerName": _container(op),
    }


def _container(op: Op) -> str:
    return next((title_of(outer) for outer in op.ancestors() if outer.parsed.symbol), "")


class _Outline:
    """Encodes an outline. What it has encoded of a module's member is kept until that changes."""

    def __init__(self, opened: OpenDocument, *, is_nested: bool) -> None:
        self._opened = opened
        self._is_nested = is_nested
        self._device = opened.settings.device_type
        self._kind = "outline", self._device
        self._earlier: dict[object, Movable] = opened.pieces.setdefault(self._kind, {})
        self._now: dict[object, Movable] = {}

    def steps(self) -> Steps:
        pieces: list[str] = []
        for section in self._opened.document.sections:
            pieces += yield from self._members(section.root.ops, section.index)
        self._opened.pieces[self._kind] = self._now
        return f"[{','.join(pieces)}]"

    def _members(self, ops: list[Op], index: Index) -> Pausing[list[str]]:
        pieces: list[str] = []
        for op in paced(ops):
            if op is None:
                yield None
            elif not (op.regions or is_heading(op)):
                continue
            elif kept := self._kept(op, index):
                pieces.append(kept.at(op.line))
            else:
                inside = [one for region in op.regions for one in region.ops]
                pieces.append(self._around(op, index, (yield from self._members(inside, index))))
        return list(filter(None, pieces))

    def _kept(self, op: Op, index: Index) -> Movable | None:
        def encoded() -> Movable:
            return Movable(self._whole(op, index), op.line)

        bodies = index.bodies
        # A flat symbol names its container.
        around = None if self._is_nested else _container(op)
        if not (op.regions or op.height):
            key = op, bodies.era, around
            self._now[key] = self._earlier[key] = self._earlier.get(key) or encoded()
            return self._now[key]
        body = bodies.of(op)
        is_short = op.height < LONG_BODY
        return bodies.answer(body, (self._kind, around), encoded) if body and is_short else None

    def _whole(self, op: Op, index: Index) -> str:
        inside = [one for region in op.regions for one in region.ops if one.regions or one.symbol]
        return self._around(
            op, index, list(filter(None, [self._whole(one, index) for one in inside]))
        )

    def _around(self, op: Op, index: Index, children: list[str]) -> str:
        if not is_heading(op):
            return ",".join(children)
        if not self._is_nested:
            return ",".join([encode(_flat_symbol(self._opened, op)), *children])
        symbol = encode(json_symbol(self._opened, op, detail_of(op, index, self._device)))
        return f'{symbol[:-1]},"children":[{",".join(children)}]}}'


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
        nests = server.supports(
            "text_document.document_symbol.hierarchical_document_symbol_support"
        )
        if opened.document.is_dump:
            from acc_lsp.lsp.dump_outline import dump_outline

            passes = list_in_steps(lambda: dump_outline(opened, is_nested=bool(nests)))
            return Job(passes, opened.uri)
        return Job(_Outline(opened, is_nested=bool(nests)).steps(), opened.uri)

    @server.feature(types.WORKSPACE_SYMBOL)
    def search(params: types.WorkspaceSymbolParams) -> Job:
        def found() -> Iterator[Json | None]:
            documents = [*server.documents.values(), *programs_of(server).closed()]
            return _search(documents, params.query)

        return Job(list_in_steps(found), None)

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
