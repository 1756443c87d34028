"""Definition, references, highlight and implementation."""

from collections.abc import Iterator

from lsprotocol import types

from acc_lsp.ide.families import implementations
from acc_lsp.ide.locations import source_under
from acc_lsp.ide.names import mention_at
from acc_lsp.ide.occurrences import occurrences
from acc_lsp.ide.places import carets_at, head
from acc_lsp.lsp.across_files import definition_locations, reference_locations
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.features.sources import source_location
from acc_lsp.lsp.in_comments import definitions_in, name_in
from acc_lsp.lsp.server import Server
from acc_lsp.text.positions import Range


def _occurrences(opened: OpenDocument, at: types.Position) -> Iterator[tuple[Range, bool] | None]:
    """Each with whether it is the definition. None is a chance to pause."""
    document, position = opened.document, opened.position(at)
    if named := name_in(document, position):
        yield from named.occurrences
    elif mention := mention_at(document, position):
        for found in occurrences(mention, document.section_at(position.line).index):
            yield found and (found.place.range, found.place == found.definition)


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_DEFINITION)
    def definition(opened: OpenDocument, params: types.DefinitionParams) -> list[Json] | None:
        position = opened.position(params.position)
        if found := definitions_in(opened.document, position):
            return list(map(opened.json_location, found))
        if mention := mention_at(opened.document, position):
            if others := definition_locations(server, opened, mention):
                return others
            return [opened.json_location(mention.definition.range)] if mention.definition else None
        for _, source in filter(None, map(source_under, carets_at(opened.document, position))):
            location = source_location(server, opened, source)
            return [location] if location else None
        return None

    @server.lists(types.TEXT_DOCUMENT_REFERENCES)
    def references(opened: OpenDocument, params: types.ReferenceParams) -> Iterator[Json | None]:
        for found in _occurrences(opened, params.position):
            if found and (params.context.include_declaration or not found[1]):
                yield opened.json_location(found[0])
            yield None
        mention = mention_at(opened.document, opened.position(params.position))
        is_wanted = params.context.include_declaration
        yield from reference_locations(server, opened, mention, with_declarations=is_wanted)

    @server.lists(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def highlight(
        opened: OpenDocument, params: types.DocumentHighlightParams
    ) -> Iterator[Json | None]:
        kinds = types.DocumentHighlightKind
        for found in _occurrences(opened, params.position):
            if found:
                extent, is_definition = found
                kind = kinds.Write if is_definition else kinds.Read
                yield {"range": opened.json_range(extent), "kind": kind.value}
            yield None

    @server.answers(types.TEXT_DOCUMENT_IMPLEMENTATION)
    def implementation(opened: OpenDocument, params: types.ImplementationParams) -> list[Json]:
        copies = implementations(opened.document, opened.position(params.position))
        return [opened.json_location(head(copy).range) for copy in copies]
