"""The words of an op that the tables describe, remembered for its template."""

from typing import Final

from acc_lsp.dialect import guide
from acc_lsp.dialect.guide import Role, Word
from acc_lsp.dialect.schema import GANG_WORDS, Form
from acc_lsp.ide.places import by_shape

__all__ = ["Role", "Word", "words_of"]

INNER_WORDS: Final = {
    Form.VARIABLE: ("varType",),
    Form.GANG: GANG_WORDS,
    Form.ROUTINE_GANG: ("dim",),
    Form.WAIT: ("devnum",),
    Form.CONTROL: ("to", "step"),
}
NESTED_ENUMS: Final = {"specialized_routine": "par_level", "declare": "data_clause"}

words_of: Final = by_shape(guide.words_of)
