"""Queries behind editor features. Knows nothing of LSP."""
