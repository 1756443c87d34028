"""Moved to the dialect's table."""

from acc_lsp.dialect.acc_attributes import MARKERS, WRITTEN_CLAUSES

__all__ = ["MARKERS", "WRITTEN_CLAUSES"]
