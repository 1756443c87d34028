"""Matches diagnostics with the comments that expect them."""

from bisect import bisect_right
from collections.abc import Iterator
from copy import copy
from functools import cache, lru_cache
from operator import attrgetter
from typing import Final

from acc_lsp.analysis.document import Document, Section
from acc_lsp.checks.diagnostics import Diagnostic, Note
from acc_lsp.checks.lit import edits
from acc_lsp.checks.lit.reach import (
    Stops,
    is_from_a_build,
    is_reported_elsewhere,
    llvm_line,
    may_have_no_line,
    reported_together,
)
from acc_lsp.checks.rule import Rule, Severity
from acc_lsp.dialect import traits as t
from acc_lsp.lit.expectations import Aimed, Expectation, aim
from acc_lsp.lit.marks import Marks, columns
from acc_lsp.lit.verification import ONLY_EXPECTED, must_expect_all, runs_a_pass

STALE: Final = Rule(
    "stale-expectation",
    Severity.WARNING,
    "An `expected-error` comment expects an error that is not there.",
    """`mlir-opt --verify-diagnostics` would fail. Nothing is said if a `RUN` line runs a pass,
    which may produce the error, or if it could come from a dialect that acc-lsp does not verify.
    Under `check --verify-diagnostics` it is an error in every case.""",
    bad="// expected-error@+1 {{use of undeclared SSA value name}}\nacc.init\n",
    good="// expected-error@+1 {{use of undeclared SSA value name}}\nacc.init if(%ready)\n",
)
_REDEFINITION: Final = "// expected-error@+1 {{redefinition}}\nfunc.func private @f()\n"
_VERIFYING: Final = "// RUN: mlir-opt %s -verify-diagnostics\nfunc.func private @f()"
UNEXPECTED_NOTE: Final = Rule(
    "unexpected-note",
    Severity.WARNING,
    "LLVM attaches a note to an expected error, and no comment expects the note.",
    """`mlir-opt --verify-diagnostics` would fail, unless it is given `=only-expected`. Under
    `check --verify-diagnostics` it is an error.""",
    bad=f"{_VERIFYING}\n{_REDEFINITION}",
    good=f"{_VERIFYING} // expected-note {{{{see existing}}}}\n{_REDEFINITION}",
)
UNREACHED: Final = Rule(
    "unreached-error",
    Severity.HINT,
    "A further error in a section where LLVM stops at an expected one.",
    "The test passes, but only for as long as LLVM makes its checks in the same order.",
    bad="// expected-error@+1 {{is unknown}}\nacc.inti\nacc.init if(%ready)\n",
    good="// expected-error@+1 {{is unknown}}\nacc.inti\n",
)
_KINDS: Final = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "remark"}
_MAX_ELSEWHERE: Final = 100
_HOME: Final = attrgetter("home")

_Meeting = tuple[Aimed, Diagnostic]


@lru_cache(maxsize=1024)
def _pattern_problem(pattern: str) -> str | None:
    from acc_lsp.lit.posix_regex import PatternError, compile_pattern

    try:
        compile_pattern(pattern)
    except PatternError as error:
        return str(error)
    return None


def _fits(mark: Expectation, text: str) -> bool:
    if not mark.is_pattern:
        return mark.text in text
    from acc_lsp.lit.posix_regex import matches

    return not _pattern_problem(mark.text) and matches(mark.text, text)


def _is_error(found: Diagnostic) -> bool:
    return found.rule.severity is Severity.ERROR


def _is_foreign_syntax(found: Diagnostic) -> bool:
    """Each dialect's parser has its own words for a mistake, and we know only acc's."""
    return found.rule.code == "syntax" and not (found.op and found.op.parsed.traits & t.ACC)


@cache
def _with_severity(rule: Rule, severity: Severity) -> Rule:
    other = copy(rule)
    other.severity = severity
    return other


class Matcher:
    """`verify` is the value of `--verify-diagnostics`: LLVM's words alone count, as LLVM counts."""

    def __init__(self, document: Document, marks: Marks[Expectation], *, verify: str) -> None:
        self._document = document
        self._marks = marks
        self._verify = verify
        self._aimed: tuple[object, list[Aimed]] = None, []
        self._settled: dict[Section, tuple[object, list[Diagnostic]]] = {}

    def review(self, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        """Leaves out what is expected, and adds what is expected in vain."""
        lines, marks = self._marks.lines, self._marks.marks
        if self._aimed[0] != (lines, marks):
            self._aimed = (lines.copy(), marks.copy()), aim(lines, marks)
        aimed, sections = self._aimed[1], self._document.sections
        starts = [found.range.start.line for found in diagnostics]
        earlier, self._settled = self._settled, {}
        script = self._document.script
        kept: list[Diagnostic] = []
        first_mark = first_found = 0
        for section in sections:
            stop_mark = bisect_right(aimed, section.stop, first_mark, key=_HOME)
            stop_found = bisect_right(starts, section.stop, first_found)
            if section is sections[-1]:
                stop_mark, stop_found = len(aimed), len(starts)
            found = diagnostics[first_found:stop_found]
            if stop_mark > first_mark:
                inputs = aimed[first_mark:stop_mark], found, script
                known = earlier.get(section)
                if known and known[0] == inputs:
                    found, all_met = known[1], True
                else:
                    found, all_met = self._match(inputs[0], found, section)
                # What is said of an unmet one depends on more than these inputs.
                if all_met:
                    self._settled[section] = inputs, found
            elif self._verify == ONLY_EXPECTED:
                found = [*map(_allowed, found)]
            kept += found
            first_mark, first_found = stop_mark, stop_found
        return kept

    def _match(
        self, aimed: list[Aimed], diagnostics: list[Diagnostic], section: Section
    ) -> tuple[list[Diagnostic], bool]:
        on_line: dict[int, list[Diagnostic]] = {}
        for found in diagnostics:
            for line in self._lines_of(found):
                on_line.setdefault(line, []).append(found)
        meetings = self._meetings(aimed, diagnostics, on_line)
        met = {id(found): found for _, found in meetings}
        expected = [*filter(_is_error, met.values())]
        broken = [
            one.target for one in aimed if one.mark.kind == "error" and one.target is not None
        ]
        excused = {
            id(one) for line in broken for one in on_line.get(line, ()) if not _is_error(one)
        }
        rest = [one for one in diagnostics if id(one) not in met and id(one) not in excused]
        if expected and rest:
            stops = Stops(expected)
            rest = [_unreached(found) if _is_hidden(found, stops) else found for found in rest]
        satisfied = {one for one, _ in meetings}
        notes = [*self._match_notes(aimed, expected, [*filter(_is_error, rest)], satisfied)]
        unmet = [
            one
            for one in aimed
            if one not in satisfied and (self._verify or one.mark.kind != "note")
        ]
        stale = [self._stale(one, rest, on_line, section) for one in unmet]
        if self._verify == ONLY_EXPECTED:
            rest = [*map(_allowed, rest)]
        return [*rest, *notes, *filter(None, stale)], not unmet

    def _lines_of(self, found: Diagnostic) -> set[int]:
        line = llvm_line(found, self._document.buffer.lines)
        if not _is_error(found) and found.op:
            return {line, found.range.start.line, found.op.line}
        return {line} if self._verify else {line, found.range.start.line}

    def _meetings(
        self,
        aimed: list[Aimed],
        diagnostics: list[Diagnostic],
        on_line: dict[int, list[Diagnostic]],
    ) -> list[_Meeting]:
        meetings: list[_Meeting] = []
        for one in aimed:
            nearby = diagnostics if one.target is None else on_line.get(one.target, [])
            meetings += [(one, found) for found in nearby if self._meets(one, found)]
        if not self._verify:
            return meetings
        meetings = _as_in_llvm(meetings)
        if self._verify == ONLY_EXPECTED:
            # An error that nothing expects is allowed, but LLVM stops at it all the same.
            ops = {found.op for _, found in meetings}
            stops = Stops([one for one in diagnostics if _is_error(one) and one.op not in ops])
            meetings = [(one, found) for one, found in meetings if not _is_hidden(found, stops)]
        return meetings

    def _says(self, mark: Expectation, found: Diagnostic) -> bool:
        if mark.kind != _KINDS[found.rule.severity]:
            return False
        if self._verify:
            return (_is_error(found) or is_from_a_build(found)) and _fits(mark, found.llvm_text)
        return _fits(mark, found.message) or _fits(mark, found.llvm_text)

    def _meets(self, one: Aimed, found: Diagnostic) -> bool:
        if one.target is None and not (found.op and found.op.parsed.location):
            return False
        if self._verify and _is_error(found):
            if not may_have_no_line(found) if one.target is None else is_reported_elsewhere(found):
                return False
        if self._says(one.mark, found):
            return True
        return not self._verify and one.mark.kind == "error" and _is_foreign_syntax(found)

    def _match_notes(
        self,
        aimed: list[Aimed],
        expected: list[Diagnostic],
        unexpected: list[Diagnostic],
        satisfied: set[Aimed],
    ) -> Iterator[Diagnostic]:
        """Adds to `satisfied`, and gives the expected errors' notes that nothing expects."""
        if self._verify:
            rule, must_expect = self._as_failure(UNEXPECTED_NOTE), self._verify != ONLY_EXPECTED
        else:
            rule, must_expect = UNEXPECTED_NOTE, must_expect_all(self._document.script)
        by_target: dict[int | None, list[Aimed]] = {}
        for one in aimed:
            if one.mark.kind == "note":
                by_target.setdefault(one.target, []).append(one)
        for number, error in enumerate(expected + unexpected):
            for note in (note for note in error.related if note.is_llvms):
                line = note.range.start.line
                fitting = [one for one in by_target.get(line, ()) if _fits(one.mark, note.message)]
                satisfied.update(fitting[:1])
                # In the editor, any note on the line will do: another release may word it so.
                is_met = fitting or (not self._verify and (line in by_target or None in by_target))
                if must_expect and number < len(expected) and not is_met:
                    fixes = (edits.expect_note(self._marks, note),)
                    message = f"unexpected note: {note.message}"
                    yield Diagnostic(note.range, rule, message, fixes=fixes)

    def _as_failure(self, rule: Rule) -> Rule:
        return _with_severity(rule, Severity.ERROR) if self._verify else rule

    def _stale(
        self,
        one: Aimed,
        others: list[Diagnostic],
        on_line: dict[int, list[Diagnostic]],
        section: Section,
    ) -> Diagnostic | None:
        line, mark, target = one
        extent, rule = columns(line, mark.start, mark.end), self._as_failure(STALE)
        message = f'expected {mark.kind} "{mark.text}" was not produced'
        if problem := mark.is_pattern and _pattern_problem(mark.text):
            return Diagnostic(extent, rule, problem)
        others = others[:_MAX_ELSEWHERE]
        elsewhere = next((found for found in others if self._says(mark, found)), None)
        if elsewhere and self._verify and is_reported_elsewhere(elsewhere):
            return Diagnostic(extent, rule, f"{message}; LLVM reports it at the op's `loc(...)`")
        there = elsewhere and llvm_line(elsewhere, self._document.buffer.lines)
        if elsewhere and there is not None and there != target:
            note = Note(elsewhere.range, "it is produced here")
            return Diagnostic(extent, rule, message, (note,), (edits.retarget(line, mark, there),))
        at_target = {*map(id, on_line.get(target, ()))} if target is not None else set()
        instead = next((one for one in others if id(one) in at_target and _is_error(one)), None)
        if instead and mark.kind == "error" and not elsewhere:
            note = Note(instead.range, f"this is produced: {instead.llvm_text}")
            return Diagnostic(extent, rule, message, (note,), (edits.reword(line, mark, instead),))
        if runs_a_pass(self._document.script):
            message += "; it may come from a pass of the RUN line, which acc-lsp does not run"
            return Diagnostic(extent, rule, message) if self._verify else None
        if not (self._verify or self._would_know(one, section)):
            return None
        return Diagnostic(extent, rule, message, fixes=(edits.removal(self._marks, line, mark),))

    def _would_know(self, one: Aimed, section: Section) -> bool:
        """Whether what it expects could only come from a check that we make."""
        if one.target is None:
            return False
        if "acc." in one.mark.text or not section.first <= one.target < section.stop:
            return True
        text = self._document.buffer.lines[one.target].strip()
        if not text or text.startswith("//"):
            return True
        ops = list(section.root.ops_between(one.target, one.target))
        return bool(ops and ops[-1].parsed.traits & t.ACC)


def _as_in_llvm(meetings: list[_Meeting]) -> list[_Meeting]:
    """An error meets only the first expectation that fits it, and only if LLVM gets to it."""
    firsts = {id(found): (one, found) for one, found in reversed(meetings)}
    errors = [one for _, one in firsts.values() if _is_error(one) and not is_from_a_build(one)]
    errors.sort(key=lambda error: error.range)
    unreached = {*map(id, errors)} - {*map(id, reported_together(errors))}
    return [meeting for key, meeting in firsts.items() if key not in unreached]


def _is_hidden(found: Diagnostic, stops: Stops) -> bool:
    return _is_error(found) and not is_from_a_build(found) and stops.hide(found)


def _as_hint(error: Diagnostic, rule: Rule, preface: str) -> Diagnostic:
    fixes = tuple([fix._replace(is_only_answer=False, is_safe=False) for fix in error.fixes])
    return error._replace(rule=rule, message=f"{preface}: {error.message}", fixes=fixes)


def _unreached(error: Diagnostic) -> Diagnostic:
    return _as_hint(error, UNREACHED, "LLVM stops at the expected error, before this one")


def _allowed(found: Diagnostic) -> Diagnostic:
    if not _is_error(found) or found.rule.code == "limit":
        return found
    rule = _with_severity(found.rule, Severity.HINT)
    return _as_hint(found, rule, f"`{ONLY_EXPECTED}` allows this error")
