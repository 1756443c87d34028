"""`acc-specialize-routines`: a copy of each routine's function, for the routine's level."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import Final

from acc_lsp.analysis.device_symbols import is_bound
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import routine_level
from acc_lsp.analysis.regions import has_body
from acc_lsp.analysis.routines import ROUTINE, ROUTINE_INFO, SPECIALIZED, copies_of
from acc_lsp.dialect import traits as t
from acc_lsp.passes.base import DEVICE_TYPE, Offer, Pass, Steps, Unit
from acc_lsp.rewrite.builder import Inserter
from acc_lsp.rewrite.nodes import Node
from acc_lsp.rewrite.symbols import is_taken, quoted, reference, reference_to
from acc_lsp.syntax.tree import Op, in_text_order


def wanting_copies(unit: Unit, routines: Iterable[Op]) -> Iterator[tuple[Op, Op]]:
    """The routines that want a copy, each with its function."""
    index = unit.index
    aliased = cache(lambda: _copied_under_alias(index))
    for routine in routines:
        function = index.symbols.resolve_attribute(routine, "func_name")
        # From another module, the copy could not name its routine.
        if function is None or function.region is not routine.region or not has_body(function):
            continue
        if function.parsed.traits & t.FUNCTION and SPECIALIZED not in function.parsed.attributes:
            is_elsewhere = is_bound(routine, index, unit.options[DEVICE_TYPE.name])
            if not is_elsewhere and not copies_of(routine, index):
                if routine.symbol not in aliased():
                    yield routine, function


def _copied_under_alias(index: Index) -> set[str]:
    """The routines that an alias of a copy's link names. The symbol tables do not list those."""
    definitions = index.aliases.definitions
    aliases = (op for _, ops in definitions.items() for op in ops if op.parsed.references)
    values = ((alias, alias.parsed.attributes.get("value")) for alias in aliases)
    return {
        alias.string(value.items[0].span)
        for alias, value in values
        if value and value.type == SPECIALIZED
    }


def routines_at(unit: Unit, scope: Op | None) -> Iterable[Op]:
    if scope is None:
        return filter(unit.covers, unit.index.ops_named[ROUTINE])
    return [scope] if scope.name == ROUTINE else unit.index.symbols.routines_naming(scope)


def level_of(unit: Unit, routine: Op) -> str:
    model = unit.index.model(routine)
    return (model and routine_level(model, unit.options[DEVICE_TYPE.name])) or "seq"


def _edits(unit: Unit, scope: Op | None) -> Steps:
    builder, taken = unit.builder(), bound_names(unit)
    below: dict[Op, Inserter] = {}
    suffixes: dict[str, Iterator[int]] = {}
    for routine, function in wanting_copies(unit, in_text_order(routines_at(unit, scope))):
        level, original = level_of(unit, routine), function.symbol or ""
        name = stem = f"{original}_{level.removesuffix('_dim1')}"
        while is_taken(unit.index, name, taken):
            name = f"{stem}_{next(suffixes.setdefault(stem, count(1)))}"
        taken.add(name)
        if function not in below:
            below[function] = builder.after(function)
        specialized_copy(below[function], function, routine, level, name)
    yield builder.commit()


def specialized_copy(at: Inserter, function: Op, routine: Op, level: str, name: str) -> Node:
    copy = at.builder.edit(at.clone(function))
    link = f"{reference_to(routine)}, <{level}>, {quoted(function.symbol or '')}"
    attributes = copy.attributes | {
        "sym_name": quoted(name),
        ROUTINE_INFO: f"#{SPECIALIZED}<{link}>",
    }
    copy.attributes = {
        SPECIALIZED if key == ROUTINE_INFO else key: text for key, text in attributes.items()
    }
    return copy


def bound_names(unit: Unit) -> set[str]:
    """A `bind("name")` must not come to mean a copy."""
    return {
        routine.string(name.span)
        for routine in unit.index.ops_named[ROUTINE]
        if (names := routine.parsed.attributes.get("bindStrName"))
        for name in names.items
    }


def _offer(unit: Unit, op: Op) -> Offer | None:
    if op.name != ROUTINE and not op.parsed.traits & t.FUNCTION:
        return None
    found = list(wanting_copies(unit, routines_at(unit, op)))
    if not found:
        return None
    levels = ", ".join(dict.fromkeys(level_of(unit, routine) for routine, _ in found))
    title = f"Specialize {reference(found[0][1].symbol or '')} for {levels}"
    return Offer(title, op, lambda: [one for pair in found for one in pair])


SPECIALIZE_ROUTINES: Final = Pass(
    "acc-specialize-routines",
    "Add a specialized copy for every routine",
    _edits,
    lambda unit: (any(wanting_copies(unit, [routine])) for routine in routines_at(unit, None)),
    _offer,
    lambda op: op.name == ROUTINE,
    (DEVICE_TYPE,),
)
