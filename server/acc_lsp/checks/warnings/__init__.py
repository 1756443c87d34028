"""Faults that LLVM lets through. Importing this package registers their rules."""

from acc_lsp.checks.warnings import (  # noqa: F401
    clause_values,
    data_types,
    default_none,
    duplicates,
    exit_ops,
    exit_pointers,
    links,
    near_misses,
    nesting,
    nohost,
    placement,
    privates,
    routine_agreement,
)
