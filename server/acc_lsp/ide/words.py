"""The words of an op that the tables describe, remembered for its template."""

from typing import Final

from acc_lsp.dialect import guide
from acc_lsp.dialect.guide import Role, Word
from acc_lsp.ide.places import by_shape

__all__ = ["Role", "Word", "words_of"]

words_of: Final = by_shape(guide.words_of)
