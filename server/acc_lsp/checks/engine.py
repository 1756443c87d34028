"""Runs the checks. One that raises is logged, and costs only its own findings."""

from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.checks import (  # noqa: F401 - registers the checks
    across_files,
    build_rules,
    constructs,
    data,
    flow,
    ir,
    loops,
    routines,
)
from acc_lsp.checks.ir.values import value_findings
from acc_lsp.checks.placed import Diagnostic
from acc_lsp.checks.rule import (
    FUNCTION_CHECKS,
    SECTION_CHECKS,
    Finding,
    OpCheck,
    Reads,
    checks_for,
)
from acc_lsp.syntax.tree import Op

_MAX_FINDINGS_PER_CHECK: Final = 100


def _log_fault(what: str) -> None:
    import logging  # slow to import, and rarely needed

    logging.getLogger(__name__).exception("%s failed", what)


def _without_repeats(found: list[Finding]) -> list[Finding]:
    repeats = {code for finding in found for code in finding.rule.supersedes}
    return [one for one in found if one.rule.code not in repeats]


class _Plan(NamedTuple):
    """The checks that may have something to say about ops of one template."""

    checks: tuple[OpCheck, ...]
    reads_ancestors: bool


_NO_CHECKS: Final = _Plan((), reads_ancestors=False)


class Engine:
    """For one index, as long as its release stays."""

    def __init__(self, index: Index, *, errors_only: bool) -> None:
        self.index = index
        self.release = index.release
        self.errors_only = errors_only
        self._key = f"{index.requested_release} {index.release} {errors_only}"

    def reads_ancestors(self, op: Op) -> bool:
        plan = op.parsed.plans.get(self._key)
        return plan is None or plan.reads_ancestors

    def check_ops(self, ops: list[Op]) -> dict[Op, list[Finding]]:
        """Has only the ops that draw findings."""
        index, key = self.index, self._key
        watchers, symbols = index.watchers, index.symbols
        try:
            by_op = value_findings(ops, index)
        except Exception:
            _log_fault("checking the values")
            by_op = {}
        for op in ops:
            plan: _Plan = op.parsed.plans.get(key) or self._plan(op)
            if plan is _NO_CHECKS:
                continue
            watchers.reader = op
            for run in plan.checks:
                misses = symbols.misses
                try:
                    found = list(islice(run(op, index), _MAX_FINDINGS_PER_CHECK))
                except Exception:
                    _log_fault(f"a check of {op!r}")
                else:
                    if found and not (index.is_fragment and symbols.misses > misses):
                        by_op.setdefault(op, []).extend(found)
        watchers.reader = None
        return {op: _without_repeats(found) for op, found in by_op.items()}

    def check_function(self, function: Op) -> list[Finding]:
        found: list[Finding] = []
        for run in FUNCTION_CHECKS:
            try:
                found += run(function, self.index)
            except Exception:
                _log_fault(f"a check of {function!r}")
        return found

    def check_section(self) -> Iterator[Diagnostic]:
        for run in SECTION_CHECKS:
            try:
                yield from run(self.index)
            except Exception:
                _log_fault("a check across functions")

    def _plan(self, op: Op) -> _Plan:
        parsed = op.parsed
        self.index.watchers.reader = op
        checks = [
            (run, reads)
            for run, applies, reads, _ in checks_for(parsed.name, errors_only=self.errors_only)
            if applies(parsed) and not (reads is Reads.OWN_TEXT and self._is_always_silent(run, op))
        ]
        plan = _NO_CHECKS
        if checks:
            runs, widths = zip(*checks, strict=True)
            plan = _Plan(runs, Reads.ANCESTORS in widths)
        parsed.plans[self._key] = plan
        return plan

    def _is_always_silent(self, run: OpCheck, op: Op) -> bool:
        try:
            return not op.parsed.uses_aliases and not any(run(op, self.index))
        except Exception:
            return False  # It fails again, and is logged, when it is run for the op.
