"""Turns generated sources into MLIR files of the wanted sizes, cached by seed."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import fortran_source, lit_source

SIZE_TOLERANCE = 0.04
SIZING_ATTEMPTS = 4
SMALL_CANDIDATES = 40
# Rough yields, for the first guess at a size.
LINES_PER_PROCEDURE = 165
LINES_PER_CONSTRUCT = 48

_MODULE_ATTRIBUTES = re.compile(r"^module attributes \{.*\} \{$", re.MULTILINE)


def compile_fortran(source: str, *flags: str) -> str:
    """flang's output for `source`: HLFIR, unless `flags` say otherwise."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.f90").write_text(source)
        command = ["flang-22", "-fc1", "-fopenacc", *(flags or ["-emit-hlfir"])]
        result = subprocess.run(
            [*command, "input.f90", "-o", "-"],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
    if result.returncode != 0:
        raise RuntimeError(f"flang rejected a program:\n{result.stderr[:2000]}")
    return result.stdout


def without_module_attributes(text: str) -> str:
    """fir-lsp-server rejects flang's data layout, and would then read no further."""
    return _MODULE_ATTRIBUTES.sub("module {", text, count=1)


def _compile_to_size(generate: Callable[[int], str], lines: int, lines_per_unit: int) -> str:
    units = lines // lines_per_unit
    for _ in range(SIZING_ATTEMPTS):
        text = compile_fortran(generate(units))
        ratio = lines / text.count("\n")
        if abs(ratio - 1) <= SIZE_TOLERANCE:
            break
        units = round(units * ratio)
    return text


def _generator_digest() -> str:
    sources = (fortran_source.__file__, lit_source.__file__, __file__)
    return hashlib.sha256(b"".join(Path(name).read_bytes() for name in sources)).hexdigest()[:10]


class Inputs:
    """The benchmark's files for one seed. Each is made when first asked for."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        cache = Path(tempfile.gettempdir(), "acc-lsp-benchmark")
        self.folder = cache / f"{_generator_digest()}-{seed}"

    def small(self) -> Path:
        """About 700 lines, with a derived type."""
        return self._cached("small.mlir", self._closest_to_700_lines)

    def large(self, lines: int = 90_000) -> Path:
        generate = partial(fortran_source.program, self.seed)
        make = partial(_compile_to_size, generate, lines, LINES_PER_PROCEDURE)
        return self._cached(f"large_{lines}.mlir", make)

    def huge_function(self) -> Path:
        """One function of about 19,000 lines."""
        generate = partial(fortran_source.one_long_procedure, self.seed)
        make = partial(_compile_to_size, generate, 19_000, LINES_PER_CONSTRUCT)
        return self._cached("huge_function.mlir", make)

    def lit(self) -> Path:
        return self._cached("lit.mlir", partial(lit_source.lit_test, self.seed))

    def project(self, files: int = 300) -> list[Path]:
        """Files of one to six procedures. Every fifth has a derived type."""

        def make(index: int) -> str:
            seed, procedures = f"{self.seed}/file{index}", 1 + index % 6
            source = fortran_source.program(seed, procedures, derived_types=index % 5 == 0)
            return compile_fortran(source)

        return [self._cached(f"project/{n:03}.mlir", partial(make, n)) for n in range(files)]

    def _closest_to_700_lines(self) -> str:
        # One procedure more or less is too coarse a step here, so try other programs instead.
        def miss(text: str) -> float:
            return abs(text.count("\n") / 700 - 1)

        candidates = []
        for attempt in range(SMALL_CANDIDATES):
            source = fortran_source.program(f"{self.seed}/small{attempt}", 1 + attempt % 3)
            candidates.append(compile_fortran(source))
            if miss(candidates[-1]) <= SIZE_TOLERANCE:
                break
        return min(candidates, key=miss)

    def _cached(self, name: str, make: Callable[[], str]) -> Path:
        path = self.folder / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # An interrupted run must not leave half a file under the final name.
            unfinished = path.with_suffix(f".{os.getpid()}.part")
            unfinished.write_text(make())
            unfinished.replace(path)
        return path
