"""Prints what a command would change in a file."""

import os
import sys
from pathlib import Path

from acc_lsp.cli.terminal import printable
from acc_lsp.project.paths import from_working_folder
from acc_lsp.project.source import Source
from acc_lsp.rewrite.unified import unified_diff


def print_diff(source: Source, text: str, name: str) -> None:
    old, new = (source.encode(one).decode() for one in (source.text, text))
    diff = unified_diff(old, new, _header_name(name))
    if sys.stdout.isatty():
        lines = diff.replace("\r\n", "\n").expandtabs().split("\n")
        diff = "\n".join(map(printable, lines))
    sys.stdout.buffer.write(diff.encode())
    sys.stdout.buffer.flush()


def _header_name(name: str) -> str:
    """As git writes it. `patch` takes no absolute path, and ends a bare name at a space."""
    name = from_working_folder(Path(name)).as_posix()
    if name.isprintable() and name == name.strip() and not {'"', "\\"} & set(name):
        return f"{name}\t" if " " in name else name
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}"
        for byte in os.fsencode(name)
    )
    return f'"{"".join(escaped)}"'
