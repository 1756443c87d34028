"""The server's state, and how features register their handlers."""

import logging
from collections.abc import Callable, Iterable
from typing import Any, Final, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.lsp.server import LanguageServer

from acc_lsp import __version__
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.jobs import Job, list_in_steps
from acc_lsp.lsp.protocol import Protocol
from acc_lsp.project.settings import Settings
from acc_lsp.text.positions import TextEdit

logger: Final = logging.getLogger(__name__)

Params = TypeVar("Params")
Result = TypeVar("Result")
Handler = Callable[[OpenDocument, Params], Result]


def request_failed(reason: str) -> JsonRpcException:
    """For a refusal that the editor should show."""
    return JsonRpcException(reason, types.LSPErrorCodes.RequestFailed)


def content_modified() -> JsonRpcException:
    return JsonRpcException("the document has changed", types.LSPErrorCodes.ContentModified)


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("acc-lsp", __version__, protocol_cls=Protocol)
        self.documents: dict[str, OpenDocument] = {}
        self.urgent: dict[str, Callable[[], None]] = {}
        """What to do as soon as no message is waiting. A later entry replaces one with its key."""
        self.dropped_lines = 0
        """Of the trees that have gone since the last full collection."""
        self.settings_for: Callable[[str], Settings] = lambda _: Settings()

    def supports(self, capability: str) -> Any:
        """A client capability by its dotted path, such as `workspace.apply_edit`."""
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def answers(
        self, method: str, options: object = None
    ) -> Callable[[Handler[Params, object]], Handler[Params, object]]:
        """Registers a request about a document, to be answered at once, in plain JSON."""

        def register(handler: Handler[Params, object]) -> Handler[Params, object]:
            def handle(params: Any) -> object:
                opened = self.documents.get(params.text_document.uri)
                return handler(opened, params) if opened else None

            self.feature(method, options)(handle)
            return handler

        return register

    def lists(
        self, method: str, options: object = None, before: str = "", after: str = ""
    ) -> Callable[[Handler[Params, Iterable[object]]], Handler[Params, Iterable[object]]]:
        """Registers a request that editors send on their own. See `jobs.list_in_steps`."""

        def register(
            handler: Handler[Params, Iterable[object]],
        ) -> Handler[Params, Iterable[object]]:
            def postpone(opened: OpenDocument, params: Params) -> Job:
                return Job(
                    list_in_steps(lambda: handler(opened, params), before, after), opened.uri
                )

            self.answers(method, options)(postpone)
            return handler

        return register

    def workspace_edit(self, opened: OpenDocument, edits: Iterable[TextEdit]) -> Json:
        """Versioned where the client allows, so that it cannot be applied to another text."""
        converted = opened.json_edits(edits)
        if not self.supports("workspace.workspace_edit.document_changes"):
            return {"changes": {opened.uri: converted}}
        document = {"uri": opened.uri, "version": opened.version}
        return {"documentChanges": [{"textDocument": document, "edits": converted}]}

    def abandon_jobs(self, uri: str) -> None:
        for msg_id, job in list(self.protocol.jobs.items()):
            if job.uri in (uri, None) and not job.survives_edits:
                self.protocol.refuse(msg_id, content_modified())

    @property
    def has_work(self) -> bool:
        return bool(self.urgent or self.protocol.jobs)

    def work(self) -> None:
        """Does one urgent thing, or else one step of a job. Jobs take turns."""
        if self.urgent:
            try:
                self.urgent.pop(next(iter(self.urgent)))()
            except Exception:
                logger.exception("updating diagnostics failed")
            return
        jobs = self.protocol.jobs
        msg_id = next((key for key, job in jobs.items() if job.survives_edits), next(iter(jobs)))
        job = jobs.pop(msg_id)
        try:
            next(job.steps)
        except StopIteration as done:
            self.protocol.answer(msg_id, done.value)
        except Exception as error:
            logger.exception("request %s failed", msg_id)
            self.protocol.refuse(msg_id, JsonRpcInternalError(repr(error)))
        else:
            jobs[msg_id] = job

    def report_server_error(self, error: Exception, source: object) -> None:  # noqa: ARG002
        """A fault costs its request and a line in the log, not a pop-up."""
        logger.error("%s", error)
