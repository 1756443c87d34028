"""Loops and calls whose level of parallelism is already taken where they stand."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import (
    LEVEL_CLAUSES,
    clause_of,
    is_coarser,
    loop_levels,
    named_devices,
    routine_level,
)
from acc_lsp.analysis.routines import routine_of_copy, routines_of, specialization_of
from acc_lsp.checks.constructs.clause_fixes import remove_clauses
from acc_lsp.checks.examples import CALL_OF_G, ONE, construct, loop, routine
from acc_lsp.checks.rule import (
    Finding,
    Findings,
    Reads,
    Related,
    Rule,
    Severity,
    acc_check,
    check,
)
from acc_lsp.checks.wording import level_text, on_device
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.dialect.tables.acc.attributes import DEVICE_TYPES
from acc_lsp.syntax.parsed import Kind, ParsedOp, Span
from acc_lsp.syntax.tree import Op

LOOP_NESTING: Final = Rule(
    "loop-level-nesting",
    Severity.WARNING,
    "A loop's level is not finer than that of a loop around it.",
    """From the outside in, the levels are `gang` (dimension 3, 2, then 1), `worker` and `vector`,
    and each can be used once. A device type's own levels replace the default ones.""",
    bad=ONE + construct("parallel", loop("vector", loop("gang", variable="j"))),
    good=ONE + construct("parallel", loop("gang", loop("vector", variable="j"))),
)
LOOP_IN_ROUTINE: Final = Rule(
    "loop-level-in-routine",
    Severity.WARNING,
    "A loop's level is coarser than that of the routine that it is in.",
    "A routine's level is the coarsest that it may use, because its callers use those above it.",
    bad=routine("f", "vector", ONE + loop("gang")),
    good=routine("f", "gang", ONE + loop("gang")),
    in_tests=False,
)
CALL_LEVEL: Final = Rule(
    "call-level",
    Severity.WARNING,
    "A routine is called where its level is not available.",
    """The callee must be finer than each loop around the call, and no coarser than the routine that
    calls it. A `seq` routine can be called anywhere.""",
    bad=routine("g", "gang") + routine("f", "worker", CALL_OF_G),
    good=routine("g", "vector") + routine("f", "worker", CALL_OF_G),
    in_tests=False,
)

_LEVEL_ATTRIBUTES: Final = frozenset(
    {*LEVEL_CLAUSES, *(f"{group}OperandsDeviceType" for group in ("gang", "workerNum", "vector"))}
)
_NEW_CONTEXT: Final = t.COMPUTE | t.ISOLATED | t.FUNCTION


class _Level(NamedTuple):
    name: str
    op: Op
    span: Span

    def related(self, message: str) -> Related:
        return Related(self.op, self.span, message)


class _Routines:
    """The levels that a function is declared with."""

    def __init__(self, function: Op, index: Index) -> None:
        self._function = function
        self._link = specialization_of(function)
        ops = [routine_of_copy(function, index)] if self._link else routines_of(function, index)
        self._models = [(op, index.model(op)) for op in ops if op]
        self.devices = {d for _, model in self._models if model for d in named_devices(model)}

    def __bool__(self) -> bool:
        return bool(self._link or self._models)

    def levels(self, device: str) -> list[_Level]:
        """Any of which may be the one in use. Empty where that cannot be told."""
        found: list[_Level] = []
        for op, model in self._models:
            if model and (name := routine_level(model, device)):
                found.append(_Level(name, op, model.place_of(clause_of(name))))
        if not self._link:
            return found if len(found) == len(self._models) else []
        own = self._link.level
        is_for_device = len(self.devices) < 2 or any(level.name == own.value for level in found)
        is_known = is_for_device and own.kind is not Kind.ALIAS
        return [_Level(own.value, self._function, own.span)] if is_known else []


class _Context:
    """The loops around an op, as far as its compute construct or routine."""

    def __init__(self, op: Op, index: Index) -> None:
        self._loops: list[tuple[Op, AccOp]] = []
        self._routines: _Routines | None = None
        self.devices = {NO_DEVICE}
        for owner in op.ancestors():
            parsed = owner.parsed
            if parsed.traits & t.FUNCTION and not parsed.broken:
                self._routines = _Routines(owner, index)
                self.devices |= self._routines.devices
            if parsed.traits & _NEW_CONTEXT or (parsed.broken and parsed.name != "acc.loop"):
                break
            if parsed.name == "acc.loop" and _has_level(parsed) and (model := index.model(owner)):
                if model.uses("gangOperands"):
                    index.watchers.note(owner)
                self._loops.append((owner, model))
                self.devices.update(named_devices(model))

    def loop_that_takes(self, level: str, device: str) -> _Level | None:
        for op, model in self._loops:
            for taken in loop_levels(op, model, device)[-1:]:
                if is_coarser(level, taken, or_same=True):
                    return _Level(taken, op, model.place_of(clause_of(taken)))
        return None

    def routine_that_lacks(self, level: str, device: str) -> _Level | None:
        levels = self._routines.levels(device) if self._routines else []
        return levels[0] if levels and all(is_coarser(level, own.name) for own in levels) else None


def _has_level(parsed: ParsedOp) -> bool:
    return not _LEVEL_ATTRIBUTES.isdisjoint(parsed.attributes)


def _in_order(devices: set[str]) -> list[str]:
    return [device for device in DEVICE_TYPES if device in devices]


@acc_check("loop", when=_has_level, reads=Reads.ANCESTORS, only_warns=True)
def loop_level_is_free(op: Op, model: AccOp, index: Index) -> Findings:
    context = _Context(op, index)
    by_clause: dict[Span, Finding] = {}
    for device in _in_order(context.devices.union(named_devices(model))):
        for level in loop_levels(op, model, device)[:1]:
            for finding in _loop_conflict(op, model, level, device, context):
                by_clause.setdefault(finding.span, finding)
    return by_clause.values()


def _loop_conflict(
    op: Op, model: AccOp, level: str, device: str, context: _Context
) -> Iterator[Finding]:
    if other := context.loop_that_takes(level, device):
        rule, holder = LOOP_NESTING, "loop"
    elif other := context.routine_that_lacks(level, device):
        rule, holder = LOOP_IN_ROUTINE, "routine"
    else:
        return
    message = f"a {level_text(level)} loop cannot be inside a {level_text(other.name)} {holder}"
    related = other.related(f"the enclosing {holder}'s level")
    keyword = clause_of(level)
    # With another level left, or the default ones back in force, the loop might still not fit.
    is_cure = len(named_devices(model)) == len(loop_levels(op, model, device)) == 1
    fixes = remove_clauses(op, model, [keyword], NO_DEVICE) if is_cure else []
    yield rule.at(op, model.place_of(keyword), message + on_device(device), related, fixes=fixes)


def _is_direct_call(parsed: ParsedOp) -> bool:
    callee = parsed.attributes.get("callee")
    return bool(parsed.traits & t.CALL and callee and callee.kind is Kind.SYMBOL)


@check(when=_is_direct_call, reads=Reads.ANCESTORS, only_warns=True)
def callee_level_is_free(op: Op, index: Index) -> Findings:
    span = op.parsed.attributes["callee"].span
    function = index.symbols.resolve(op, span)
    callee = _Routines(function, index) if function else None
    if not callee:
        return
    context = _Context(op, index)
    for device in _in_order(context.devices | callee.devices):
        levels = callee.levels(device)
        if not levels:
            continue
        finest = next(a for a in levels if not any(is_coarser(a.name, b.name) for b in levels))
        in_loop = context.loop_that_takes(finest.name, device)
        if other := in_loop or context.routine_that_lacks(finest.name, device):
            holder = "loop" if in_loop else "routine"
            yield CALL_LEVEL.at(
                op,
                span,
                f"`{op.text(span)}` is a {level_text(finest.name)} routine, which cannot be called "
                f"in a {level_text(other.name)} {holder}{on_device(device)}",
                other.related(f"the enclosing {holder}'s level"),
                finest.related("the callee's level"),
            )
            return
