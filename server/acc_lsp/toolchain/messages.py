"""Reads the diagnostics that an LLVM program prints."""

import re
from typing import Final, NamedTuple

_HEAD: Final = re.compile(
    r"(?:(?:within split at <stdin>:([0-9]{1,9}) offset |(<stdin>)|\S[^\n]{0,1000}?)"
    r":([0-9]{1,9})(?::([0-9]{1,9}))?: )?(error|warning|remark|note): "
)
_KIND: Final = re.compile(r"(?:error|warning|remark|note): ")
_CARET: Final = re.compile(r"[ \t~]*\^[ ~]*")
_FATAL: Final = re.compile(r"(?:Assertion |LLVM ERROR: |UNREACHABLE executed)[^\r\n]*")
_MAX_TAIL: Final = 1 << 20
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


def _heads(stderr: bytes) -> list[tuple[re.Match[str], list[str]]]:
    """Each with the lines of its text, which ends where it quotes the input."""
    heads: list[tuple[re.Match[str], list[str]]] = []
    text: list[str] = []
    expects_quotation = False
    lines = stderr.decode(errors="replace").replace("\r\n", "\n").split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        # A quotation may look like a message. Only one in ASCII is followed by a caret.
        if _CARET.fullmatch(following) or (expects_quotation and not line.isascii()):
            text, expects_quotation = [], False
        elif _KIND.search(line) and (head := _HEAD.match(line)):
            text, expects_quotation = [line[head.end() :]], bool(head[2])
            heads.append((head, text))
        else:
            text.append(line)
    return heads


def read_messages(stderr: bytes) -> list[Message]:
    messages: list[Message] = []
    for head, text in _heads(stderr):
        offset, stdin, line, column, kind = head.groups()
        number = int(offset or 1) + int(line) - 2 if (offset or stdin) and int(line) else None
        said = _shortened("\n".join(text).strip(), _MAX_TEXT)
        message = Message(kind, said, number, max(int(column or 1) - 1, 0), [])
        (messages[-1].notes if kind == "note" and messages else messages).append(message)
    return messages


def gist(stderr: bytes) -> str:
    """One line that says why a run failed: its first error, or else its first words."""
    lines = [line for line in _tail(stderr).splitlines() if line.strip()]
    line = next((line for line in lines if "error: " in line), lines[0] if lines else "")
    return _shortened(line.rpartition("error: ")[2].strip().rstrip("."), _MAX_GIST)


def gist_of_crash(stderr: bytes) -> str:
    """The assertion that failed, if the program names one."""
    found = _FATAL.search(_tail(stderr))
    return _shortened(found[0].rstrip(". "), _MAX_GIST) if found else ""


def _tail(stderr: bytes) -> str:
    return stderr[-_MAX_TAIL:].decode(errors="replace")
