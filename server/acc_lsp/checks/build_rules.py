"""The rules under which the user's own LLVM build speaks."""

from typing import Final

from acc_lsp.checks.rule import Rule, Severity

BUILD_ERROR: Final = Rule(
    "build-error",
    Severity.ERROR,
    "Your own LLVM build rejects this.",
    """With `--tools`, the build's `mlir-opt` or `fir-opt` verifies the file, and its errors are
    shown under its name. One that acc-lsp finds too is shown once, under acc-lsp's own rule.""",
    bad="",
    good="",
)
BUILD_WARNING: Final = Rule(
    "build-warning",
    Severity.WARNING,
    "Your own LLVM build has a warning or a remark on this.",
    "With `--tools`, the build's `mlir-opt` or `fir-opt` says so while it reads the file.",
    bad="",
    good="",
)
