"""`acc-specialize-for-device` and `acc-specialize-for-host`: what each takes away, and where."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import Final

from acc_lsp.analysis.regions import enclosing, function_around, is_within
from acc_lsp.analysis.routines import SPECIALIZED
from acc_lsp.dialect import traits as t
from acc_lsp.passes.base import (
    ANY_FUNCTION,
    Offer,
    Option,
    Pass,
    Steps,
    Unit,
    by_function,
)
from acc_lsp.passes.lowering.function import lower
from acc_lsp.passes.lowering.targets import (
    CONSTRUCTS,
    HOST_SIDE,
    ON_DEVICE,
    PRIVATES,
    WORK,
    Wanted,
    can_go,
    select,
    select_around,
)
from acc_lsp.rewrite.symbols import reference_to
from acc_lsp.syntax.tree import Op

HOST_FALLBACK: Final = Option(
    "enable-host-fallback", "false", "remove every construct, not only orphans", ("false", "true")
)
THE_DEVICE_TYPES: Final = Option(
    "the-device-types",
    "",
    "a list of the numbers for which acc.on_device is true, such as 3,4",
    pattern=r"(-?[0-9]{1,18}(,-?[0-9]{1,18})*)?",
)

_ORPHANS: Final = WORK | PRIVATES
_EVERYTHING: Final = _ORPHANS | HOST_SIDE


class _Rules:
    """The names of the ops that a pass takes away, and a test of where one of them stands."""

    def __init__(
        self, unit: Unit, names: frozenset[str], is_placed: Callable[[Op, Op], bool]
    ) -> None:
        self.index = unit.index
        self.names = names
        self._is_placed = is_placed

    def wants(self, op: Op) -> bool:
        function = function_around(op) if op.name in self.names else None
        return function is not None and self._is_placed(op, function)

    def candidates(self) -> Iterable[Op]:
        return (op for name in sorted(self.names) for op in self.index.each_named(name))

    def takes_any(self, ops: Iterable[Op]) -> bool:
        names = self.names
        return any(op.parsed.name in names and can_go(op, self.wants, self.index) for op in ops)


def _is_specialized(function: Op) -> bool:
    return SPECIALIZED in function.parsed.attributes


def _device_rules(unit: Unit) -> _Rules:
    def is_placed(op: Op, function: Op) -> bool:
        return _is_specialized(function) or enclosing(op, t.COMPUTE) is not None

    return _Rules(unit, HOST_SIDE | {ON_DEVICE}, is_placed)


def _host_rules(unit: Unit) -> _Rules:
    is_fallback = unit.options[HOST_FALLBACK.name] == "true"

    def is_placed(op: Op, function: Op) -> bool:
        if not is_fallback and enclosing(op, t.COMPUTE):
            return False
        is_lowered = is_within(op, "acc.compute_region")
        return not (is_lowered or _is_specialized(function) or is_within(function, "gpu.module"))

    return _Rules(unit, _EVERYTHING if is_fallback else _ORPHANS, is_placed)


def _true_devices(unit: Unit) -> Container[int]:
    given = unit.options.get(THE_DEVICE_TYPES.name, "")
    return {int(number) for number in given.split(",") if number}


def _edits(unit: Unit, rules: _Rules, scope: Op | None) -> Steps:
    wanted: Wanted = rules.wants
    if scope is None:
        chosen = select(rules.candidates(), wanted, unit.index)
    else:
        chosen = select_around(scope, wanted, unit.index)
    for ops in by_function(filter(unit.covers, chosen)):
        builder = unit.builder()
        lower(builder, unit.index, ops, _true_devices(unit))
        yield builder.commit()


def _outermost(op: Op, names: Container[str]) -> Op | None:
    return next((one for one in reversed([op, *op.ancestors()]) if one.name in names), None)


def _device_offer(unit: Unit, op: Op) -> Offer | None:
    function, rules = function_around(op), _device_rules(unit)
    if function is None or not (op is function or op.name in rules.names):
        return None
    if _is_specialized(function):
        scope, what = function, reference_to(function)
    elif construct := next(
        (one for one in reversed([op, *op.ancestors()]) if one.parsed.traits & t.COMPUTE), None
    ):
        scope, what = construct, f"this {construct.name}"
    else:
        return None
    if not rules.takes_any(scope.descendants()):
        return None
    return Offer(f"Remove the host's acc ops from {what}", scope)


def _host_offer(unit: Unit, op: Op) -> Offer | None:
    rules, is_fallback = _host_rules(unit), unit.options[HOST_FALLBACK.name] == "true"
    if op.parsed.traits & t.FUNCTION:
        name = reference_to(op)
        title = f"Run all of {name} on the host" if is_fallback else f"Lower the orphans in {name}"
        names = HOST_SIDE if is_fallback else _ORPHANS
        inside = (one for one in op.descendants() if one.parsed.name in names)
        return Offer(title, op) if rules.takes_any(inside) else None
    if is_fallback:
        if op.name in CONSTRUCTS and not enclosing(op, t.COMPUTE) and rules.takes_any([op]):
            return Offer(f"Run this {op.name} on the host", op)
        return None
    # A part of a loop nest or of a capture cannot go alone.
    scope = _outermost(op, WORK) if op.name in _ORPHANS else None
    if scope is None and op.name in PRIVATES:
        scope = next((user for user in unit.index.users(op) if user.name in WORK), op)
        scope = _outermost(scope, WORK) or scope
    if scope is None or not rules.takes_any([scope]):
        return None
    return Offer(f"Lower this orphan {scope.name} for the host", scope)


def _pass(
    name: str,
    title: str,
    rules_for: Callable[[Unit], _Rules],
    offer: Callable[[Unit, Op], Offer | None],
    option: Option,
) -> Pass:
    def changes(unit: Unit) -> Iterator[object]:
        rules = rules_for(unit)
        return unit.search(name, rules.names, lambda op: can_go(op, rules.wants, unit.index))

    return Pass(
        name,
        title,
        lambda unit, scope: _edits(unit, rules_for(unit), scope),
        changes,
        offer,
        lambda op: op.name in _EVERYTHING,
        (option,),
        runs_on=ANY_FUNCTION,
    )


SPECIALIZE_FOR_DEVICE: Final = _pass(
    "acc-specialize-for-device",
    "Remove the host's acc ops from all device code",
    _device_rules,
    _device_offer,
    THE_DEVICE_TYPES,
)
SPECIALIZE_FOR_HOST: Final = _pass(
    "acc-specialize-for-host",
    "Lower all orphan acc ops for the host",
    _host_rules,
    _host_offer,
    HOST_FALLBACK,
)._replace(variants=(("Run everything on the host", {HOST_FALLBACK.name: "true"}),))
