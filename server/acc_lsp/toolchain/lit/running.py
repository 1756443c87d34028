"""Runs a test, or one of its sections, and says how it went."""

import time
from enum import Enum
from typing import Final, NamedTuple

from acc_lsp.lit.script import KEYWORD, LIT_KEYWORD
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.lit.failures import Failure, failures_of
from acc_lsp.toolchain.lit.session import Session, Step

NOTHING_TO_CHECK: Final = "error: no check strings found"
_MAX_LOGGED: Final = 20_000


class Status(Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


class Outcome(NamedTuple):
    status: Status
    message: str
    seconds: float
    failures: list[Failure]
    log: str
    output: str | None
    """What FileCheck read: for the first failure, or else the last time."""


def run_test(session: Session, text: str, section: range | None = None) -> Outcome:
    """`section` holds the only lines to run. Blocks, and raises `ToolError`."""
    start, lines = time.monotonic(), split_lines(text)
    if section is None:
        transcript = session.run(text)
    else:
        flags = ["--allow-unused-prefixes"]
        transcript = session.run(_only(section, lines), filecheck_flags=flags)
    seconds = time.monotonic() - start
    if transcript.skipped:
        return Outcome(Status.SKIPPED, transcript.skipped, seconds, [], "", None)
    steps = transcript.steps
    failed = [step for step in steps if step.status and (section is None or _has_checks(step))]
    failures = [one for step in failed for one in failures_of(step, session.test, lines)]
    failures = [*{(one.line, one.message): one for one in reversed(failures)}.values()][::-1]
    outputs = [one.output for one in failures]
    outputs += [one.input for step in reversed(steps) for one in step.commands]
    output = next((one for one in outputs if one is not None), None)
    message = "passed"
    if transcript.is_expected_to_fail and failures:
        failures, message = [], "failed, as its `XFAIL` line expects"
    elif transcript.is_expected_to_fail:
        line = next(number for number, line in enumerate(lines) if "XFAIL:" in line)
        failures = [Failure(line, "the test passes, but is expected to fail")]
    if failures:
        message = f"line {failures[0].line + 1}: {failures[0].message}"
    status = Status.FAILED if failures else Status.PASSED
    return Outcome(status, message, seconds, failures, "".join(map(_logged, steps)), output)


def _only(section: range, lines: list[str]) -> str:
    """Every line keeps its number."""
    return "".join(
        line if _stays(line, is_inside=number in section) else "\n"
        for number, line in enumerate(lines)
    )


def _stays(line: str, *, is_inside: bool) -> bool:
    """`XFAIL` speaks of the whole test, and not of each section."""
    is_for_lit = bool(KEYWORD.search(line) or LIT_KEYWORD.search(line))
    return (is_inside or is_for_lit) and "XFAIL:" not in line


def _has_checks(step: Step) -> bool:
    """False if it failed only because the section has no directive of its prefixes."""
    return any(one.status and NOTHING_TO_CHECK not in one.stderr for one in step.commands)


def _logged(step: Step) -> str:
    printed = "".join((one.stdout + one.stderr)[:_MAX_LOGGED] for one in step.commands)
    return f"$ {step.text}\n{printed}"
