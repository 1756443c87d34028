"""`acc-specialize-routines`: a copy of each routine's function, for the routine's level."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import routine_level
from acc_lsp.analysis.regions import has_body
from acc_lsp.analysis.routines import ROUTINE, ROUTINE_INFO, SPECIALIZED, copies_of
from acc_lsp.dialect import traits as t
from acc_lsp.passes.base import DEVICE_TYPE, Offer, Pass, Steps, Unit
from acc_lsp.passes.device_symbols import is_bound
from acc_lsp.rewrite.attributes import add_attribute
from acc_lsp.rewrite.comments import COMMENT
from acc_lsp.rewrite.layout import edited_slice, insert_after, merged, remove, replace
from acc_lsp.rewrite.symbols import is_taken, quoted, reference
from acc_lsp.syntax.tree import Op, in_text_order
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range, TextEdit

_LIT_DIRECTIVE: Final = re.compile(r"//+\s*[A-Z][\w-]*+(?:\{LITERAL\})?:")


def _wanting(unit: Unit, routines: Iterable[Op]) -> Iterator[tuple[Op, Op]]:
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


def _routines(unit: Unit, scope: Op | None) -> Iterable[Op]:
    if scope is None:
        return filter(unit.covers, unit.index.ops_named[ROUTINE])
    return [scope] if scope.name == ROUTINE else unit.index.symbols.routines_naming(scope)


def _level(unit: Unit, routine: Op) -> str:
    model = unit.index.model(routine)
    return (model and routine_level(model, unit.options[DEVICE_TYPE.name])) or "seq"


def _edits(unit: Unit, scope: Op | None) -> Steps:
    edits: list[TextEdit] = []
    buffer, taken = unit.buffer, _bound_names(unit)
    suffixes: dict[str, Iterator[int]] = {}
    for routine, function in _wanting(unit, in_text_order(_routines(unit, scope))):
        level, original = _level(unit, routine), function.symbol or ""
        name = stem = f"{original}_{level.removesuffix('_dim1')}"
        while is_taken(unit.index, name, taken):
            name = f"{stem}_{next(suffixes.setdefault(stem, count(1)))}"
        taken.add(name)
        link = f"{reference(routine.symbol or '')}, <{level}>, {quoted(original)}"
        copy = _copy(buffer, function, name, f"{SPECIALIZED} = #{SPECIALIZED}<{link}>")
        edits.append(insert_after(buffer, function, [copy]))
    yield merged(edits)


def _bound_names(unit: Unit) -> set[str]:
    """A `bind("name")` must not come to mean a copy."""
    return {
        routine.string(name.span)
        for routine in unit.index.ops_named[ROUTINE]
        if (names := routine.parsed.attributes.get("bindStrName"))
        for name in names.items
    }


def _copy(buffer: Buffer, function: Op, name: str, entry: str) -> str:
    parsed, extent = function.parsed, function.extent
    info = parsed.attributes.get(ROUTINE_INFO)
    symbol = parsed.title_span
    edits = [
        replace(function, symbol, quoted(name) if parsed.generic else reference(name)),
        replace(function, info.entry_span, entry) if info else add_attribute(function, entry),
    ]
    copy = Buffer(edited_slice(buffer, extent, edits))
    return edited_slice(copy, copy.whole, _without_directives(copy))


def _without_directives(copy: Buffer) -> Iterator[TextEdit]:
    """A second `CHECK` line would have to match a second time."""
    for number, line in enumerate(copy.lines):
        for found in COMMENT.finditer(line) if "//" in line else ():
            if found[1] and _LIT_DIRECTIVE.match(found[1]):
                yield remove(copy, Range(*(Position(number, at) for at in found.span())))


def _offer(unit: Unit, op: Op) -> Offer | None:
    if op.name != ROUTINE and not op.parsed.traits & t.FUNCTION:
        return None
    found = list(_wanting(unit, _routines(unit, op)))
    if not found:
        return None
    levels = ", ".join(dict.fromkeys(_level(unit, routine) for routine, _ in found))
    title = f"Specialize {reference(found[0][1].symbol or '')} for {levels}"
    return Offer(title, op, lambda: [one for pair in found for one in pair])


SPECIALIZE_ROUTINES: Final = Pass(
    "acc-specialize-routines",
    "Add a specialized copy for every routine",
    _edits,
    lambda unit: (any(_wanting(unit, [routine])) for routine in _routines(unit, None)),
    _offer,
    lambda op: op.name == ROUTINE,
    (DEVICE_TYPE,),
)
