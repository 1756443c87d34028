"""Runs the checks on the ops that an edit affects, and keeps the findings of the rest."""

from collections.abc import Iterable
from itertools import islice
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index, uses_aliases
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.checks import (  # noqa: F401 - registers the checks
    build_rules,
    constructs,
    data,
    ir,
    loops,
    routines,
)
from acc_lsp.checks.ir.values import value_findings
from acc_lsp.checks.rule import FUNCTION_CHECKS, SECTION_CHECKS, Finding, OpCheck, Reads, checks_for
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.section_tree import TreeChange
from acc_lsp.syntax.tree import Op

_MAX_FINDINGS_PER_CHECK: Final = 100


def _log_fault(what: str) -> None:
    import logging  # slow to import, and rarely needed

    logging.getLogger(__name__).exception("%s failed", what)


def _matters_across(op: Op) -> bool:
    parsed = op.parsed
    return bool(parsed.symbol or op.regions or parsed.traits & t.CALL or parsed.name == ROUTINE)


class _Plan(NamedTuple):
    """The checks that may have something to say about ops of one template."""

    checks: tuple[OpCheck, ...]
    reads_ancestors: bool


class SectionFindings:
    def __init__(self, index: Index, *, errors_only: bool) -> None:
        self.index = index
        self._errors_only = errors_only
        self._by_op: dict[Op, list[Finding]] = {}
        self._across: list[Finding] = []
        self._check(index.root.walk())
        self._check_across()
        self._check_functions()

    def all(self) -> list[Finding]:
        by_op = [finding for found in self._by_op.values() for finding in found]
        return by_op + self._across + self._of_functions

    def _check_functions(self) -> None:
        self._of_functions: list[Finding] = []
        for run in () if self._errors_only else FUNCTION_CHECKS:
            for op in self.index.root.walk():
                if op.parsed.traits & t.FUNCTION and op.regions and op.regions[0].ops:
                    try:
                        self._of_functions += run(op, self.index)
                    except Exception:
                        _log_fault(f"a check of {op!r}")

    def update(self, changes: list[tuple[TreeChange, dict[Op, None]]]) -> None:
        stale: dict[Op, None] = {}
        symbols_changed = False
        for change, affected in changes:
            stale.update(affected)
            for op in change.removed:
                stale.pop(op, None)
                self._by_op.pop(op, None)
            for old, new in change.replaced:
                if new in change.renamed:
                    stale.update(dict.fromkeys(op for op in self._by_op if new in op.ancestors()))
                elif (
                    not new.parsed.traits & t.SYMBOL_TABLE or old.parsed.broken != new.parsed.broken
                ):
                    stale.update(dict.fromkeys(self._reading_ancestors(new)))
            if change.replaced:
                stale.update(dict.fromkeys(self._pointing_at({old for old, _ in change.replaced})))
            symbols_changed |= any(map(_matters_across, change.removed + change.added))
        for op in stale:
            self._by_op.pop(op, None)
            self.index.watchers.forget(op)
        self._check(stale)
        if symbols_changed:
            self._check_across()
        self._check_functions()

    def _pointing_at(self, gone: set[Op]) -> list[Op]:
        return [
            op
            for op, found in self._by_op.items()
            if any(note.op in gone for finding in found for note in finding.related)
        ]

    def _plan_key(self) -> str:
        return f"{self.index.requested_release} {self.index.release} {self._errors_only}"

    def _reading_ancestors(self, owner: Op) -> list[Op]:
        key = self._plan_key()
        plans = ((op, op.parsed.plans.get(key)) for op in owner.descendants())
        return [op for op, plan in plans if plan is None or plan.reads_ancestors]

    def _check(self, ops: Iterable[Op]) -> None:
        index, key = self.index, self._plan_key()
        watchers = index.watchers
        for op in ops:
            watchers.reader = op
            plan: _Plan = op.parsed.plans.get(key) or self._plan(op, key)
            try:
                found = value_findings(op, index)
            except Exception:
                _log_fault(f"checking the values of {op!r}")
                found = []
            for run in plan.checks:
                try:
                    misses, count = index.symbols.misses, len(found)
                    found += islice(run(op, index), _MAX_FINDINGS_PER_CHECK)
                    if index.is_fragment and index.symbols.misses > misses:
                        del found[count:]
                except Exception:
                    _log_fault(f"a check of {op!r}")
            if found:
                repeats = {code for finding in found for code in finding.rule.supersedes}
                self._by_op[op] = [one for one in found if one.rule.code not in repeats]
        watchers.reader = None

    def _plan(self, op: Op, key: str) -> _Plan:
        parsed = op.parsed
        checks = [
            check
            for check in checks_for(parsed.name)
            if not (self._errors_only and check.only_warns)
            and check.applies(parsed)
            and not (check.reads is Reads.OWN_TEXT and self._is_always_silent(check.run, op))
        ]
        reads_ancestors = any(check.reads is Reads.ANCESTORS for check in checks)
        plan = parsed.plans[key] = _Plan(tuple([check.run for check in checks]), reads_ancestors)
        return plan

    def _is_always_silent(self, run: OpCheck, op: Op) -> bool:
        try:
            return not uses_aliases(op.parsed) and not any(run(op, self.index))
        except Exception:
            return False  # It fails again, and is logged, when it is run for the op.

    def _check_across(self) -> None:
        self._across = []
        for run in SECTION_CHECKS:
            try:
                self._across += run(self.index)
            except Exception:
                _log_fault("a check across functions")
