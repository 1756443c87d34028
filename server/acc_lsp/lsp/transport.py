"""Connects the loop to standard input and output, and ends it when the client has gone."""

import os
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from typing import Any, Final, NoReturn, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcParseError
from pygls.io_ import StdoutWriter, run
from pygls.protocol import JsonRPCProtocol

from acc_lsp.lsp.loop import Loop
from acc_lsp.lsp.server import Server

# The reading thread waits this long for its turn while the main thread works.
_SWITCH_SECONDS: Final = 0.0002
_WATCH_SECONDS: Final = 2
_PIPE_BYTES: Final = 1 << 20


def _end() -> NoReturn:
    raise SystemExit(1)


class _Output(StdoutWriter):
    def __init__(self, loop: Loop) -> None:
        super().__init__(sys.stdout.buffer)
        self._loop = loop

    def write(self, data: bytes) -> None:
        try:
            super().write(data)
        except OSError:
            self._loop.call_soon(_end)  # The editor has gone, and pygls would carry on.


class _Input:
    def readline(self) -> bytes:
        """A header, in the one spelling that pygls knows."""
        line = sys.stdin.buffer.readline()
        name, colon, value = line.partition(b":")
        return b"%s: %s\r\n" % (name.title(), value.strip()) if colon else line

    def read(self, n: int) -> bytes:
        """Ends where a message is cut short, instead of passing half of it on."""
        body = sys.stdin.buffer.read(n)
        return body if len(body) == n else b""


class _Reader:
    """Stands in for the protocol in pygls's reading loop, and hands each message to ours."""

    def __init__(self, server: Server) -> None:
        self._loop = server.loop
        self._protocol = server.protocol

    def structure_message(self, data: dict[str, Any]) -> Any:
        return data

    def handle_message(self, data: object) -> None:
        self._loop.call_soon(partial(self._protocol.receive, data))

    def _not_json(self, *_: object) -> None:
        self._loop.call_soon(partial(self._protocol.refuse, None, JsonRpcParseError()))

    def read_until_closed(self) -> None:
        try:
            protocol = cast("JsonRPCProtocol", self)
            run(threading.Event(), _Input(), protocol, error_handler=self._not_json)
        finally:
            self._loop.call_soon(_end)


def _widen_input() -> None:
    """A large file would come through a pipe in hundreds of turns with the editor."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # It is no pipe.
            fcntl.fcntl(sys.stdin, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _is_alive(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)
    except PermissionError:
        return True
    except (OSError, OverflowError):
        return False
    return True


def _end_with(loop: Loop, process_id: int | None) -> None:
    """For a client that leaves our input open when it dies, as one behind a wrapper does."""

    def look(watched: int) -> None:
        if not _is_alive(watched):
            _end()
        loop.call_later((_end_with, watched), _WATCH_SECONDS, partial(look, watched))

    # A process that we cannot see from the start is outside our container. On Windows, signal 0
    # is Ctrl+C.
    if os.name == "posix" and process_id and process_id > 0 and _is_alive(process_id):
        look(process_id)


def run_on_stdio(server: Server, client_process_id: int | None) -> int:
    """Returns the exit status."""
    loop = server.loop
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Editors send this right after `exit`, and it must not cut the cleaning up short.
    signal.signal(signal.SIGTERM, lambda *_: loop.is_ending or _end())
    _widen_input()
    server.protocol.set_writer(_Output(loop))
    threading.Thread(target=_Reader(server).read_until_closed, daemon=True).start()
    server.feature(types.INITIALIZE)(lambda params: _end_with(loop, params.process_id))
    try:
        _end_with(loop, client_process_id)
        loop.run()
    except SystemExit as ending:
        return 1 if ending.code else 0
    except KeyboardInterrupt:
        return 1
