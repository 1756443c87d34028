"""The real server process, through raw messages."""

import json
import signal
import subprocess
from contextlib import contextmanager

from tests.support.lsp import COMMAND, ENVIRONMENT, URI
from tools.benchmark.client import encode

DOCUMENT = {"textDocument": {"uri": URI}}
TOP = {"line": 0, "character": 0}


class Wire:
    """Unlike pytest-lsp's client, it sends several messages in one write, and wrong ones too."""

    def __init__(self, process):
        self.process = process

    def send(self, *messages):
        self.process.stdin.write(b"".join(map(encode, messages)))
        self.process.stdin.flush()

    def receive(self):
        length = 0
        while (line := self.process.stdout.readline()) != b"\r\n":
            assert line, "the server has ended"
            length = int(line[15:]) if line.startswith(b"Content-Length:") else length
        return json.loads(self.process.stdout.read(length))

    def answer(self, number):
        while (message := self.receive()).get("id") != number or "method" in message:
            pass
        return message

    def ask(self, method, **params):
        self.send(request(1, method, **params))
        return self.answer(1)

    def call(self, method, **params):
        self.send({"id": 1, "method": method, **({"params": params} if params else {})})
        return self.answer(1)

    def sent(self, method):
        """The server's next request or notification of this kind."""
        while (message := self.receive()).get("method") != method:
            pass
        return message

    def pushed(self):
        return self.sent("textDocument/publishDiagnostics")["params"]

    def open(self, text):
        item = {"uri": URI, "languageId": "mlir", "version": 0, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        return self.pushed()["diagnostics"]

    def ending(self):
        """The exit status and the log."""
        return self.process.wait(60), self.process.stderr.read().decode()


def request(number, method, **params):
    return {"id": number, "method": f"textDocument/{method}", "params": DOCUMENT | params}


def insertion(version, text, at=TOP):
    params = {
        "textDocument": {"uri": URI, "version": version},
        "contentChanges": [{"range": {"start": at, "end": at}, "text": text}],
    }
    return {"method": "textDocument/didChange", "params": params}


@contextmanager
def serving(command=COMMAND, *flags, initialize=True, **params):
    """`params` are those of `initialize`."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell's background job ignores interrupts, and would hand that on.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([*command, "serve", *flags], env=ENVIRONMENT, **pipes) as process:
        try:
            wire = Wire(process)
            if initialize:
                wire.capabilities = wire.call("initialize", **{"capabilities": {}} | params)[
                    "result"
                ]["capabilities"]
            yield wire
        finally:
            process.kill()


def command(name, *arguments, number=1):
    params = {"command": name, "arguments": arguments}
    return {"id": number, "method": "workspace/executeCommand", "params": params}
