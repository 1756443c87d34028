"""A document's diagnostics: its findings, placed in the text and put in order."""

from collections.abc import Hashable
from typing import NamedTuple

from acc_lsp.analysis.document import Document, Section, collector_paused
from acc_lsp.checks.engine import SectionFindings
from acc_lsp.checks.ir.reading import LIMIT
from acc_lsp.checks.rule import Finding, Fix, Rule
from acc_lsp.syntax.limits import MAX_CHARACTERS
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range


class Note(NamedTuple):
    range: Range
    message: str


class Diagnostic(NamedTuple):
    range: Range
    rule: Rule
    message: str
    related: tuple[Note, ...] = ()
    fixes: tuple[Fix, ...] = ()
    op: Op | None = None
    """The op at fault. LLVM reports a verifier's error on the line of its name."""


class Checker:
    def __init__(self, document: Document, *, errors_only: bool = False) -> None:
        """`errors_only` saves the time of most warnings and hints, and does not promise none."""
        self.document = document
        self._errors_only = errors_only
        self._findings: dict[Section, SectionFindings] = {}
        self._placed: dict[int, tuple[Finding, object, Diagnostic]] = {}

    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the text. One that has not moved is the same object as last time."""
        if self.document.is_too_large:
            megabytes = MAX_CHARACTERS >> 20
            return [self._refusal(0, f"the file is over {megabytes} MB, which is acc-lsp's limit")]
        known, self._findings = self._findings, {}
        placed, self._placed = self._placed, {}
        diagnostics: list[Diagnostic] = []
        with collector_paused():
            for section in self.document.sections:
                findings = known.get(section)
                changes, section.changes = section.changes, []
                if findings is None or findings.index is not section.index:
                    findings = SectionFindings(section.index, errors_only=self._errors_only)
                elif changes:
                    findings.update(changes)
                self._findings[section] = findings
                if section.refusal:
                    line, message = section.refusal
                    diagnostics.append(self._refusal(section.first + line, message))
                if found := findings.all():
                    diagnostics += self._in_order(found, placed)
        return diagnostics

    def _refusal(self, line: int, message: str) -> Diagnostic:
        return Diagnostic(Range(Position(line, 0), Position(line, 1)), LIMIT, message)

    def _in_order(
        self, findings: list[Finding], earlier: dict[int, tuple[Finding, object, Diagnostic]]
    ) -> list[Diagnostic]:
        pairs: list[tuple[Diagnostic, Hashable | None]] = []
        for finding in findings:
            ops = (finding.op, *(note.op for note in finding.related))
            place = [(op.line, op.parts) for op in ops]
            known = earlier.get(id(finding))
            if known is None or known[1] != place:
                known = finding, place, _place(finding)
            self._placed[id(finding)] = known
            pairs.append((known[2], finding.cause))
        pairs.sort(key=lambda pair: (pair[0].range, pair[0].rule.code, pair[0].message))
        causes: set[Hashable] = set()
        kept: list[Diagnostic] = []
        for diagnostic, cause in pairs:
            if cause is None or cause not in causes:
                causes.add(cause)
                kept.append(diagnostic)
        return kept


def _place(finding: Finding) -> Diagnostic:
    op = finding.op
    related = tuple([Note(note.op.range(note.span), note.message) for note in finding.related])
    return Diagnostic(
        op.range(finding.span), finding.rule, finding.message, related, finding.fixes, op
    )
