"""Writes to a terminal, so that what comes from a user's file stays text."""

import os
import sys
from time import monotonic
from typing import Final, TextIO

BOLD: Final = "1"
GREEN: Final = "1;32"
BLUE: Final = "1;34"
COLOURS: Final = {"error": "1;31", "warning": "1;35", "hint": "1;36", "note": BOLD}

_BAR_WIDTH: Final = 24
_BAR_DELAY_SECONDS: Final = 0.5
_BAR_INTERVAL_SECONDS: Final = 0.1


def printable(text: str) -> str:
    """With control and other invisible characters as escapes."""
    if text.isprintable():
        return text
    return "".join([one if one.isprintable() else ascii(one)[1:-1] for one in text])


def width(text: str) -> int:
    """The cells that a printable text takes."""
    if text.isascii():
        return len(text)
    from unicodedata import category, east_asian_width

    visible = (one for one in text if category(one) not in ("Mn", "Me"))
    return sum(2 if east_asian_width(one) in "WF" else 1 for one in visible)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def complain(message: str) -> None:
    sys.stderr.write(f"acc-lsp: {printable(message)}\n")


def _takes_escapes(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or _takes_escapes(stream)


class ProgressBar:
    """Appears on standard error, at a terminal, once a run has taken a while."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._is_wanted = _takes_escapes(sys.stderr)
        self._due = monotonic() + _BAR_DELAY_SECONDS
        self._is_shown = False

    def show(self, done: int) -> None:
        if self._is_wanted and done < self._total and monotonic() >= self._due:
            bar = "#" * (_BAR_WIDTH * done // self._total)
            self._is_shown = True
            self._write(f"[{bar:-<{_BAR_WIDTH}}] {done}/{self._total} files")
            self._due = monotonic() + _BAR_INTERVAL_SECONDS

    def hide(self) -> None:
        if self._is_shown:
            self._write("")
            self._is_shown, self._due = False, 0

    def _write(self, text: str) -> None:
        sys.stderr.write(f"\r\x1b[K{text}")
        sys.stderr.flush()
