"""Applies the fixes that are the only answer, until none is left that helps."""

import logging
from collections import Counter
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.ir.old_spellings import OLD_SPELLING
from acc_lsp.checks.lit.expectations import STALE, UNREACHED
from acc_lsp.checks.review import Review
from acc_lsp.checks.rule import Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.passes.base import PassError
from acc_lsp.text.positions import Position, Range, TextEdit

logger: Final = logging.getLogger(__name__)

# One fix may only prepare for the next, so a round need not leave fewer findings.
_ROUNDS_WITHOUT_GAIN: Final = 10


class Fixed(NamedTuple):
    text: str
    fixes: int
    """How many were applied."""


class _Candidate(NamedTuple):
    edits: list[TextEdit]
    op: object


def fix_all(text: str, release: str, selection: Selection) -> Fixed:
    """The result has fewer findings, and of no rule more errors, shown or not."""
    review = Review(Document(text, release), selection)
    best, best_score, allowed = Fixed(text, 0), _score(review), _failures(review)
    applied = idle_rounds = 0
    while idle_rounds < _ROUNDS_WITHOUT_GAIN and (count := _round(review)):
        applied, idle_rounds = applied + count, idle_rounds + 1
        if (score := _score(review)) < best_score and _failures(review) <= allowed:
            best, best_score = Fixed(review.document.buffer.text, applied), score
            idle_rounds = 0
    return best


def _score(review: Review) -> tuple[int, int]:
    return _failures(review).total(), len(review.unexpected())


def _failures(review: Review) -> Counter[str]:
    """What makes LLVM reject the file, or its lit test fail, by rule."""
    rules = (found.rule for found in review.unexpected())
    return Counter(
        rule.code for rule in rules if rule.severity is Severity.ERROR or rule in (STALE, UNREACHED)
    )


def _round(review: Review) -> int:
    """Tries all at once, and only if that does harm, looks for the fixes that are to blame."""
    candidates = _candidates(review)
    if not candidates:
        return 0
    before = _failures(review)
    batch = _compatible(candidates)
    if _attempt(review, batch, before, keep=True):
        return len(batch)
    batch = _compatible([one for one in candidates if _attempt(review, [one], before, keep=False)])
    while batch and not _attempt(review, batch, before, keep=True):
        del batch[len(batch) // 2 :]
    return len(batch)


def _candidates(review: Review) -> list[_Candidate]:
    candidates: list[_Candidate] = []
    for found in review.diagnostics():
        fix = next((fix for fix in found.fixes if fix.is_only_answer), None)
        try:
            edits = fix.edits(review.document.buffer) if fix else []
        except PassError:
            continue
        except Exception:
            logger.exception("a fix for %s failed", found.rule.code)
            continue
        if edits:
            candidates.append(_Candidate(edits, found.op))
    return candidates


def _compatible(candidates: list[_Candidate]) -> list[_Candidate]:
    """At most one for each op and each line. The others get their turn in the next round."""
    taken: set[object] = set()
    batch: list[_Candidate] = []
    for candidate in candidates:
        claims = {candidate.op}
        for (start, end), _ in candidate.edits:
            claims.update(range(start.line, end.line + 1))
        if taken.isdisjoint(claims):
            taken |= claims
            batch.append(candidate)
    return batch


def _attempt(review: Review, batch: list[_Candidate], before: Counter[str], *, keep: bool) -> bool:
    """Whether the fixes add no error. If they do, they are taken back."""
    edits = sorted((edit for one in batch for edit in one.edits), key=lambda edit: edit.range)
    lines = review.document.buffer.lines
    first, last = edits[0].range.start.line, max(edit.range.end.line for edit in edits)
    saved, lines_after = "".join(lines[first : last + 1]), len(lines) - last - 1
    for edit in reversed(edits):
        review.edit(*edit)
    # An op that an upgrade makes readable may show more that is old, for the next rounds.
    is_harmless = (_failures(review) - before).keys() <= {OLD_SPELLING.code}
    if not (is_harmless and keep):
        review.edit(Range(Position(first, 0), Position(len(lines) - lines_after, 0)), saved)
    return is_harmless
