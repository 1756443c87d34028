"""Keeps the files of each program at hand, open or not, and links the open ones to it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import Final, NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path

from acc_lsp.analysis.linking import File, Program
from acc_lsp.lsp import diagnostics, memory
from acc_lsp.lsp.documents import OpenDocument, path_of
from acc_lsp.lsp.jobs import paced
from acc_lsp.lsp.server import Server
from acc_lsp.project.programs import Group, files_of, group_of
from acc_lsp.project.settings import Settings
from acc_lsp.project.source import SourceError, read_source

_LEAST_SECONDS: Final = 3.0
_PATIENCE: Final = 50
"""The next look at the disk waits this many times as long as the last one took."""


class _Closed(NamedTuple):
    stamp: tuple[int, int]
    member: OpenDocument | None
    """Not open, but it converts positions in the same way. None if it cannot be read."""


class _Linked(NamedTuple):
    members: list[OpenDocument]
    program: Program


class Programs:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._closed: dict[Path, _Closed] = {}
        self._linked: dict[Group, _Linked] = {}
        self._steps: Iterator[None] = iter(())

    def update(self, _: object = None) -> None:
        """In the background. Without the setting, that is all."""
        if self._linked or self._groups():
            self._steps = self._updating()
            self._server.loop.start(Programs, (None for _ in paced(self._steps)))

    def saved(self, uri: str) -> None:
        """The other open files are checked again now, and not at each keystroke."""
        opened = self._server.documents.get(uri)
        for linked in self._linked.values():
            for other in linked.members if opened in linked.members else ():
                if other is not opened and other.document.program is linked.program:
                    self._relink(other, linked.program)
        self.update()

    def members_with(self, document: OpenDocument) -> list[OpenDocument]:
        """Those of its program, with itself. None if it is in no program."""
        return next((one.members for one in self._current() if document in one.members), [])

    def program_of(self, document: OpenDocument) -> Program | None:
        return next((one.program for one in self._current() if document in one.members), None)

    def document(self, uri: str) -> OpenDocument | None:
        """Open or not."""
        if uri in self._server.documents:
            return self._server.documents[uri]
        return next((one for one in self.closed() if path_of(one.uri) == path_of(uri)), None)

    def closed(self) -> list[OpenDocument]:
        self._current()
        return [one.member for one in self._closed.values() if one.member]

    def _current(self) -> list[_Linked]:
        """A request does not wait for the background, but finishes its work."""
        self._server.load_features()
        for _ in self._steps:
            pass
        return list(self._linked.values())

    def _groups(self) -> dict[Group, Settings]:
        """Those of the workspace's folders, and those that have an open document."""
        server = self._server
        roots = list(server.workspace.folders) or filter(None, [server.workspace.root_uri])
        of_roots = [server.settings_for(f"{root.rstrip('/')}/a.mlir") for root in roots]
        groups = {group: settings for settings in of_roots for group in settings.programs}
        for opened in server.documents.values():
            if group := self._group_of(opened):
                groups[group] = opened.settings
        return groups

    @staticmethod
    def _group_of(opened: OpenDocument) -> Group | None:
        path = path_of(opened.uri) if opened.settings.programs else None
        return group_of(path, opened.settings) if path else None

    def _updating(self) -> Iterator[None]:
        started, closed, linked = perf_counter(), dict[Path, _Closed](), dict[Group, _Linked]()
        documents = list(self._server.documents.values())
        by_path = {path.resolve(): one for one in documents if (path := path_of(one.uri))}
        for group, settings in self._groups().items():
            members = [opened for opened in documents if self._group_of(opened) == group]
            for path in files_of(group):
                yield
                if path and (opened := by_path.get(path.resolve())):
                    members += [opened] * (opened not in members)
                elif path:
                    closed[path] = closed.get(path) or self._read(path, settings)
                    members += filter(None, [closed[path].member])
            linked[group] = self._link(group, members)
        self._closed, self._linked = closed, linked
        for opened in self._server.documents.values():
            self._tell(opened)
        if linked:
            seconds = max(_LEAST_SECONDS, _PATIENCE * min(perf_counter() - started, 1))
            self._server.loop.call_later((Programs, "again"), seconds, self.update)

    def _read(self, path: Path, settings: Settings) -> _Closed:
        try:
            status = path.stat()
        except OSError:
            return _Closed((0, 0), None)
        stamp = status.st_mtime_ns, status.st_size
        if path in self._closed and self._closed[path].stamp == stamp:
            return self._closed[path]
        try:
            item = types.TextDocumentItem(
                str(from_fs_path(str(path))), "mlir", 0, read_source(path).text
            )
        except SourceError:
            return _Closed(stamp, None)
        encoding = types.PositionEncodingKind(self._server.workspace.position_encoding).value
        with memory.reading():
            member = OpenDocument(item, encoding, settings)
            member.document.sections  # noqa: B018 - lists its symbols now, in a step of their own
        self._closed[path] = _Closed(stamp, member)
        return self._closed[path]

    def _link(self, group: Group, members: list[OpenDocument]) -> _Linked:
        """The same program as before, unless a file has come, gone or changed on the disk."""
        earlier = self._linked.get(group)
        if earlier and earlier.members == members:
            return earlier
        files: dict[bool, list[File]] = {False: [], True: []}
        for member in members:
            name = (path_of(member.uri) or Path()).name
            files[self._server.documents.get(member.uri) is member].append(
                File(name, member.document)
            )
        return _Linked(members, Program(files[False], files[True]))

    def _tell(self, opened: OpenDocument) -> None:
        group = self._group_of(opened)
        linked = self._linked.get(group) if group else None
        program = linked.program if linked else None
        if program is not opened.document.program:
            self._relink(opened, program)

    def _relink(self, opened: OpenDocument, program: Program | None) -> None:
        opened.document.set_program(program)
        diagnostics.refresh(self._server, opened)


programs_of: Final = cache(Programs)
