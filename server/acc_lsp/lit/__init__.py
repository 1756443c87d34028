"""Reads a lit test's `RUN` lines and FileCheck directives. Knows nothing of ops."""
