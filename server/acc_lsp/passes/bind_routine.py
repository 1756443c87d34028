"""`acc-bind-routine`: the device calls what a routine's `bind` names."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import in_force
from acc_lsp.analysis.routines import ROUTINE, listed_routines, routine_of_copy
from acc_lsp.analysis.symbols import table_of
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import op_model
from acc_lsp.passes.base import ANY_FUNCTION, DEVICE_TYPE, Offer, Pass, PassError, Steps, Unit
from acc_lsp.rewrite.builder import Builder, Inserter
from acc_lsp.rewrite.symbols import quoted, reference, reference_to
from acc_lsp.syntax.parsed import NOT_OPS, Kind
from acc_lsp.syntax.tree import Op, Region, in_text_order


class _Binding(NamedTuple):
    call: Op
    callee: Op
    routines: list[Op]
    target: str
    """The new callee, with its `@`."""
    external: str | None
    """The name, if `bind` gives it as a string, which need not be declared."""


def _is_offloaded(call: Op) -> bool:
    models = (op_model(op.parsed) for op in call.ancestors())
    specs = (model.spec for model in models if model)
    return any(
        spec.name == "gpu.func" or (spec.effects and spec.effects.offloads) for spec in specs
    )


def _binding(call: Op, index: Index, device: str) -> _Binding | None:
    given = call.parsed.attributes.get("callee") if call.parsed.traits & t.CALL else None
    if given is None or not _is_offloaded(call):
        return None
    # As in LLVM, a call in a `gpu.module` goes by the function of that name outside it.
    outside = index.symbols.outside_gpu_module(call, call.string(given.span))
    callee = outside or index.symbols.resolve(call, given.span)
    if callee is None or not callee.parsed.traits & t.FUNCTION:
        return None
    own = routine_of_copy(callee, index)
    routines = [own] if own else listed_routines(callee, index)
    for routine in routines:
        model = index.model(routine)
        for entry in in_force(model, ("bind",), device).get("bind", ()) if model else ():
            value = entry.value
            if value and value.kind in (Kind.STRING, Kind.SYMBOL):
                external = routine.string(value.span) if value.kind is Kind.STRING else None
                target = routine.text(value.span) if external is None else reference(external)
                is_bound = target == call.text(given.span)
                return None if is_bound else _Binding(call, callee, routines, target, external)
    return None


def _bindings(unit: Unit, calls: Iterable[Op]) -> Iterator[_Binding]:
    device = unit.options[DEVICE_TYPE.name]
    return filter(None, (_binding(call, unit.index, device) for call in calls))


def _possible_calls(index: Index) -> Iterator[Op]:
    """Those of the functions that name a routine with a `bind`."""
    for routine in index.ops_named[ROUTINE]:
        model = index.model(routine)
        for function in index.symbols.referring(routine) if model and model.entries("bind") else ():
            yield from index.symbols.referrers(function.symbol or "")


def _calls_at(scope: Op) -> Iterable[Op]:
    return scope.descendants() if scope.regions else [scope]


def _edits(unit: Unit, scope: Op | None) -> Steps:
    index, builder = unit.index, unit.builder()
    calls = _calls_at(scope) if scope else filter(unit.covers, _possible_calls(index))
    ends: dict[Region, Inserter] = {}
    declared: set[tuple[Region, str]] = set()
    for call, callee, routines, target, external in _bindings(unit, in_text_order(calls)):
        if len(routines) > 1:
            raise PassError(f"line {call.line + 1}: not yet implemented: multiple `acc routine`s")
        builder.retarget(call, call.parsed.attributes["callee"].span, target)
        table = table_of(call)
        if (
            external is None
            or index.symbols.in_table(table, external)
            or (table, external) in declared
        ):
            continue
        declared.add((table, external))
        if table not in ends:
            ends[table] = builder.after(
                next(op for op in reversed(table.ops) if op.name not in NOT_OPS)
            )
        _declare(builder, ends[table], callee, external)
    yield builder.commit()


def _declare(builder: Builder, at: Inserter, like: Op, name: str) -> None:
    node = builder.node(like)
    at.location = node.location
    attributes = {
        "function_type": node.attributes["function_type"],
        "sym_name": quoted(name),
        "sym_visibility": '"private"',
    }
    at.create("func.func", attributes=attributes, regions=[[]])


def _offer(unit: Unit, op: Op) -> Offer | None:
    is_call = op.parsed.traits & t.CALL
    if not (
        is_call or op.parsed.traits & t.COMPUTE or op.name in ("acc.compute_region", "gpu.func")
    ):
        return None
    found = list(_bindings(unit, _calls_at(op)))
    if not found:
        return None
    title = f"Call the bind targets in this {op.name}"
    if is_call:
        title = f"Call {found[0].target}, to which {reference_to(found[0].callee)} is bound"
    return Offer(title, op, lambda: [one for binding in found for one in binding.routines])


BIND_ROUTINE: Final = Pass(
    "acc-bind-routine",
    "Call the bind targets in all device code",
    _edits,
    lambda unit: (any(_bindings(unit, [call])) for call in _possible_calls(unit.index)),
    _offer,
    lambda op: op.name == ROUTINE,
    (DEVICE_TYPE,),
    runs_on=ANY_FUNCTION,
)
