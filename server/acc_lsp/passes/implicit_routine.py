"""`acc-implicit-routine`: gives a routine to each function that the device calls."""

from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import has_body
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import MAIN
from acc_lsp.passes.base import DEVICE_TYPE, Offer, Pass, PassError, Unit
from acc_lsp.passes.device_calls import (
    calls_in,
    functions_from,
    is_reached,
    reaches,
    unmarked_callee,
    unmarked_callees,
)
from acc_lsp.passes.device_symbols import is_bound
from acc_lsp.rewrite.attributes import add_attribute
from acc_lsp.rewrite.layout import insert_above
from acc_lsp.rewrite.symbols import is_taken, quoted, reference, reference_to, routine_info_entry
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

_IN_CONSTRUCT: Final = "an acc compute region must"


def mark(functions: Iterable[Op], index: Index, buffer: Buffer) -> list[TextEdit]:
    """Links each function to the routines that name it, or else to a new one."""
    edits: list[TextEdit] = []
    free_names = _free_names(index)
    for function in functions:
        routines = index.symbols.routines_naming(function)
        names = [routine.symbol or "" for routine in routines if routine.region is function.region]
        if not names:
            names = [next(free_names)]
            edits.append(insert_above(buffer, function, [_routine(names[0], function)]))
        edits.append(add_attribute(function, routine_info_entry(map(reference, names))))
    return edits


def title_for(callee: Op, index: Index) -> str:
    name = reference_to(callee)
    if index.symbols.routines_naming(callee):
        return f"Link {name} to its acc.routine"
    return f"Add an implicit acc.routine for {name}"


def _free_names(index: Index) -> Iterator[str]:
    numbers = count(sum(1 for _ in index.ops_named[ROUTINE]))
    names = (f"acc_routine_{number}" for number in numbers)
    return (name for name in names if not is_taken(index, name))


def _routine(name: str, function: Op) -> str:
    callee, parsed = reference_to(function), function.parsed
    location = f" {function.text(parsed.location)}" if parsed.location else ""
    if parsed.generic:
        properties = f"func_name = {callee}, implicit, sym_name = {quoted(name)}"
        return f'"{ROUTINE}"() <{{{properties}}}> : () -> (){location}'
    return f"{ROUTINE} {reference(name)} func({callee}) implicit{location}"


def _refuse_declaration(call: Op, callee: Op, index: Index) -> None:
    """LLVM main marks only what it can compile for the device."""
    if not has_body(callee):
        rule = "acc routine must also" if call not in index.device_calls else _IN_CONSTRUCT
        name = quoted(callee.symbol or "")
        raise PassError(f"line {call.line + 1}: Calls in {rule} be marked with acc routine: {name}")


def _functions(unit: Unit, scope: Op | None) -> list[Op]:
    index, device = unit.index, unit.options[DEVICE_TYPE.name]
    if scope is None:
        found = [reach for reach in reaches(index, device) if unit.covers(reach.origin)]
        for reach in found if index.release == MAIN else ():
            _refuse_declaration(reach.call, reach.callee, index)
        return list(dict.fromkeys(reach.callee for reach in found))
    return functions_from(_first_callees(unit, scope), index, device)


def _first_callees(unit: Unit, scope: Op) -> list[Op]:
    """The functions without a routine that a call, a construct or a routine calls itself."""
    index, device = unit.index, unit.options[DEVICE_TYPE.name]
    if scope.parsed.traits & t.CALL:
        callee = unmarked_callee(scope, index)
        return [callee] if callee and is_reached(scope, index, device) else []
    if scope.name != ROUTINE:
        calls: Iterable[Op] = (op for op in scope.descendants() if op.parsed.traits & t.CALL)
    else:
        function = index.symbols.resolve_attribute(scope, "func_name")
        calls = calls_in(function, index) if function and not is_bound(scope, index, device) else ()
    return [callee for _, callee in unmarked_callees(calls, index)]


def _changes(unit: Unit) -> Iterator[object]:
    """Each path to a function without a routine begins in a construct or in a routine."""
    for source in chain(unit.index.device_calls, unit.index.ops_named[ROUTINE]):
        yield _first_callees(unit, source)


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
    lambda unit, scope: iter([mark(_functions(unit, scope), unit.index, unit.buffer)]),
    _changes,
    _offer,
    lambda op: op.name == ROUTINE,
    (DEVICE_TYPE,),
)
