"""What can be folded: regions, blocks, sections, and runs of comments or aliases."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document, Section
from acc_lsp.syntax.parsed import ALIAS
from acc_lsp.syntax.tree import Op, order
from acc_lsp.text.buffer import LEADING_SPACE

_LINES_PER_STEP: Final = 1000


class Fold(NamedTuple):
    first: int
    last: int
    is_comment: bool = False


def folds(document: Document) -> Iterator[Fold | None]:
    """In no order. None is no fold, only a chance to pause."""
    for section in document.sections:
        for fold in _candidates(document.buffer.lines, section):
            yield fold if fold and fold.first < fold.last else None


def _candidates(lines: list[str], section: Section) -> Iterator[Fold | None]:
    if section.first:
        written = (n for n in reversed(range(section.first, section.stop)) if lines[n].strip())
        yield Fold(section.first - 1, next(written, 0))
    bodies = section.index.bodies
    for op in bodies.outside(section.root):
        if body := bodies.of(op):
            line, kept = op.line, bodies.answer(body, "folds", partial(_inside, op, section))
            yield from [Fold(line + first, line + last) for first, last in kept]
        else:
            yield from _regions(op, section) if op.regions else [None]
    yield from _alias_runs(section)
    yield from _comment_runs(lines, section)


def _inside(owner: Op, section: Section) -> list[tuple[int, int]]:
    """The folds of an op and of all in it, counted from its first line."""
    line, ops = owner.line, [op for op in (owner, *owner.descendants()) if op.regions]
    return [(one.first - line, one.last - line) for op in ops for one in _regions(op, section)]


def _regions(op: Op, section: Section) -> Iterator[Fold]:
    """The line of a closing brace stays visible: an op's attributes follow it."""
    for region, (start, end) in zip(op.regions, op.ranges(op.parsed.regions), strict=True):
        yield Fold(start.line, end.line - 1)
        labels = sorted(section.index.labels[region], key=order)
        if len(labels) > 1 or (labels and labels[0] is not region.ops[0]):
            for first, stop in pairwise([*(label.line for label in labels), end.line]):
                yield Fold(first, stop - 1)


def _alias_runs(section: Section) -> Iterator[Fold | None]:
    for is_alias, run in groupby(section.root.ops, lambda op: op.parsed.name == ALIAS):
        if is_alias:
            first = last = next(run)
            for alias in run:
                last = alias
                yield None
            yield Fold(first.line, last.line + last.height)


def _comment_runs(lines: list[str], section: Section) -> Iterator[Fold | None]:
    first = last = -2
    for start in range(section.first, section.stop, _LINES_PER_STEP):
        numbered = enumerate(lines[start : min(start + _LINES_PER_STEP, section.stop)], start)
        for number, line in numbered:
            if "//" in line and line.lstrip(LEADING_SPACE).startswith("//"):
                if number > last + 1:
                    yield Fold(first, last, is_comment=True)
                    first = number
                last = number
        yield None
    yield Fold(first, last, is_comment=True)
