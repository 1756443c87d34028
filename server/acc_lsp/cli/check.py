"""`acc-lsp check`: finds the files, has them checked, writes fixes and reports."""

import argparse
import os
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import TextIO

from acc_lsp.checks.selection import GROUPS
from acc_lsp.cli.formats import text
from acc_lsp.cli.report import Report
from acc_lsp.cli.status import FAILURE, FINDINGS, SUCCESS
from acc_lsp.cli.tasks import Outcome, Task
from acc_lsp.cli.terminal import ProgressBar, complain, counted, wants_colour
from acc_lsp.cli.workers import WorkerError, outcomes
from acc_lsp.project.discovery import mlir_files
from acc_lsp.project.lookup import SettingsError, SettingsLookup
from acc_lsp.project.paths import absolute
from acc_lsp.project.settings import Settings, read_layer
from acc_lsp.project.source import SourceError, replace_source


class _Plan:
    """The files to check, each once, with its settings."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._options = options
        self._lookup = SettingsLookup()
        self._here = Path.cwd()
        flags = {key: getattr(options, key) for key in ("llvm", "select", "ignore", "exclude")}
        self._flags = read_layer(flags, "on the command line")
        if self._flags.problems:
            raise SettingsError(*self._flags.problems)
        self.tasks: dict[str | None, Task] = {}
        self.unreadable: list[Report] = []
        for name in options.paths or ["."]:
            self._add_argument(name)

    def _settings(self, path: Path) -> Settings:
        return self._flags.over(self._lookup.for_path(path), self._here)

    def _is_excluded(self, path: Path) -> bool:
        settings = self._settings(path)
        return bool(settings.exclude) and settings.excludes(absolute(path))

    def _add_argument(self, name: str) -> None:
        path = Path(name)
        if name == "-":
            self._add(None, None, 0)
        elif not name:
            self.unreadable.append(Report('""', [], "a path cannot be empty"))
        elif os.path.isdir(name):  # noqa: PTH112 - Path's raises where permission is lacking
            files = list(mlir_files(path, self._is_excluded, self._note_unreadable))
            if not files:
                is_hidden = any(mlir_files(path, lambda _: False, lambda _: None))
                cause = ": `exclude` covers them all" if is_hidden else ""
                complain(f"{name}: there is no .mlir or .fir file to check{cause}")
            for file in files:
                self._add_file(file)
        elif not (self._options.force_exclude and self._is_excluded(path)):
            self._add_file(path)

    def _note_unreadable(self, error: OSError) -> None:
        self.unreadable.append(Report(error.filename, [], error.strerror))

    def _add_file(self, path: Path) -> None:
        try:
            self._add(os.path.realpath(path), path, path.stat().st_size)
        except OSError as error:
            self._note_unreadable(error)

    def _add(self, identity: str | None, path: Path | None, size: int) -> None:
        settings, options = self._settings(path or Path("-")), self._options
        task = Task(path, size, settings, options.fix, options.verify_diagnostics)
        self.tasks.setdefault(identity, task)


class _Output:
    """Text and annotations appear as files finish. JSON and SARIF are one document."""

    def __init__(self, format_: str, stream: TextIO) -> None:
        self._format = format_
        self._stream = stream
        self._held: list[Report] = []
        self.counts: Counter[str] = Counter()

    def add(self, report: Report) -> None:
        self.counts.update([item.severity for item in report.items])
        if self._format == "text":
            self._stream.write(text.render(report, colour=wants_colour(self._stream)))
        elif self._format == "github":
            from acc_lsp.cli.formats import github

            self._stream.write(github.render(report))
        else:
            self._held.append(report)
        self._stream.flush()
        if report.failure:
            self.counts["failure"] += 1
            complain(f"{report.path}: {report.failure}")

    def finish(self, files: int, fixes: int) -> None:
        if self._format == "json":
            from acc_lsp.cli.formats import json_report

            self._stream.write(json_report.render(self._held))
        elif self._format == "sarif":
            from acc_lsp.cli.formats import sarif

            self._stream.write(sarif.render(self._held))
        elif self._format == "text" and files:
            found = [counted(self.counts[name], name) for name in GROUPS if self.counts[name]]
            if found or fixes or sys.stderr.isatty():
                fixed = f"{counted(fixes, 'problem')} fixed, " if fixes else ""
                left = (", ".join(found) or "no problems") + " left" * bool(fixes)
                sys.stderr.write(f"Checked {counted(files, 'file')}: {fixed}{left}.\n")


def save(task: Task, outcome: Outcome) -> tuple[Report, int]:
    """Writes any fixes. Gives the report on the file as it now is, and how many were written."""
    report, rewrite = outcome
    if rewrite is None:
        return report, 0
    data = rewrite.original.encode(rewrite.text)
    if task.path is None:
        sys.stdout.buffer.write(data)
        return report._replace(items=rewrite.items), rewrite.fixes
    try:
        replace_source(task.path, rewrite.original, data)
    except (OSError, SourceError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        return report._replace(failure=f"the fixes were not written: {reason}"), 0
    return report._replace(items=rewrite.items), rewrite.fixes


def check(options: argparse.Namespace) -> int:
    try:
        plan = _Plan(options)
        counts = _run(plan, options)
    except (SettingsError, WorkerError) as error:
        for problem in error.args:
            complain(problem)
        return FAILURE
    if counts["failure"]:
        return FAILURE
    failing = GROUPS[: GROUPS.index(options.fail_on) + 1]
    return FINDINGS if any(counts[severity] for severity in failing) else SUCCESS


def _run(plan: _Plan, options: argparse.Namespace) -> Counter[str]:
    tasks = list(plan.tasks.values())
    prints_source = options.fix and None in plan.tasks
    output = _Output(options.format, sys.stderr if prints_source else sys.stdout)
    for report in plan.unreadable:
        output.add(report)
    bar, checked, fixes = ProgressBar(len(tasks)), 0, 0
    try:
        with closing(outcomes(tasks, options.jobs)) as results:
            for done, (task, outcome) in enumerate(zip(tasks, results, strict=True), 1):
                report, count = save(task, outcome)
                checked, fixes = checked + (not outcome.report.failure), fixes + count
                if report.items or report.failure:
                    bar.hide()
                    output.add(report)
                bar.show(done)
    finally:
        bar.hide()
    output.finish(checked, fixes)
    return output.counts
