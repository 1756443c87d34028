"""An open document, and conversions between its positions and the protocol's."""

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, Final

from lsprotocol import types
from pygls.uris import to_fs_path

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.review import Review
from acc_lsp.dialect.releases import AUTO
from acc_lsp.project.settings import Settings
from acc_lsp.text.encodings import from_units, to_units
from acc_lsp.text.positions import Position, Range, TextEdit

Json = dict[str, Any]
"""Answers are plain JSON: building and converting lsprotocol's objects takes ten times as long."""

_LAZY_LINES: Final = 500


def path_of(uri: str) -> Path | None:
    """None for a document that is not a file."""
    path = to_fs_path(uri)
    return Path(path) if path else None


class OpenDocument:
    def __init__(self, item: types.TextDocumentItem, encoding: str, settings: Settings) -> None:
        self.uri = item.uri
        self.version = item.version
        self.encoding = encoding
        self.document = Document(item.text, settings.llvm, lazy_from=_LAZY_LINES)
        self.cursor_line = 0
        """Of the latest position that the editor has sent."""
        self.pieces: dict[Hashable, Any] = {}
        """What `movable` keeps of earlier answers."""
        self.review = Review(self.document, settings.selection)
        self.build_release = AUTO
        """That of the user's build, which stands in for `auto`."""
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        self.document.set_release(self.build_release if settings.llvm == AUTO else settings.llvm)
        self.review.selection = settings.selection
        path = path_of(self.uri)
        self.is_excluded = path is not None and settings.excludes(path)

    def diagnostics(self) -> list[Diagnostic]:
        """Those that the user should see."""
        return [] if self.is_excluded else self.review.diagnostics()

    def change(self, change: types.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, types.TextDocumentContentChangePartial):
            self.review.edit(self.range(change.range), change.text)
        else:
            self.review.edit(self.document.buffer.whole, change.text)

    def position(self, position: types.Position) -> Position:
        """Past the end of its line or of the text, the end."""
        buffer = self.document.buffer
        self.cursor_line, column = position.line, position.character
        if position.line < len(buffer.lines):
            column = from_units(buffer.lines[position.line], column, self.encoding)
        return buffer.clamp(Position(position.line, column))

    def range(self, extent: types.Range) -> Range:
        return Range(self.position(extent.start), self.position(extent.end))

    def json_position(self, position: Position) -> Json:
        line, column = position
        return {
            "line": line,
            "character": to_units(self.document.buffer.lines[line], column, self.encoding),
        }

    def json_range(self, extent: Range) -> Json:
        return {"start": self.json_position(extent.start), "end": self.json_position(extent.end)}

    def json_location(self, extent: Range) -> Json:
        return {"uri": self.uri, "range": self.json_range(extent)}

    def json_edits(self, edits: Iterable[TextEdit]) -> list[Json]:
        return [{"range": self.json_range(edit.range), "newText": edit.text} for edit in edits]
