"""A server in this process, which works only when a test lets it."""

import json

from acc_lsp.lsp.main import create_server
from tests.support.lsp import URI


class LocalServer:
    """It is its own output, and gives each message that the server sends to `receive`."""

    def __init__(self, receive, capabilities=None):
        self.server = create_server()
        self._receive = receive
        self.server.protocol.set_writer(self)
        self.send("initialize", {"capabilities": capabilities or {}}, id=1)

    def write(self, frame):
        self._receive(json.loads(frame.partition(b"\r\n\r\n")[2]))

    def send(self, method, params, **envelope):
        protocol = self.server.protocol
        message = {"jsonrpc": "2.0", "method": method, "params": params, **envelope}
        protocol.handle_message(protocol.structure_message(message))

    def open(self, text):
        item = {"uri": URI, "languageId": "mlir", "version": 0, "text": text}
        self.send("textDocument/didOpen", {"textDocument": item})

    def change(self, change):
        document = {"uri": URI, "version": 1}
        self.send("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
