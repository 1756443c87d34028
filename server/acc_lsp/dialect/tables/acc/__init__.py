"""OpenACC."""

from acc_lsp.dialect.tables.acc.ops import DIALECT

__all__ = ["DIALECT"]
