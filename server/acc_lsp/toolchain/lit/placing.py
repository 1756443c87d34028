"""Puts a subject's new directives where its old ones stood, among the prose and `-NOT` lines."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Final, NamedTuple

from acc_lsp.lit.directives import Directive, Placed
from acc_lsp.lit.expectations import kept_on_target, read_expectation
from acc_lsp.lit.protection import code_of
from acc_lsp.text.buffer import Buffer
from acc_lsp.toolchain.lit.subjects import Subject
from acc_lsp.toolchain.lit.writing import Check

_OP_NAME: Final = re.compile(r"(?<![\w#!%@^.])[a-z_]\w*(?:\.\w+)+|\breturn\b")
_CAPTURE: Final = re.compile(r"(?<=%\[\[)\w+")


class Plan(NamedTuple):
    removed: list[Placed]
    added: list[tuple[int, str]]
    """Each comment, with its indentation, and the line above which it goes."""


class Draft(NamedTuple):
    text: str
    owners: dict[int, Subject]
    """Of each directive, by line."""


def located(old: list[Placed], checks: list[Check]) -> dict[int, int]:
    """For the line of each old directive that has a counterpart, the number of that check."""
    texts = ["".join(check.printed.split()) for check in checks]
    positive = [(line, one) for line, one in old if one.kind != "NOT"]
    found: dict[int, int] = {}
    start = 0
    for line, directive in positive:
        pieces = "".join(directive.pattern.plain_text(directive.line).split()).split("\0")
        numbers = (
            range(max(start - 1, 0), start + 1)
            if directive.kind == "SAME"
            else range(start, len(texts))
        )
        fitting = (
            number for number in numbers if number < len(texts) and _holds(texts[number], pieces)
        )
        if any(pieces) and (number := next(fitting, None)) is not None:
            found[line] = number
            start = start if directive.kind == "DAG" else number + 1
    # One that fails is about the next op of its name, unless a later directive has that.
    start = 0
    for line, directive in positive:
        if line not in found and (op := _OP_NAME.search(directive.text)):
            stop = min((n for later, n in found.items() if later > line), default=len(texts))
            if (
                number := next((n for n in range(start, stop) if op[0] in texts[n]), None)
            ) is not None:
                found[line] = number
        start = max(start, found.get(line, -1) + 1)
    return dict(sorted(found.items()))


def _holds(text: str, pieces: list[str]) -> bool:
    position = 0
    for piece in filter(None, pieces):
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return True


def with_names_that_stay(old: list[Placed], checks: list[Check]) -> list[Check]:
    """A `-NOT` line is kept as it is, so the captures that it uses keep their names."""
    needed = {one.name for _, kept in old if kept.kind == "NOT" for one in kept.pattern.captures}
    places = located(old, checks) if needed else {}
    defined: dict[int, list[str]] = defaultdict(list)
    for line, directive in old:
        if line in places:
            number = places[line] + _is_followed_by_same(checks, places[line])
            defined[number] += [one.name for one in directive.pattern.captures if one.is_definition]
    swaps: dict[str, str] = {}
    for number, names in defined.items():
        for theirs, (ours, _) in zip(names, checks[number].defines, strict=False):
            if theirs in needed and swaps.keys().isdisjoint((ours, theirs)):
                swaps |= {ours: theirs, theirs: ours}
    return [
        check._replace(
            pattern=_CAPTURE.sub(lambda found: swaps.get(found[0], found[0]), check.pattern),
            defines=tuple([(swaps.get(name, name), value) for name, value in check.defines]),
        )
        for check in checks
    ]


def _is_followed_by_same(checks: list[Check], number: int) -> bool:
    return [check.kind for check in checks[number + 1 : number + 2]] == ["SAME"]


def forbidden_spans(old: list[Placed], checks: list[Check]) -> list[tuple[Placed, range]]:
    """Each `-NOT` line, with the checks for the part of the output that it was about."""
    places = located(old, checks)
    spans: list[tuple[Placed, range]] = []
    for line, directive in old:
        if directive.kind == "NOT":
            last = max((n for above, n in places.items() if above < line), default=-1)
            stop = min((n for below, n in places.items() if below > line), default=len(checks))
            start = last + 1 + _is_followed_by_same(checks, last)
            spans.append(((line, directive), range(start, stop)))
    return spans


def in_place_of(
    old: list[Placed], comments: list[str], places: Mapping[int, int], buffer: Buffer
) -> Plan:
    """Each old directive in `places` gives way to the comments from its counterpart on."""
    removed = [(line, directive) for line, directive in old if directive.kind != "NOT"]
    starts = {0: (removed or old)[0][0]}
    for line, number in places.items():
        if number > max(starts) and comments[number].split()[1][-6:] != "-SAME:":
            starts[number] = line
    added: list[tuple[int, str]] = []
    line = starts[0]
    for number, comment in enumerate(comments):
        line = starts.get(number, line)
        is_after_code = bool(code_of(buffer.lines[line]).strip())
        added.append((line + is_after_code, buffer.indentation(line) + comment))
    return Plan(removed, added)


def above(subject: Subject, comments: list[str], room: range, buffer: Buffer) -> Plan:
    """`room` holds the lines above which they are in order with the other subjects' directives."""
    line = subject.lines.start
    while (
        line
        and "expected-" in buffer.lines[line - 1]
        and not code_of(buffer.lines[line - 1]).strip()
    ):
        line -= 1
    line = min(max(line, room.start), room.stop - 1)
    indentation = buffer.indentation(subject.lines.start)
    return Plan([], [(line, indentation + comment) for comment in comments])


def drafted(buffer: Buffer, subjects: Iterable[Subject], plans: Mapping[Subject, Plan]) -> Draft:
    added: dict[int, list[tuple[str, Subject]]] = defaultdict(list)
    removed: dict[int, Directive] = {}
    owners: dict[int, Subject] = {}
    for subject in subjects:
        owners |= {line: subject for line, _ in subject.directives}
        if plan := plans.get(subject):
            removed |= plan.removed
            for number, comment in plan.added:
                added[number].append((comment + buffer.newline, subject))
    kept = [_without(removed.get(number), line) for number, line in enumerate(buffer.lines)]
    growth = (
        len(added[number]) - (not line and number in removed) for number, line in enumerate(kept)
    )
    shifts = [*accumulate(growth)]
    kept = _with_expectations_on_target(kept, shifts)
    lines: list[str] = []
    new_owners: dict[int, Subject] = {}
    for number, line in enumerate([*kept, ""]):
        for comment, subject in added[number]:
            if lines and not lines[-1].endswith(("\n", "\r")):
                lines[-1] += buffer.newline
            new_owners[len(lines)] = subject
            lines.append(comment)
        if line:
            if number in owners:
                new_owners[len(lines)] = owners[number]
            lines.append(line)
    return Draft("".join(lines), new_owners)


def _without(directive: Directive | None, line: str) -> str:
    if directive is None:
        return line
    rest = line[: directive.start].rstrip("/ \t")
    return rest + line[len(directive.line) :] if rest.strip("\ufeff") else ""


def _with_expectations_on_target(lines: list[str], shifts: list[int]) -> list[str]:
    marks = [
        (n, mark)
        for n, line in enumerate(lines)
        if "expected-" in line and (mark := read_expectation(line))
    ]
    lines = lines.copy()
    last = len(shifts) - 1
    for (start, end), text in kept_on_target(marks, lambda n: n + shifts[min(max(n, 0), last)]):
        line = lines[start.line]
        lines[start.line] = line[: start.column] + text + line[end.column :]
    return lines
