"""Keeps the garbage collector off large trees, and gives their memory back when they go."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from acc_lsp.analysis.document import collector_paused
from acc_lsp.dialect.grammar import READER
from acc_lsp.lsp.server import Server

_BULK_OBJECTS: Final = 30_000
_BULK_LINES: Final = 5000
_REMEMBERED_TEMPLATES: Final = 3000


@contextmanager
def reading(server: Server, *, is_first: bool) -> Iterator[None]:
    """Around the work that brings a document's tree and findings up to date."""
    with collector_paused():
        yield
        if gc.get_count()[0] > _BULK_OBJECTS:
            # Scanning a large tree would pause the server for a tenth of a second at a time.
            gc.freeze()
            if not is_first:
                dropped(server, _BULK_LINES)
    if not is_first:
        READER.trim(_REMEMBERED_TEMPLATES)


def dropped(server: Server, lines: int) -> None:
    """A tree is full of cycles, so a frozen one stays until we collect it."""

    def collect() -> None:
        server.dropped_lines = 0
        gc.unfreeze()
        gc.collect()
        gc.freeze()

    READER.trim(_REMEMBERED_TEMPLATES)
    server.dropped_lines += lines
    if server.dropped_lines >= _BULK_LINES:
        server.urgent[__name__] = collect
