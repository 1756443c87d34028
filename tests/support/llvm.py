"""Runs the oracles, LLVM 22 and 23.1. What they answer is kept on disk for later test runs."""

import atexit
import hashlib
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support.corpus import CORPUS

MLIR_OPT_23 = "mlir-opt-23"
"""A value for `tool`. It has no FIR. Mark the test with `needs("corpus", "node")`."""
FORMS = {
    "hlfir": ["-emit-hlfir"],
    "fir": ["-emit-fir"],
    "generic": ["-emit-hlfir", "-mmlir", "--mlir-print-op-generic"],
    "debug": ["-emit-fir", "-mmlir", "--mlir-print-debuginfo"],
}
_ERROR = re.compile(r"(?:(?:<stdin>|/input\.mlir):(?:(\d+) offset :)?(\d+):\d+: )?error: (.*)")
_RUNNER_23 = CORPUS.parent / "tools" / "mlir_opt_23.py"
_ANSWERS = Path(tempfile.gettempdir()) / f"acc-lsp-oracles-{os.getuid()}"
_ONE_AT_A_TIME = threading.Lock()


class Verdict(NamedTuple):
    accepted: bool
    output: str
    errors: list[str]
    """Empty after a crash."""
    lines: list[int]
    """The line of each error, from 0."""
    diagnostics: str
    """All of standard error."""


def opt(text, *flags, tool="mlir-opt-22", unregistered=True):
    """`unregistered` says whether ops of dialects that the tool lacks are allowed."""
    flags = [*["--allow-unregistered-dialect"] * unregistered, "--mlir-disable-threading", *flags]
    run = _run_23 if tool == MLIR_OPT_23 else _run_installed
    status, output, diagnostics = _remembered(tool, [flags, text], lambda: run(tool, flags, text))
    found = _ERROR.findall(diagnostics)
    lines = [int(chunk or 1) + int(line or 1) - 2 for chunk, line, _ in found]
    return Verdict(status == 0, output, [one[2] for one in found], lines, diagnostics)


@cache
def flang_outputs(program, form="hlfir", *flags):
    """`flags` are further options of `flang -fc1`, such as `-fopenmp`."""
    command = ["flang-22", "-fc1", "-fopenacc", *FORMS[form], *flags, program.name, "-o", "-"]

    def compiled():
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(program, folder)
            return subprocess.run(
                command, cwd=folder, capture_output=True, text=True, check=True
            ).stdout

    return _remembered("flang-22", [command, program.read_text()], compiled)


def _run_installed(tool, flags, text):
    """One process for each input, because some crash it."""
    environment = {"LLVM_DISABLE_SYMBOLIZATION": "1", "PATH": os.environ["PATH"]}
    done = subprocess.run(
        [tool, *flags],
        input=text.encode(),
        capture_output=True,
        timeout=120,
        env=environment,
        check=False,
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace")


def _run_23(_tool, flags, text):
    with _ONE_AT_A_TIME:
        return _process_23().run(text, shlex.join(flags))


@cache
def _process_23():
    """It takes seconds to start, so all tests share one."""
    process = runpy.run_path(str(_RUNNER_23))["MlirOpt23"]()
    atexit.register(process.close)
    return process


@cache
def _build_of(tool):
    status = (_RUNNER_23 if tool == MLIR_OPT_23 else Path(shutil.which(tool) or tool)).stat()
    return tool, status.st_size, status.st_mtime_ns


def _remembered(tool, question, ask):
    key = hashlib.sha256(json.dumps([_build_of(tool), question]).encode()).hexdigest()
    path = _ANSWERS / key
    if path.exists():
        return json.loads(path.read_text())
    answer = ask()
    _ANSWERS.mkdir(mode=0o700, exist_ok=True)
    # Renamed into place, because several test runs may share the folder.
    with tempfile.NamedTemporaryFile("w", dir=_ANSWERS, delete=False) as draft:
        json.dump(answer, draft)
    Path(draft.name).replace(path)
    return answer


def library_23():
    """The file that holds LLVM 23.1's dialects."""
    return runpy.run_path(str(_RUNNER_23))["install"]().with_name("WasmBoltMlirOpt.so")
