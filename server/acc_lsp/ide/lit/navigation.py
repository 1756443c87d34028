"""Where a name in a `RUN` line or a directive leads."""

from acc_lsp.analysis.document import Document
from acc_lsp.ide.lit.names import named_at
from acc_lsp.ide.lit.targets import target_at
from acc_lsp.text.positions import Position, Range


def definitions_in_comments(document: Document, position: Position) -> list[Range]:
    if named := named_at(document, position):
        return named.definitions
    target = target_at(document, position)
    return [target.destination] if target and target.destination else []
