"""Formatting of a document, of a range, and on typing `}`.

The editor's tab size does not count, so that the result is the one that CI expects.
"""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server
from acc_lsp.rewrite.formatting.text import Changes, changes_between, changes_for_brace, edit_of


def _edits(opened: OpenDocument, steps: Iterable[Changes]) -> Iterator[Json | None]:
    lines = opened.document.buffer.lines
    for changes in steps:
        yield None
        edits = (edit_of(number, lines[number], text) for number, text in changes)
        for edit in edits:
            if edit.text or edit.range.start != edit.range.end:
                yield from opened.json_edits([edit])


def register(server: Server) -> None:
    @server.lists(types.TEXT_DOCUMENT_FORMATTING)
    def whole(opened: OpenDocument, _: object) -> Iterator[Json | None]:
        document = opened.document
        return _edits(opened, changes_between(document, 0, len(document.buffer.lines)))

    @server.lists(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    def selected(
        opened: OpenDocument, params: types.DocumentRangeFormattingParams
    ) -> Iterator[Json | None]:
        start, end = opened.range(params.range)
        last = end.line - 1 if end.column == 0 and end.line > start.line else end.line
        return _edits(opened, changes_between(opened.document, start.line, last))

    @server.lists(types.TEXT_DOCUMENT_ON_TYPE_FORMATTING)
    def typed(
        opened: OpenDocument, params: types.DocumentOnTypeFormattingParams
    ) -> Iterator[Json | None]:
        line = opened.position(params.position).line
        is_first_on_line = opened.document.buffer.lines[line].lstrip().startswith("}")
        return _edits(opened, changes_for_brace(opened.document, line) if is_first_on_line else ())
