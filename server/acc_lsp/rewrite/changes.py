"""A change as a fix holds it: a function that builds the edits when they are asked for."""

from collections.abc import Callable

from acc_lsp.analysis.index import Index
from acc_lsp.dialect.releases import OLDEST
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

Edits = Callable[[Buffer], list[TextEdit]]


def rewriting(change: Callable[[Builder], object], index: Index | None = None) -> Edits:
    """It gives no edits if the change cannot be made.

    The index matters only for new ops, which take its release and its aliases.
    """

    def edits(buffer: Buffer) -> list[TextEdit]:
        builder = Builder.following(index, buffer) if index else Builder(buffer, OLDEST)
        try:
            change(builder)
            return builder.commit()
        except RewriteError:
            return []

    return edits


def setting(op: Op, name: str, value: str | None) -> Edits:
    """Sets an attribute, wherever the op writes it, or with None removes it."""

    def change(builder: Builder) -> None:
        attributes = builder.edit(op).attributes
        if value is None:
            attributes.pop(name, None)
        else:
            attributes[name] = value

    return rewriting(change)
