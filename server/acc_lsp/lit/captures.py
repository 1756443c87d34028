"""Which definition each use of a capture gets, in the order in which FileCheck matches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from acc_lsp.lit.directives import Placed
from acc_lsp.lit.filecheck import FileCheckRun
from acc_lsp.lit.patterns import Capture
from acc_lsp.lit.script import PART_HEADER

Mention = tuple[int, Capture]
"""With its line's number."""
Scope = dict[str, Mention]
"""The definition in force, by name."""


class Binding(NamedTuple):
    line: int
    use: Capture
    definition: Mention | None
    """None also for one that `-D` defines."""


def read_by(run: FileCheckRun, directives: list[Placed], lines: Sequence[str]) -> list[Placed]:
    extent = part_lines(run.part, lines) if run.part else range(len(lines))
    prefixes = run.prefixes
    return [one for one in directives if one[1].prefix in prefixes and one[0] in extent]


def part_lines(path: str, lines: Sequence[str]) -> range:
    """Those that `split-file` writes to a path."""
    headers = [(n, found[1]) for n, line in enumerate(lines) if (found := PART_HEADER.match(line))]
    stops = [*(number for number, _ in headers[1:]), len(lines)]
    parts = zip(headers, stops, strict=False)
    wanted = (range(n + 1, stop) for (n, name), stop in parts if f"/{path}".endswith(f"/{name}"))
    return next(wanted, range(0))


def bindings(run: FileCheckRun, directives: list[Placed], scope: Scope) -> Iterator[Binding]:
    """`directives` are those that the run reads. `scope` holds what is defined so far."""
    forgets_at_labels = run.forgets_at_labels
    # A CHECK-NOT is looked for once the match after it is known, and so sees that one's captures.
    waiting: list[Mention] = []
    kinds_after = [directive.kind for _, directive in directives[1:]]
    for (line, directive), following in zip(directives, [*kinds_after, ""], strict=False):
        kind, captures = directive.kind, directive.pattern.captures
        if kind == "NOT":
            waiting += _outer_uses(line, captures)
            yield from _inner_uses(line, captures)
            continue
        for capture in captures:
            if capture.is_definition:
                scope[capture.name] = line, capture
            else:
                yield _binding(line, capture, scope)
        if waiting and not kind == following == "DAG":
            yield from (_binding(*use, scope) for use in waiting)
            waiting = []
        if kind == "LABEL" and forgets_at_labels:
            for name in [name for name in scope if name[0] != "$"]:
                del scope[name]
    yield from (_binding(*use, scope) for use in waiting)


def _binding(line: int, use: Capture, scope: Scope) -> Binding:
    found = scope.get(use.name)
    return Binding(line, use, found if found and found[1].is_numeric == use.is_numeric else None)


def _inner_uses(line: int, captures: tuple[Capture, ...]) -> Iterator[Binding]:
    """The uses of what the same pattern defines."""
    scope: Scope = {}
    for capture in captures:
        if capture.is_definition:
            scope[capture.name] = line, capture
        elif capture.name in scope:
            yield _binding(line, capture, scope)


def _outer_uses(line: int, captures: tuple[Capture, ...]) -> list[Mention]:
    inner = {binding.use for binding in _inner_uses(line, captures)}
    return [(line, one) for one in captures if not one.is_definition and one not in inner]
