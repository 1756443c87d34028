"""The words that a pass or the printer may write, whatever the input's symbols are named."""

import re
from functools import cache
from typing import Final

from acc_lsp.dialect.registry import all_dialects
from acc_lsp.dialect.schema import all_clauses

_TYPE: Final = re.compile(r"(?:[su]?i|b?f)[0-9]+|arg[0-9]+|bb[0-9]+")
_UNLISTED: Final = (
    "array attributes dense dim false index loc memref nested none num private public static step"
    " tensor to true tuple unit vector"
)


def is_ir_word(word: str) -> bool:
    return bool(_TYPE.fullmatch(word)) or word in _words()


@cache
def _words() -> frozenset[str]:
    words = set(_UNLISTED.split())
    for dialect in all_dialects():
        for name, attribute in dialect.attributes.items():
            words.update((name, *attribute.cases))
        for specs in dialect.ops.values():
            for spec in specs:
                words.update((spec.name, *spec.name.split("."), *spec.attributes))
                words.update(clause.keyword for clause in all_clauses(spec.syntax))
    return frozenset(words)
