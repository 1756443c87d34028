"""Which LLVM release a text seems to be written for."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import MAIN, NOT_IN_RELEASE, V22, V23, WRONG_SPELLING
from acc_lsp.syntax.parsed import ParsedOp
from acc_lsp.syntax.tree import Op

_MAIN_SPELLING: Final = "main's spelling"
_OLDER_SPELLING: Final = "the spelling of 22 and 23"
_NEWER_FEATURE: Final = "something that 22 lacks"


def evidence_in(ops: Iterable[Op]) -> Counter[str]:
    """How many of the ops show each thing that tells releases apart. Counts can be added up."""
    shown: list[str] = []
    for parsed in [op.parsed for op in ops if op.parsed.rejections]:
        if __name__ not in parsed.plans:
            parsed.plans[__name__] = _shown_by(parsed)
        shown += parsed.plans[__name__]
    return Counter(shown)


def likely_release(evidence: Counter[str]) -> str:
    """Going by the majority, one op in the other spelling is the error."""
    if evidence[_MAIN_SPELLING] > evidence[_OLDER_SPELLING]:
        return MAIN
    return V23 if evidence[_NEWER_FEATURE] else V22


def _shown_by(parsed: ParsedOp) -> list[str]:
    if not parsed.traits & t.ACC:
        return []
    codes = {release: problem.code for release, problem in parsed.rejections.items()}
    found = {
        _MAIN_SPELLING: codes.get(V23) == WRONG_SPELLING,
        _OLDER_SPELLING: codes.get(MAIN) == WRONG_SPELLING,
        _NEWER_FEATURE: codes.get(V22) == NOT_IN_RELEASE and V23 not in codes,
    }
    return [name for name, holds in found.items() if holds]
