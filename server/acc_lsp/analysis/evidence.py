"""Which LLVM release a text seems to be written for."""

from collections import Counter
from collections.abc import Iterable

from acc_lsp.dialect.releases import likeliest
from acc_lsp.syntax.tree import Op

Evidence = Counter[tuple[str, str]]
"""How many ops each release rejects, by the code of its reason. Counts can be added up."""


def evidence_in(ops: Iterable[Op]) -> Evidence:
    rejections = [op.parsed.rejections for op in ops if op.parsed.rejections]
    return Counter([(release, one[release].code) for one in rejections for release in one])


def likely_release(evidence: Evidence) -> str:
    return likeliest((release, code, count) for (release, code), count in evidence.items())
