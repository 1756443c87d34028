"""Memory stays flat over a long day of editing."""

import gc
import random
import sys

import pytest
from lsprotocol import types

from acc_lsp.lsp.main import create_server
from tests.support.corpus import ROOT

TEXT = (ROOT / "examples" / "saxpy.mlir").read_text()
URI = "file:///project/a.mlir"


@pytest.fixture(autouse=True)
def thaw():
    yield
    gc.unfreeze()


class Session:
    """A server in this process, where its allocations can be counted."""

    def __init__(self):
        self.server = create_server()
        self.pushes = 0
        self.server.protocol.set_writer(self)
        self.send("initialize", {"capabilities": {}}, id=1)

    def write(self, data):
        self.pushes += types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS.encode() in data

    def send(self, method, params, **envelope):
        protocol = self.server.protocol
        message = {"jsonrpc": "2.0", "method": method, "params": params, **envelope}
        protocol.handle_message(protocol.structure_message(message))
        while self.server.has_work:
            self.server.work()

    def open(self, text):
        item = {"uri": URI, "languageId": "mlir", "version": 0, "text": text}
        self.send("textDocument/didOpen", {"textDocument": item})

    def replace(self, line, start, end, text):
        extent = {"start": {"line": line, "character": start}}
        extent["end"] = {"line": line, "character": end}
        params = {"textDocument": {"uri": URI, "version": 1}}
        params["contentChanges"] = [{"range": extent, "text": text}]
        self.send("textDocument/didChange", params)


def peak_blocks(step, numbers):
    """The memo of shapes fills and is trimmed, so one sample would say little."""
    peak = 0
    for number in numbers:
        step(number)
        if number % (len(numbers) // 10) == 0:
            gc.collect()
            peak = max(peak, sys.getallocatedblocks())
    return peak


def test_ten_thousand_edits():
    session, chooser, lines = Session(), random.Random(0), TEXT.splitlines()
    session.open(TEXT)

    def type_and_undo(number):
        line = chooser.randrange(len(lines))
        column, typed = chooser.randint(0, len(lines[line])), f"x{number}"
        session.replace(line, column, column, typed)
        session.replace(line, column, column + len(typed), "")

    first = peak_blocks(type_and_undo, range(2500))
    second = peak_blocks(type_and_undo, range(2500, 5000))
    assert session.pushes == 10_001
    assert second < first * 1.05


def test_many_opens_and_closes():
    session = Session()

    def open_and_close(number):
        session.open(TEXT.replace("1024", str(number)))
        session.send("textDocument/didClose", {"textDocument": {"uri": URI}})

    first = peak_blocks(open_and_close, range(200))
    second = peak_blocks(open_and_close, range(200, 400))
    assert session.pushes == 800
    assert second < first * 1.05


def test_a_large_file_that_is_written_again_and_again():
    session = Session()
    functions = [f"func.func @f{n}() {{\n  acc.init\n  return\n}}\n" for n in range(3000)]
    session.open("".join(functions))

    def reload(number):
        random.Random(number).shuffle(functions)
        params = {"textDocument": {"uri": URI, "version": 1}}
        params["contentChanges"] = [{"text": "".join(functions)}]
        session.send("textDocument/didChange", params)

    first = peak_blocks(reload, range(10))
    assert peak_blocks(reload, range(10, 20)) < first * 1.05
