"""Rules, which turn facts into diagnostics and fixes. Knows nothing of LSP or terminals."""
