"""The acc enums that main writes as `#acc.name<case>`, and older releases as `#acc<name case>`."""

import re
from typing import Final

from acc_lsp.dialect.releases import Feature, has
from acc_lsp.dialect.schema import Body
from acc_lsp.dialect.tables.acc.attributes import ATTRIBUTES, spell_attribute
from acc_lsp.syntax.tokens import STRING

_ENUMS: Final = "|".join(name for name, spec in ATTRIBUTES.items() if spec.body is Body.SPACED_CASE)
_SKIPPED: Final = rf"{STRING}|//[^\n]*+"
_SPACED: Final = re.compile(rf"{_SKIPPED}|#acc<\s*+({_ENUMS})\b\s*+(?!<)([^<>]*+)>")
_DOTTED: Final = re.compile(rf"{_SKIPPED}|#acc\.({_ENUMS})<\s*+([^<>]*+)>")


def misspelt_enums(target: str) -> re.Pattern[str]:
    """Also matches strings and comments, with no groups, so that a search passes over them."""
    return _SPACED if has(target, Feature.DOTTED_ENUMS) else _DOTTED


def respell_enums(text: str, target: str) -> str:
    """In any piece of IR."""
    return misspelt_enums(target).sub(
        lambda found: spell_attribute(found[1], found[2], target) if found[1] else found[0], text
    )
