"""The user's own LLVM build: finds its programs, runs them, and reads what they print."""
