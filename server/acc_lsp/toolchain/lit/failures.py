"""Places what a failed command printed on the lines of the test."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from acc_lsp.lit.captures import part_lines
from acc_lsp.toolchain.lit.session import Executed, Step
from acc_lsp.toolchain.messages import gist

MESSAGE: Final = re.compile(
    r"^(?:within split at )?(?P<file>\S[^\n]{0,1000}?):(?:(?P<offset>[0-9]{1,9}) offset :)?"
    r"(?P<line>[0-9]{1,9}):(?P<column>[0-9]{1,9}): "
    r"(?P<kind>error|warning|remark|note): (?P<text>.*)",
    re.MULTILINE,
)
_CARET_BELOW: Final = re.compile(r"\n[ \t~]*\^")
_OUTPUT: Final = "<stdin>"
_NEAREST_FIRST: Final = ("possible intended match", "found here", "match was here", "scanning from")
_MAX_ACTUAL: Final = 400


class Failure(NamedTuple):
    line: int
    message: str
    actual: str = ""
    """For a directive, the line of the output that comes nearest to it."""
    output: str | None = None
    """All that FileCheck read."""
    output_line: int = 0


def failures_of(step: Step, test: Path, lines: list[str]) -> list[Failure]:
    """At least one for a step that failed. `test` is the copy that the commands read."""
    found: list[Failure] = []
    failed = [command for command in step.commands if command.status]
    for command in failed:
        placed = placed_failures(command, test, lines)
        if not placed and command.input is None:
            # With `2>&1`, its messages went to FileCheck.
            piped = "".join(one.input or "" for one in step.commands)
            placed = placed_failures(command._replace(stderr=piped), test, lines)
        if placed or not found:
            found += placed or [Failure(step.line, _summary(command, test))]
    return found or [Failure(step.line, f"the command failed with status {step.status}")]


def _summary(command: Executed, test: Path) -> str:
    words = [word for word in command.words if word not in ("not", "!")]
    name, said = Path(words[0]).name, gist(command.stderr.encode(errors="replace"))
    if command.words[0] in ("not", "!"):
        return f"{name} did not fail as `not` expects"
    how = "crashed" if command.status < 0 else f"failed with status {command.status}"
    return f"{name} {how}: {said}".replace(str(test), test.name).rstrip(": ")


def placed_failures(command: Executed, test: Path, lines: list[str]) -> list[Failure]:
    output = (command.input or "").split("\n")
    found: list[Failure] = []
    for error, notes in _errors(command.stderr):
        line = _line_in_test(error, test, lines)
        if line is None:
            continue
        nearest = next((n for key in _NEAREST_FIRST for n in notes if key in n["text"]), None)
        if nearest is None or command.input is None:
            found.append(Failure(line, error["text"].rstrip(), output=command.input))
            continue
        number = min(int(nearest["line"]), len(output)) - 1
        if (
            "scanning" in nearest["text"]
            and not output[number][int(nearest["column"]) - 1 :].strip()
        ):
            number = min(number + 1, len(output) - 1)
        actual = output[number].strip()[:_MAX_ACTUAL]
        found.append(Failure(line, error["text"].rstrip(), actual, command.input, number))
    return found


def _errors(stderr: str) -> Iterator[tuple[re.Match[str], list[re.Match[str]]]]:
    """Each with those of its notes that point into FileCheck's input."""
    # A line with a caret below it is a quotation, which may look like a message.
    messages = [
        one for one in MESSAGE.finditer(stderr) if not _CARET_BELOW.match(stderr, one.end())
    ]
    starts = [number for number, one in enumerate(messages) if one["kind"] != "note"]
    for start, stop in zip(starts, [*starts[1:], len(messages)], strict=False):
        if messages[start]["kind"] == "error":
            yield messages[start], [one for one in messages[start:stop] if one["file"] == _OUTPUT]


def _line_in_test(message: re.Match[str], test: Path, lines: list[str]) -> int | None:
    line = int(message["offset"] or 1) + int(message["line"]) - 2
    if message["file"] != str(test):
        part = part_lines(message["file"], lines)
        if not part:
            return None
        has_leading_lines = any("-leading-lines" in one for one in lines[: part.start])
        line += 0 if has_leading_lines else part.start
    return min(max(line, 0), len(lines) - 1)
