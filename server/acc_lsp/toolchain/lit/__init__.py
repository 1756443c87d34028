"""Runs a lit test with the user's build, and writes its `CHECK` lines. Only ever on request."""
