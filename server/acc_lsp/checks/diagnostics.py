"""A document's diagnostics: its findings, placed in the text and put in order."""

from collections.abc import Hashable
from typing import NamedTuple

from acc_lsp.analysis.document import Document, Section, collector_paused
from acc_lsp.checks.engine import SectionFindings
from acc_lsp.checks.ir.reading import LIMIT, SYNTAX
from acc_lsp.checks.rule import Finding, Fix, Rule
from acc_lsp.syntax.limits import MAX_CHARACTERS
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import LineChange, Position, Range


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
    """The op at fault. LLVM reports a verifier's error on the line of its name."""
    llvm_text: str = ""
    """How `message` begins: for an error, LLVM's own words."""
    source: str = "acc-lsp"
    """The program that found it."""

    def moved(self, change: LineChange) -> "Diagnostic":
        """Where it is after an edit. It stays the same object if it does not move."""
        extent = change.moved(self.range)
        places = [change.moved(note.range) for note in self.related]
        if extent is self.range and places == [note.range for note in self.related]:
            return self
        notes = [Note(new, *note[1:]) for new, note in zip(places, self.related, strict=True)]
        return self._replace(range=extent, related=tuple(notes))


class Checker:
    def __init__(self, document: Document, *, errors_only: bool = False) -> None:
        """`errors_only` saves the time of most warnings and hints, and does not promise none."""
        self.document = document
        self._errors_only = errors_only
        self._findings: dict[Section, SectionFindings] = {}
        self._placed: dict[int, tuple[Finding, object, Diagnostic]] = {}
        self._latest: tuple[object, list[Diagnostic]] = None, []

    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the text. The same list until the text changes or more is known."""
        state = self.document.edits, self.document.release
        if self._latest[0] != state:
            self._latest = state, self._gathered()
        return self._latest[1]

    def _gathered(self) -> list[Diagnostic]:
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
                if section.stray is not None:
                    diagnostics.append(self._stray(section.first - 1, section.stray))
                if section.refusal:
                    line, message = section.refusal
                    diagnostics.append(self._refusal(section.first + line, message))
                if found := findings.all():
                    diagnostics += self._in_order(found, placed)
        return diagnostics

    def _refusal(self, line: int, message: str) -> Diagnostic:
        return Diagnostic(Range(Position(line, 0), Position(line, 1)), LIMIT, message)

    def _stray(self, line: int, column: int) -> Diagnostic:
        end = Position(line, len(self.document.buffer.line(line)))
        text = "expected operation name in quotes"
        message = f"{text}; `-split-input-file` cuts this line, and reads the rest of it as IR"
        return Diagnostic(Range(Position(line, column), end), SYNTAX, message, llvm_text=text)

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
    related = tuple([Note(note.op.range(note.span), *note[2:]) for note in finding.related])
    extent, rule, message = op.range(finding.span), finding.rule, finding.message
    return Diagnostic(extent, rule, message, related, finding.fixes, op, finding.llvm_text)
