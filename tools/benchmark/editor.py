"""Plays an editor that has one document open in one server."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from .client import PUBLISH, Client, Message, Reply
from .inputs import without_module_attributes
from .keystrokes import Edit
from .programs import Server, environment
from .requests import OPERAND

ERROR_SEVERITY = 1

# No pull diagnostics, so that every server pushes them after each change.
CAPABILITIES = {
    "window": {"workDoneProgress": True},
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
            "requests": {"full": {"delta": True}, "range": True},
            "tokenTypes": [],
            "tokenModifiers": [],
            "formats": ["relative"],
        },
    },
}


class Opening(NamedTuple):
    """Seconds from `didOpen`."""

    first_answer: float
    errors: float
    everything: float


class Editor:
    """A context manager that starts and stops the server. Edits return seconds."""

    def __init__(self, server: Server, tools: Path | None = None) -> None:
        self._environment = environment() | ({"ACC_LSP_TOOLS": str(tools)} if tools else {})
        self._server = server
        self._version = 0
        self._undo: Edit | None = None
        self.text = ""
        self.uri = ""
        self.diagnostics: list[Message] = []

    def __enter__(self) -> Self:
        start = time.perf_counter()
        self.client = Client(self._server.command, self._environment)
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

    def open(self, path: Path) -> Opening:
        """Asks at once for a hover, on an operand in the middle of the text."""
        self.text = without_module_attributes(path.read_text())
        self.uri, self._version = path.as_uri(), self._version + 1
        document = {
            "uri": self.uri,
            "version": self._version,
            "languageId": "mlir",
            "text": self.text,
        }
        operand = OPERAND.search(self.text, len(self.text) // 2) or OPERAND.search(self.text)
        line = self.text.count("\n", 0, operand.end())
        column = operand.end() - self.text.rfind("\n", 0, operand.end()) - 1
        params = self._about_document({"position": {"line": line, "character": column}})
        hover, errors = self.client.open_and_ask(document, "textDocument/hover", params)
        if not hover.message.get("result"):
            raise RuntimeError(f"{self._server.command[0]} has no hover in {path}")
        later = self.client.wait_until_idle()
        self.diagnostics = (later or errors).message["params"]["diagnostics"]
        self.require_no_errors()
        waited = max(hover.seconds, errors.seconds)
        return Opening(
            hover.seconds, errors.seconds, waited + later.seconds if later else errors.seconds
        )

    def edit(self, edit: Edit, straight_after: Sequence[tuple[str, Message]] = ()) -> float:
        """`straight_after` holds requests to send first, without waiting for their answers."""
        self.text = edit.applied_to(self.text)
        change = edit.as_change() if self._server.takes_ranged_changes else {"text": self.text}
        requests = [(method, self._about_document(params)) for method, params in straight_after]
        self._version += 1

        def is_current(message: Message) -> bool:
            return (
                message.get("method") == PUBLISH
                and message["params"].get("version") == self._version
            )

        params = {
            "textDocument": {"uri": self.uri, "version": self._version},
            "contentChanges": [change],
        }
        reply = self.client.notify_and_wait("textDocument/didChange", params, is_current, requests)
        self.diagnostics = reply.message["params"]["diagnostics"]
        return reply.seconds

    def edit_near(self, line: int) -> None:
        """Changes the function at a line and moves all below, as typing before a request does."""
        # A server that takes whole texts keeps nothing but the parse, which an edit only redoes.
        if self._server.takes_ranged_changes:
            self.edit(Edit(line + 1, 0, "", "\n"))
            self._undo = Edit(line + 1, 0, "\n", "")

    def undo(self) -> None:
        if self._undo:
            self.edit(self._undo)
        self._undo = None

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
