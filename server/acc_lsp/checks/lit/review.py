"""What a file's lit comments add to its diagnostics, and what they take away."""

from functools import cached_property
from typing import TYPE_CHECKING

from acc_lsp.analysis.document import Document
from acc_lsp.checks.comments import Comments
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.ir.device_lists import BARE_LIST
from acc_lsp.checks.ir.reading import SYNTAX
from acc_lsp.checks.lit import edits, rules
from acc_lsp.checks.lit.expectations import STALE, Matcher
from acc_lsp.checks.lit.failures import Failures
from acc_lsp.checks.lit.reach import llvm_line
from acc_lsp.checks.rule import Fix, Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.lit.verification import ONLY_EXPECTED, verified_after_a_pass

if TYPE_CHECKING:
    from acc_lsp.checks.lit.lint import Lint


class LitReview:
    def __init__(self, document: Document, comments: Comments, *, verify: str) -> None:
        self._document = document
        self._comments = comments
        self._verify = verify
        self._matcher = Matcher(document, comments.expectations, verify=verify)
        self.failures = Failures()
        comments.followers.append(self.failures.edit)

    @cached_property
    def _lint(self) -> "Lint":
        from acc_lsp.checks.lit.lint import Lint

        return Lint(self._document, self._comments)

    def unexpected(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """Leaves out what is expected, and adds what is expected in vain."""
        if self._verify or self._document.script:
            # LLVM prints this form, but a test's input is what it must read.
            found = [one._replace(rule=SYNTAX) if one.rule is BARE_LIST else one for one in found]
        if not (self._comments.expectations or self._verify):
            return found
        return self._matcher.review(found) + self._without_a_verdict(found)

    def _without_a_verdict(self, found: list[Diagnostic]) -> list[Diagnostic]:
        """A pass runs on each section that is valid, and any message of its own would count."""
        document = self._document
        command = verified_after_a_pass(document.script) if self._verify else None
        if command is None or self._verify == ONLY_EXPECTED:
            return []
        errors = (one for one in found if one.rule.severity is Severity.ERROR)
        invalid = {document.section_at(one.range.start.line) for one in errors}
        if all(section in invalid or not section.root.ops for section in document.sections):
            return []
        message = (
            "the verdict depends on what this command's passes say, and acc-lsp does not run them"
        )
        return [Diagnostic(command.words[0].range, rules.PASS_NOT_RUN, message)]

    def shown(self, unexpected: list[Diagnostic], selection: Selection) -> list[Diagnostic]:
        """For a test, with its lint and without what is a fault only in a program. In order."""
        if self._document.script:
            lint = self._lint.diagnostics(unexpected)
            kept = [one for one in unexpected if self._matters_in_a_test(one, selection)]
            unexpected = kept + lint + self.failures.diagnostics
        elif not self._comments.expectations:
            return unexpected
        return sorted(unexpected, key=lambda one: one.range.start)

    def _matters_in_a_test(self, found: Diagnostic, selection: Selection) -> bool:
        rule = found.rule
        if rule.severity is Severity.ERROR or rule.code in selection.select:
            return True
        if rule.severity is Severity.HINT:
            return rule.in_tests or rule.severity.word in selection.select
        if rule.code == "misspelt-attribute":  # It is on purpose if the test checks for it.
            return not self._lint.checks_for(self._document.buffer.slice(found.range))
        return rule.in_tests

    def fails_verification(self, found: Diagnostic) -> bool:
        """No comment or setting may hide it, since none would stop `mlir-opt` from failing."""
        return bool(self._verify) and found.rule.severity is Severity.ERROR

    def ways_to_expect(self, error: Diagnostic, unexpected: list[Diagnostic]) -> list[Fix]:
        """Updates an expectation that is aimed at it and has other words, or adds one."""
        lines = self._document.buffer.lines
        line = llvm_line(error, lines)
        outdated = [
            fix
            for found in unexpected
            if found.rule is STALE and found.related and found.related[0].range == error.range
            for fix in found.fixes
        ]
        # The parser may give several errors for one mistake, all in one place.
        together = [
            one for one in unexpected if one.range == error.range and one.rule is error.rule
        ]
        return [*outdated, edits.expect(self._comments.expectations, together or [error], line)]
