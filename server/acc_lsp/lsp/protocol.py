"""Routes the client's messages, and keeps the rules of the protocol's life cycle.

pygls reads the parameters, answers `initialize`, and tracks the workspace's folders and our own
requests. It runs a handler to its end or on asyncio, and its store of documents copies the text at
each edit, so all other messages go to our own handlers.
"""

import logging
from enum import Enum, EnumType
from functools import partial
from typing import TYPE_CHECKING, Any, Final

import attrs
from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInternalError,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
)
from pygls.protocol import LanguageServerProtocol, default_converter

from acc_lsp.lsp.jobs import Job, encode
from acc_lsp.lsp.loop import Priority

if TYPE_CHECKING:
    from acc_lsp.lsp.server import Server

logger: Final = logging.getLogger(__name__)

MessageId = int | str | None

_FOR_PYGLS_TOO: Final = frozenset(
    {
        types.SET_TRACE,
        types.WINDOW_WORK_DONE_PROGRESS_CANCEL,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS,
    }
)


def _enum_or_raw(value: object, kind: type[Enum]) -> object:
    try:
        return kind(value)
    except ValueError:
        return value


def tolerant_converter() -> Converter:
    """A newer client may send an enum value that we do not know, and LSP allows that."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(types).values():
        if isinstance(kind, EnumType):
            converter.register_structure_hook(kind, _enum_or_raw)
    return converter


class Protocol(LanguageServerProtocol):
    def __init__(self, server: "Server", converter: Converter) -> None:
        super().__init__(server, converter)
        self.server = server
        self.converter = converter
        self.jobs: dict[MessageId, Job] = {}
        """The requests that have no answer yet."""
        self._is_initialized = False
        self._is_shut_down = False

    def receive(self, data: Any) -> None:
        """Takes whatever JSON the client sent."""
        if not isinstance(data, dict) or data.get("jsonrpc") != self.VERSION:
            self.refuse(None, JsonRpcInvalidRequest())
            return
        try:
            self.handle_message(self.structure_message(data))
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self.refuse(data["id"], error)

    def handle_message(self, message: Any) -> None:
        if not hasattr(message, "method"):
            super().handle_message(message)
        elif hasattr(message, "id"):
            try:
                self._take_request(message)
            except Exception as error:
                self.refuse(message.id, error)
        else:
            self._take_notification(message)

    def send_json(self, body: str) -> None:
        if self.writer is not None:
            self.writer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode("ascii"))

    def answer(self, message_id: MessageId, result: str) -> None:
        self.jobs.pop(message_id, None)
        self.send_json(f'{{"jsonrpc":"2.0","id":{encode(message_id)},"result":{result}}}')

    def refuse(self, message_id: MessageId, error: Exception) -> None:
        """A `JsonRpcException` is an answer. Any other error is our fault, and is logged."""
        if not isinstance(error, JsonRpcException):
            logger.error("request %s failed", message_id, exc_info=error)
            error = JsonRpcInternalError(repr(error))
        if self.jobs.pop(message_id, None):
            self.server.loop.cancel((Job, message_id))
        details = {"code": error.code, "message": error.message}
        self.send_json(encode({"jsonrpc": self.VERSION, "id": message_id, "error": details}))

    def _take_request(self, request: Any) -> None:
        if self._is_shut_down:
            raise JsonRpcInvalidRequest("the server has been shut down")
        if request.method == types.INITIALIZE:
            if self._is_initialized:
                raise JsonRpcInvalidRequest("the server has already been initialized")
            self._is_initialized = True
            self.server.initialize(request.params)
            super().handle_message(request)
        elif not self._is_initialized:
            raise JsonRpcException(
                "`initialize` comes first", types.ErrorCodes.ServerNotInitialized
            )
        elif request.method == types.SHUTDOWN:
            self._is_shut_down = True
            for message_id in list(self.jobs):
                self._cancel(message_id)
            self._respond(request.id, None)
        elif handler := self.server.handler_of(request.method):
            self._respond(request.id, handler(request.params))
        else:
            raise JsonRpcMethodNotFound.of(request.method)

    def _respond(self, message_id: MessageId, result: Any) -> None:
        if isinstance(result, Job):
            self.jobs[message_id] = result
            self.server.loop.start(
                (Job, message_id),
                result.steps,
                Priority.DIAGNOSTICS if result.survives_edits else Priority.ANSWER,
                partial(self.answer, message_id),
                partial(self.refuse, message_id),
            )
        else:
            is_plain = not attrs.has(type(result))
            self.answer(
                message_id, encode(result if is_plain else self.converter.unstructure(result))
            )

    def _cancel(self, message_id: MessageId) -> None:
        if message_id in self.jobs:
            code = types.LSPErrorCodes.RequestCancelled
            self.refuse(message_id, JsonRpcException("cancelled", code))

    def _take_notification(self, message: Any) -> None:
        if message.method == types.EXIT:
            raise SystemExit(0 if self._is_shut_down else 1)
        if self._is_shut_down or not self._is_initialized:
            return
        if message.method == types.CANCEL_REQUEST:
            self._cancel(message.params.id)
            return
        if message.method in _FOR_PYGLS_TOO:
            super().handle_message(message)
        for listener in self.server.listeners_of(message.method):
            try:
                listener(message.params)
            except Exception:
                logger.exception("%s failed", message.method)
