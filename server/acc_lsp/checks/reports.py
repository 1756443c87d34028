"""What checking one body leaves behind: plain data, which needs no tree and can leave a worker."""

from collections.abc import Callable, Hashable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from acc_lsp.analysis.calls import Summary
from acc_lsp.analysis.evidence import Evidence
from acc_lsp.checks.engine import Engine
from acc_lsp.checks.placed import AtPlace, Diagnostic, Note, in_order, placed
from acc_lsp.checks.rule import FUNCTION_CHECKS, RULES, Fix
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Range, TextEdit


class _Entry(NamedTuple):
    range: Range
    code: str
    message: str
    related: tuple[Note, ...]
    fixes: tuple[tuple[str, bool, bool], ...]
    llvm_text: str
    cause: Hashable | None


class Results(NamedTuple):
    entries: list[_Entry]
    topics: set[str]
    """They hold until one of these changes."""


class Wanted(Enum):
    """Which checks are run on a body."""

    ERRORS = auto()
    OPS = auto()
    """All checks of single ops."""
    FUNCTION = auto()
    ALL = auto()


class Report(NamedTuple):
    wanted: Wanted
    of_ops: Results | None
    of_function: Results | None
    summary: Summary
    evidence: Evidence


def examine(engine: Engine, body: Region, wanted: Wanted) -> Report | None:
    """None if the body was misread."""
    index, owner = engine.index, body.owner
    ops, function = wanted is not Wanted.FUNCTION, wanted in (Wanted.FUNCTION, Wanted.ALL)
    if wanted is Wanted.ERRORS:
        engine = Engine(index, errors_only=True)
    with index.bodies.borrowed():
        inside = index.bodies.ops_in(body)
        if owner is None or index.bodies.is_misread(body):
            return None
        of_ops = of_function = None
        if ops:
            of_ops = _results(engine, owner, lambda: _of_ops(engine, [owner, *inside]))
        # With the ops, the call graph may not be there yet to say if it leads to an acc op.
        if (
            function
            and FUNCTION_CHECKS
            and not engine.errors_only
            and (not ops or index.calls.is_near_acc(owner))
        ):
            of_function = _results(engine, owner, lambda: _of_function(engine, owner))
        return Report(
            wanted, of_ops, of_function, index.calls.summary(body), index.first_evidence[body]
        )


def _of_ops(engine: Engine, ops: list[Op]) -> list[Diagnostic]:
    return in_order([placed(one) for found in engine.check_ops(ops).values() for one in found])


def _of_function(engine: Engine, function: Op) -> list[Diagnostic]:
    return in_order(list(map(placed, engine.check_function(function))))


def _results(engine: Engine, owner: Op, check: Callable[[], list[Diagnostic]]) -> Results:
    with engine.index.watchers.recording(owner) as topics:
        found = check()
    return Results(list(map(_entry, found)), topics)


def _entry(found: Diagnostic) -> _Entry:
    fixes = tuple([(fix.title, fix.is_only_answer, fix.is_safe) for fix in found.fixes])
    cause = found.cause if _is_plain(found.cause) else None
    extent, rule, message, related = found[:4]
    return _Entry(extent, rule.code, message, related, fixes, found.llvm_text, cause)


def _is_plain(cause: object) -> bool:
    """Any other cause is an op of the body, where its repeats have already been left out."""
    if isinstance(cause, tuple):
        return all(map(_is_plain, cause))
    return isinstance(cause, str | int | None)


def diagnostics_of(
    results: Results, engine: Engine, body: Region, wanted: Wanted
) -> list[Diagnostic]:
    """Their fixes are built by checking the body again, as was `wanted` for these results."""
    if wanted is Wanted.ERRORS:
        engine = Engine(engine.index, errors_only=True)
    again = _Again(engine, body, wanted is Wanted.FUNCTION)
    found: list[Diagnostic] = []
    for number, (extent, code, message, related, fixes, text, cause) in enumerate(results.entries):
        builders = (partial(again.edits, number, message, fix[0]) for fix in fixes)
        lazy = tuple([Fix(fix[0], one, *fix[1:]) for fix, one in zip(fixes, builders, strict=True)])
        fields = extent, RULES[code], message, related, lazy, engine.index.root, text
        found.append(AtPlace(*fields, cause=cause))  # type: ignore[arg-type]
    return found


class _Again:
    __slots__ = ("_body", "_engine", "_found", "_is_of_function", "_state")

    def __init__(self, engine: Engine, body: Region, is_of_function: bool) -> None:
        self._engine, self._body, self._is_of_function = engine, body, is_of_function
        self._found: list[Diagnostic] = []
        self._state: object = None

    def edits(self, number: int, message: str, title: str, buffer: Buffer) -> list[TextEdit]:
        """None if an edit has done away with the finding."""
        engine, body, owner = self._engine, self._body, self._body.owner
        if owner is None or body not in engine.index.bodies.all:
            return []
        state = engine.index.changes, body.ops[:1]
        if self._state != state:
            with engine.index.watchers.recording(owner):
                if self._is_of_function:
                    self._found = _of_function(engine, owner)
                else:
                    self._found = _of_ops(engine, [owner, *body.walk()])
            self._state = state
        same = (found for found in self._found[number : number + 1] if found.message == message)
        fixes = (fix for found in same for fix in found.fixes if fix.title == title)
        return next((fix.build(buffer) for fix in fixes), [])
