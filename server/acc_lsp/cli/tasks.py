"""Checks one file. This is what a worker process does, so it writes nothing."""

from pathlib import Path
from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.review import Review
from acc_lsp.cli.report import Item, Report, item_of
from acc_lsp.project.settings import Settings
from acc_lsp.project.source import STDIN, Source, SourceError, read_source, read_standard_input


class Task(NamedTuple):
    path: Path | None
    """None for standard input."""
    size: int
    settings: Settings
    fix: bool
    verify: bool
    unsafe_fixes: bool = False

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


def perform(task: Task) -> Outcome:
    try:
        source = read_source(task.path) if task.path else read_standard_input()
        return _checked(task, source)
    except SourceError as error:
        failure = str(error)
    except MemoryError:
        failure = "there is not enough memory to check it"
    except Exception as error:
        failure = f"a fault in acc-lsp stopped its check: {error!r}"
    return Outcome(Report(task.name, [], failure))


def _checked(task: Task, source: Source) -> Outcome:
    report = Report(task.name, items := _items(task, source.text))
    if not task.fix:
        return Outcome(report)
    if any(item.fix for item in items):
        from acc_lsp.checks.fixing import fix_all

        text, fixes = fix_all(source.text, task.settings.llvm, task.settings.selection)
        if fixes:
            return Outcome(report, Rewrite(source, text, fixes, _items(task, text)))
    return Outcome(report, None if task.path else Rewrite(source, source.text, 0, items))


def _items(task: Task, text: str) -> list[Item]:
    document = Document(text, task.settings.llvm)
    diagnostics = Review(document, task.settings.selection, verify=task.verify).diagnostics()
    return [item_of(document.buffer, found) for found in diagnostics]
