"""Importing this package registers every rule."""

from acc_lsp.checks.rules import (  # noqa: F401
    aliases,
    atomics,
    blocks,
    casts,
    clauses,
    constraints,
    data_ops,
    functions,
    loops,
    lowered_ops,
    needs_routine,
    old_spellings,
    reading,
    recipes,
    routines,
    symbols,
    terminators,
    values,
    yields,
)
