"""The editor's features in a test's `RUN` lines and directives. Loaded only for a test."""
