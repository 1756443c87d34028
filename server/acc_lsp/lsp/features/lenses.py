"""Code lenses."""

from collections.abc import Iterator
from typing import Final

from lsprotocol import types

from acc_lsp.ide.lenses import Lens, lenses
from acc_lsp.ide.places import head
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server

SHOW_LOCATIONS: Final = "acc-lsp.showLocations"


def _json_lens(opened: OpenDocument, lens: Lens) -> Json:
    extent = opened.json_range(head(lens.op).range)
    targets = [opened.json_location(head(target).range) for target in lens.targets]
    arguments = [opened.uri, extent["start"], targets]
    command = {"title": lens.title, "command": SHOW_LOCATIONS, "arguments": arguments}
    return {"range": extent, "command": command}


def register(server: Server) -> None:
    @server.lists(types.TEXT_DOCUMENT_CODE_LENS, types.CodeLensOptions(resolve_provider=False))
    def code_lenses(opened: OpenDocument, _: types.CodeLensParams) -> Iterator[Json | None]:
        for lens in lenses(opened.document, opened.settings.device_type):
            yield _json_lens(opened, lens) if lens else None
