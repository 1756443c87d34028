"""The programs under test, and how to start them."""

import compileall
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

SOURCE_ROOT = Path(__file__).resolve().parents[2] / "server"
OUR_COMMAND = (sys.executable, "-m", "acc_lsp")


@dataclass(frozen=True)
class Server:
    command: tuple[str, ...]
    # LLVM's servers read a ranged change as the whole text.
    takes_ranged_changes: bool


OUR_SERVER = Server((*OUR_COMMAND, "serve"), takes_ranged_changes=True)
EMPTY_SERVER = Server(
    (
        sys.executable,
        "-c",
        "from pygls.lsp.server import LanguageServer as S; S('', '').start_io()",
    ),
    takes_ranged_changes=True,
)
FIR_SERVER = Server(("fir-lsp-server-22", "--log=error"), takes_ranged_changes=False)
MLIR_SERVER = Server(("mlir-lsp-server-22", "--log=error"), takes_ranged_changes=False)


def llvm_tools() -> Path:
    """The folder of the installed LLVM's programs."""
    return Path(shutil.which("fir-opt-22") or "fir-opt-22").resolve().parent


def environment() -> dict[str, str]:
    """Makes the checkout win over an installed copy."""
    search_path = filter(None, (str(SOURCE_ROOT), os.environ.get("PYTHONPATH")))
    return {**os.environ, "PYTHONPATH": os.pathsep.join(search_path)}


def compile_our_package() -> None:
    """An installed package has bytecode; under PYTHONDONTWRITEBYTECODE a checkout gets none."""
    compileall.compile_dir(SOURCE_ROOT / "acc_lsp", quiet=1)
