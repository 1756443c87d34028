"""Finds what is wrong with a test's `RUN` lines, or missing from them."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Final

from acc_lsp.checks.diagnostics import Diagnostic, Note
from acc_lsp.checks.lit import edits, rules
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect.typos import did_you_mean, is_only_match
from acc_lsp.lit.expectations import Expectation
from acc_lsp.lit.filecheck import is_fully_known
from acc_lsp.lit.marks import Marks, columns
from acc_lsp.lit.script import DEFAULT_MARKER, Script, is_foreign_substitution
from acc_lsp.lit.verification import VERIFY
from acc_lsp.lit.vocabulary import names_in
from acc_lsp.text.positions import insertion

_SPLIT: Final = "split-input-file"
_SHORTEST_NAME: Final = 8
"""One slip from a shorter name may well be another name."""
_CLASHES: Final = frozenset({"duplicate-symbol", "redefined-alias", "redefined-value"})


@lru_cache(maxsize=32)
def misspelt_options(script: Script) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for command in script.commands:
        for word, choices, *_ in names_in(command):
            if word.text in choices or len(word.text) < _SHORTEST_NAME or "%" in word.text:
                continue
            name = word.text.replace("_", "-")
            meant = next((one for one in choices if is_only_match(name, one, [one])), None)
            if meant:
                message = f"`{word.text}` is not known{did_you_mean(meant)}"
                fixes = (edits.replacing(word.range, meant),)
                found.append(Diagnostic(word.range, rules.MISSPELT_OPTION, message, fixes=fixes))
    return found


@lru_cache(maxsize=64)
def _lacks(script: Script, option: str) -> bool:
    """Where it is misspelt, that is said instead."""
    names = {name.text for command in script.commands for name, _ in command.options}
    arguments = [name for command in script.opt_commands for name in command.files]
    return (
        bool(script.opt_commands)
        and is_fully_known(script)
        and not any(map(is_foreign_substitution, arguments))
        and not any(is_only_match(name, option, [option]) for name in names)
    )


def _adding(script: Script, option: str) -> Fix:
    """A second `mlir-opt` in a pipeline has to split the first one's output too."""
    commands = script.opt_commands
    if option == _SPLIT:
        commands = [command for command in script.commands if command.is_opt]
    places = dict.fromkeys(command.words[0].range.end for command in commands)
    return Fix(f"Add `-{option}`", lambda _: [insertion(place, f" -{option}") for place in places])


def unverified(script: Script, expectations: Marks[Expectation]) -> Iterator[Diagnostic]:
    if expectations and _lacks(script, VERIFY):
        line, mark = next(iter(expectations))
        message = f"nothing checks this: no `RUN` line has `-{VERIFY}`"
        extent, fixes = columns(line, mark.start, mark.end), (_adding(script, VERIFY),)
        yield Diagnostic(extent, rules.UNVERIFIED_EXPECTATION, message, fixes=fixes)


def unsplit(script: Script, found: list[Diagnostic], lines: Sequence[str]) -> Iterator[Diagnostic]:
    """`found` holds the file's errors."""
    clashes = [one for one in found if one.rule.code in _CLASHES and one.related]
    if not clashes or script.has_parts or not _lacks(script, _SPLIT):
        return
    markers = [number for number, line in enumerate(lines) if line.strip() == DEFAULT_MARKER]
    for clash in clashes:
        places = clash.range.start.line, clash.related[0].range.start.line
        if bisect(markers, places[0]) != bisect(markers, places[1]):
            message = f"without `-{_SPLIT}`, the sections of this file are one module, and clash"
            extent, notes = (
                script.opt_commands[0].words[0].range,
                (Note(clash.range, clash.message),),
            )
            fixes = (_adding(script, _SPLIT),)
            yield Diagnostic(extent, rules.UNSPLIT_SECTIONS, message, related=notes, fixes=fixes)
            return
