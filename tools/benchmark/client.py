"""A raw JSON-RPC client over stdio, thin enough that the time it measures is the server's."""

import json
import os
import re
import select
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TIMEOUT_SECONDS = 300
EXIT_TIMEOUT_SECONDS = 5
IDLE_SECONDS = 0.4
PUBLISH = "textDocument/publishDiagnostics"

Message = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    message: Message
    seconds: float


def encode(message: Message) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Client:
    """Owns one server process. Encoding comes before the clock starts, decoding after it stops."""

    def __init__(self, command: Sequence[str], environment: Mapping[str, str] | None = None):
        self._name = " ".join(command)
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        )
        os.set_blocking(self._process.stdin.fileno(), False)
        self._received = bytearray()
        self._last_id = 0
        self._unanswered: set[int] = set()
        self._progress: set[object] = set()

    def notify(self, method: str, params: Message | None = None) -> None:
        self._write(encode({"method": method, "params": params}))

    def notify_and_wait(
        self,
        method: str,
        params: Message,
        is_reply: Callable[[Message], bool],
        requests_first: Sequence[tuple[str, Message]] = (),
    ) -> Reply:
        """`requests_first` go out in the same write, so the server finds them all queued."""
        frames = [self._request_frame(*request) for request in requests_first]
        frames.append(encode({"method": method, "params": params}))
        return self._exchange(b"".join(frames), is_reply)

    def request(self, method: str, params: Message | None = None) -> Reply:
        frame = self._request_frame(method, params)
        return self._exchange(frame, lambda message: _answered_id(message) == self._last_id)

    def wait_until_all_answered(self) -> None:
        while self._unanswered:
            self._receive()

    def open_and_ask(self, document: Message, method: str, params: Message) -> tuple[Reply, Reply]:
        """The answer to a request that follows `didOpen` at once, and the first diagnostics that
        are not followed by more progress."""
        opening = encode({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        frames = opening + self._request_frame(method, params)
        start, answer, diagnostics = time.perf_counter(), None, None
        self._write(frames)
        while not (answer and diagnostics) or self._progress:
            message, arrival = self._receive()
            if _answered_id(message) == self._last_id:
                answer = Reply(message, arrival - start)
            elif message.get("method") == PUBLISH:
                diagnostics = Reply(message, arrival - start)
        return answer, diagnostics

    def wait_until_idle(self) -> Reply | None:
        """Gives the last diagnostics that came meanwhile, and how long after this began."""
        start, last, used = time.perf_counter(), None, -1
        while used != (used := self._processor_ticks()):
            while self._received or select.select([self._process.stdout], [], [], IDLE_SECONDS)[0]:
                message, arrival = self._receive()
                last = Reply(message, arrival - start) if message.get("method") == PUBLISH else last
        return last

    def _processor_ticks(self) -> int:
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return int(fields[11]) + int(fields[12])

    def workers_memory(self) -> int:
        """The bytes that its children have now, without those that they share with it."""
        pid, total = self._process.pid, 0
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            with suppress(OSError):
                sizes = Path(f"/proc/{child}/smaps_rollup").read_text()
                total += sum(map(int, re.findall(r"Private_\w+: +(\d+)", sizes))) * 1024
        return total

    def peak_memory(self) -> int:
        """The most bytes that the server has had resident. Linux only."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024

    def close(self) -> None:
        try:
            ending = encode({"id": 0, "method": "shutdown"}) + encode({"method": "exit"})
            self._process.communicate(ending, timeout=EXIT_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.communicate()

    def _request_frame(self, method: str, params: Message | None) -> bytes:
        self._last_id += 1
        self._unanswered.add(self._last_id)
        return encode({"id": self._last_id, "method": method, "params": params})

    def _exchange(self, frame: bytes, is_reply: Callable[[Message], bool]) -> Reply:
        start = time.perf_counter()
        self._write(frame)
        while True:
            message, arrival = self._receive()
            if is_reply(message):
                return Reply(message, arrival - start)

    def _write(self, frame: bytes) -> None:
        """Keeps reading meanwhile: a server that is blocked on its output takes no more input."""
        to_server, from_server = self._process.stdin, self._process.stdout
        unsent = memoryview(frame)
        while unsent:
            readable, writable, _ = select.select([from_server], [to_server], [], TIMEOUT_SECONDS)
            if writable:
                unsent = unsent[os.write(to_server.fileno(), unsent) :]
            elif readable:
                self._read_more()
            else:
                raise TimeoutError(f"{self._name} took no input for {TIMEOUT_SECONDS} s")

    def _receive(self) -> tuple[Message, float]:
        body = self._read_body()
        arrival = time.perf_counter()
        message = json.loads(body)
        self._unanswered.discard(_answered_id(message))
        if "method" in message and "id" in message:
            self._decline(message)
        if message.get("method") == "window/workDoneProgress/create":
            self._progress.add(message["params"]["token"])
        elif message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
            self._progress.discard(message["params"]["token"])
        return message, arrival

    def _decline(self, request: Message) -> None:
        """Answers a server's request as an editor without settings would."""
        is_settings = request["method"] == "workspace/configuration"
        result = [None] * len(request["params"]["items"]) if is_settings else None
        self._write(encode({"id": request["id"], "result": result}))

    def _read_body(self) -> bytearray:
        while (header_end := self._received.find(b"\r\n\r\n")) < 0:
            self._read_more()
        length = int(self._received[:header_end].lower().partition(b"length:")[2].split()[0])
        start = header_end + 4
        while len(self._received) < start + length:
            self._read_more()
        body = self._received[start : start + length]
        del self._received[: start + length]
        return body

    def _read_more(self) -> None:
        output = self._process.stdout
        if not select.select([output], [], [], TIMEOUT_SECONDS)[0]:
            raise TimeoutError(f"{self._name} was silent for {TIMEOUT_SECONDS} s")
        data = os.read(output.fileno(), 1 << 16)
        if not data:
            raise RuntimeError(f"{self._name} ended with status {self._process.wait()}")
        self._received += data


def _answered_id(message: Message) -> int | None:
    return None if "method" in message else message.get("id")
