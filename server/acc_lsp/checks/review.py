"""What the user should see: the diagnostics, less what comments and settings ask to leave out."""

from typing import TYPE_CHECKING, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.comments import Comments
from acc_lsp.checks.diagnostics import Checker, Diagnostic
from acc_lsp.checks.lit import edits
from acc_lsp.checks.lit.review import LitReview
from acc_lsp.checks.rule import RULES, Fix, Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.checks.suppression import home_line, without_suppressed
from acc_lsp.text.positions import Range

if TYPE_CHECKING:
    from acc_lsp.checks.verdict import Verdict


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
        verify: str = "",
        errors_only: bool = False,
    ) -> None:
        self.document = document
        self.checker = Checker(document, errors_only=errors_only)
        self._comments = Comments(document.buffer.lines)
        self.lit = LitReview(document, self._comments, verify=verify)
        self.verdict: Verdict | None = None
        """That of the user's own build."""
        self._current: _Current | None = None
        self.selection = selection

    @property
    def selection(self) -> Selection:
        return self._selection

    @selection.setter
    def selection(self, selection: Selection) -> None:
        self._selection = selection
        self._spare_hidden_checks()

    def _spare_hidden_checks(self) -> None:
        names = self._selection.select
        is_selected = "hint" in names or any(
            not RULES[name].in_tests for name in names & RULES.keys()
        )
        self.checker.check_functions(is_wanted=not self.document.script or is_selected)

    def edit(self, extent: Range, text: str) -> None:
        change = self.document.edit(extent, text)
        self._comments.update(change)
        self._spare_hidden_checks()
        if self.verdict:
            self.verdict.edit(change)

    def everything(self) -> list[Diagnostic]:
        """Those that lit comments expect, too."""
        return self._up_to_date().everything

    def unexpected(self) -> list[Diagnostic]:
        """Those that no lit comment expects, whether or not the user wants to see them."""
        return self._up_to_date().unexpected

    def _up_to_date(self) -> _Current:
        found = self.checker.diagnostics()
        if self.verdict:
            found = self.verdict.merged(found)
        if self._current is None or self._current.everything is not found:
            self._current = _Current(found, self.lit.unexpected(found))
        return self._current

    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the text."""
        everything = found = self.lit.shown(self.unexpected(), self.selection)
        suppressions = self._comments.suppressions
        if not (suppressions or any(self.selection)):
            return found
        if suppressions:
            found = without_suppressed(found, suppressions, self.document.buffer.lines)
        kept = {id(one): one for one in found if self.selection.allows(one.rule)}
        kept |= {id(one): one for one in everything if self.lit.fails_verification(one)}
        return sorted(kept.values(), key=lambda one: one.range.start)

    def fixes(self, diagnostic: Diagnostic) -> list[Fix]:
        """Its rule's fixes, and then the comment that would accept it as it is."""
        marks, code = self._comments.expectations, diagnostic.rule.code
        if diagnostic.op is None:
            return list(diagnostic.fixes)
        if diagnostic.rule.severity is Severity.ERROR:
            return [*diagnostic.fixes, *self.lit.ways_to_expect(diagnostic, self.unexpected())]
        title, comment = f"Ignore `{code}` here", f"acc-lsp: ignore[{code}]"
        offer = edits.comment_above(title, marks, home_line(diagnostic), comment)
        return [*diagnostic.fixes, offer]
