"""The settings."""

from typing import NamedTuple

from acc_lsp.dialect.releases import AUTO


class Settings(NamedTuple):
    llvm: str = AUTO
    device_type: str = "none"
