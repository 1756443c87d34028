"""Times acc-lsp beside LLVM's servers and tools: `python -m tools.benchmark`."""
