"""Plays an editor that has one document open in one server."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from .client import Client, Message, Reply
from .inputs import without_module_attributes
from .keystrokes import Edit
from .programs import Server, environment

ERROR_SEVERITY = 1

# No pull diagnostics, so that every server pushes them after each change.
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "hover": {"contentFormat": ["markdown"]},
        "completion": {"completionItem": {"snippetSupport": True}},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {
            "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "refactor"]}},
            "dataSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
        "semanticTokens": {
            "requests": {"full": True, "range": True},
            "tokenTypes": [],
            "tokenModifiers": [],
            "formats": ["relative"],
        },
    }
}


class Editor:
    """A context manager that starts and stops the server. Opens and edits return seconds."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._version = 0
        self.text = ""
        self.uri = ""
        self.diagnostics: list[Message] = []

    def __enter__(self) -> Self:
        start = time.perf_counter()
        self.client = Client(self._server.command, environment())
        try:
            params = {"processId": None, "rootUri": None, "capabilities": CAPABILITIES}
            reply = self.client.request("initialize", params)
        except BaseException:
            self.client.close()
            raise
        self.start_up_seconds = time.perf_counter() - start
        self.server_capabilities = reply.message["result"]["capabilities"]
        self.client.notify("initialized", {})
        return self

    def __exit__(self, *exception: object) -> None:
        self.client.close()

    def open(self, path: Path) -> float:
        self.text = without_module_attributes(path.read_text())
        self.uri = path.as_uri()
        document = {"languageId": "mlir", "text": self.text}
        seconds = self._until_diagnostics("textDocument/didOpen", document)
        self.require_no_errors()
        return seconds

    def edit(self, edit: Edit, straight_after: Sequence[tuple[str, Message]] = ()) -> float:
        """`straight_after` holds requests to send first, without waiting for their answers."""
        self.text = edit.applied_to(self.text)
        change = edit.as_change() if self._server.takes_ranged_changes else {"text": self.text}
        requests = [(method, self._about_document(params)) for method, params in straight_after]
        return self._until_diagnostics(
            "textDocument/didChange", {}, requests, contentChanges=[change]
        )

    def outdate_cached_answers(self) -> None:
        """Requests follow edits in real use, so an answer kept from last time must not count."""
        # A server that takes whole texts keeps nothing but the parse, which an edit only redoes.
        if self._server.takes_ranged_changes:
            blank_line = Edit(0, 0, "", "\n")
            self.edit(blank_line)
            self.edit(blank_line.inverse())

    def require_no_errors(self) -> None:
        """A server that stops at an error in a valid text would be timed on part of the work."""
        for diagnostic in self.diagnostics:
            if diagnostic.get("severity", ERROR_SEVERITY) == ERROR_SEVERITY:
                command = " ".join(self._server.command)
                raise RuntimeError(f"{command} rejects {self.uri}: {diagnostic}")

    def ask(self, method: str, params: Message) -> Reply:
        reply = self.client.request(method, self._about_document(params))
        if "error" in reply.message:
            raise RuntimeError(f"{method} failed: {reply.message['error']}")
        return reply

    def _about_document(self, params: Message) -> Message:
        return {"textDocument": {"uri": self.uri}, **params}

    def _until_diagnostics(
        self,
        method: str,
        document: Message,
        requests: Sequence[tuple[str, Message]] = (),
        **params: object,
    ) -> float:
        self._version += 1

        def is_current(message: Message) -> bool:
            return (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"].get("version") == self._version
            )

        document = {"uri": self.uri, "version": self._version, **document}
        reply = self.client.notify_and_wait(
            method, {"textDocument": document, **params}, is_current, requests
        )
        self.diagnostics = reply.message["params"]["diagnostics"]
        return reply.seconds
