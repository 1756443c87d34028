"""Variables that a compute construct uses under `default(none)` without a clause for them."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.implicit_data import default_of
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import Origin, meaning, origin_of
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.checks.entry_fixes import COPY, surround
from acc_lsp.checks.examples import ARRAY, COPYIN, COPYOUT, construct, on_arrays
from acc_lsp.checks.rule import Findings, Fix, Reads, Related, Rule, Severity, acc_check
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.meanings import Role
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.tables.acc.clauses import DATA_OPERANDS
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.rewrite.mappings import implies_var_type
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op, Region

_USE: Final = f"""\
%0 = arith.constant 0 : index
%x = memref.load %a[%0] : {ARRAY}
memref.store %x, %a[%0] : {ARRAY}
"""
_NONE: Final = "defaultAttr = #acc<defaultvalue none>"

UNMAPPED: Final = Rule(
    "unmapped-variable",
    Severity.WARNING,
    "A variable has no data clause, under `default(none)`.",
    """Nothing is mapped implicitly there. The clause may be on the construct, on an enclosing
    `acc.data`, or in a `declare`. An `acc.data` passes its default on to the constructs inside.""",
    bad=on_arrays(construct("serial", _USE, _NONE)),
    good=on_arrays(COPYIN, construct(f"serial dataOperands(%d : {ARRAY})", _USE, _NONE), COPYOUT),
    in_tests=False,
)

_DECLARE_ENTER: Final = "acc.declare_enter"
_CLAUSE_GROUPS: Final = ("dataClause", "private", "firstprivate", "reduction")
_INQUIRIES: Final = (Role.BOUNDS, Role.EXTENT, Role.PURE)
"""They read a descriptor or a length, not the data."""


@acc_check("parallel", "serial", "kernels", reads=Reads.ANCESTORS, only_warns=True)
def variables_have_clauses(op: Op, _: AccOp, index: Index) -> Findings:
    around = [op, *(owner for owner in op.ancestors() if owner.parsed.traits & t.ACC)]
    holder, word = default_of(op, index) or (op, "")
    default = index.model(holder)
    if word != "none" or default is None:
        return
    inside = list(op.descendants())
    used = _used_variables(op, inside, index)
    mapped = _mapped_variables(around, inside, index) if used else None
    if mapped is None or any(owner.parsed.broken for owner in op.ancestors()):
        return
    unmapped = [variable for variable in used if variable not in mapped]
    declared = _declared_variables(op, index) if unmapped else set()
    for user, use, value in (used[variable] for variable in unmapped if variable not in declared):
        yield UNMAPPED.at(
            user,
            use.span,
            f"`{user.text(use.span)}` needs a data clause under `default(none)`",
            Related(holder, default.place_of("defaultAttr"), "the default is set here"),
            fixes=_copying(op, user, use, value.type or use.type or "", index),
        )


def _outer_names(outside: set[Region], inside: list[Op]) -> set[str]:
    """The names in a construct that are of values outside it, found without a look at each use."""
    names: set[str] = set().union(*[inner.names for inner in inside])
    return {name for region in outside for name in region.values.keys() & names}


def _used_variables(
    op: Op, inside: list[Op], index: Index
) -> dict[Value | str, tuple[Op, Use, Value]]:
    """The first use of each variable from outside that needs a clause."""
    outside = {op.region, *(owner.region for owner in op.ancestors())}
    names = _outer_names(outside, inside)
    used: dict[Value | str, tuple[Op, Use, Value]] = {}
    seen: set[tuple[str, int]] = set()
    counters: set[Value | str | None] = set()
    for user in inside:
        if names.isdisjoint(user.names) or user.parsed.broken or _only_inquires(user, index):
            continue
        for use in user.parsed.uses:
            key = user.names[use.hole], use.index
            is_counter = _stores_a_counter(user, use)
            if key[0] not in names or (key in seen and not is_counter):
                continue
            value = resolve(user, use)
            # A value of the construct's own may have the name of one further down.
            if value is None or value.region not in outside or not (value.type or use.type):
                continue
            seen.add(key)
            if not _is_variable(value.type or use.type, index):
                continue
            origin = origin_of(value, index)
            if is_counter and not any(meaning(step, index).effects.part for step in origin.path):
                counters.add(origin.variable)
            elif origin.variable is not None and _needs_clause(origin, index):
                used.setdefault(origin.variable, (user, use, value))
    return {variable: use for variable, use in used.items() if variable not in counters}


def _only_inquires(op: Op, index: Index) -> bool:
    own = meaning(op, index)
    return op.name == "acc.bounds" or (own.role in _INQUIRIES and not own.escaping)


def _is_declaration(op: Op, index: Index) -> bool:
    return meaning(op, index).role is Role.DECLARATION


def _is_variable(type_: str | None, index: Index) -> bool:
    expanded = index.aliases.expand_type(type_ or "index")
    return bool(types.is_pointer_like(expanded) or types.is_mappable(expanded))


def _stores_a_counter(user: Op, use: Use) -> bool:
    """A Fortran loop's index is private without a clause, and flang does not always say so."""
    return (
        user.name == "fir.store"
        and use is user.parsed.uses[-1]
        and types.is_integer(user.parsed.uses[0].type or "")
    )


def _needs_clause(origin: Origin, index: Index) -> bool:
    for op in origin.path:
        attributes, text = op.parsed.attributes, op.parsed.template.text
        # A clause names a Cray pointer's target, and not the pointer.
        is_exempt = _is_declaration(op, index) and ("parameter" in text or "cray_pointer" in text)
        if op.parsed.traits & t.DATA_ENTRY or "acc.declare" in attributes or is_exempt:
            return False
    if isinstance(origin.variable, str):
        symbol = index.symbols.named(origin.path[-1], origin.variable)
        if symbol is None or symbol.parsed.broken or "acc.declare" in symbol.parsed.attributes:
            return False
    # flang's own temporaries and literals have no name, so no clause can name them.
    last = origin.path[-1] if origin.path and not _is_argument(origin.variable) else None
    is_unnamed = (
        last and last.name.startswith("fir.") and "bindc_name" not in last.parsed.attributes
    )
    return not is_unnamed or any(_is_declaration(op, index) for op in origin.path)


def _is_argument(variable: Value | str | None) -> bool:
    return isinstance(variable, Value) and variable.producer is None


def _clause_variables(op: Op, index: Index) -> Iterator[Value | str | None]:
    """None stands for a clause that may name anything."""
    index.watchers.note(op)
    model = index.model(op)
    if model is None:
        yield None
        return
    for group in _CLAUSE_GROUPS:
        for use in model.uses(f"{group}Operands"):
            yield origin_of(resolve(op, use), index).variable


def _mapped_variables(
    around: list[Op], inside: list[Op], index: Index
) -> set[Value | str | None] | None:
    """None where we cannot tell."""
    mapped = {variable for owner in around for variable in _clause_variables(owner, index)}
    if None in mapped:
        return None
    entries = (
        inner for inner in inside if inner.parsed.traits & t.DATA_ENTRY and inner.parsed.uses
    )
    privatizing = (entry for entry in entries if entry.name != "acc.cache")
    return mapped | {origin_of(resolve(e, e.parsed.uses[0]), index).variable for e in privatizing}


def _declared_variables(op: Op, index: Index) -> set[Value | str | None]:
    index.watchers.note(_DECLARE_ENTER)
    function = enclosing(op, t.FUNCTION)
    own = (one for one in index.ops_named[_DECLARE_ENTER] if enclosing(one, t.FUNCTION) is function)
    return {variable for declare in own for variable in _clause_variables(declare, index)}


def _copying(op: Op, user: Op, use: Use, type_: str, index: Index) -> list[Fix]:
    type_ = index.aliases.expand_type(type_)

    def change(builder: Builder) -> None:
        host = builder.used(user, use)
        host.type = type_
        device = surround(builder, op, COPY, host)
        builder.edit(op).operands.setdefault(DATA_OPERANDS.operands, []).append(device)

    title = f"Add a `copy` clause for `{user.text(use.span)}`"
    return [Fix(title, rewriting(change, index))] if implies_var_type(type_) else []
