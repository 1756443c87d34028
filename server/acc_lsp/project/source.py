"""Turns a file's bytes into text, and writes a new text back safely."""

import os
import sys
from codecs import BOM_UTF8
from pathlib import Path
from typing import BinaryIO, Final, NamedTuple

from acc_lsp.syntax.limits import MAX_CHARACTERS

STDIN: Final = "<stdin>"
_TOO_LARGE: Final = f"it is over {MAX_CHARACTERS >> 20} MB, which is acc-lsp's limit"
_BLOCK_BYTES: Final = 1 << 16
_BYTECODE_MAGIC: Final = b"ML\xefR"
_FORTRAN_SUFFIXES: Final = (".f", ".for", ".f90", ".f95", ".f03", ".f08", ".cuf")


class SourceError(Exception):
    """Says why a file cannot be read, without naming it."""


class Source(NamedTuple):
    text: str
    has_bom: bool
    is_bytecode: bool = False
    """Then the text is what LLVM prints for it."""

    def encode(self, text: str) -> bytes:
        """A new text for the same file."""
        return text.encode("utf-8-sig" if self.has_bom else "utf-8")


def decode(data: bytes) -> Source:
    try:
        return Source(data.decode("utf-8-sig"), data.startswith(BOM_UTF8))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        byte = error.object[error.start]
        raise SourceError(f"it is not UTF-8: byte 0x{byte:02x} on line {line}") from None


def read_source(path: Path | None, tools: Path | None = None) -> Source:
    """None stands for standard input. `tools` has the programs that can read bytecode."""
    if path and path.suffix.lower() in _FORTRAN_SUFFIXES:
        raise SourceError(
            "it is Fortran; `flang -fc1 -fopenacc -emit-hlfir FILE -o -` prints it as MLIR"
        )
    data = read_bytes(path)
    if not data.startswith(_BYTECODE_MAGIC):
        return decode(data)
    from acc_lsp.toolchain.bytecode import printed_bytecode
    from acc_lsp.toolchain.errors import ToolError

    try:
        return Source(printed_bytecode(data, tools, str(path or "-")), False, is_bytecode=True)
    except ToolError as error:
        raise SourceError(str(error)) from None


def read_bytes(path: Path | None) -> bytes:
    try:
        if path is None:
            return _piped()
        with path.open("rb") as file:
            return _up_to_the_limit(file, os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise SourceError(error.strerror or str(error)) from None


def _piped() -> bytes:
    if sys.stdin is None:
        raise SourceError("it is closed")
    data = _up_to_the_limit(sys.stdin.buffer, 0)
    if not data:
        raise SourceError("it is empty; did the program that writes it fail?")
    return data


def _up_to_the_limit(file: BinaryIO, size: int) -> bytes:
    """A pipe has no `size`, and goes in blocks: `read(n)` reserves n bytes however few come."""
    blocks: list[bytes] = []
    total = 0
    while max(size, total) <= MAX_CHARACTERS:
        block = file.read(max(size - total, _BLOCK_BYTES))
        if not block:
            return b"".join(blocks)
        blocks.append(block)
        total += len(block)
    raise SourceError(_TOO_LARGE)


def replace_source(path: Path, original: Source, data: bytes) -> None:
    """Writes a new text of a file, unless that would lose someone else's change."""
    if original.is_bytecode:
        raise SourceError("it is bytecode, which acc-lsp does not write")
    if not path.is_file() or not os.access(path, os.W_OK):
        raise SourceError("it is not a file that may be written")
    if read_source(path) != original:
        raise SourceError("it changed after it was read")
    write_atomically(path, data)


def write_atomically(path: Path, data: bytes) -> None:
    """The file ends up as it was or wholly new, with its owner, mode and symbolic links."""
    import shutil  # slow to import, and rarely needed

    target = path.resolve()
    status = target.stat()
    if status.st_nlink > 1:
        raise SourceError("it has other hard links, which would keep the old text")
    # Named before it exists, so that a signal at any moment finds what to remove.
    temporary = target.with_name(f".{target.name[:50]}.{os.urandom(8).hex()}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            _give_to_owner(file.fileno(), status)
            shutil.copystat(target, temporary)
            file.write(data)
            file.flush()
            os.utime(temporary)
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _give_to_owner(descriptor: int, original: os.stat_result) -> None:
    made = os.fstat(descriptor)
    if (made.st_uid, made.st_gid) != (original.st_uid, original.st_gid):
        try:
            os.fchown(descriptor, original.st_uid, original.st_gid)
        except PermissionError:
            raise SourceError("replacing it would change its owner or group") from None
