"""Captures and prefixes: where each is mentioned, and renaming it."""

import re
from collections import defaultdict
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.ide.rename import RenameError
from acc_lsp.lit.captures import bindings, read_by
from acc_lsp.lit.commands import Word
from acc_lsp.lit.directives import Directive, Placed, directives_of, read_directive
from acc_lsp.lit.filecheck import FileCheckRun, filecheck_runs, prefixes_of
from acc_lsp.lit.marks import columns
from acc_lsp.lit.patterns import NAME, Capture
from acc_lsp.lit.script import LIT_KEYWORD, script_of
from acc_lsp.text.buffer import Buffer, apply_edits
from acc_lsp.text.positions import Position, Range, TextEdit

_PREFIX: Final = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


class Occurrence(NamedTuple):
    range: Range
    is_definition: bool


class Named(NamedTuple):
    """A capture or a prefix, as it is mentioned at the cursor."""

    name: str
    range: Range
    is_prefix: bool
    definitions: list[Range]
    """Those that this mention gets: one for each `RUN` line, at most."""
    occurrences: list[Occurrence]
    """All that must have the same name, in the order of the text."""


def directive_on(document: Document, line: int) -> Directive | None:
    return read_directive(document.buffer.lines[line], prefixes_of(document.script))


def is_on(extent: Range, position: Position) -> bool:
    return extent.start <= position <= extent.end


def named_at(document: Document, position: Position) -> Named | None:
    line, runs = position.line, filecheck_runs(document.script)
    if directive := directive_on(document, line):
        extent = columns(line, directive.start, directive.start + len(directive.prefix))
        if is_on(extent, position):
            return _prefix(document, directive.prefix, extent)
        for capture in directive.pattern.captures:
            if is_on(extent := _range(line, capture), position):
                return _capture(document, capture.name, extent)
    for run in runs:
        if word := _word_at(run.named, position):
            return _prefix(document, word.text, word.range)
        if word := _word_at(tuple(run.defined.values()), position):
            return _capture(document, word.text, word.range)
    return None


def _word_at(words: tuple[Word, ...], position: Position) -> Word | None:
    return next((word for word in words if is_on(word.range, position)), None)


def _range(line: int, capture: Capture) -> Range:
    return columns(line, capture.start, capture.end)


def _prefix(document: Document, name: str, extent: Range) -> Named:
    runs = filecheck_runs(document.script)
    definitions = sorted({word.range for run in runs for word in run.named if word.text == name})
    uses = [
        Occurrence(columns(line, one.start, one.start + len(name)), False)
        for line, one in directives_of(document.buffer.lines, document.script)
        if one.prefix == name
    ]
    occurrences = sorted([*(Occurrence(place, True) for place in definitions), *uses])
    return Named(name, extent, True, definitions, occurrences)


def _links(
    runs: list[FileCheckRun], directives: list[Placed], lines: list[str]
) -> list[tuple[Range, Range | None]]:
    """Each use of a capture with its definition, run by run."""
    links: list[tuple[Range, Range | None]] = []
    for run in runs:
        for line, use, found in bindings(run, read_by(run, directives, lines), {}):
            given = run.defined.get(use.name)
            links.append((_range(line, use), _range(*found) if found else given and given.range))
    return links


def _capture(document: Document, name: str, extent: Range) -> Named:
    """With several prefixes, one use may have several definitions, which ties those together."""
    lines, runs = document.buffer.lines, filecheck_runs(document.script)
    links = _links(runs, directives_of(lines, document.script), lines)
    neighbours: dict[Range, set[Range]] = defaultdict(set)
    for use, definition in links:
        if definition:
            neighbours[use].add(definition)
            neighbours[definition].add(use)
    group, waiting = {extent}, [extent]
    while waiting:
        new = neighbours[waiting.pop()] - group
        group |= new
        waiting += new
    uses = {use for use, _ in links}
    definitions = sorted(neighbours[extent]) if extent in uses else [extent]
    occurrences = [Occurrence(place, place not in uses) for place in sorted(group)]
    return Named(name, extent, False, definitions, occurrences)


def rename(document: Document, named: Named, typed: str) -> list[TextEdit]:
    name = typed.strip() if named.is_prefix else typed.strip().lstrip("%[#").rstrip("]")
    if name == named.name:
        return []
    edits = [TextEdit(one.range, name) for one in named.occurrences]
    if named.is_prefix:
        _check_prefix(document, named, name)
    elif not NAME.fullmatch(name):
        raise RenameError("a capture's name must be letters, digits and `_`, with no digit first")
    elif name in prefixes_of(document.script).checks or LIT_KEYWORD.search(f"{name}:"):
        raise RenameError(f"`{name}:` would be read as a directive or by lit")
    elif _structure(document.buffer) != _structure(Buffer(apply_edits(document.buffer, edits))):
        raise RenameError(f"as {name}, this capture would change what another use gets")
    return edits


def _check_prefix(document: Document, named: Named, name: str) -> None:
    runs = filecheck_runs(document.script)
    if not _PREFIX.fullmatch(name):
        raise RenameError("a prefix must be letters, digits, `-` and `_`, with a letter first")
    if any(not run.named and named.name in run.prefixes for run in runs):
        raise RenameError(f"a `RUN` line uses {named.name} as FileCheck's default prefix")
    taken = re.compile(rf"(?<![\w-]){name}(?:-[A-Z]+(?:-[0-9]+)?)?(?:\{{LITERAL\}})?:")
    if any(name in run.prefixes for run in runs) or taken.search(document.buffer.text):
        raise RenameError(f"the prefix {name} is already taken")


def _structure(buffer: Buffer) -> list[tuple[int, int | None]]:
    """Which definition each use gets, with the mentions numbered in the order of the text."""
    script = script_of(buffer.lines)
    runs, directives = filecheck_runs(script), directives_of(buffer.lines, script)
    places = {_range(line, one) for line, found in directives for one in found.pattern.captures}
    places.update(word.range for run in runs for word in run.defined.values())
    numbers = {place: number for number, place in enumerate(sorted(places))}
    links = _links(runs, directives, buffer.lines)
    return [
        (numbers[use], numbers[definition] if definition else None) for use, definition in links
    ]
