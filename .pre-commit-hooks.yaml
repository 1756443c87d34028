- id: acc-lsp
  name: acc-lsp
  description: Check MLIR's acc (OpenACC) dialect.
  entry: acc-lsp check --force-exclude
  language: python
  files: \.mlir$
  require_serial: true
