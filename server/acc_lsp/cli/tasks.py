"""Checks one file. This is what a worker process does, so it writes nothing."""

from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.linking import Program
from acc_lsp.checks.review import Review
from acc_lsp.checks.rule import RULES, Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.cli.report import Item, Report, items_of
from acc_lsp.project.settings import Settings
from acc_lsp.project.source import STDIN, Source, SourceError, read_source

_LAZY_LINES: Final = 10_000
"""A longer file is checked a function at a time, which bounds its memory and lets workers help."""


class Task(NamedTuple):
    path: Path | None
    """None for standard input."""
    size: int
    settings: Settings
    fix: bool
    verify: str
    unsafe_fixes: bool = False
    program: Program | None = None

    @property
    def name(self) -> str:
        return str(self.path or STDIN)


class Rewrite(NamedTuple):
    original: Source
    text: str
    fixes: int
    items: list[Item]
    """The findings that are left in the new text."""


class Outcome(NamedTuple):
    report: Report
    rewrite: Rewrite | None = None


def perform(task: Task, workers: int = 0) -> Outcome:
    """For a large file it may start so many `workers`."""
    try:
        source = read_source(task.path, task.settings.tools)
        return _checked(task, source, workers)
    except SourceError as error:
        failure = str(error)
    except MemoryError:
        failure = "there is not enough memory to check it"
    except Exception as error:
        failure = f"a fault in acc-lsp stopped its check: {error!r}"
    return Outcome(Report(task.name, [], failure))


def _checked(task: Task, source: Source, workers: int) -> Outcome:
    review, failure = _review(task, source.text, workers)
    items = items_of(review, unsafe_fixes=task.unsafe_fixes)
    report = Report(task.name, items, failure)
    if not task.fix:
        return Outcome(report)
    if any(item.fix for item in items):
        from acc_lsp.checks.fixing import Subject, fix_all

        text, fixes = fix_all(Subject.of(review), unsafe=task.unsafe_fixes)
        if fixes:
            left = items_of(_review(task, text, workers)[0], unsafe_fixes=task.unsafe_fixes)
            return Outcome(report, Rewrite(source, text, fixes, left))
    return Outcome(report, None if task.path else Rewrite(source, source.text, 0, items))


@cache
def _shows_only_errors(selection: Selection) -> bool:
    return all(rule.severity is Severity.ERROR for rule in filter(selection.allows, RULES.values()))


def _review(task: Task, text: str, workers: int) -> tuple[Review, str | None]:
    """Also gives the reason why the user's build could not be asked, if there is one."""
    settings = task.settings
    document = Document(text, settings.llvm, lazy_from=_LAZY_LINES)
    document.set_program(task.program)
    errors_only = _shows_only_errors(settings.selection) and not task.verify
    review = Review(document, settings.selection, verify=task.verify, errors_only=errors_only)
    review.checker.workers = workers
    if settings.tools is None:
        return review, None
    from acc_lsp.cli.build import consult_build

    return review, consult_build(review, settings.tools, task.path)
