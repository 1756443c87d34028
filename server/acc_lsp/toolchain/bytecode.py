"""Reads MLIR bytecode, by having the user's build print it."""

from pathlib import Path

from acc_lsp.toolchain.driver import ALLOW_UNREGISTERED, Driver
from acc_lsp.toolchain.errors import HOW_TO_NAME_A_BUILD, ToolError
from acc_lsp.toolchain.programs import find_opt
from acc_lsp.toolchain.runner import Cancellation


def printed_bytecode(
    data: bytes, folder: Path | None, file: str, cancellation: Cancellation | None = None
) -> str:
    """Raises `ToolError`, also without a folder."""
    if folder is None:
        raise ToolError(f"it is MLIR bytecode; to have it read, {HOW_TO_NAME_A_BUILD}")
    # Its table of strings has the name of each dialect that it uses, and `hlfir` ends alike.
    program = find_opt(folder, for_fir=b"fir\0" in data.replace(b".fir\0", b""))
    driver = Driver(program, (ALLOW_UNREGISTERED,), False, file, cancellation or Cancellation())
    finished = driver.run((), data)
    if finished.status:
        raise driver.error(finished, ())
    return finished.stdout.decode(errors="replace")
