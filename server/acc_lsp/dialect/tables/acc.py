"""OpenACC."""

from acc_lsp.dialect.acc_ops import DIALECT

__all__ = ["DIALECT"]
