"""A document's lines, edits and position encodings. Knows nothing of MLIR."""
