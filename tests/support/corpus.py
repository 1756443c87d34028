"""LLVM's test files, read in place, and this project's own inputs."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
CORPUS = ROOT.parent / "shared" / "corpus"
CASES = ROOT / "tests" / "cases"
EXAMPLES = sorted((ROOT / "examples").glob("*.mlir"))
SAXPY = (ROOT / "examples" / "saxpy.mlir").read_text()
SEQ_GANG = (CASES / "error" / "loop-seq-gang.mlir").read_text()
SEPARATOR = "// -----\n"
EVERY_OP = ROOT / "tests" / "dialect" / "every_op.mlir"
FORTRAN = sorted((ROOT / "tests" / "fortran").glob("*.f90"))


def corpus_files(folder=""):
    return sorted(path for path in (CORPUS / folder).rglob("*") if path.suffix in (".mlir", ".fir"))


def sections(text):
    return re.split(r"^// -----.*\n", text, flags=re.MULTILINE)


def name_of(path):
    """For test ids."""
    return path.stem
