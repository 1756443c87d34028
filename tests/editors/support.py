import shlex
from pathlib import Path

from tests.support.lsp import COMMAND, ENVIRONMENT

HERE = Path(__file__).parent
KERNEL = (HERE / "kernel.mlir").read_text()
WITHOUT_ERROR = KERNEL.replace("{seq =", "{independent =")
PATIENCE_SECONDS = 90
"""For one condition. Nothing waits this long unless it fails."""


def install_server(folder):
    """Writes an `acc-lsp` that runs this checkout. Returns a file that gains a line at each run."""
    folder.mkdir(parents=True, exist_ok=True)
    launcher, runs = folder / "acc-lsp", folder / "runs"
    variable = shlex.quote(f"PYTHONPATH={ENVIRONMENT['PYTHONPATH']}")
    launcher.write_text(
        f"#!/bin/sh\necho run >> {shlex.quote(str(runs))}\n"
        f'exec env {variable} {shlex.join(COMMAND)} "$@"\n'
    )
    launcher.chmod(0o755)
    return runs
