"""Rules about where a variable's value is, on the host and on the device."""

from acc_lsp.checks.flow import findings  # noqa: F401 - registers the check
