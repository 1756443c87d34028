"""Turns a file's bytes into text, and writes a new text back safely."""

import os
import sys
from codecs import BOM_UTF8
from pathlib import Path
from typing import Final, NamedTuple

from acc_lsp.syntax.limits import MAX_CHARACTERS

STDIN: Final = "<stdin>"
_TOO_LARGE: Final = f"it is over {MAX_CHARACTERS >> 20} MB, which is acc-lsp's limit"
_BYTECODE_MAGIC: Final = b"ML\xefR"
_FORTRAN_SUFFIXES: Final = (".f", ".for", ".f90", ".f95", ".f03", ".f08", ".cuf")


class SourceError(Exception):
    """Says why a file cannot be read, without naming it."""


class Source(NamedTuple):
    text: str
    has_bom: bool

    def encode(self, text: str) -> bytes:
        """A new text for the same file."""
        return text.encode("utf-8-sig" if self.has_bom else "utf-8")


def decode(data: bytes) -> Source:
    if len(data) > MAX_CHARACTERS:
        raise SourceError(_TOO_LARGE)
    if data.startswith(_BYTECODE_MAGIC):
        raise SourceError("it is MLIR bytecode; `mlir-opt FILE` prints it as text")
    try:
        return Source(data.decode("utf-8-sig"), data.startswith(BOM_UTF8))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        byte = error.object[error.start]
        raise SourceError(f"it is not UTF-8: byte 0x{byte:02x} on line {line}") from None


def read_source(path: Path) -> Source:
    if path.suffix.lower() in _FORTRAN_SUFFIXES:
        raise SourceError(
            "it is Fortran; `flang -fc1 -fopenacc -emit-hlfir FILE -o -` prints it as MLIR"
        )
    try:
        if path.stat().st_size > MAX_CHARACTERS:
            raise SourceError(_TOO_LARGE)
        with path.open("rb") as file:
            return decode(file.read(MAX_CHARACTERS + 1))
    except OSError as error:
        raise SourceError(error.strerror or str(error)) from None


def replace_source(path: Path, original: Source, data: bytes) -> None:
    """Writes a new text of a file, unless that would lose someone else's change."""
    if not path.is_file() or not os.access(path, os.W_OK):
        raise SourceError("it is not a file that may be written")
    if read_source(path) != original:
        raise SourceError("it changed after it was read")
    write_atomically(path, data)


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever happens, the file is either as it was or wholly new. Mode and links survive."""
    import tempfile  # slow to import, and rarely needed

    target = path.resolve()
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name[:100]}.")
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def read_standard_input() -> Source:
    if sys.stdin is None:
        raise SourceError("it is closed")
    return decode(sys.stdin.buffer.read(MAX_CHARACTERS + 1))
