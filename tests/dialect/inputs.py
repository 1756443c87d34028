"""Valid IR for the comparisons with LLVM: what flang prints, and upstream's tests."""

from pathlib import Path

from tests.support.corpus import FORTRAN, corpus_files, sections
from tests.support.llvm import flang_outputs, opt

BEYOND_OPENACC = sorted(Path(__file__).with_name("fortran").iterdir())
"""Programs that make flang print the rest of its dialects."""
PROGRAMS = [*FORTRAN, *BEYOND_OPENACC]
OTHER_OPS = Path(__file__).with_name("other_ops.mlir")
_FLAGS = {"openmp": ("-fopenmp", "-fopenmp-version=52")}
LOWERING = {
    "optimized": ("--opt-bufferization", "--canonicalize", "--cse"),
    "branches": (
        "--simplify-fir-operations",
        "--cfg-conversion",
    ),
    "llvm": (
        *("--simplify-fir-operations", "--fir-assumed-rank-op", "--character-conversion"),
        *("--cfg-conversion", "--boxed-procedure", "--abstract-result", "--cg-rewrite"),
        *("--target-rewrite", "--fir-to-llvm-ir"),
    ),
}


def compiled(program, form):
    return flang_outputs(program, form, *_FLAGS.get(program.stem, ()))


def accepted(texts, tool, *flags):
    """Those that the tool reads or, with flags, what it makes of them."""
    verdicts = ((text, opt(text, *flags, tool=tool)) for text in texts)
    return [verdict.output if flags else text for text, verdict in verdicts if verdict.accepted]


def upstream_sections(folder, *prefixes):
    paths = (path for path in corpus_files(folder) if path.name.startswith(prefixes or ""))
    return [section for path in paths for section in sections(path.read_text())]
