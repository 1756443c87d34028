"""`acc-lsp check`: finds the files, has them checked, writes fixes and reports."""

import argparse
import sys
from collections import Counter
from contextlib import closing
from functools import partial
from typing import TextIO

from acc_lsp.checks.selection import GROUPS
from acc_lsp.cli.arguments import (
    add_exclusions,
    add_release,
    add_tools,
    new_parser,
    parse_with_paths,
    positive,
)
from acc_lsp.cli.formats import text
from acc_lsp.cli.inputs import Inputs
from acc_lsp.cli.report import Report
from acc_lsp.cli.status import FAILURE, FINDINGS, SUCCESS
from acc_lsp.cli.tasks import Outcome, Task
from acc_lsp.cli.terminal import ProgressBar, complain, counted, wants_colour
from acc_lsp.cli.workers import WorkerError, outcomes
from acc_lsp.project.lookup import SettingsError
from acc_lsp.project.source import SourceError, replace_source


def _comma_separated(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _parser() -> argparse.ArgumentParser:
    parser = new_parser(
        "check",
        "Report problems in MLIR files.",
        "Exit status: 0 nothing at or above --fail-on, 1 findings, 2 could not do the job.",
    )
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files, folders, or - (default: this folder)")
    add(
        "--format",
        choices=("text", "json", "github", "sarif"),
        default="text",
        help="how to print the findings (default: text)",
    )
    add_release(parser, "whose verdict to give")
    add_tools(parser, "whose verifier gets the last word")
    add(
        "--fail-on",
        choices=("error", "warning"),
        default="error",
        help="the least severity that gives status 1 (default: error)",
    )
    add_codes = partial(add, metavar="CODES", type=_comma_separated, action="extend")
    add_codes("--select", help="report only these rules or severities, separated by commas")
    add_codes("--ignore", help="do not report these")
    add_exclusions(parser)
    add("--program", action="store_true", help="treat the files as one program, not each alone")
    add("--fix", action="store_true", help="apply the fixes that cannot change the meaning")
    add("--unsafe-fixes", action="store_true", help="include fixes that may change it")
    add("--diff", action="store_true", help="print what --fix would change, and write nothing")
    add_mode = partial(add, dest="verify_diagnostics", action="store_const", default="")
    verify = "also fail on an expectation that is not met, as mlir-opt does"
    only = "the same, but let diagnostics pass that nothing expects"
    # Each is a flag of its own, since an optional value would swallow the path after it.
    for suffix, mode, meaning in (
        ("", "all", verify),
        ("=all", "all", argparse.SUPPRESS),
        ("=only-expected", "only-expected", only),
    ):
        add_mode(f"--verify-diagnostics{suffix}", const=mode, help=meaning)
        add_mode(f"-verify-diagnostics{suffix}", const=mode, help=argparse.SUPPRESS)
    add("--split-input-file", "-split-input-file", action="store_true", help=argparse.SUPPRESS)
    add("--jobs", "-j", metavar="N", type=positive, help="processes (default: up to one a core)")
    return parser


class _Output:
    """Text and annotations appear as files finish. JSON and SARIF are one document."""

    def __init__(self, format_: str, stream: TextIO) -> None:
        self._format = format_
        self._stream = stream
        self._held: list[Report] = []
        self._about_tools: set[str] = set()
        """Failures that are said once, since they would be the same for every file."""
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
            if report.failure not in self._about_tools:
                complain(f"{report.path}: {report.failure}")
            if report.failure.startswith("the tools folder "):
                self._about_tools.add(report.failure)

    def finish(self) -> None:
        if self._format == "json":
            from acc_lsp.cli.formats import json_report

            self._stream.write(json_report.render(self._held))
        elif self._format == "sarif":
            from acc_lsp.cli.formats import sarif

            self._stream.write(sarif.render(self._held))


def _summary(counts: Counter[str], files: int, *, is_preview: bool) -> str:
    found = [counted(counts[name], name) for name in GROUPS if counts[name]]
    outcome = ", ".join(found) or "no problems"
    if counts["fixed"]:
        verb = "would be fixed" if is_preview else "fixed"
        outcome = f"{counted(counts['fixed'], 'problem')} {verb}, {outcome} left"
    return f"Checked {counted(files, 'file')}: {outcome}.\n"


def _preview(task: Task, outcome: Outcome) -> tuple[Report, int]:
    """As `save`, but prints the fixes instead."""
    report, rewrite = outcome
    if rewrite is None:
        return report, 0
    from acc_lsp.cli.diff import print_diff

    print_diff(rewrite.original, rewrite.text, task.name)
    return report._replace(items=rewrite.items), rewrite.fixes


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


def main(arguments: list[str]) -> int:
    options = parse_with_paths(_parser(), arguments)
    try:
        counts = _run(Inputs(options.paths or ["."], options), options)
    except (SettingsError, WorkerError) as error:
        for problem in error.args:
            complain(problem)
        return FAILURE
    if counts["failure"]:
        return FAILURE
    failing = GROUPS[: GROUPS.index(options.fail_on) + 1] + (("fixed",) if options.diff else ())
    return FINDINGS if any(counts[kind] for kind in failing) else SUCCESS


def _run(inputs: Inputs, options: argparse.Namespace) -> Counter[str]:
    fixes = options.fix or options.diff
    tasks = [
        Task(*file, fixes, options.verify_diagnostics, options.unsafe_fixes)
        for file in inputs.files
    ]
    if options.program or any(task.settings.programs for task in tasks):
        from acc_lsp.cli.programs import programs_of

        programs = programs_of(inputs.files, as_one=options.program)
        tasks = [task._replace(program=one) for task, one in zip(tasks, programs, strict=True)]
    prints_source = options.diff or (fixes and not all(task.path for task in tasks))
    output = _Output(options.format, sys.stderr if prints_source else sys.stdout)
    for name, reason in inputs.unreadable:
        output.add(Report(name, [], reason))
    bar, checked = ProgressBar(len(tasks)), 0
    try:
        with closing(outcomes(tasks, options.jobs)) as results:
            for done, (task, outcome) in enumerate(zip(tasks, results, strict=True), 1):
                if outcome.rewrite or outcome.report.items or outcome.report.failure:
                    bar.hide()
                    report, count = (_preview if options.diff else save)(task, outcome)
                    output.counts["fixed"] += count
                    output.add(report)
                checked += not outcome.report.failure
                bar.show(done)
    finally:
        bar.hide()
    output.finish()
    if checked or not output.counts["failure"]:
        sys.stderr.write(_summary(output.counts, checked, is_preview=options.diff))
    return output.counts
