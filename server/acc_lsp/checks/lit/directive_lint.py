"""Finds the directives that FileCheck would refuse, or pass over."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.lit import edits, rules
from acc_lsp.checks.lit.near_misses import NearMiss
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect.typos import closest, did_you_mean
from acc_lsp.lit.captures import Scope, bindings, read_by
from acc_lsp.lit.commands import Word
from acc_lsp.lit.directives import FOLLOWERS, Directive, Placed
from acc_lsp.lit.expectations import Expectation
from acc_lsp.lit.filecheck import FileCheckRun, filecheck_runs, is_fully_known
from acc_lsp.lit.marks import Marks, columns
from acc_lsp.lit.patterns import Block
from acc_lsp.lit.script import Script
from acc_lsp.text.positions import Position, Range, TextEdit, insertion

_SUBSTITUTES: Final = re.compile(r"\[\[(?!#(?:[^:]*[:,])?\s*\]\]$)")
_MAX_SUGGESTIONS: Final = 20
"""Each takes a search of all names."""


def lint_directives(
    script: Script,
    directives: list[Placed],
    misses: list[tuple[int, NearMiss]],
    lines: Sequence[str],
    expectations: Marks[Expectation],
) -> list[Diagnostic]:
    found = [*_near_misses(script, misses), *_refused(directives, expectations)]
    # Most tests have several runs that differ only in their input.
    read: dict[object, list[Placed]] = {}
    for run in (run for run in filecheck_runs(script) if not run.command.is_negated):
        key = run.prefixes, run.part, run.forgets_at_labels, *run.defined
        if key not in read:
            read[key] = read_by(run, directives, lines)
            found += _with_nothing_before(read[key])
            found += _captures(run, read[key])
        found += _without_directive(run, read[key], misses) if is_fully_known(script) else ()
    return list({(one.range, one.message): one for one in found}.values())


def _near_misses(script: Script, misses: list[tuple[int, NearMiss]]) -> Iterator[Diagnostic]:
    reported: set[str] = set()
    for line, (rule, start, end, prefix, meant) in misses:
        extent = columns(line, start, end)
        if meant:
            reader = "FileCheck" if prefix else "lit"
            message = f"{reader} takes this for prose{did_you_mean(meant)}"
            yield Diagnostic(extent, rule, message, fixes=(edits.replacing(extent, meant),))
        elif prefix not in reported and is_fully_known(script):
            reported.add(prefix)
            message = f"no `RUN` line gives FileCheck the prefix `{prefix}`, so it checks nothing"
            runs = filecheck_runs(script)[:_MAX_SUGGESTIONS]
            yield Diagnostic(
                extent, rule, message, fixes=tuple([_adding(one, prefix) for one in runs])
            )


def _adding(run: FileCheckRun, prefix: str) -> Fix:
    last = run.command.words[-1].places[-1]
    listed = ",".join([prefix] if run.named else [*run.prefixes, prefix])
    edit = insertion(run.command.end, f" --check-prefixes={listed}")
    return Fix(f"Add `{prefix}` to the `RUN` line on line {last.line + 1}", lambda _: [edit])


def _refused(directives: list[Placed], expectations: Marks[Expectation]) -> Iterator[Diagnostic]:
    for line, directive in directives:
        if problem := directive.problem:
            extent, name = columns(line, problem.start, problem.end), directive.name
            if problem.message.startswith("misspelled"):
                meant = f"{directive.prefix}-{name[len(directive.prefix) + 1 :]}:"
                fixes = (edits.replacing(extent, meant),)
                yield Diagnostic(extent, rules.MISSPELT_DIRECTIVE, problem.message, fixes=fixes)
            else:
                yield Diagnostic(extent, rules.INVALID_DIRECTIVE, problem.message)
        elif directive.kind == "LABEL" and (variable := _first_variable(directive)):
            message = f"found '{directive.prefix}-LABEL:' with variable definition or use"
            fixes = (edits.moving_to_same(expectations, line, directive),)
            yield Diagnostic(
                columns(line, *variable), rules.INVALID_DIRECTIVE, message, fixes=fixes
            )


def _first_variable(label: Directive) -> Block | None:
    """FileCheck lets a label match a number, and define it."""
    blocks = label.pattern.blocks
    return next((one for one in blocks if _SUBSTITUTES.match(label.line, *one)), None)


def _without_directive(
    run: FileCheckRun, read: list[Placed], misses: list[tuple[int, NearMiss]]
) -> Iterator[Diagnostic]:
    command = run.command
    if not run.named and not read and not command.option("implicit-check-not"):
        message = f"no check strings found with prefix '{run.prefixes[0]}:'"
        yield Diagnostic(command.words[0].range, rules.MISSING_DIRECTIVE, message)
    if read and command.is_set("allow-unused-prefixes"):
        return
    strays = {miss.prefix for _, miss in misses}.difference(run.prefixes)
    for word in run.named:
        if not any(directive.prefix == word.text for _, directive in read):
            meant = closest(word.text, strays)
            fixes = [edits.replacing(word.range, meant)] if meant else []
            message = f"no check strings found with prefix '{word.text}:'{did_you_mean(meant)}"
            fixes += _unlisting(run, word)
            yield Diagnostic(word.range, rules.MISSING_DIRECTIVE, message, fixes=tuple(fixes))


def _unlisting(run: FileCheckRun, prefix: Word) -> list[Fix]:
    """Takes it out of a list, with one comma."""
    start, end = prefix.range
    for other in run.named:
        if other.range.start == Position(end.line, end.column + 1):
            edit = TextEdit(Range(start, other.range.start), "")
        elif other.range.end == Position(start.line, start.column - 1):
            edit = TextEdit(Range(other.range.end, end), "")
        else:
            continue
        return [edits.replacing(*edit, f"Remove the prefix `{prefix.text}`")]
    return []


def _with_nothing_before(read: list[Placed]) -> Iterator[Diagnostic]:
    for line, directive in read:
        prefix, kind = directive.prefix, directive.kind
        if kind in FOLLOWERS:
            extent = columns(line, directive.start, directive.start + len(f"{prefix}-{kind}"))
            message = f"found '{prefix}-{kind}' without previous '{prefix}: line"
            fixes = () if kind == "EMPTY" else (edits.replacing(extent, prefix),)
            yield Diagnostic(extent, rules.INVALID_DIRECTIVE, message, fixes=fixes)
        if kind not in ("NOT", "DAG"):
            return


def _captures(run: FileCheckRun, read: list[Placed]) -> Iterator[Diagnostic]:
    scope: Scope = {}
    count = 0
    for line, use, definition in bindings(run, read, scope):
        if definition is None and use.name not in run.defined:
            extent, count = columns(line, use.start, use.end), count + 1
            meant = closest(use.name, scope, 0.6) if count <= _MAX_SUGGESTIONS else None
            message = f"undefined variable: {use.name}{did_you_mean(meant)}"
            fixes = (edits.replacing(extent, meant),) if meant else ()
            yield Diagnostic(extent, rules.UNDEFINED_CAPTURE, message, fixes=fixes)
        elif definition and use.is_numeric and definition[0] == line:
            message = f"numeric variable '{use.name}' defined earlier in the same CHECK directive"
            yield Diagnostic(columns(line, use.start, use.end), rules.INVALID_DIRECTIVE, message)
