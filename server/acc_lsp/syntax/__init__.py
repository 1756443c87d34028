"""Reads any MLIR text into a tree with spans. Knows nothing of what an op means."""
