"""Spellings from before LLVM 22."""
