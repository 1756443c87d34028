"""What the user should see: the diagnostics, less what comments and settings ask to leave out."""

from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.comments import Comments
from acc_lsp.checks.diagnostics import Checker, Diagnostic
from acc_lsp.checks.lit import edits
from acc_lsp.checks.lit.expectations import Matcher
from acc_lsp.checks.lit.reach import llvm_line
from acc_lsp.checks.rule import Fix, Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.checks.suppression import home_line, without_suppressed
from acc_lsp.text.positions import Range


class _Current(NamedTuple):
    everything: list[Diagnostic]
    unexpected: list[Diagnostic]


class Review:
    """Edit the document through `edit`, so that the comments keep in step."""

    def __init__(
        self,
        document: Document,
        selection: Selection,
        *,
        verify: bool = False,
        errors_only: bool = False,
    ) -> None:
        self.document = document
        self.selection = selection
        self.checker = Checker(document, errors_only=errors_only)
        self._comments = Comments(document.buffer.lines)
        self._matcher = Matcher(document, self._comments, verify=verify)
        self._current: _Current | None = None

    def edit(self, extent: Range, text: str) -> None:
        self._comments.update(self.document.edit(extent, text))

    def everything(self) -> list[Diagnostic]:
        """Those that lit comments expect, too."""
        return self._up_to_date().everything

    def unexpected(self) -> list[Diagnostic]:
        """Those that no lit comment expects, whether or not the user wants to see them."""
        return self._up_to_date().unexpected

    def _up_to_date(self) -> _Current:
        found = self.checker.diagnostics()
        if self._current is None or self._current.everything is not found:
            unexpected = self._matcher.review(found) if self._comments.expectations else found
            self._current = _Current(found, unexpected)
        return self._current

    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the text."""
        found, comments = self.unexpected(), self._comments
        if comments.suppressions:
            found = without_suppressed(found, comments.suppressions, self.document.buffer.lines)
        if comments.suppressions or comments.expectations:
            found = sorted(found, key=lambda one: one.range.start)
        if any(self.selection):
            found = [one for one in found if self.selection.allows(one.rule)]
        return found

    def fixes(self, diagnostic: Diagnostic) -> list[Fix]:
        """Its rule's fixes, and then the comment that would accept it as it is."""
        marks, code = self._comments.expectations, diagnostic.rule.code
        if diagnostic.op is None:
            return list(diagnostic.fixes)
        if diagnostic.rule.severity is Severity.ERROR:
            line = llvm_line(diagnostic, self.document.buffer.lines)
            return [*diagnostic.fixes, edits.expect(marks, diagnostic, line)]
        title, comment = f"Ignore `{code}` here", f"acc-lsp: ignore[{code}]"
        offer = edits.comment_above(title, marks, home_line(diagnostic), comment)
        return [*diagnostic.fixes, offer]
