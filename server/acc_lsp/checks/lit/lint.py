"""Keeps the lint of a test's comments up to date. An edit to its IR costs next to nothing."""

from functools import partial

from acc_lsp.analysis.document import Document
from acc_lsp.checks.comments import Comments
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.lit.directive_lint import lint_directives
from acc_lsp.checks.lit.near_misses import NearMiss, near_miss
from acc_lsp.checks.lit.script_lint import misspelt_options, unsplit, unverified
from acc_lsp.checks.lit.spelling_lint import is_suspect, misspelt_patterns, spelling_of
from acc_lsp.lit.directives import Directive, read_directive
from acc_lsp.lit.filecheck import Prefixes, prefixes_of
from acc_lsp.lit.marks import Marks
from acc_lsp.lit.script import Script
from acc_lsp.text.positions import LineChange


def _read(prefixes: Prefixes, line: str) -> Directive | NearMiss | None:
    if ":" not in line and "//" not in line:
        return None
    return read_directive(line, prefixes) or near_miss(line, prefixes)


def _outline(mark: Directive | NearMiss) -> object:
    """All that decides whether the lint finds anything."""
    if isinstance(mark, NearMiss) or mark.problem or (mark.kind == "LABEL" and mark.pattern.blocks):
        return mark
    captures = [(one.name, one.is_definition, one.is_numeric) for one in mark.pattern.captures]
    return mark.prefix, mark.kind, captures


class Lint:
    def __init__(self, document: Document, comments: Comments) -> None:
        self._document = document
        self._expectations = comments.expectations
        self._found: list[Diagnostic] = []
        self._found_for: Script | None = None
        """None once `_found` may be out of date."""
        self._read_all(prefixes_of(document.script), spelling_of(document))
        comments.followers.append(self._follow)

    def _read_all(self, prefixes: Prefixes, spelling: str) -> None:
        def suspect(line: str) -> Directive | None:
            found = _read(prefixes, line)
            return found if isinstance(found, Directive) and is_suspect(found, spelling) else None

        self._read_for, self._found_for = (prefixes, spelling), None
        self._checked_for: dict[str, bool] = {}
        self._marks: Marks[Directive | NearMiss] = Marks("", partial(_read, prefixes))
        self._suspects = Marks(":", suspect)
        self._follow(LineChange(0, 0, len(self._document.buffer.lines)))

    def _follow(self, change: LineChange) -> None:
        lines = self._document.buffer.lines[change.first : change.new_stop]
        old, new = self._marks.update(enumerate(lines, change.first), change)
        self._suspects.update(enumerate(lines, change.first), change)
        if old or new:
            self._checked_for.clear()
        may_have_moved = self._found and (old or new or change.growth)
        if self._found_for and (may_have_moved or [*map(_outline, old)] != [*map(_outline, new)]):
            self._found_for = None

    def diagnostics(self, of_the_ir: list[Diagnostic]) -> list[Diagnostic]:
        document = self._document
        script, lines = document.script, document.buffer.lines
        if self._read_for != (wanted := (prefixes_of(script), spelling_of(document))):
            self._read_all(*wanted)
        if self._found_for is not script or script.has_parts:
            marks = self._marks
            directives = [(line, one) for line, one in marks if isinstance(one, Directive)]
            misses = [(line, one) for line, one in marks if isinstance(one, NearMiss)]
            self._found = lint_directives(script, directives, misses, lines, self._expectations)
            self._found_for = script
        return [
            *self._found,
            *misspelt_patterns(document, [*self._suspects]),
            *misspelt_options(script),
            *unverified(script, self._expectations),
            *unsplit(script, of_the_ir, lines),
        ]

    def checks_for(self, text: str) -> bool:
        """Whether a pattern holds a text."""
        if text not in self._checked_for:
            directives = (one for one in self._marks.marks if isinstance(one, Directive))
            self._checked_for[text] = any(text in one.text for one in directives)
        return self._checked_for[text]
