"""A language server and checker for MLIR's acc (OpenACC) dialect."""

__version__ = "0.1.0"
