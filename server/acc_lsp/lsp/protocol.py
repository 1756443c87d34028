"""Where we depart from pygls's protocol: its document store, and answers that come later."""

from concurrent.futures import Future
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.protocol.json_rpc import MsgId

from acc_lsp.lsp.jobs import Job, encode


class Protocol(LanguageServerProtocol):
    """pygls's store copies the text at each edit, and ends lines where LSP does not."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.jobs: dict[MsgId, Job] = {}

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_OPEN](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CLOSE](params)

    def send_json(self, body: str) -> None:
        if self.writer is not None:
            self.writer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode("ascii"))

    def answer(self, msg_id: MsgId, result: str) -> None:
        self.send_json(f'{{"jsonrpc":"2.0","id":{encode(msg_id)},"result":{result}}}')

    def refuse(self, msg_id: MsgId, error: JsonRpcException) -> None:
        self.jobs.pop(msg_id, None)
        self._send_response(msg_id, error=error.to_response_error())

    def _send_handler_result(self, future: Future[Any], *, msg_id: MsgId) -> None:
        error = None if future.cancelled() else future.exception()
        if isinstance(error, JsonRpcException):
            # A refusal is an answer, and pygls would log it as a fault.
            self._request_futures.pop(msg_id, None)
            self.refuse(msg_id, error)
        else:
            super()._send_handler_result(future, msg_id=msg_id)

    def _send_response(
        self, msg_id: MsgId, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        if isinstance(result, Job):
            self.jobs[msg_id] = result
        elif error is None and isinstance(result, dict | list):
            self.answer(msg_id, encode(result))
        else:
            super()._send_response(msg_id, result, error)

    def _handle_cancel_notification(self, msg_id: MsgId) -> None:
        if msg_id in self.jobs:
            code = types.LSPErrorCodes.RequestCancelled
            self.refuse(msg_id, JsonRpcException("cancelled", code))
