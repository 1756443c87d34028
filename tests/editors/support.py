import os
import shlex
import time
from pathlib import Path

from tests.support.lsp import COMMAND, ENVIRONMENT

HERE = Path(__file__).parent
KERNEL = (HERE / "kernel.mlir").read_text()
WITHOUT_ERROR = KERNEL.replace("{seq =", "{independent =")
FAILING_TEST = (HERE / "failing-test.mlir").read_text()
AFTER_CSE = FAILING_TEST.replace("  %again = arith.constant 1 : i32\n", "").replace(
    "%again", "%one"
)
NO_TEST = FAILING_TEST[FAILING_TEST.index("\nfunc.func") + 1 : FAILING_TEST.index("\n// -----")]
REJECTED_BY_THE_BUILD = "func.func @f() {\n  %0 = tensor.empty() : i32\n  return\n}\n"
"""We do not know this dialect."""
PATIENCE_SECONDS = int(os.environ.get("ACC_LSP_PATIENCE", "90"))
"""For one condition. Nothing waits this long unless it fails."""


def install_server(folder):
    """Writes an `acc-lsp` for this checkout. Returns a file that gains each run's process id."""
    runs = folder / "runs"
    variable = shlex.quote(f"PYTHONPATH={ENVIRONMENT['PYTHONPATH']}")
    write_script(
        folder / "acc-lsp",
        f'echo $$ >> {shlex.quote(str(runs))}\nexec env {variable} {shlex.join(COMMAND)} "$@"',
    )
    return runs


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def process_ids(runs):
    return [int(word) for word in runs.read_text().split()] if runs.exists() else []


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return found
