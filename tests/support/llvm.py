"""Runs LLVM 22, the oracle. It crashes on some inputs, so each gets its own process."""

import os
import re
import subprocess
import tempfile
from functools import cache
from typing import NamedTuple

FORMS = {
    "hlfir": ["-emit-hlfir"],
    "fir": ["-emit-fir"],
    "generic": ["-emit-hlfir", "-mmlir", "--mlir-print-op-generic"],
    "debug": ["-emit-fir", "-mmlir", "--mlir-print-debuginfo"],
}
_ERROR = re.compile(r"(?:<stdin>:(?:(\d+) offset :)?(\d+):\d+: )?error: (.*)")


class Verdict(NamedTuple):
    accepted: bool
    output: str
    errors: list[str]
    """Empty after a crash."""
    lines: list[int]
    """The line of each error, from 0."""


def opt(text, *flags, tool="mlir-opt-22"):
    command = [tool, "--allow-unregistered-dialect", "--mlir-disable-threading", *flags]
    environment = {"LLVM_DISABLE_SYMBOLIZATION": "1", "PATH": os.environ["PATH"]}
    done = subprocess.run(
        command, input=text.encode(), capture_output=True, timeout=120, env=environment, check=False
    )
    found = re.findall(_ERROR, done.stderr.decode(errors="replace"))
    lines = [int(chunk or 1) + int(line or 1) - 2 for chunk, line, _ in found]
    return Verdict(done.returncode == 0, done.stdout.decode(), [one[2] for one in found], lines)


@cache
def flang_outputs(program, form="hlfir"):
    with tempfile.TemporaryDirectory() as folder:
        command = ["flang-22", "-fc1", "-fopenacc", *FORMS[form], str(program), "-o", "-"]
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=True
        ).stdout
