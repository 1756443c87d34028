"""Rules about data clauses and recipes."""

from acc_lsp.checks.data import (  # noqa: F401 - registers the checks
    data_types,
    default_none,
    exit_ops,
    exit_pointers,
    privates,
    recipes,
    reductions,
    verifier,
)
