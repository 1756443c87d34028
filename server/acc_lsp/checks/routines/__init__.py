"""Rules about routines, their links and the calls that need them."""

from acc_lsp.checks.routines import (  # noqa: F401 - registers the checks
    agreement,
    links,
    needs_routine,
    nohost,
    verifier,
)
