"""Turns generated sources into MLIR files of the wanted sizes, cached by seed."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from . import fortran_source, lit_source

SIZE_TOLERANCE = 0.04
SIZING_ATTEMPTS = 4
SMALL_CANDIDATES = 40
# Rough yields, for the first guess at a size.
LINES_PER_PROCEDURE = 175
LINES_PER_SHORT_PROCEDURE = 103
LINES_PER_CONSTRUCT = 48

_SYMBOL = re.compile(r"@[\w$.]+")
_MODULE_ATTRIBUTES = re.compile(r"^module attributes \{.*\} \{$", re.MULTILINE)


def _flang(source: str, *flags: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.f90").write_text(source)
        command = ["flang-22", "-fc1", "-fopenacc", *flags, "input.f90", "-o", "-"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def compile_fortran(source: str) -> str:
    """As HLFIR."""
    result = _flang(source, "-emit-hlfir")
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

    def large(self) -> Path:
        """About 90,000 lines that draw no finding, with derived types."""
        generate = partial(fortran_source.program, self.seed)
        make = partial(_compile_to_size, generate, 90_000, LINES_PER_PROCEDURE)
        return self._cached("large.mlir", make)

    def with_hints(self) -> Path:
        """About 90,000 lines in shorter functions, with hundreds of hints."""
        generate = partial(fortran_source.program, self.seed, derived_types=False, hints=True)
        make = partial(_compile_to_size, generate, 90_000, LINES_PER_SHORT_PROCEDURE)
        return self._cached("with_hints.mlir", make)

    def both_sizes(self) -> list[tuple[str, Path]]:
        return [("700 lines", self.small()), ("90,000 lines", self.with_hints())]

    def tenfold(self) -> Path:
        """Ten copies of `with_hints` in one module, each with its own symbols and variables."""

        def make() -> str:
            head, opening, rest = self.with_hints().read_text().partition(" {\n")
            inside = rest[: rest.rindex("}")]
            copies = (
                _SYMBOL.sub(rf"\g<0>_{n}", inside).replace("physics", f"part{n}") for n in range(10)
            )
            return f"{head}{opening}{''.join(copies)}}}\n"

        return self._cached("tenfold.mlir", make)

    def dump(self) -> Path:
        """The IR of a small program after each pass of flang's pipeline."""

        def make() -> str:
            source = fortran_source.program(self.seed, 3, derived_types=False)
            flags = (
                "-emit-llvm",
                "-mmlir",
                "--mlir-print-ir-after-all",
                "-mmlir",
                "--mlir-disable-threading",
            )
            # flang 22 gets as far as the translation to LLVM, which it lacks for acc ops.
            return _flang(source, *flags).stderr

        return self._cached("dump.mlir", make)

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

        def cached(index: int) -> Path:
            return self._cached(f"project/{index:03}.mlir", partial(make, index))

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(cached, range(files)))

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
