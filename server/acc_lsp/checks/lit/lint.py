"""Keeps the lint of a test's comments up to date. An edit to its IR costs next to nothing."""

from functools import partial

from acc_lsp.analysis.document import Document
from acc_lsp.checks.comments import Comments
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.lit.directive_lint import lint_directives
from acc_lsp.checks.lit.near_misses import NearMiss, near_miss
from acc_lsp.checks.lit.script_lint import misspelt_options, unsplit, unverified
from acc_lsp.checks.lit.spelling_lint import misspelt_patterns, spelling_of, suspects
from acc_lsp.lit.directives import Directive, Placed, read_directive
from acc_lsp.lit.filecheck import Prefixes, prefixes_of
from acc_lsp.lit.marks import Marks
from acc_lsp.text.positions import LineChange


def _read(prefixes: Prefixes, line: str) -> Directive | NearMiss | None:
    if ":" not in line and "//" not in line:
        return None
    return read_directive(line, prefixes) or near_miss(line, prefixes)


class Lint:
    def __init__(self, document: Document, comments: Comments) -> None:
        self._document = document
        self._expectations = comments.expectations
        self._read_all(prefixes_of(document.script))
        self._inputs: object = None
        self._found: list[Diagnostic] = []
        self._suspects: list[Placed] = []
        self._found_on: list[int] = []
        comments.followers.append(self._follow)

    def _read_all(self, prefixes: Prefixes) -> None:
        self._prefixes = prefixes
        self._marks: Marks[Directive | NearMiss] = Marks("", partial(_read, prefixes))
        self._follow(LineChange(0, 0, len(self._document.buffer.lines)))

    def _follow(self, change: LineChange) -> None:
        lines = self._document.buffer.lines[change.first : change.new_stop]
        self._marks.update(enumerate(lines, change.first), change)

    def diagnostics(self, of_the_ir: list[Diagnostic]) -> list[Diagnostic]:
        script, lines = self._document.script, self._document.buffer.lines
        if prefixes_of(script) != self._prefixes:
            self._read_all(prefixes_of(script))
        marks = self._marks
        has_moved = (self._found or self._suspects) and self._found_on != marks.lines
        spelling = spelling_of(self._document)
        if self._inputs != (script, spelling, marks.marks) or has_moved or script.has_parts:
            self._inputs = script, spelling, marks.marks.copy()
            self._found_on = marks.lines.copy()
            directives = [(line, one) for line, one in marks if isinstance(one, Directive)]
            misses = [(line, one) for line, one in marks if isinstance(one, NearMiss)]
            self._found = lint_directives(script, directives, misses, lines, self._expectations)
            self._suspects = suspects(directives, spelling)
        return [
            *self._found,
            *misspelt_patterns(self._document, self._suspects),
            *misspelt_options(script),
            *unverified(script, self._expectations),
            *unsplit(script, of_the_ir, lines),
        ]

    def checks_for(self, text: str) -> bool:
        """Whether a pattern holds a text."""
        return any(isinstance(one, Directive) and text in one.text for one in self._marks.marks)
