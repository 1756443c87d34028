"""Reads the diagnostics that an LLVM program prints."""

import re
from typing import Final, NamedTuple

_HEAD: Final = re.compile(
    r"(?:(?:within split at <stdin>:([0-9]{1,9}) offset |(<stdin>)|\S[^\n]{0,1000}?)"
    r":([0-9]{1,9})(?::([0-9]{1,9}))?: )?(error|warning|remark|note): "
)
_CARET: Final = re.compile(r"[ \t~]*\^[ ~]*")
_CRASH_ADVICE: Final = ("PLEASE submit a bug report", "Stack dump")
_MAX_TEXT: Final = 2000
_MAX_GIST: Final = 400


class Message(NamedTuple):
    kind: str
    text: str
    line: int | None
    """From 0, in the program's standard input. None if it points anywhere else."""
    column: int
    """From 0, in bytes."""
    notes: list["Message"]


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}..."


def read_messages(stderr: bytes) -> list[Message]:
    heads: list[tuple[re.Match[str], list[str]]] = []
    lines = stderr.decode(errors="replace").replace("\r\n", "\n").split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if _CARET.fullmatch(line) or _CARET.fullmatch(following):
            continue  # a quotation of the input, which may look like a message
        if head := _HEAD.match(line):
            heads.append((head, [line[head.end() :]]))
        elif heads:
            heads[-1][1].append(line)
    messages: list[Message] = []
    for head, text in heads:
        offset, stdin, line, column, kind = head.groups()
        number = int(offset or 1) + int(line) - 2 if (offset or stdin) and int(line) else None
        said = _shortened("\n".join(text).strip(), _MAX_TEXT)
        message = Message(kind, said, number, max(int(column or 1) - 1, 0), [])
        (messages[-1].notes if kind == "note" and messages else messages).append(message)
    return messages


def gist(stderr: bytes) -> str:
    """One line that says why a run failed: a failed assertion, or else the first complaint."""
    text = stderr[-(1 << 20) :].decode(errors="replace")
    before_crash = text
    for advice in _CRASH_ADVICE:
        before_crash = before_crash.partition(advice)[0]
    lines = [line.strip() for line in before_crash.splitlines() if line.strip()]
    if before_crash != text:
        lines = [line for line in lines[-1:] if not _CARET.fullmatch(line)]
    line = next((line for line in lines if "error: " in line), lines[0] if lines else "")
    return _shortened(line.rpartition("error: ")[2].rstrip("."), _MAX_GIST)
