"""The failures of a test's latest runs. Each stays until its line is edited or runs again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.rule import Rule, Severity
from acc_lsp.text.positions import LineChange

TEST_FAILURE: Final = Rule(
    "test-failure",
    Severity.ERROR,
    "The test failed here when you last ran it in the editor.",
    "It stays until you edit the line, or run the test or its section again.",
    bad="",
    good="",
)


def _after(change: LineChange, found: list[Diagnostic]) -> list[Diagnostic]:
    kept = (one for one in found if not change.first <= one.range.start.line < change.old_stop)
    return [one.moved(change) for one in kept]


class Failures:
    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self._edits_since: dict[object, list[LineChange]] = {}
        """For each run that is under way."""

    def edit(self, change: LineChange) -> None:
        self.diagnostics = _after(change, self.diagnostics)
        for changes in self._edits_since.values():
            changes.append(change)

    @contextmanager
    def running(self, lines: range) -> Iterator[list[LineChange]]:
        """Withdraws those on some lines, and collects the edits that come during a run."""
        self.diagnostics = [one for one in self.diagnostics if one.range.start.line not in lines]
        run = object()
        try:
            yield self._edits_since.setdefault(run, [])
        finally:
            del self._edits_since[run]

    def add(self, found: list[Diagnostic], since: list[LineChange]) -> list[Diagnostic]:
        """Returns them as they stand in the present text."""
        for change in since:
            found = _after(change, found)
        places = {one.range for one in found}
        self.diagnostics = [one for one in self.diagnostics if one.range not in places] + found
        return found
