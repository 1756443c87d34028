"""Memory stays flat over a long day of editing."""

import gc
import random
import sys

import pytest
from lsprotocol import types

from tests.support.corpus import SAXPY
from tests.support.in_process import LocalServer
from tests.support.lsp import URI


@pytest.fixture(autouse=True)
def thaw():
    yield
    gc.unfreeze()


class EagerServer(LocalServer):
    """Finishes its work after each message."""

    def __init__(self):
        self.pushes = 0
        super().__init__(self._count)

    def _count(self, message):
        self.pushes += message.get("method") == types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS

    def send(self, method, params, **envelope):
        super().send(method, params, **envelope)
        while self.server.has_work:
            self.server.work()

    def replace(self, line, start, end, text):
        extent = {"start": {"line": line, "character": start}}
        extent["end"] = {"line": line, "character": end}
        self.change({"range": extent, "text": text})


def peak_blocks(step, numbers):
    """The memo of templates fills and is trimmed, so one sample would say little."""
    peak = 0
    for number in numbers:
        step(number)
        if number % (len(numbers) // 10) == 0:
            gc.collect()
            peak = max(peak, sys.getallocatedblocks())
    return peak


def test_ten_thousand_edits():
    local, chooser, lines = EagerServer(), random.Random(0), SAXPY.splitlines()
    local.open(SAXPY)

    def type_and_undo(number):
        line = chooser.randrange(len(lines))
        column, typed = chooser.randint(0, len(lines[line])), f"x{number}"
        local.replace(line, column, column, typed)
        local.replace(line, column, column + len(typed), "")

    first = peak_blocks(type_and_undo, range(2500))
    second = peak_blocks(type_and_undo, range(2500, 5000))
    assert local.pushes == 10_001
    assert second < first * 1.05


def test_many_opens_and_closes():
    local = EagerServer()

    def open_and_close(number):
        local.open(SAXPY.replace("1024", str(number)))
        local.send("textDocument/didClose", {"textDocument": {"uri": URI}})

    first = peak_blocks(open_and_close, range(200))
    second = peak_blocks(open_and_close, range(200, 400))
    assert local.pushes == 800
    assert second < first * 1.05


def test_a_large_file_that_is_written_again_and_again():
    local = EagerServer()
    functions = [f"func.func @f{n}() {{\n  acc.init\n  return\n}}\n" for n in range(3000)]
    local.open("".join(functions))

    def reload(number):
        random.Random(number).shuffle(functions)
        local.change({"text": "".join(functions)})

    first = peak_blocks(reload, range(10))
    assert peak_blocks(reload, range(10, 20)) < first * 1.05
