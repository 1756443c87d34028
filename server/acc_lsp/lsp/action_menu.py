"""The code actions for a range: quick fixes, the passes, and `source.fixAll`."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import chain, islice
from typing import Final, NamedTuple

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.fixing import Subject, fixing_edits
from acc_lsp.checks.pass_safety import Safety
from acc_lsp.checks.routines.needs_routine import NEEDS_ROUTINE
from acc_lsp.ide.corrections import corrections
from acc_lsp.lsp.apart import in_worker
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.loop import Pausing
from acc_lsp.passes.base import Options, Pass, Steps, Unit
from acc_lsp.passes.implicit_routine import IMPLICIT_ROUTINE
from acc_lsp.passes.registry import PASSES, units_of
from acc_lsp.rewrite.forms import convert, may_convert, selected_ops
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range, TextEdit

QUICK_FIX: Final = "quickfix"
REWRITE: Final = "refactor.rewrite"
_SOURCE: Final = "source"
_FIX_ALL: Final = "source.fixAll"
_MAX_DIAGNOSTICS: Final = 100
"""Nobody reads a longer menu, and the selection may be the whole file."""
_FIXED_IN_PLACE_LINES: Final = 300
"""Fixing a longer text would be felt while typing, so a worker does it."""

Edits = Pausing[list[TextEdit]]


class Action(NamedTuple):
    title: str
    kind: str
    edits: Callable[[], Edits]
    refusal: str | None = None
    diagnostic: Diagnostic | None = None
    is_preferred: bool = False
    notes: Callable[[], list[str]] = list
    """Once the edits are built: what it left undone."""


class Menu:
    """The actions for a range. It builds no edit."""

    def __init__(
        self, opened: OpenDocument, extent: Range, kinds: list[str], *, is_bulb: bool
    ) -> None:
        self._is_bulb = is_bulb
        self._opened = opened
        self._extent = extent
        self._kinds = kinds
        self._section = opened.document.section_at(extent.start.line)
        self._hinted: set[Op] = set()
        """The calls whose pass is already listed, as a quick fix."""

    def actions(self) -> Iterator[tuple[Action, int] | None]:
        """Each with how many before it have its title. None is a chance to pause."""
        titles: Counter[str] = Counter()
        for action in self._all():
            if action and not (action.kind.startswith(REWRITE) and titles[action.title]):
                yield action, titles[action.title]
                titles[action.title] += 1
            else:
                yield None

    def _all(self) -> Iterator[Action | None]:
        if self._wants(QUICK_FIX):
            yield from self._quick_fixes()
        op = self._opened.document.op_at(self._cursor)
        for pass_, _, options in self._variants if op else ():
            kind = f"{REWRITE}.{pass_.name}"
            is_listed = pass_ is IMPLICIT_ROUTINE and op in self._hinted
            if op and self._wants(kind) and not is_listed:
                yield self._at(op, pass_, options, kind)
        if not self._is_bulb:  # It would light up on every op.
            yield from self._conversions()
        for pass_, title, options in self._variants:
            kind = f"{_SOURCE}.{pass_.name}"
            yield from self._whole(pass_, options, title, kind) if self._wants(kind) else ()
        if self._wants(kind := f"{_FIX_ALL}.acc-lsp"):
            if any(fix.is_safe for found in self._diagnostics for fix in found.fixes):
                yield Action("Fix all problems that have a safe fix", kind, self._all_fixed)

    def _wants(self, kind: str) -> bool:
        return is_asked_for(kind, self._kinds)

    @cached_property
    def _diagnostics(self) -> list[Diagnostic]:
        return self._opened.diagnostics()

    @cached_property
    def _safety(self) -> Safety:
        return Safety(self._opened.review)

    @cached_property
    def _variants(self) -> list[tuple[Pass, str, Options]]:
        return [
            (pass_, title, pass_.with_defaults(given, self._opened.settings.device_type))
            for pass_ in PASSES.values()
            for title, given in ((pass_.title, {}), *pass_.variants)
        ]

    @cached_property
    def _cursor(self) -> Position:
        """In the indentation, the cursor is on the line's first op."""
        buffer, (line, column) = self._opened.document.buffer, self._extent.start
        return Position(line, max(column, len(buffer.indentation(line))))

    def _conversions(self) -> Iterator[Action | None]:
        start, end = self._extent
        selection = Range(self._cursor, self._cursor) if start == end else self._extent
        selected = partial(selected_ops, self._section.root, selection)
        index, buffer = self._section.index, self._opened.document.buffer
        for form, generic in (("generic", True), ("custom", False)):
            kind = f"{REWRITE}.{form}"
            for op in selected() if self._wants(kind) else ():
                if may_convert(op, generic=generic):
                    build = partial(convert, index, buffer, selected(), generic=generic)
                    yield Action(f"Convert to {form} form", kind, partial(_at_once, build))
                    break
                yield None

    def _quick_fixes(self) -> Iterator[Action | None]:
        """For all that is on the range's lines."""
        opened, (start, end) = self._opened, self._extent
        near = (
            found
            for found in self._diagnostics
            if found.range.start.line <= end.line and start.line <= found.range.end.line
        )
        for found in islice(near, _MAX_DIAGNOSTICS):
            yield None
            for fix in corrections(opened.document, found) + opened.review.fixes(found):
                if found.rule is NEEDS_ROUTINE and found.op and fix in found.fixes:
                    # As the pass, it knows the device type, and which errors make it unsafe.
                    options = IMPLICIT_ROUTINE.with_defaults({}, opened.settings.device_type)
                    action = self._at(found.op, IMPLICIT_ROUTINE, options, QUICK_FIX)
                    self._hinted.add(found.op)
                    yield action and action._replace(diagnostic=found, is_preferred=True)
                else:
                    edits = partial(_at_once, partial(fix.edits, opened.document.buffer))
                    yield Action(fix.title, QUICK_FIX, edits, None, found, fix.is_only_answer)

    def _at(self, op: Op, pass_: Pass, options: Options, kind: str) -> Action | None:
        document = self._opened.document
        section = document.section_at(op.line)
        unit = Unit(section.index, document.buffer, options)
        offer = pass_.offer(unit, op)
        if offer is None:
            return None
        refusal = self._safety.refusal(pass_, section, offer)
        steps = partial(pass_.steps, unit, offer.scope)
        return Action(offer.title, kind, partial(_gathered, steps), refusal)

    def _whole(
        self, pass_: Pass, options: Options, title: str, kind: str
    ) -> Iterator[Action | None]:
        document = self._opened.document
        if pass_.is_spelling:
            units = units_of(document, options)
        else:
            units = [Unit(self._section.index, document.buffer, options)]
        for would_change in chain.from_iterable(map(pass_.changes, units)):
            if would_change:
                break
            yield None
        else:
            return

        def steps() -> Steps:
            return chain.from_iterable(pass_.steps(unit, None) for unit in units)

        yield Action(
            f"{title} ({pass_.name})",
            kind,
            partial(_gathered, steps),
            self._safety.refusal(pass_, self._section),
            notes=lambda: [note for unit in units for note in unit.notes],
        )

    def _all_fixed(self) -> Edits:
        work = partial(fixing_edits, Subject.of(self._opened.review))
        is_long = len(self._opened.document.buffer.lines) > _FIXED_IN_PLACE_LINES
        return in_worker(work) if is_long else _at_once(work)


def is_asked_for(kind: str, kinds: list[str]) -> bool:
    return any(not asked or f"{kind}.".startswith(f"{asked}.") for asked in kinds)


def _at_once(build: Callable[[], list[TextEdit]]) -> Edits:
    yield None
    return build()


def _gathered(steps: Callable[[], Steps]) -> Edits:
    edits: list[TextEdit] = []
    for step in steps():
        edits += step
        yield None
    return edits
