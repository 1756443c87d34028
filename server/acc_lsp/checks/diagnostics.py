"""A document's diagnostics, worked out in small steps: first all errors, then the slow checks."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Final

from acc_lsp.analysis.document import Document, Section, collector_paused
from acc_lsp.checks.findings import SectionFindings
from acc_lsp.checks.ir.reading import LIMIT, SYNTAX
from acc_lsp.checks.placed import Diagnostic, Note
from acc_lsp.checks.reports import Wanted
from acc_lsp.syntax.limits import MAX_CHARACTERS
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.positions import Position, Range

if TYPE_CHECKING:
    from acc_lsp.checks.sharing import Share

__all__ = ["LONG_LINES", "Checker", "Diagnostic", "Note"]

LONG_LINES: Final = 5000
"""In a shorter text, the first errors might as well wait for the warnings."""

_LONG_FUNCTION: Final = 1000
_FEW_BODIES: Final = 30
"""So few are never worth a worker."""


class Checker:
    """A document has only one, since this takes its changes."""

    def __init__(self, document: Document, *, errors_only: bool = False) -> None:
        """`errors_only` saves the time of most warnings and hints, and does not promise none."""
        self.document = document
        self.workers = 0
        """How many processes it may start, besides its own."""
        self.is_stepped = False
        """Someone calls `step`, so `diagnostics` leaves a lazy text's slow checks to that."""
        self.is_hasty = False
        """For the moment, `diagnostics` gives only what is known."""
        self._errors_only = errors_only
        self._checks_functions = True
        self._findings: dict[Section, SectionFindings] = {}
        self._lacking_errors: list[SectionFindings] = []
        self._incomplete: list[SectionFindings] = []
        self._readings = -1
        self._share: Share | None = None
        self._shared: object = None
        """Which kind of work the workers have, or the one long body that a worker has."""
        self._is_new = True
        """Until it first has all errors, nothing is shown that leaving out warnings would hide."""
        self._latest: list[Diagnostic] | None = None

    def check_functions(self, *, is_wanted: bool) -> None:
        """Switches the slow checks of whole functions on or off."""
        if is_wanted != self._checks_functions:
            self._checks_functions, self._readings = is_wanted, -1

    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the text, with all errors. The same list until something changes."""
        with collector_paused():
            is_done = self.has_all_errors if self._defers else self.is_complete
            try:
                while not (self.is_hasty or is_done()):
                    self.step()
            except BaseException:
                self.close()
                raise
        self._catch_up()
        if self._latest is None:
            self._latest = self._gathered()
        return self._latest

    def has_all_errors(self) -> bool:
        self._catch_up()
        while self._lacking_errors and self._lacking_errors[-1].has_all_errors:
            findings = self._lacking_errors.pop()
            findings.index.choose_release()
            if findings.index.release != findings.engine.release:
                self._readings = -1
                self._catch_up()
        if not self._lacking_errors:
            self._is_new = False
            if self._shared == "errors":
                self.close()
        return not self._lacking_errors

    def is_complete(self) -> bool:
        if not self.has_all_errors():
            return False
        while self._incomplete and self._incomplete[-1].is_complete:
            self._incomplete.pop()
            self._latest = None
        if not self._incomplete:
            self.close()
        return not self._incomplete

    @property
    def due_bodies(self) -> int:
        """A measure of the work that is left before it has all errors."""
        return sum(len(findings.due_bodies) for findings in self._lacking_errors)

    def step(self) -> None:
        """Does about a millisecond of what is due."""
        if not self.has_all_errors():
            self._latest, wanted = None, self._wanted_with_errors
            due = ((one, body) for one in self._lacking_errors[::-1] for body in one.due_bodies)
            self._share_out("errors", due, wanted)
            self._lacking_errors[-1].step_errors(wanted)
        elif not self.is_complete():
            findings = self._incomplete[-1]
            if findings.due_warnings:
                self._latest = None
                due = ((one, body) for one in self._incomplete[::-1] for body in one.due_warnings)
                self._share_out("warnings", due, findings.everything)
            elif function := findings.next_function:
                self._share_functions(findings, function)
                if self.is_waiting or findings.next_function is not function:
                    return
            findings.step_slow()

    @property
    def is_waiting(self) -> bool:
        """Whether `step` can only look if a worker has finished."""
        return isinstance(self._shared, Region) and bool(self._share and self._share.is_busy)

    def prefer(self, line: int) -> None:
        """Has the bodies that are nearest to a line checked first."""
        for findings in self._lacking_errors:
            nearest = sorted(findings.due_bodies, key=lambda body: abs(body.line - line))
            findings.due_bodies = dict.fromkeys(nearest)

    def put_away_unused(self, keep: int) -> bool:
        """Drops some trees, but not a section's `keep` latest. False if there was none to drop.

        No op inside a body may be held across this.
        """
        if not self.has_all_errors():
            return False
        is_done = not any(findings.put_away_unused(keep) for findings in self._findings.values())
        self._latest = self._latest if is_done else None
        return not is_done

    def close(self) -> None:
        """Ends any workers. It can still be used."""
        if self._share:
            self._share.close()
        self._share = self._shared = None

    @property
    def _defers(self) -> bool:
        return self.is_stepped and self.document.is_lazy

    @property
    def _wanted_with_errors(self) -> Wanted:
        if not self._defers:
            return self._lacking_errors[-1].everything  # which saves reading each body again
        is_long = len(self.document.buffer.lines) >= LONG_LINES
        return Wanted.ERRORS if self._is_new and is_long and not self._errors_only else Wanted.OPS

    def _share_functions(self, findings: SectionFindings, first: Op) -> None:
        bodies = findings.index.bodies
        body = bodies.of(first)
        if body and self._defers and first.height > _LONG_FUNCTION:
            # Its check is one step, which would hold up a keystroke.
            if self._shared is not body:
                self._begin_sharing(body, [(findings, body)], 1, Wanted.FUNCTION)
            self._share_out(body, iter(()), Wanted.FUNCTION)
        else:
            due = filter(None, map(bodies.of, findings.due_functions))
            self._share_out("functions", ((findings, one) for one in due), Wanted.FUNCTION)

    def _begin_sharing(
        self, kind: object, due: list[tuple[SectionFindings, Region]], workers: int, wanted: Wanted
    ) -> None:
        from acc_lsp.checks.sharing import Share

        self.close()
        self._share, self._shared = Share(self.document, due, workers, wanted), kind

    def _share_out(
        self, kind: object, due: Iterator[tuple[SectionFindings, Region]], wanted: Wanted
    ) -> None:
        """Starts workers, unless they have this kind of work already, and takes their reports."""
        if self.workers and self._shared != kind:
            first = list(islice(due, _FEW_BODIES))
            if len(first) == _FEW_BODIES:
                self._begin_sharing(kind, [*first, *due], self.workers, wanted)
        if self._share:
            self._share.collect()

    def _catch_up(self) -> None:
        document = self.document
        sections = document.sections
        if self._readings == document.readings:
            return
        self._readings, self._latest = document.readings, None
        changes, document.followed = document.followed, []
        known, self._findings = self._findings, {}
        if isinstance(self._shared, Region):
            self.close()
        elif self._share:
            self._share.changes += changes
        for section in sections:
            findings, followed, section.changes = known.get(section), section.changes, []
            index = section.index
            wanted = index, index.release, self._checks_functions
            if (
                findings
                and (findings.index, findings.engine.release, findings.checks_functions) == wanted
            ):
                self._findings[section] = known.pop(section)
                if followed:
                    findings.follow(followed)
                for change in changes:
                    findings.move(change)
        if len(self._findings) < len(sections):
            self.close()
            earlier = [found for findings in known.values() for found in findings.slow()]
            for change in changes:
                earlier = [found.moved(change) for found in earlier]
            self._begin(sections, sorted(earlier, key=_line_of))
        everything = [self._findings[section] for section in reversed(sections)]
        self._incomplete = [findings for findings in everything if not findings.is_complete]
        self._lacking_errors = self._incomplete.copy()

    def _begin(self, sections: list[Section], earlier: list[Diagnostic]) -> None:
        for section in sections:
            if section not in self._findings:
                low, high = (bisect_left(earlier, n, key=_line_of) for n in section.extent[:2])
                self._findings[section] = SectionFindings(
                    section.index,
                    errors_only=self._errors_only,
                    checks_functions=self._checks_functions,
                    earlier=earlier[low:high],
                )

    def _gathered(self) -> list[Diagnostic]:
        if self.document.is_too_large:
            megabytes = MAX_CHARACTERS >> 20
            return [_refusal(0, f"the file is over {megabytes} MB, which is acc-lsp's limit")]
        diagnostics: list[Diagnostic] = []
        for section in self.document.sections:
            if section.stray is not None:
                diagnostics.append(self._stray(section.first - 1, section.stray))
            if section.refusal:
                line, message = section.refusal
                diagnostics.append(_refusal(section.first + line, message))
            diagnostics += self._findings[section].all()
        return diagnostics

    def _stray(self, line: int, column: int) -> Diagnostic:
        end = Position(line, len(self.document.buffer.line(line)))
        text = "expected operation name in quotes"
        message = f"{text}; `-split-input-file` cuts this line, and reads the rest of it as IR"
        return Diagnostic(Range(Position(line, column), end), SYNTAX, message, llvm_text=text)


def _refusal(line: int, message: str) -> Diagnostic:
    return Diagnostic(Range(Position(line, 0), Position(line, 1)), LIMIT, message)


def _line_of(found: Diagnostic) -> int:
    return found.range.start.line
