"""The features of a lit test's comments, whose code only a file with `RUN` lines imports."""

from typing import TYPE_CHECKING

from acc_lsp.analysis.document import Document
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.loop import Pausing
from acc_lsp.text.positions import Position, Range

if TYPE_CHECKING:
    from acc_lsp.ide.completion.choice import Completions
    from acc_lsp.ide.hover import Hover
    from acc_lsp.ide.lit.names import Named


def is_in_test_comment(document: Document, position: Position) -> bool:
    return "//" in document.buffer.lines[position.line][: position.column] and bool(document.script)


def name_in(document: Document, position: Position) -> "Named | None":
    if not is_in_test_comment(document, position):
        return None
    from acc_lsp.ide.lit.names import named_at

    return named_at(document, position)


def definitions_in(document: Document, position: Position) -> list[Range]:
    if not is_in_test_comment(document, position):
        return []
    from acc_lsp.ide.lit.navigation import definitions_in_comments

    return definitions_in_comments(document, position)


def hover_in(opened: OpenDocument, position: Position) -> Pausing["Hover | None"]:
    from acc_lsp.ide.lit.hover import hover_in_comments
    from acc_lsp.lsp.build_passes import build_passes

    build = yield from build_passes(opened, position.line)
    return hover_in_comments(opened.document, position, build)


def completions_in(opened: OpenDocument, position: Position) -> Pausing["Completions | None"]:
    from acc_lsp.ide.lit.completion import completions_in_comments
    from acc_lsp.lsp.build_passes import build_passes

    build = yield from build_passes(opened, position.line)
    return completions_in_comments(opened.document, position, build)
