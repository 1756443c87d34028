"""Has the user's own build verify a document when it is opened or saved, or the build changes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from lsprotocol import types

from acc_lsp.dialect.releases import AUTO
from acc_lsp.lsp import diagnostics, features
from acc_lsp.lsp.building import driver_of
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.loop import Pausing, Priority
from acc_lsp.lsp.server import Server
from acc_lsp.lsp.waiting import in_thread
from acc_lsp.lsp.window import show_message
from acc_lsp.toolchain.errors import ToolError

if TYPE_CHECKING:
    from pathlib import Path

    from acc_lsp.toolchain.programs import Program

_WATCH_SECONDS: Final = 2.0
_WATCH: Final = "watch the build"


@dataclass
class _Asked:
    """The build that a document was last shown to."""

    tools: Path
    program: Program | None = None
    stamp: object = None
    """Of the build when it was asked."""
    seen: object = None
    """Of the build at the latest look. Linking takes time, so two looks must agree."""
    problem: str = ""

    def look(self) -> object:
        """None while the program is gone. If there was none, any change of the folder counts."""
        from acc_lsp.toolchain.programs import find_program

        if self.program:
            return find_program(self.tools, self.program.name)
        try:
            return self.tools.stat().st_mtime_ns
        except OSError:
            return None


class _Verdicts:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._asked: dict[str, _Asked] = {}
        self._told: set[str] = set()
        self._is_watching = False

    def ask(self, opened: OpenDocument) -> None:
        """Cancels the document's older run."""
        self.forget(opened.uri)
        if opened.settings.tools is None:
            self._withdraw(opened)
            return
        asked = self._asked[opened.uri] = _Asked(opened.settings.tools)
        # Once the release is known, the first reading of the text need not be done again.
        with suppress(ToolError), driver_of(opened) as driver:
            if driver.has_told_version:
                self._use_release(opened, driver.release())
        self._server.loop.start(
            (_Verdicts, opened.uri), self._verify(opened, asked), Priority.ANSWER
        )
        if not self._is_watching:
            self._watch_later()

    def forget(self, uri: str) -> None:
        self._server.loop.cancel((_Verdicts, uri))
        self._asked.pop(uri, None)

    def configured(self, opened: OpenDocument) -> None:
        asked = self._asked.get(opened.uri)
        if opened.settings.tools != (asked.tools if asked else None):
            self.ask(opened)

    def _verify(self, opened: OpenDocument, asked: _Asked) -> Pausing[None]:
        from acc_lsp.checks.verdict import Verdict, question_of
        from acc_lsp.toolchain.verifier import verify

        document = opened.document
        asked.stamp = asked.look()
        try:
            with driver_of(opened) as driver:
                asked.program = asked.stamp = driver.program
                self._use_release(opened, (yield from in_thread(driver.release)))
                if opened.is_excluded:
                    return
                edits, question = document.edits, question_of(document)
                answers = yield from in_thread(lambda: verify(driver, question.texts))
        except ToolError as error:
            asked.problem = str(error)
            self._tell(asked.problem)
            self._withdraw(opened, keeps_release=asked.program is not None)
            return
        if document.edits == edits:
            opened.review.verdict = verdict = Verdict(document, driver, question, answers)
            diagnostics.refresh(self._server, opened)
            asked.problem = verdict.crash or ""
            self._told.intersection_update(one.problem for one in self._asked.values())
            if verdict.crash:
                self._tell(verdict.crash)

    def _tell(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            show_message(self._server, f"acc-lsp: {problem}", types.MessageType.Warning)

    def _withdraw(self, opened: OpenDocument, *, keeps_release: bool = False) -> None:
        if not keeps_release:
            self._use_release(opened, AUTO)
        if opened.review.verdict is not None:
            opened.review.verdict = None
            diagnostics.refresh(self._server, opened)

    def _use_release(self, opened: OpenDocument, release: str) -> None:
        if release != opened.build_release:
            opened.build_release = release
            opened.configure(opened.settings)
            diagnostics.refresh(self._server, opened)
            features.refresh(self._server)

    def _watch_later(self) -> None:
        self._is_watching = bool(self._asked)
        if self._is_watching:
            self._server.loop.call_later(_WATCH, _WATCH_SECONDS, self._watch)

    def _watch(self) -> None:
        for uri, asked in list(self._asked.items()):
            before, asked.seen = asked.seen, asked.look()
            if before and before == asked.seen != asked.stamp:
                self.ask(self._server.documents[uri])
        self._watch_later()


def register(server: Server) -> None:
    verdicts = _Verdicts(server)
    server.when_opened(verdicts.ask)
    server.when_configured.append(verdicts.configured)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        if opened := server.documents.get(params.text_document.uri):
            verdicts.ask(opened)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        verdicts.forget(params.text_document.uri)
