"""Links from `loc(...)` to the source program's files."""

import os.path
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path

from acc_lsp.analysis.sources import SourceLine
from acc_lsp.ide.locations import source_links
from acc_lsp.lsp.documents import Json, OpenDocument, path_of
from acc_lsp.lsp.jobs import Job, encode, joined_in_steps
from acc_lsp.lsp.movable import Movable, by_lines
from acc_lsp.lsp.server import Server


def source_uri(server: Server, opened: OpenDocument, path: str) -> str | None:
    """A path is tried from the document's folder and the workspace's. If the file was compiled
    elsewhere, one of its name beside the document will do."""
    # On Windows, even asking whether a `\\host\share` path exists would contact that host.
    if path.replace("\\", "/").startswith("//") or not path.isprintable():
        return None
    document = path_of(opened.uri)
    beside = [document.parent] if document else []
    roots = map(path_of, [*server.workspace.folders, server.workspace.root_uri or ""])
    candidates = [folder / path for folder in (*beside, *filter(None, roots))]
    candidates += [Path(path)] if Path(path).is_absolute() else []
    candidates += [folder / Path(path).name for folder in beside]
    found = next(filter(os.path.isfile, candidates), candidates[0] if candidates else None)
    return from_fs_path(os.path.normpath(found)) if found else None


def source_location(server: Server, opened: OpenDocument, source: SourceLine) -> Json | None:
    uri = source_uri(server, opened, source.path)
    at = {"line": max(source.line - 1, 0), "character": max(source.column - 1, 0)}
    return {"uri": uri, "range": {"start": at, "end": at}} if uri else None


def _links(server: Server, opened: OpenDocument) -> Iterator[str]:
    uri_of = cache(partial(source_uri, server, opened))

    def encoded(first: int, last: int) -> Movable:
        links = [
            {
                "range": opened.json_range(extent),
                "target": f"{uri}#L{max(line, 1)},{max(column, 1)}",
            }
            for extent, (path, line, column) in source_links(opened.document, first, last)
            if (uri := uri_of(path))
        ]
        return Movable(encode(links)[1:-1], first)

    return (piece.at(line) for line, piece in by_lines(opened, "links", encoded))


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    def links(opened: OpenDocument, _: types.DocumentLinkParams) -> Job:
        return Job(joined_in_steps(_links(server, opened)), opened.uri)
