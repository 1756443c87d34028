"""Finds patterns that are spelled for another release than the test's IR."""

from collections.abc import Iterator
from functools import lru_cache

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.lit import edits, rules
from acc_lsp.dialect.releases import AUTO, NEWEST, Feature, has
from acc_lsp.lit.directives import Directive, Placed
from acc_lsp.lit.marks import columns
from acc_lsp.lit.protection import code_of
from acc_lsp.passes.respell.patterns import OLDER, ported, seems_misspelt

_seems_misspelt = lru_cache(maxsize=1 << 14)(seems_misspelt)


def spelling_of(document: Document) -> str:
    """Main's if any section has it. One that shows no spelling counts as the oldest release's."""
    releases = {section.index.release for section in document.sections}
    return NEWEST if any(has(release, Feature.CLAUSES) for release in releases) else OLDER


def is_suspect(directive: Directive, spelling: str) -> bool:
    return _seems_misspelt(directive.text, spelling)


def misspelt_patterns(document: Document, suspected: list[Placed]) -> Iterator[Diagnostic]:
    if not suspected:
        return
    target = spelling_of(document)
    if document.release == AUTO and _has_older_ir(document) == (target == NEWEST):
        return  # The IR has both spellings, or neither.
    ours, theirs = ("main", "22 and 23") if target == NEWEST else ("22 and 23", "main")
    for line, directive in suspected:
        text, extent = ported(directive, target).text, columns(line, *directive.pattern[:2])
        if text != directive.text:
            message = f"this pattern is spelled for LLVM {theirs}, but the file is for {ours}"
            fixes = (edits.replacing(extent, text, f"Respell the pattern for LLVM {ours}"),)
            yield Diagnostic(extent, rules.PATTERN_SPELLING, message, fixes=fixes)


def _has_older_ir(document: Document) -> bool:
    lines = (line for line in document.buffer.lines if "{" in line and line.lstrip()[:2] != "//")
    return any(_seems_misspelt(code_of(line), NEWEST) for line in lines)
