"""Code lenses from all features, and the command of those that lead to other places."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Final

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from acc_lsp.lsp import schemas
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server
from acc_lsp.lsp.window import ask, show_location, show_message
from acc_lsp.text.positions import Range

GO_TO: Final = "acc-lsp.goTo"
SHOW_LOCATIONS: Final = "acc-lsp.showLocations"
"""The client's own command with the same arguments, for one that we cannot tell to show a place."""

_MAX_TITLE: Final = 60

_ARGUMENTS: Final = {
    "type": "array",
    "prefixItems": [
        schemas.STRING,
        schemas.POSITION,
        schemas.array(schemas.record(uri=schemas.STRING, range=schemas.RANGE)),
    ],
    "minItems": 3,
    "maxItems": 3,
}

SCHEMAS: Final = {
    GO_TO: {
        "description": "Opens one of some places, and asks which if there are several. The "
        "arguments are a lens's document, its position, and the places.",
        **schemas.record(arguments=_ARGUMENTS, result={"type": "null"}),
    }
}


def lens(opened: OpenDocument, extent: Range, title: str, command: str, *arguments: object) -> Json:
    """So that it works in any client, the command is the server's, and shows its own result."""
    return {
        "range": opened.json_range(extent),
        "command": {"title": title, "command": command, "arguments": arguments},
    }


def link(opened: OpenDocument, extent: Range, title: str, locations: list[Json]) -> Json:
    """A lens that leads to other places."""
    start = opened.json_position(extent.start)
    return lens(opened, extent, title, GO_TO, opened.uri, start, locations)


def _title(server: Server, location: Json) -> str:
    uri, line = location["uri"], location["range"]["start"]["line"]
    opened = server.documents.get(uri)
    if opened and line < len(opened.document.buffer.lines):
        return f"{line + 1}: {opened.document.buffer.line(line).strip()[:_MAX_TITLE]}"
    return f"{uri}:{line + 1}"


def register(server: Server) -> None:
    @server.lists(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lenses(opened: OpenDocument, _: types.CodeLensParams) -> Iterator[Json | None]:
        server.load_features()
        can_show = server.supports("window.show_document.support")
        for source in server.lens_sources:
            for found in source(opened):
                if found and not can_show and found["command"]["command"] == GO_TO:
                    yield found | {"command": found["command"] | {"command": SHOW_LOCATIONS}}
                else:
                    yield found

    @server.command(GO_TO)
    def go_to(*arguments: Any) -> None:
        try:
            _, _, locations = arguments
            choices = {
                _title(server, one): partial(show_location, server, one["uri"], one["range"])
                for one in locations
            }
        except (KeyError, TypeError, ValueError):
            raise JsonRpcInvalidParams("expected a URI, a position and locations") from None
        if len(choices) > 1:
            ask(server, "Go to", types.MessageType.Info, choices)
        elif choices:
            choices.popitem()[1]()
        else:
            show_message(server, "What this names is not in the file.")
