"""Which LLVM release a text seems to be written for."""

from collections import Counter
from collections.abc import Iterable

from acc_lsp.dialect.releases import likeliest
from acc_lsp.syntax.tree import Op

Evidence = list[tuple[str, str]]
"""For each op that a release rejects: the release, and the code of its reason."""
Tally = Counter[tuple[str, str]]


def evidence_in(ops: Iterable[Op]) -> Evidence:
    rejections = [op.parsed.rejections for op in ops if op.parsed.rejections]
    return [(release, one[release].code) for one in rejections for release in one]


def likely_release(evidence: Tally) -> str:
    return likeliest((release, code, count) for (release, code), count in evidence.items())
