"""Rules about `acc.loop` and levels of parallelism."""

from acc_lsp.checks.loops import (  # noqa: F401 - registers the checks
    nesting,
    verifier,
)
