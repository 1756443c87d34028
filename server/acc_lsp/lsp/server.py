"""The server's state, and how features register their handlers."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any, Final, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from acc_lsp import __version__
from acc_lsp.lsp import offers
from acc_lsp.lsp.jobs import Job, encode, list_in_steps
from acc_lsp.lsp.loading import Loader
from acc_lsp.lsp.loop import Loop, Pausing
from acc_lsp.lsp.protocol import Protocol, tolerant_converter

if TYPE_CHECKING:
    from acc_lsp.lsp.documents import Json, OpenDocument
    from acc_lsp.project.settings import Settings
    from acc_lsp.text.positions import Range, TextEdit

logger: Final = logging.getLogger(__name__)

Params = TypeVar("Params")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])
Handler = Callable[["OpenDocument", Params], Result]

_BEFORE_ALL_IS_LOADED: Final = frozenset(
    {types.INITIALIZED, types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE}
)
"""The notifications that a feature may miss. `Server.when_opened` makes up for it."""

_ASKED_WHILE_TYPING: Final = frozenset(
    {types.TEXT_DOCUMENT_COMPLETION, types.TEXT_DOCUMENT_SIGNATURE_HELP}
)
"""Their first step comes before the next keystroke, which would abandon them: editors filter the
answer as the user types on, and do not ask again."""


def request_failed(reason: str) -> JsonRpcException:
    """For a refusal that the editor should show."""
    return JsonRpcException(reason, types.LSPErrorCodes.RequestFailed)


def content_modified() -> JsonRpcException:
    return JsonRpcException("the document has changed", types.LSPErrorCodes.ContentModified)


def _encoded(steps: Pausing[object]) -> Pausing[str]:
    return encode((yield from steps))


def _after_first_step(steps: Pausing[object]) -> object:
    """The result, or the steps that remain."""
    try:
        awaited = next(steps)
    except StopIteration as done:
        return done.value

    def rest() -> Pausing[object]:
        with closing(steps):
            yield awaited
            return (yield from steps)

    return rest()


def _as_answer(result: object, uri: str | None, *, survives_edits: bool) -> object:
    return Job(_encoded(result), uri, survives_edits) if isinstance(result, Generator) else result


class Server(LanguageServer):
    protocol: Protocol
    initialize_params: types.InitializeParams
    settings_for: Callable[[str], Settings]

    def __init__(self) -> None:
        super().__init__(
            "acc-lsp", __version__, protocol_cls=Protocol, converter_factory=tolerant_converter
        )
        self.loop = Loop()
        self.urgent = self.loop.urgent
        self.documents: dict[str, OpenDocument] = {}
        self.dropped_lines = 0
        """Of the trees that have gone since the last full collection."""
        self.lens_sources: list[Callable[[OpenDocument], Iterable[Json | None]]] = []
        """Each yields what `lenses.lens` makes, or None for a chance to pause."""
        self.action_sources: list[Callable[[OpenDocument, Range], Iterable[Json | None]]] = []
        """Each yields code actions for a range, or None for a chance to pause."""
        self.when_configured: list[Callable[[OpenDocument], None]] = []
        """Each is called after a document's settings have changed."""
        self.handlers: dict[str, list[Callable[[Any], object]]] = defaultdict(list)
        """By method. A request has one, and a notification any number."""
        self.commands: dict[str, Callable[..., object]] = {}
        self._loader = Loader(self)
        self.feature(types.WORKSPACE_EXECUTE_COMMAND)(self._execute)

    def initialize(self, params: types.InitializeParams) -> None:
        """Tells pygls what we offer, from which it works out the server's capabilities."""
        self.initialize_params = params
        client = params.capabilities.text_document or types.TextDocumentClientCapabilities()
        for method, options in offers.methods(client).items():
            super().feature(method, options)(lambda _: None)
        for name in offers.COMMANDS:
            super().command(name)(lambda: None)
        for listener in self.handlers.get(types.INITIALIZE, ()):
            listener(params)
        self._loader.load_when_idle()

    def load_features(self) -> None:
        """Call before an answer to which other features may contribute."""
        self._loader.load_until(lambda: False)

    def handler_of(self, method: str) -> Callable[[Any], object] | None:
        self._loader.load_until(lambda: method in self.handlers)
        return self.handlers[method][0] if method in self.handlers else None

    def listeners_of(self, method: str) -> list[Callable[[Any], object]]:
        self._loader.load_until(lambda: method in _BEFORE_ALL_IS_LOADED and method in self.handlers)
        return list(self.handlers.get(method, ()))

    def supports(self, capability: str) -> Any:
        """A client capability by its dotted path, such as `workspace.apply_edit`."""
        found: Any = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def feature(self, method: str) -> Callable[[Function], Function]:  # type: ignore[override]
        """Registers the handler of a request, or one more listener to a notification.

        Its options are in `offers`.
        """

        def register(handler: Function) -> Function:
            self.handlers[method].append(handler)
            return handler

        return register

    def when_opened(self, listener: Callable[[OpenDocument], None]) -> None:
        """Calls it for each document that is open already, and for each that opens later."""

        @self.feature(types.TEXT_DOCUMENT_DID_OPEN)
        def did_open(params: types.DidOpenTextDocumentParams) -> None:
            listener(self.documents[params.text_document.uri])

        for opened in list(self.documents.values()):
            listener(opened)

    def command(self, name: str) -> Callable[[Function], Function]:
        """Registers a command. If it is a generator it runs in steps, and survives edits."""

        def register(handler: Function) -> Function:
            self.commands[name] = handler
            return handler

        return register

    def document_command(
        self, name: str, *, survives_edits: bool = False
    ) -> Callable[[Handler[Json, object]], Handler[Json, object]]:
        """Registers a command whose one argument is an object with an open document's `uri`.

        If it is a generator it runs in steps, and by default an edit to the document abandons it.
        """

        def register(handler: Handler[Json, object]) -> Handler[Json, object]:
            @self.command(name)
            def handle(*arguments: Any) -> object:
                if len(arguments) != 1 or not isinstance(arguments[0], dict):
                    raise JsonRpcInvalidParams("expected one argument: an object with a `uri`")
                opened = self.documents.get(str(arguments[0].get("uri")))
                if opened is None:
                    raise request_failed("that document is not open")
                result = handler(opened, arguments[0])
                return _as_answer(result, opened.uri, survives_edits=survives_edits)

            return handler

        return register

    def _execute(self, params: types.ExecuteCommandParams) -> object:
        self.load_features()
        handler = self.commands.get(params.command)
        if handler is None:
            raise JsonRpcInvalidParams(f"there is no command {params.command!r}")
        return _as_answer(handler(*params.arguments or ()), None, survives_edits=True)

    def answers(self, method: str) -> Callable[[Handler[Params, object]], Handler[Params, object]]:
        """Registers a request about a document, to be answered in plain JSON.

        If the handler is a generator it runs in steps, and an edit to the document abandons it.
        """

        def register(handler: Handler[Params, object]) -> Handler[Params, object]:
            def handle(params: Any) -> object:
                opened = self.documents.get(params.text_document.uri)
                if opened is None:
                    return None
                result = handler(opened, params)
                if method in _ASKED_WHILE_TYPING and isinstance(result, Generator):
                    result = _after_first_step(result)
                return _as_answer(result, opened.uri, survives_edits=False)

            self.feature(method)(handle)
            return handler

        return register

    def lists(
        self, method: str, *, before: str = "", after: str = ""
    ) -> Callable[[Handler[Params, Iterable[object]]], Handler[Params, Iterable[object]]]:
        """Registers a request that editors send on their own. See `jobs.list_in_steps`."""

        def register(
            handler: Handler[Params, Iterable[object]],
        ) -> Handler[Params, Iterable[object]]:
            def postpone(opened: OpenDocument, params: Params) -> Job:
                return Job(
                    list_in_steps(lambda: handler(opened, params), before, after), opened.uri
                )

            self.answers(method)(postpone)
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
        return self.loop.has_work

    def work(self) -> None:
        self.loop.work()

    def report_server_error(self, error: Exception, source: object) -> None:  # noqa: ARG002
        """A fault costs its request and a line in the log, not a pop-up."""
        logger.error("%s", error)
