"""Facts about a tree: values, blocks, symbols, calls and levels. Knows no messages or edits."""
