- id: acc-lsp
  name: acc-lsp
  description: Check MLIR's acc (OpenACC) dialect.
  entry: acc-lsp check --force-exclude
  language: python
  files: \.mlir$
  require_serial: true
- id: acc-lsp-format
  name: acc-lsp format
  description: Set the indentation and spacing of MLIR files.
  entry: acc-lsp format --force-exclude
  language: python
  files: \.mlir$
