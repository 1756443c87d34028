"""What features ask of the editor: to show a message, a place, a text or progress, or to edit."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import Final

from lsprotocol import types
from pygls.uris import from_fs_path

from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.server import Server, request_failed
from acc_lsp.text.positions import TextEdit

_MAX_NAME: Final = 120
_MAX_TEXTS: Final = 100
"""The oldest generated text is removed to make room for another."""

_tokens: Final = count()


def _without_links(text: str) -> str:
    """VS Code would make `[text](target)` in a message a link."""
    return text.replace("](", "] (")


def show_message(
    server: Server, text: str, kind: types.MessageType = types.MessageType.Info
) -> None:
    server.window_show_message(types.ShowMessageParams(kind, _without_links(text)))


def ask(
    server: Server, text: str, kind: types.MessageType, choices: Mapping[str, Callable[[], object]]
) -> None:
    """A message with buttons, by title. Does not wait: the user may never answer."""

    def take(chosen: types.MessageActionItem | None) -> None:
        if chosen and chosen.title in choices:
            choices[chosen.title]()

    items = [types.MessageActionItem(title) for title in choices]
    question = types.ShowMessageRequestParams(kind, _without_links(text), items)
    server.window_show_message_request(question, take)


def show_location(server: Server, uri: str, extent: Json | None = None) -> None:
    """A client that cannot be told to open a document gets its name."""
    if server.supports("window.show_document.support"):
        selection = server.protocol.converter.structure(extent, types.Range) if extent else None
        server.window_show_document(types.ShowDocumentParams(uri, None, True, selection))
    else:
        line = f", line {extent['start']['line'] + 1}" if extent else ""
        show_message(server, f"acc-lsp: see {uri}{line}")


class _Texts:
    """A folder that only the user can read, which goes when the server ends."""

    def __init__(self, server: Server) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="acc-lsp-"))
        self._count = 0
        server.loop.at_exit(partial(shutil.rmtree, self._folder, ignore_errors=True))

    def add(self, name: str, text: str) -> Path:
        self._count += 1
        shutil.rmtree(self._folder / str(self._count - _MAX_TEXTS), ignore_errors=True)
        path = self._folder / str(self._count) / re.sub(r"[^\w.@+-]", "_", name)[-_MAX_NAME:]
        path.parent.mkdir(parents=True)
        path.write_text(text, encoding="utf-8", errors="replace", newline="")
        return path


_texts_of: Final = cache(_Texts)


def text_uri(server: Server, name: str, text: str) -> str:
    """Puts a generated text where any editor can open it. The name's extension is its language."""
    return str(from_fs_path(str(_texts_of(server).add(name, text))))


def show_text(server: Server, name: str, text: str, line: int = 0) -> str:
    """Opens a generated text at a line, and returns its URI."""
    uri, at = text_uri(server, name, text), {"line": line, "character": 0}
    show_location(server, uri, {"start": at, "end": at})
    return uri


def apply_edits(
    server: Server, opened: OpenDocument, edits: Iterable[TextEdit], label: str
) -> None:
    """Does not wait. If the editor declines, the user is told."""
    if not server.supports("workspace.apply_edit"):
        raise request_failed("this editor does not take edits from a server")

    def report(result: types.ApplyWorkspaceEditResult) -> None:
        if not result.applied:
            reason = result.failure_reason or "the editor declined the edit"
            show_message(server, f"acc-lsp: {label}: {reason}", types.MessageType.Warning)

    edit = server.protocol.converter.structure(
        server.workspace_edit(opened, edits), types.WorkspaceEdit
    )
    server.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit, label), report)


class Progress:
    def __init__(self, server: Server, title: str) -> None:
        self._bars = server.work_done_progress
        self._token = f"acc-lsp-{next(_tokens)}"
        self._title = title
        self._last: tuple[int | None, str | None] = (None, None)
        self._is_shown = self._has_ended = False
        if server.supports("window.work_done_progress"):
            params = types.WorkDoneProgressCreateParams(self._token)
            server.window_work_done_progress_create(params).add_done_callback(self._begin)

    def _begin(self, created: Future[None]) -> None:
        if not created.cancelled() and created.exception() is None:
            percentage, message = self._last
            begin = types.WorkDoneProgressBegin(self._title, message=message, percentage=percentage)
            self._bars.begin(self._token, begin)
            self._is_shown = True
            if self._has_ended:
                self.end()

    def report(self, percentage: int | None = None, message: str | None = None) -> None:
        """Sends nothing unless something has changed, so it may be called at every step."""
        if self._is_shown and self._last != (percentage, message):
            report = types.WorkDoneProgressReport(message=message, percentage=percentage)
            self._bars.report(self._token, report)
        self._last = (percentage, message)

    def end(self) -> None:
        if self._is_shown:
            self._bars.end(self._token, types.WorkDoneProgressEnd())
        self._is_shown, self._has_ended = False, True


@contextmanager
def progress(server: Server, title: str) -> Iterator[Progress]:
    """Use inside work in steps: the bar also ends when that is cancelled."""
    bar = Progress(server, title)
    try:
        yield bar
    finally:
        bar.end()
