"""Definition, references, highlight and implementation."""

from collections.abc import Iterator

from lsprotocol import types

from acc_lsp.ide.families import implementations
from acc_lsp.ide.locations import source_under
from acc_lsp.ide.names import Mention, mention_at
from acc_lsp.ide.occurrences import occurrences
from acc_lsp.ide.places import carets_at, head
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.features.sources import source_location
from acc_lsp.lsp.server import Server


def _occurrences(opened: OpenDocument, at: types.Position) -> Iterator[Mention | None]:
    position = opened.position(at)
    if mention := mention_at(opened.document, position):
        yield from occurrences(mention, opened.document.section_at(position.line).index)


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_DEFINITION)
    def definition(opened: OpenDocument, params: types.DefinitionParams) -> list[Json] | None:
        position = opened.position(params.position)
        if mention := mention_at(opened.document, position):
            return [opened.json_location(mention.definition.range)] if mention.definition else None
        for _, source in filter(None, map(source_under, carets_at(opened.document, position))):
            location = source_location(server, opened, source)
            return [location] if location else None
        return None

    @server.lists(types.TEXT_DOCUMENT_REFERENCES)
    def references(opened: OpenDocument, params: types.ReferenceParams) -> Iterator[Json | None]:
        for found in _occurrences(opened, params.position):
            if found and (params.context.include_declaration or found.place != found.definition):
                yield opened.json_location(found.place.range)
            yield None

    @server.lists(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def highlight(
        opened: OpenDocument, params: types.DocumentHighlightParams
    ) -> Iterator[Json | None]:
        kinds = types.DocumentHighlightKind
        for found in _occurrences(opened, params.position):
            if found:
                kind = kinds.Write if found.place == found.definition else kinds.Read
                yield {"range": opened.json_range(found.place.range), "kind": kind.value}
            yield None

    @server.answers(types.TEXT_DOCUMENT_IMPLEMENTATION)
    def implementation(opened: OpenDocument, params: types.ImplementationParams) -> list[Json]:
        copies = implementations(opened.document, opened.position(params.position))
        return [opened.json_location(head(copy).range) for copy in copies]
