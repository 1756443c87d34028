"""How much input we take on. Each limit is well above anything a compiler prints."""

from typing import Final

MAX_CHARACTERS: Final = 512 * 1024 * 1024
MAX_NESTING: Final = 200
MAX_TYPE_NESTING: Final = 1000


class TooDeepError(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(f"regions nest more than {MAX_NESTING} deep, which is acc-lsp's limit")
        self.line = line
