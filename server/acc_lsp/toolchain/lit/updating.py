"""Writes a test's `CHECK` lines from its real output. FileCheck judges every draft."""

from collections.abc import Collection
from functools import cache
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.lit.commands import command_of
from acc_lsp.lit.directives import Placed, directives_of
from acc_lsp.lit.filecheck import prefixes_of, prefixes_read_by
from acc_lsp.lit.script import script_of
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.lit import placing
from acc_lsp.toolchain.lit.failures import Failure, failures_of, placed_failures
from acc_lsp.toolchain.lit.output import Passage
from acc_lsp.toolchain.lit.placing import Plan
from acc_lsp.toolchain.lit.prefixes import Reader, families, with_prefixes
from acc_lsp.toolchain.lit.running import NOTHING_TO_CHECK, Status, run_test
from acc_lsp.toolchain.lit.session import Session
from acc_lsp.toolchain.lit.subjects import Subject, subject_at, subjects_of
from acc_lsp.toolchain.lit.writing import Check, checks_for
from acc_lsp.toolchain.messages import gist

_MAX_LISTED: Final = 5


class Updated(NamedTuple):
    text: str
    written: list[str]
    """What has new checks, such as `@f`."""
    left: list[str]
    """What has no checks, and for which none that pass could be written."""
    removed: list[str]
    """What has lost its checks, as the output no longer has it."""

    def summary(self, *, is_preview: bool = False) -> str:
        wrote, removed = ("would write", "would remove") if is_preview else ("wrote", "removed")
        done = f"{wrote} the checks of {_listed(self.written)}" if self.written else ""
        left = f"found no checks that pass for {_listed(self.left)}" if self.left else ""
        gone = f"{removed} the checks of {_listed(self.removed)} (not in the output)"
        parts = done, gone if self.removed else "", left
        return "; ".join(filter(None, parts)) or "the checks pass as they are"


def _listed(titles: list[str]) -> str:
    more = len(titles) - _MAX_LISTED
    return ", ".join(titles[:_MAX_LISTED]) + (f" and {more} more" if more > 0 else "")


def update_test(session: Session, text: str, line: int | None = None) -> Updated:
    """With a line, only for the function there. Blocks, and raises `ToolError`."""
    readers = _readers(session, text)
    only = None if line is None else _number_of_subject(text, line)
    updated, is_whole = Updated(text, [], [], []), True
    for family in families(readers):
        update = _Update(session, updated.text, family, only)
        text, written, left, removed = update.result()
        updated = Updated(
            text, updated.written + written, updated.left + left, updated.removed + removed
        )
        is_whole &= not update.set_aside
    # The lines have moved, and with them perhaps what the programs print.
    if only is None or (is_whole and (updated.written or updated.removed)):
        everything = range(len(split_lines(updated.text)))
        outcome = run_test(session, updated.text, None if only is None else everything)
        if outcome.status is not Status.PASSED:
            reason = _obstacle(readers) or outcome.failures[0].message
            raise ToolError(f"the test would still fail: {reason}")
    return Updated(updated.text, *([*dict.fromkeys(titles)] for titles in updated[1:]))


def _obstacle(readers: list[Reader]) -> str | None:
    if any(command_of(one.words).is_set("match-full-lines") for one in readers):
        return "new checks match parts of lines, and FileCheck has `--match-full-lines`"
    return None


def _readers(session: Session, text: str) -> list[Reader]:
    transcript = session.run(text, skips_filecheck=True)
    if transcript.skipped or transcript.is_expected_to_fail:
        raise ToolError(transcript.skipped or "the test has an `XFAIL` line")
    for step in transcript.steps:
        if step.status:
            line, message, *_ = failures_of(step, session.test, split_lines(text))[0]
            raise ToolError(f"the test fails before FileCheck, on line {line + 1}: {message}")
    readers = [
        Reader(command.words, prefixes_read_by(command_of(command.words)), command.input)
        for step in transcript.steps
        for command in step.commands
        if command.input is not None and str(session.test) in command.words
    ]
    if not readers:
        raise ToolError("no `RUN` line pipes into `FileCheck %s`")
    return readers


def _number_of_subject(text: str, line: int) -> int:
    found = subject_at(Document(text), line)
    if found is None:
        raise ToolError(f"line {line + 1} is in no function, and in none of their directives")
    return found[0]


class _Update:
    """Of the directives that one family of FileCheck commands reads."""

    def __init__(
        self, session: Session, text: str, readers: list[Reader], only: int | None
    ) -> None:
        self._session = session
        self._readers = readers
        self._prefixes = {prefix for reader in readers for prefix in reader.prefixes}
        document = Document(text)
        self._buffer = document.buffer
        self._reserved = {*self._prefixes, *prefixes_of(document.script).checks}
        directives = directives_of(self._buffer.lines, document.script)
        self._directives = [one for one in directives if one[1].prefix in self._prefixes]
        self._subjects = subjects_of(
            document, [reader.output for reader in readers], self._directives
        )
        self._only = (
            None if only is None else [subject for subject in self._subjects if subject.lines][only]
        )
        self._plans: dict[Subject, Plan] = {}
        self._used: dict[Subject, set[str]] = {}
        self.set_aside: dict[Subject, Plan] = {}
        """The subjects that fail and are not to be updated. Drafts leave out their directives."""
        self._checks = cache(self._work_out_checks)

    def result(self) -> Updated:
        self._mend_what_fails()
        left = self._add_what_is_missing()
        if self._only is None:
            self._use_every_prefix()
        for subject in self._plans:
            self._respect_not_lines(subject)
        text = placing.drafted(self._buffer, self._subjects, self._plans).text
        self._require_a_directive(text)
        removed = [one for one in self._plans if not any(one.passages.values())]
        written = [one for one in self._plans if one not in removed]
        return Updated(text, *([one.title for one in some] for some in (written, left, removed)))

    def _require_a_directive(self, text: str) -> None:
        """FileCheck refuses a prefix whose last directive went with an erased function."""
        lines = split_lines(text)
        kept = {one.prefix for _, one in directives_of(lines, script_of(lines))}
        lost = {one.prefix for _, one in self._directives} - kept
        for reader in self._readers:
            command = command_of(reader.words)
            may_be_unused = command.is_set("allow-unused-prefixes") and kept & {*reader.prefixes}
            if (unused := sorted(lost & {*reader.prefixes})) and not may_be_unused:
                raise ToolError(f"no `{unused[0]}` line would be left, which FileCheck refuses")

    def _failing(self) -> dict[Subject, Failure]:
        draft = placing.drafted(self._buffer, self._subjects, self._plans | self.set_aside)
        failing: dict[Subject, Failure] = {}
        for reader in self._readers:
            words = [*reader.words, "--allow-unused-prefixes", "--dump-input=never"]
            done = self._session.filecheck(words, draft.text, reader.output)
            found = placed_failures(done, self._session.test, split_lines(draft.text))
            # FileCheck skips from a failure to the next label, and so over definitions.
            found = found[:1] + [
                one for one in found[1:] if "undefined variable" not in one.message
            ]
            owned = {draft.owners[one.line]: one for one in found[::-1] if one.line in draft.owners}
            # `--implicit-check-not` may fail until all is written, and the last run tells.
            if done.status > 1 and not owned and NOTHING_TO_CHECK not in done.stderr:
                raise ToolError(f"FileCheck refuses to run: {gist(done.stderr.encode())}")
            failing |= owned
        return failing

    def _mend_what_fails(self) -> None:
        while self._directives and (failing := self._failing()):
            untouched = [
                one
                for one in self._subjects
                if one.directives and one not in self._plans | self.set_aside
            ]
            culprits = [subject for subject in untouched if subject in failing]
            first, failure = next(iter(failing.items()))
            if not culprits:
                # The directives above may have matched too far down.
                culprits = [one for one in untouched if one.lines.start < first.lines.start][-1:]
                if not culprits or _is_forbidden(failure):
                    reason = None if _is_forbidden(failure) else _obstacle(self._readers)
                    raise ToolError(
                        f"new checks of {first.title} would fail: {reason or failure.message}"
                    )
            for subject in culprits:
                if self._only not in (None, subject):
                    self.set_aside[subject] = Plan(subject.directives, [])
                elif not self._plan(subject):
                    raise ToolError(
                        f"the `RUN` lines differ on {subject.title}, so each needs its own prefix"
                    )

    def _add_what_is_missing(self) -> list[Subject]:
        """Returns those for which that would make a directive fail."""
        missing = [subject for subject in self._subjects if self._is_missing(subject)]
        planned = [subject for subject in missing if self._plan(subject)]
        if planned and self._failing():
            plans = {subject: self._plans.pop(subject) for subject in planned}
            for subject, plan in plans.items():
                self._plans[subject] = plan
                if self._failing():
                    del self._plans[subject]
        return [subject for subject in missing if subject not in self._plans]

    def _is_missing(self, subject: Subject) -> bool:
        if subject.directives or not subject.passages or self._only not in (None, subject):
            return False
        # Who wrote the other checks left the declarations out on purpose.
        return bool(self._only or not self._directives or not subject.op or subject.op.regions)

    def _use_every_prefix(self) -> None:
        """FileCheck refuses a prefix that has no directive."""
        if all(command_of(one.words).is_set("allow-unused-prefixes") for one in self._readers):
            return
        for subject in [*self._plans, *self._subjects]:
            unused = self._prefixes.difference(
                *(self._used[one] for one in self._plans),
                *(
                    {d.prefix for _, d in one.directives}
                    for one in self._subjects
                    if one not in self._plans
                ),
            )
            if not unused:
                return
            if subject.passages:
                self._plan(subject, unused)

    def _work_out_checks(self, subject: Subject, run: int) -> list[Check]:
        checks = [
            check
            for passage in subject.passages.get(run, ())
            if not self._is_untouched_module(passage)
            for check in checks_for(
                passage, subject.source_of(passage), self._session.test, self._reserved
            )
        ]
        return placing.with_names_that_stay(self._read_by(subject, run), checks)

    def _is_untouched_module(self, passage: Passage) -> bool:
        """Its attributes name the target and the compiler, which a test should not depend on."""
        return (
            passage.lines[0].startswith("module attributes")
            and passage.lines[0] in self._buffer.text
        )

    def _read_by(self, subject: Subject, run: int) -> list[Placed]:
        return [one for one in subject.directives if one[1].prefix in self._readers[run].prefixes]

    def _plan(self, subject: Subject, wanted: Collection[str] = ()) -> bool:
        checks = [self._checks(subject, run) for run in range(len(self._readers))]
        prefixed = with_prefixes(self._readers, checks, wanted)
        if prefixed is None:
            return False
        comments = [check.comment(prefix) for prefix, check in prefixed]
        if subject.directives:
            is_one_set = len(comments) == len(checks[0])
            places = placing.located(subject.directives, checks[0]) if is_one_set else {}
            self._plans[subject] = placing.in_place_of(
                subject.directives, comments, places, self._buffer
            )
        else:
            self._plans[subject] = placing.above(
                subject, comments, self._room_for(subject), self._buffer
            )
        self._used[subject] = {prefix for prefix, _ in prefixed}
        return True

    def _room_for(self, subject: Subject) -> range:
        if not self._directives:
            return range(len(self._buffer.lines))
        at = self._subjects.index(subject)
        before = next((one.directives for one in self._subjects[at::-1] if one.directives), None)
        after = next((one.directives for one in self._subjects[at:] if one.directives), None)
        return range(
            before[-1][0] + 1 if before else 0,
            (after[0][0] if after else len(self._buffer.lines)) + 1,
        )

    def _respect_not_lines(self, subject: Subject) -> None:
        """Between two `-NEXT` lines a `-NOT` covers nothing, so try it on what it did cover."""
        for run, reader in enumerate(self._readers):
            checks = self._checks(subject, run)
            for (line, directive), span in placing.forbidden_spans(
                self._read_by(subject, run), checks
            ):
                values = {name: value for one in checks[: span.stop] for name, value in one.defines}
                used = {one.name for one in directive.pattern.captures} & values.keys()
                words = [*reader.words, "--allow-unused-prefixes", "--allow-empty"]
                words += [f"-D{name}={values[name]}" for name in used]
                output = "".join(f"{checks[number].printed}\n" for number in span)
                done = self._session.filecheck(words, directive.line[directive.start :], output)
                if any(map(_is_forbidden, placed_failures(done, self._session.test, [""]))):
                    raise ToolError(
                        f"the output has what the `{directive.name}` on line {line + 1} forbids"
                    )


def _is_forbidden(failure: Failure) -> bool:
    return "excluded string found" in failure.message
