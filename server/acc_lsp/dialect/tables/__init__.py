"""One module a dialect, named after it, with a `DIALECT`. `registry` imports each on first use."""
