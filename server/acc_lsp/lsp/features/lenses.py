"""The lenses between functions, their routines and their specialized copies."""

from collections.abc import Iterator

from acc_lsp.ide.lenses import lenses
from acc_lsp.ide.places import head
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.lenses import link
from acc_lsp.lsp.server import Server


def _routine_lenses(opened: OpenDocument) -> Iterator[Json | None]:
    for found in lenses(opened.document, opened.settings.device_type):
        if found:
            targets = [opened.json_location(head(target).range) for target in found.targets]
            yield link(opened, head(found.op).range, found.title, targets)
        else:
            yield None


def register(server: Server) -> None:
    server.lens_sources.append(_routine_lenses)
