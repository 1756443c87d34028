"""Diagnostics: findings that have been placed in the text, and that move with it."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from acc_lsp.analysis.calls import Site
from acc_lsp.checks.rule import Finding, Fix, Rule
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.positions import LineChange, Range
from acc_lsp.text.records import record


class Note(NamedTuple):
    range: Range
    message: str
    is_llvms: bool = False


class Diagnostic(NamedTuple):
    range: Range
    rule: Rule
    message: str
    related: tuple[Note, ...] = ()
    fixes: tuple[Fix, ...] = ()
    op: Op | None = None
    """The op at fault. LLVM reports a verifier's error on the line of its name.

    In a large file, asking for it may read a function's body.
    """
    llvm_text: str = ""
    """How `message` begins: for an error, LLVM's own words."""
    source: str = "acc-lsp"
    """The program that found it."""
    cause: Hashable | None = None
    """Of those with one cause, only the first is reported."""

    def moved(self, change: LineChange) -> "Diagnostic":
        """Where it is after an edit. It stays the same object if it does not move."""
        extent, notes = change.moved(self.range), self.related
        for note in notes:
            if note.range.end.line >= change.first and change.growth:
                notes = tuple(
                    [record(Note, (change.moved(one[0]), one[1], one[2])) for one in notes]
                )
                break
        if extent is self.range and notes is self.related:
            return self
        return record(type(self), (extent, self.rule, self.message, notes, *self[4:]))

    def lines(self) -> Iterator[int]:
        """All that it points at."""
        for start, end in (self.range, *(note.range for note in self.related)):
            yield from range(start.line, end.line + 1)

    def is_touched_by(self, change: LineChange) -> bool:
        """Whether the edit is on a line that it points at."""
        first, stop, _ = change
        start, end = self.range
        if first <= end.line and start.line < stop:
            return True
        for (start, end), _, _ in self.related:  # noqa: SIM110 - runs on all at each keystroke
            if first <= end.line and start.line < stop:
                return True
        return False


class AtPlace(Diagnostic):
    """Holds no op, and so no tree. In the op's field it has the `Region` in which to find it."""

    __slots__ = ()

    @property
    def op(self) -> Op | None:
        held: object = self[5]
        if isinstance(held, Region):
            return held.op_at(self.range.start)
        return held if isinstance(held, Op) else None


def placed(finding: Finding) -> Diagnostic:
    rule, op, span, message, related, fixes, cause, llvm_text = finding
    notes = tuple([Note(note.op.range(note.span), *note[2:]) for note in related])
    return Diagnostic(
        op.range(span), rule, message, notes, fixes, op, llvm_text, cause=_plain(cause)
    )


def at_site(
    rule: Rule, site: Site, message: str, notes: Iterable[Note] = (), fixes: Iterable[Fix] = ()
) -> Diagnostic:
    """For a check of a section, which reads summaries and has no ops."""
    root: Any = site.home
    while root.owner:
        root = root.owner.region
    return AtPlace(site.range, rule, message, tuple(notes), tuple(fixes), root, message)


def _plain(cause: Hashable | None) -> Hashable | None:
    """With words for a rule, a module, and an op that has a name in its module."""
    if isinstance(cause, tuple):
        return tuple(map(_plain, cause))
    if isinstance(cause, Region) and cause.owner and cause.owner.parsed.traits & t.SYMBOL_TABLE:
        return tuple([op.symbol for op in (cause.owner, *cause.owner.ancestors())])
    if isinstance(cause, Op) and cause.parsed.symbol and cause.name != LABEL:
        return tuple([op.symbol for op in (cause, *cause.ancestors())])
    return cause.code if isinstance(cause, Rule) else cause


def in_order(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """That of the text, and only the first of each cause."""
    if len(diagnostics) < 2:
        return diagnostics
    diagnostics.sort(key=lambda one: (one.range, one.rule.code, one.message))
    firsts = {one.cause: one for one in reversed(diagnostics) if one.cause is not None}
    if not firsts:
        return diagnostics
    return [one for one in diagnostics if one.cause is None or firsts[one.cause] is one]
