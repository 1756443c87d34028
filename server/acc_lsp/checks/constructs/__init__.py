"""Rules about acc's constructs, directives and their clauses."""

from acc_lsp.checks.constructs import (  # noqa: F401 - registers the checks
    atomics,
    clause_values,
    clauses,
    duplicates,
    lowered_ops,
    placement,
    restrictions,
)
