"""Applies the fixes that are the only answer, until none is left that helps."""

import logging
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.automatic import automatic_fix
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.ir.old_spellings import OLD_SPELLING
from acc_lsp.checks.lit.expectations import STALE, UNREACHED
from acc_lsp.checks.review import Review
from acc_lsp.checks.rule import Fix, Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.lit.protection import Guard
from acc_lsp.passes.base import PassError
from acc_lsp.rewrite.difference import edits_between
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.text.buffer import Buffer, apply_edits, split_lines
from acc_lsp.text.positions import Position, Range, TextEdit

logger: Final = logging.getLogger(__name__)

# One fix may only prepare for the next, so a round need not leave fewer findings.
_ROUNDS_WITHOUT_GAIN: Final = 10
_BLAMINGS: Final = 8
"""How often a round drops the fixes nearest to new errors, before it gives up."""

FindingKey = tuple[Range, str]
_Failure = tuple[Position, str]


class Fixed(NamedTuple):
    text: str
    fixes: int
    """How many were applied."""


class _Candidate(NamedTuple):
    edits: list[TextEdit]
    """In order."""
    found: Diagnostic
    title: str
    extent: Range
    """Of the op at fault, and of the edits."""


class Subject(NamedTuple):
    """What to fix, as plain data that can go to another process."""

    text: str
    release: str
    selection: Selection
    overruled: frozenset[tuple[str, str]] = frozenset()
    """The code and message of each error that the user's own build does not give."""

    @classmethod
    def of(cls, review: Review) -> "Subject":
        overruled: set[tuple[str, str]] = set()
        if review.verdict:
            overruled = {*map(_gist, review.checker.diagnostics())} - {
                *map(_gist, review.everything())
            }
        document = review.document
        return cls(document.buffer.text, document.release, review.selection, frozenset(overruled))

    def review(self) -> Review:
        return Review(Document(self.text, self.release), self.selection)


def _gist(found: Diagnostic) -> tuple[str, str]:
    return found.rule.code, found.message


def fix_all(subject: Subject, *, unsafe: bool = False) -> Fixed:
    """The result has fewer findings, and no new error, shown or not."""
    review = subject.review()
    best, best_score = Fixed(subject.text, 0), _score(review)
    applied = idle_rounds = 0
    while idle_rounds < _ROUNDS_WITHOUT_GAIN:
        batch = _compatible(_candidates(review, subject, unsafe=unsafe))
        count = len(_apply_harmless(review, batch))
        if not count:
            break
        applied, idle_rounds = applied + count, idle_rounds + 1
        if (score := _score(review)) < best_score:
            best, best_score = Fixed(review.document.buffer.text, applied), score
            idle_rounds = 0
    return best


def fixing_edits(subject: Subject) -> list[TextEdit]:
    return edits_between(Buffer(subject.text), fix_all(subject).text)


def fixable(subject: Subject, *, unsafe: bool = False) -> dict[FindingKey, str]:
    """The findings that `fix_all` fixes, by range and code, each with the title of its fix."""
    review = subject.review()
    candidates = _candidates(review, subject, unsafe=unsafe)
    tried = _compatible(candidates)
    declined = {*map(id, tried)} - {*map(id, _apply_harmless(review, tried))}
    return {
        (one.found.range, one.found.rule.code): one.title
        for one in candidates
        if id(one) not in declined
    }


def _score(review: Review) -> tuple[int, int, int]:
    """A fix may well trade a finding for a milder one, or for one that the user has turned off."""
    shown = review.diagnostics()
    hints = sum(found.rule.severity is Severity.HINT for found in shown)
    return len(_failures(review)), len(shown) - hints, hints


def _failures(review: Review) -> list[_Failure]:
    """What makes LLVM reject the file, or its lit test fail."""
    return [
        (found.range.start, found.rule.code)
        for found in review.unexpected()
        if found.rule.severity is Severity.ERROR or found.rule in (STALE, UNREACHED)
    ]


def _candidates(review: Review, subject: Subject, *, unsafe: bool) -> list[_Candidate]:
    buffer, script = review.document.buffer, review.document.script
    if not unsafe and any(command.is_negated for command in script.commands):
        return []  # The test may be about the very mistake.
    guard = Guard(buffer.lines, script) if script and not unsafe else None
    candidates: list[_Candidate] = []
    for found in review.diagnostics():
        fix = automatic_fix(found.fixes, unsafe=unsafe)
        edits = sorted(_edits_of(fix, found, buffer), key=lambda edit: edit.range) if fix else []
        if not (fix and edits) or _gist(found) in subject.overruled:
            continue
        # A test with an error that it does not expect fails already.
        if guard and found.rule.severity is not Severity.ERROR:
            if any(guard.could_break(*_lines_around(edit, buffer)) for edit in edits):
                continue
        own = found.op.extent if found.op else found.range
        extent = Range(min(own.start, edits[0].range.start), max(own.end, edits[-1].range.end))
        candidates.append(_Candidate(edits, found, fix.title, extent))
    return candidates


def _edits_of(fix: Fix, found: Diagnostic, buffer: Buffer) -> list[TextEdit]:
    try:
        return fix.edits(buffer)
    except (PassError, RewriteError):
        return []
    except Exception:
        logger.exception("a fix for %s failed", found.rule.code)
        return []


def _lines_around(edit: TextEdit, buffer: Buffer) -> tuple[str, str]:
    """The whole lines that an edit touches, and what they become."""
    (start, end), lines = edit.range, buffer.lines
    new = lines[start.line][: start.column] + edit.text + lines[end.line][end.column :]
    return "".join(lines[start.line : end.line + 1]), new


def _compatible(candidates: list[_Candidate]) -> list[_Candidate]:
    """At most one for each op and each place. The others get their turn in the next round."""
    ops: set[object] = set()
    taken: list[Range] = []
    batch: list[_Candidate] = []
    for candidate in candidates:
        op, ranges = candidate.found.op, [edit.range for edit in candidate.edits]
        if not (op and op in ops) and not any(_touches(one, taken) for one in ranges):
            ops.add(op)
            for one in ranges:
                taken.insert(bisect_left(taken, one), one)
            batch.append(candidate)
    return batch


def _touches(extent: Range, taken: list[Range]) -> bool:
    at = bisect_left(taken, extent)
    near = taken[max(at - 1, 0) : at + 1]
    return any(one.start <= extent.end and extent.start <= one.end for one in near)


def _apply_harmless(review: Review, batch: list[_Candidate]) -> list[_Candidate]:
    """Tries all at once, and again without those to blame for new errors. Gives those applied."""
    buffer, failures = review.document.buffer, _failures(review) if batch else []
    original = Buffer(buffer.text)
    for _ in range(_BLAMINGS):
        if not batch:
            break
        edits = sorted((edit for one in batch for edit in one.edits), key=lambda edit: edit.range)
        review.edit(buffer.whole, apply_edits(original, edits))
        places = _Places(edits)
        before = Counter((places.settled(place), code) for place, code in failures)
        after = Counter((places.earlier(place), code) for place, code in _failures(review))
        # An op that an upgrade makes readable may show more that is old, for the next rounds.
        new = [place for place, code in after - before if code != OLD_SPELLING.code]
        if not new:
            return batch
        blamed = _nearest(batch, new)
        batch = [one for number, one in enumerate(batch) if number not in blamed]
    review.edit(buffer.whole, original.text)
    return []


def _nearest(batch: list[_Candidate], places: Iterable[Position]) -> set[int]:
    """For each place, the number of the fix that is around it, or else on the nearest line."""
    numbers = sorted(range(len(batch)), key=lambda number: batch[number].extent.start)
    starts = [batch[number].extent.start for number in numbers]
    # Of the fixes up to each, the one that ends last.
    widest = list(accumulate(numbers, lambda *pair: max(pair, key=lambda n: batch[n].extent.end)))

    def distance(number: int, place: Position) -> tuple[bool, int]:
        start, end = batch[number].extent
        return not start <= place <= end, max(start.line - place.line, place.line - end.line, 0)

    blamed: set[int] = set()
    for place in places:
        at = bisect_right(starts, place)
        near = [*numbers[max(at - 1, 0) : at + 1], widest[max(at - 1, 0)]]
        blamed.add(min(near, key=lambda number: distance(number, place)))
    return blamed


class _Places:
    """Compares places from before and after some edits. All of an edit counts as its start."""

    def __init__(self, edits: list[TextEdit]) -> None:
        self._old = [edit.range for edit in edits]
        self._new: list[Range] = []
        old_end = new_end = Position(0, 0)
        for (start, end), text in edits:
            new_start, lines = _carried(start, old_end, new_end), split_lines(text)
            column = len(lines[-1]) + (new_start.column if len(lines) == 1 else 0)
            old_end, new_end = end, Position(new_start.line + len(lines) - 1, column)
            self._new.append(Range(new_start, new_end))

    def settled(self, place: Position) -> Position:
        """For a place in the old text."""
        return self._in_old_text(place, self._old)

    def earlier(self, place: Position) -> Position:
        """For a place in the new text."""
        return self._in_old_text(place, self._new)

    def _in_old_text(self, place: Position, edited: list[Range]) -> Position:
        at = bisect_right(edited, place, key=lambda extent: extent.start) - 1
        if at < 0:
            return place
        if place < edited[at].end:
            return self._old[at].start
        return _carried(place, edited[at].end, self._old[at].end)


def _carried(place: Position, anchor: Position, moved: Position) -> Position:
    """Where a place is, once an earlier one has moved."""
    if place.line == anchor.line:
        return Position(moved.line, place.column - anchor.column + moved.column)
    return Position(place.line - anchor.line + moved.line, place.column)
