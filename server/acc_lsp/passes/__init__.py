"""The acc passes. Each returns minimal text edits. Knows nothing of LSP or terminals."""
