"""lit tests: `expected-error` comments, matched as `mlir-opt --verify-diagnostics` matches them."""
