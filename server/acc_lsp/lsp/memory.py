"""Keeps the garbage collector off large trees, and gives their memory back when they go."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from acc_lsp.analysis.document import collector_paused
from acc_lsp.dialect.grammar import READER
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.server import Server

_BULK_OBJECTS: Final = 20_000
"""So many at once are a tree, and no garbage."""
_BULK_LINES: Final = 5000
_REMEMBERED_TEMPLATES: Final = 3000
_LINES_PER_TEMPLATE: Final = 5
"""An open text's own templates are not forgotten: its bodies are read again and again."""
_BODIES_IN_USE: Final = 12
_TIDY_SECONDS: Final = 5
_STEP_SECONDS: Final = 0.005


@contextmanager
def reading(*, is_first: bool = False) -> Iterator[None]:
    """Around the work that brings a document's tree and findings up to date.

    The first reading of a text drops nothing that only the collector could free.
    """
    with collector_paused():
        yield
        new_objects = gc.get_count()[0]
        if new_objects > gc.get_threshold()[0]:
            if new_objects < _BULK_OBJECTS and not is_first:
                gc.collect(0)
            # Scanning a large tree would pause the server for a tenth of a second at a time.
            gc.freeze()


def watch(server: Server, opened: OpenDocument) -> None:
    """Now and then drops the trees that requests and edits have left behind."""
    checker = opened.review.checker

    def tidy() -> None:
        # A request that is half answered may hold any op.
        is_free = not (server.protocol.jobs or server.loop.has_work or opened.is_excluded)
        has_more = is_free and checker.put_away_unused(_BODIES_IN_USE)
        server.loop.call_later(
            (watch, opened.uri), _STEP_SECONDS if has_more else _TIDY_SECONDS, tidy
        )

    server.loop.call_later((watch, opened.uri), _TIDY_SECONDS, tidy)


def edited(server: Server, opened: OpenDocument) -> None:
    lines, opened.document.dropped_lines = opened.document.dropped_lines, 0
    _dropped(server, lines)


def closed(server: Server, opened: OpenDocument) -> None:
    server.loop.cancel((watch, opened.uri))
    _dropped(server, len(opened.document.buffer.lines) + opened.document.dropped_lines)


def _dropped(server: Server, lines: int) -> None:
    """A tree is full of cycles, so a frozen one stays until we collect it."""

    def collect() -> None:
        server.dropped_lines = 0
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    still_open = sum(len(opened.document.buffer.lines) for opened in server.documents.values())
    READER.trim(_REMEMBERED_TEMPLATES + still_open // _LINES_PER_TEMPLATE)
    server.dropped_lines += lines
    if server.dropped_lines >= _BULK_LINES:
        server.urgent[__name__] = collect
