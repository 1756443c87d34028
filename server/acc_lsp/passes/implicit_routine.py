"""`acc-implicit-routine`: gives a routine to each function that the device calls."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Final

from acc_lsp.analysis.device_calls import (
    Reach,
    functions_from,
    is_reached,
    reaches,
    unmarked_callee,
    unmarked_callees_of,
)
from acc_lsp.analysis.device_symbols import is_bound
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import has_body
from acc_lsp.analysis.routines import ROUTINE, ROUTINE_INFO
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import Feature, has
from acc_lsp.passes.base import DEVICE_TYPE, Offer, Pass, PassError, Steps, Unit
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.symbols import (
    add_routine,
    is_taken,
    quoted,
    reference,
    reference_to,
    routine_info,
)
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

_IN_CONSTRUCT: Final = "an acc compute region must"


def mark(functions: Iterable[Op], index: Index, buffer: Buffer) -> list[TextEdit]:
    """Links each function to the routines that name it, or else to a new one."""
    builder, free_names = Builder.following(index, buffer), _free_names(index)
    for function in functions:
        routines = index.symbols.routines_naming(function)
        names = [routine.symbol or "" for routine in routines if routine.region is function.region]
        if not names:
            names = [next(free_names)]
            add_routine(builder, function, names[0], {"implicit": ""})
        builder.edit(function).attributes[ROUTINE_INFO] = routine_info(map(reference, names))
    return builder.commit()


def title_for(callee: Op, index: Index) -> str:
    name = reference_to(callee)
    if index.symbols.routines_naming(callee):
        return f"Link {name} to its acc.routine"
    return f"Add an implicit acc.routine for {name}"


def _free_names(index: Index) -> Iterator[str]:
    numbers = count(sum(1 for _ in index.ops_named[ROUTINE]))
    names = (f"acc_routine_{number}" for number in numbers)
    return (name for name in names if not is_taken(index, name))


def _refuse_declaration(reach: Reach) -> None:
    """LLVM main marks only what it can compile for the device."""
    if not has_body(reach.callee):
        rule = _IN_CONSTRUCT if reach.site.call.construct else "acc routine must also"
        line, name = reach.call.line + 1, quoted(reach.callee.symbol or "")
        raise PassError(f"line {line}: Calls in {rule} be marked with acc routine: {name}")


def _functions(unit: Unit, scope: Op | None) -> list[Op]:
    index, device = unit.index, unit.options[DEVICE_TYPE.name]
    if scope is None:
        found = [
            reach
            for reach in reaches(index, device)
            if not unit.anchors or unit.covers(reach.origin)
        ]
        for reach in found if has(index.release, Feature.ROUTINES_NEED_BODIES) else ():
            _refuse_declaration(reach)
        return list(dict.fromkeys(reach.callee for reach in found))
    return functions_from(_first_callees(unit, scope), index, device)


def _edits(unit: Unit, scope: Op | None) -> Steps:
    yield mark(_functions(unit, scope), unit.index, unit.buffer)


def _first_callees(unit: Unit, scope: Op) -> list[Op]:
    """The functions without a routine that a call, a construct or a routine calls itself."""
    index, device = unit.index, unit.options[DEVICE_TYPE.name]
    if scope.parsed.traits & t.CALL:
        callee = unmarked_callee(scope, index)
        return [callee] if callee and is_reached(scope, index, device) else []
    if scope.name != ROUTINE:
        calls = (op for op in scope.descendants() if op.parsed.traits & t.CALL)
        return [callee for call in calls if (callee := unmarked_callee(call, index))]
    function = index.symbols.resolve_attribute(scope, "func_name")
    is_followed = function and not is_bound(scope, index, device)
    return unmarked_callees_of(function, index) if function and is_followed else []


def _offer(unit: Unit, op: Op) -> Offer | None:
    is_call = op.parsed.traits & t.CALL
    is_source = is_call or op.parsed.traits & t.COMPUTE or op.name == ROUTINE
    callees = _first_callees(unit, op) if is_source else []
    if not callees:
        return None
    for_all = f"Add implicit routines for what this {op.name} calls"
    title = title_for(callees[0], unit.index) if is_call else for_all
    return Offer(title, op, lambda: _functions(unit, op))


IMPLICIT_ROUTINE: Final = Pass(
    "acc-implicit-routine",
    "Add implicit routines for all functions that the device calls",
    _edits,
    lambda unit: reaches(unit.index, unit.options[DEVICE_TYPE.name]),
    _offer,
    lambda op: op.name == ROUTINE,
    (DEVICE_TYPE,),
)
