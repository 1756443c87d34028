"""Drives the real server process with pytest-lsp."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

from lsprotocol import types
from pytest_lsp import make_test_lsp_client

from acc_lsp.text.buffer import Buffer, apply_edits
from acc_lsp.text.encodings import from_units
from acc_lsp.text.positions import Position, Range, TextEdit
from tests.support.corpus import ROOT

COMMAND = [sys.executable, "-m", "acc_lsp"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "server")}
URI = "file:///project/a.mlir"
TIMEOUT_SECONDS = 60
LITERAL_ACTIONS = types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions([]))
TAKES_ACTIONS = types.TextDocumentClientCapabilities(
    code_action=types.CodeActionClientCapabilities(code_action_literal_support=LITERAL_ACTIONS),
    publish_diagnostics=types.PublishDiagnosticsClientCapabilities(related_information=True),
)


class Editor:
    """One document in a running server. `client` is pytest-lsp's, for any request."""

    def __init__(self, client, capabilities):
        self.client = client
        self.server_capabilities = capabilities
        self.uri, self.text, self.version = URI, "", 0

    @property
    def document(self):
        return types.TextDocumentIdentifier(self.uri)

    async def open(self, text, uri=URI, *, wait=True):
        self.uri, self.text, self.version = uri, text, 1
        item = types.TextDocumentItem(uri, "mlir", self.version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.pushed() if wait else None

    async def apply(self, edits, *, wait=True):
        """Applies the server's or a test's `TextEdit`s, and returns the new diagnostics."""
        buffer = Buffer(self.text)
        encoding = types.PositionEncodingKind(self.server_capabilities.position_encoding).value

        def place(at):
            return Position(at.line, from_units(buffer.lines[at.line], at.character, encoding))

        ours = [
            TextEdit(Range(place(e.range.start), place(e.range.end)), e.new_text) for e in edits
        ]
        self.text, self.version = apply_edits(buffer, ours), self.version + 1
        last_first = reversed(sorted(edits, key=lambda edit: edit.range.start))  # noqa: C413
        changes = [types.TextDocumentContentChangePartial(e.range, e.new_text) for e in last_first]
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))
        return await self.pushed() if wait else None

    async def replace(self, old, new, *, wait=True):
        extent = types.Range(self.position(old), self.position(old, len(old)))
        return await self.apply([types.TextEdit(extent, new)], wait=wait)

    def position(self, needle, into=0):
        """`into` characters into the first `needle`, in an ASCII line."""
        before = self.text[: self.text.index(needle) + into].split("\n")
        return types.Position(len(before) - 1, len(before[-1]))

    async def pushed(self):
        waiting = self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        await asyncio.wait_for(waiting, TIMEOUT_SECONDS)
        return list(self.client.diagnostics[self.uri])


@asynccontextmanager
async def running_server(capabilities=None, **initialize_params):
    client = make_test_lsp_client()
    await client.start_io(*COMMAND, "serve", env=ENVIRONMENT)
    try:
        capabilities = capabilities or types.ClientCapabilities(text_document=TAKES_ACTIONS)
        params = types.InitializeParams(capabilities=capabilities, **initialize_params)
        result = await client.initialize_session(params)
        yield Editor(client, result.capabilities)
    finally:
        await asyncio.wait_for(client.shutdown_session(), TIMEOUT_SECONDS)
        await client.stop()


def codes(diagnostics):
    return [diagnostic.code for diagnostic in diagnostics]
