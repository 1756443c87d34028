"""Faults that LLVM lets through. Importing this package registers their rules."""
