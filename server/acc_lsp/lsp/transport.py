"""The server's loop. Waiting messages come first, then diagnostics, then steps of other answers."""

import logging
import os
import sys
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, Final, cast

from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter, run
from pygls.protocol import JsonRPCProtocol

from acc_lsp.lsp.server import Server

logger: Final = logging.getLogger(__name__)

_IDLE_SECONDS: Final = 0.3
# The reading thread waits this long for its turn while the main thread works.
_SWITCH_SECONDS: Final = 0.0002


class _Output(StdoutWriter):
    def write(self, data: bytes) -> None:
        try:
            super().write(data)
        except OSError:
            os._exit(1)  # The editor has gone, and pygls would log that and carry on.


class _Input:
    """Ends where a message is cut short, instead of passing half of it on."""

    def readline(self) -> bytes:
        return sys.stdin.buffer.readline()

    def read(self, n: int) -> bytes:
        body = sys.stdin.buffer.read(n)
        return body if len(body) == n else b""


class _Inbox:
    """Stands in for the protocol in pygls's reading loop, and queues what that would handle."""

    def __init__(self, server: Server) -> None:
        self._protocol = server.protocol
        self.queue: SimpleQueue[Callable[[], None] | None] = SimpleQueue()

    def structure_message(self, data: dict[str, Any]) -> Any:
        return data

    def handle_message(self, data: dict[str, Any]) -> None:
        self.queue.put(lambda: self._handle(data))

    def _handle(self, data: dict[str, Any]) -> None:
        protocol = self._protocol
        try:
            protocol.handle_message(protocol.structure_message(data))
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                protocol.refuse(data["id"], error)
        except Exception:
            logger.exception("a message could not be handled")

    def read_until_closed(self) -> None:
        try:
            run(threading.Event(), _Input(), cast("JsonRPCProtocol", self))
        finally:
            self.queue.put(None)


def run_on_stdio(server: Server, when_first_idle: Callable[[], None]) -> int:
    """Returns the exit status."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    server.protocol.set_writer(_Output(sys.stdout.buffer))
    inbox = _Inbox(server)
    threading.Thread(target=inbox.read_until_closed, daemon=True).start()
    timeout: float | None = _IDLE_SECONDS
    try:
        while True:
            if server.has_work and inbox.queue.empty():
                server.work()
                continue
            try:
                handle = inbox.queue.get(timeout=timeout)
            except Empty:
                timeout = None
                when_first_idle()
                continue
            if handle is None:
                return 1
            handle()
    except SystemExit as ending:
        return 1 if ending.code else 0
    except KeyboardInterrupt:
        return 1
