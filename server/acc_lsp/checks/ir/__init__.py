"""General rules of MLIR, and the constraints of the op table."""

from acc_lsp.checks.ir import (  # noqa: F401 - registers the checks
    aliases,
    blocks,
    constraints,
    device_lists,
    functions,
    near_misses,
    old_spellings,
    reading,
    rows,
    symbols,
    terminators,
    values,
    yields,
)
