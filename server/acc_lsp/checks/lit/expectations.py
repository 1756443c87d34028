"""Matches diagnostics with the comments that expect them."""

from bisect import bisect_right
from copy import copy
from functools import lru_cache
from operator import attrgetter
from typing import Final

from acc_lsp.analysis.document import Document, Section
from acc_lsp.checks.comments import Comments
from acc_lsp.checks.diagnostics import Diagnostic, Note
from acc_lsp.checks.lit import edits
from acc_lsp.checks.lit.reach import (
    Stops,
    is_reported_elsewhere,
    llvm_line,
    llvm_text,
    may_have_no_line,
    reported_together,
)
from acc_lsp.checks.rule import Rule, Severity
from acc_lsp.dialect import traits as t
from acc_lsp.lit.expectations import Aimed, Expectation, aim
from acc_lsp.lit.marks import Marks, columns

STALE: Final = Rule(
    "stale-expectation",
    Severity.WARNING,
    "An `expected-error` comment expects an error that is not there.",
    """`mlir-opt --verify-diagnostics` would fail. Nothing is said if a `RUN` line runs a pass,
    which may produce the error, or if it could come from a dialect that acc-lsp does not verify.
    Under `check --verify-diagnostics` it is an error, or a hint if a pass runs.""",
    bad="// expected-error@+1 {{use of undeclared SSA value name}}\nacc.init\n",
    good="// expected-error@+1 {{use of undeclared SSA value name}}\nacc.init if(%ready)\n",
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


@lru_cache(maxsize=1024)
def _pattern_problem(pattern: str) -> str | None:
    from acc_lsp.lit.posix_regex import PatternError, compile_pattern

    try:
        compile_pattern(pattern)
    except PatternError as error:
        return str(error)
    return None


def _says(mark: Expectation, found: Diagnostic) -> bool:
    if mark.kind != _KINDS[found.rule.severity]:
        return False
    if not mark.is_pattern:
        return mark.text in found.message
    from acc_lsp.lit.posix_regex import matches

    texts = found.message, llvm_text(found)
    return not _pattern_problem(mark.text) and any(matches(mark.text, text) for text in texts)


def _is_foreign_syntax(found: Diagnostic) -> bool:
    """Each dialect's parser has its own words for a mistake, and we know only acc's."""
    return found.rule.code == "syntax" and not (found.op and found.op.parsed.traits & t.ACC)


def _stale_as(severity: Severity) -> Rule:
    rule = copy(STALE)
    rule.severity = severity
    return rule


class Matcher:
    def __init__(self, document: Document, comments: Comments, *, verify: bool) -> None:
        self._document = document
        self._marks: Marks[Expectation] = comments.expectations
        self._run_lines = comments.run_lines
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
        kept: list[Diagnostic] = []
        first_mark = first_found = 0
        for section in sections:
            stop_mark = bisect_right(aimed, section.stop, first_mark, key=_HOME)
            if section is sections[-1]:
                stop_mark = len(aimed)
            stop_found = bisect_right(starts, section.stop, first_found)
            found = diagnostics[first_found:stop_found]
            if stop_mark > first_mark:
                inputs = aimed[first_mark:stop_mark], found
                known = earlier.get(section)
                if known and known[0] == inputs:
                    found, all_met = known[1], True
                else:
                    found, all_met = self._match(*inputs, section)
                # What is said of an unmet one depends on more than these inputs.
                if all_met:
                    self._settled[section] = inputs, found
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
        meetings: list[tuple[Aimed, Diagnostic]] = []
        for one in aimed:
            nearby = diagnostics if one.target is None else on_line.get(one.target, [])
            meetings += [(one, found) for found in nearby if self._meets(one, found)]
        if self._verify:
            meetings = _as_in_llvm(meetings)
        met = {id(found): found for _, found in meetings}
        satisfied = {one for one, _ in meetings}
        unmet = [one for one in aimed if one not in satisfied and one.mark.kind != "note"]
        rest = [found for found in diagnostics if id(found) not in met]
        expected = [found for found in met.values() if found.rule.severity is Severity.ERROR]
        if expected and rest:
            stops = Stops(expected)
            rest = [_unreached(found) if _is_hidden(found, stops) else found for found in rest]
        stale = [self._stale(one, rest, section) for one in unmet]
        return rest + [found for found in stale if found], not unmet

    def _lines_of(self, found: Diagnostic) -> set[int]:
        line = llvm_line(found, self._document.buffer.lines)
        return {line} if self._verify else {line, found.range.start.line}

    def _meets(self, one: Aimed, found: Diagnostic) -> bool:
        if one.target is None and not (found.op and found.op.parsed.location):
            return False
        if self._verify and found.rule.severity is Severity.ERROR:
            if not may_have_no_line(found) if one.target is None else is_reported_elsewhere(found):
                return False
        if _says(one.mark, found):
            return True
        return not self._verify and one.mark.kind == "error" and _is_foreign_syntax(found)

    def _stale(self, one: Aimed, others: list[Diagnostic], section: Section) -> Diagnostic | None:
        from acc_lsp.checks.lit.run_lines import runs_a_pass

        line, mark, _ = one
        extent, rule = columns(line, mark.start, mark.end), STALE
        message = f'expected {mark.kind} "{mark.text}" was not produced'
        problem = mark.is_pattern and _pattern_problem(mark.text)
        if self._verify:
            rule = _stale_as(Severity.ERROR)
        if problem:
            return Diagnostic(extent, rule, problem)
        elsewhere = next((found for found in others[:_MAX_ELSEWHERE] if _says(mark, found)), None)
        if elsewhere and self._verify and is_reported_elsewhere(elsewhere):
            return Diagnostic(extent, rule, f"{message}; LLVM reports it at the op's `loc(...)`")
        if elsewhere:
            note = Note(elsewhere.range, "it is produced here")
            fix = edits.retarget(line, mark, llvm_line(elsewhere, self._document.buffer.lines))
            return Diagnostic(extent, rule, message, (note,), (fix,))
        if runs_a_pass(tuple(self._run_lines.marks)):
            message += "; it may come from a pass of the RUN line, which acc-lsp does not run"
            return Diagnostic(extent, _stale_as(Severity.HINT), message) if self._verify else None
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


def _as_in_llvm(meetings: list[tuple[Aimed, Diagnostic]]) -> list[tuple[Aimed, Diagnostic]]:
    """An error meets only the first expectation that fits it, and only if LLVM gets to it."""
    firsts = {id(found): (one, found) for one, found in reversed(meetings)}
    errors = [found for _, found in firsts.values() if found.rule.severity is Severity.ERROR]
    errors.sort(key=lambda error: error.range)
    unreached = {*map(id, errors)} - {*map(id, reported_together(errors))}
    return [meeting for key, meeting in firsts.items() if key not in unreached]


def _is_hidden(found: Diagnostic, stops: Stops) -> bool:
    return found.rule.severity is Severity.ERROR and stops.hide(found)


def _unreached(error: Diagnostic) -> Diagnostic:
    message = f"LLVM stops at the expected error, before this one: {error.message}"
    fixes = tuple([fix._replace(is_only_answer=False) for fix in error.fixes])
    return error._replace(rule=UNREACHED, message=message, fixes=fixes)
