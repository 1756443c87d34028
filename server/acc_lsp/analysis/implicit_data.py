"""Which clause each variable of a compute construct gets without being named, as in LLVM 22."""

from collections.abc import Hashable, Iterator
from enum import Enum
from functools import lru_cache
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.names import demangled
from acc_lsp.analysis.origins import always_precedes, meaning, source_of_number
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.meanings import Category, Role, layout_of
from acc_lsp.dialect.model import op_model
from acc_lsp.syntax.parsed import ParsedOp, Span, Use
from acc_lsp.syntax.tree import Op, Region

_MAX_STEPS: Final = 64  # Broken text may hold a cycle of values.
_DECLARE: Final = "acc.declare_enter"
_KEEP_PRESENT: Final = {
    "acc.copyin": "present",
    "acc.create": "present",
    "acc.present": "present",
    "acc.nocreate": "no_create",
    "acc.deviceptr": "deviceptr",
}


class Reason(Enum):
    VISIBLE = "a data clause that is visible here already names it"
    REDUCTION = "only a loop's `reduction` uses it"
    KERNELS_SCALAR = "it is a scalar, in `kernels`"
    SCALAR = "it is a scalar, in `parallel` or `serial`"
    DEFAULT_PRESENT = "it is not a scalar, under `default(present)`"
    AGGREGATE = "it is not a scalar"


class Implicit(NamedTuple):
    value: Value
    """From outside the construct."""
    user: Op
    """The first op that uses it there."""
    use: Use
    type: str
    clause: str
    """`copy`, `reduction`, `present`, `no_create`, `deviceptr` or `firstprivate`."""
    reason: Reason
    original: Op | None
    """The entry op of the visible clause, whose bounds it takes."""
    earlier: Value | None
    """Or else the value of an earlier implicit clause for the same variable."""

    @property
    def text(self) -> str:
        return self.user.text(self.use.span)


def default_of(construct: Op, index: Index) -> tuple[Op, str] | None:
    """The op whose `default` is visible at a construct, and its `none` or `present`."""
    for op in (construct, *construct.ancestors()):
        if "defaultAttr" in op.parsed.attributes and (model := index.model(op)):
            return op, model.attributes["defaultAttr"].value
    return None


def implicit_clauses(
    construct: Op, index: Index, *, reduction_copy: bool = True, declares: list[Op] | None = None
) -> list[Implicit]:
    """In the order of first use.

    Without `reduction_copy`, a scalar that only a reduction uses is a scalar like any other.
    `declares` are the function's `acc.declare_enter` ops, if the caller has them at hand.
    """
    default = (default_of(construct, index) or (None, None))[1]
    if default == "none":
        return []
    found: list[Implicit] = []
    visible: dict[Hashable, Op] | None = None
    mapped: dict[Hashable, Value] = {}
    for value, (user, use, type_, users) in _outer_variables(construct, index).items():
        if users == {"acc.private"}:
            continue
        if visible is None:
            visible = _visible_clauses(construct, declares, index)
        storage, category = _storage(value, index), _category(value, type_, index)
        original = visible.get(storage)
        earlier = None if original else mapped.get(storage)
        if original or earlier:
            clause = _KEEP_PRESENT[original.name] if original else "present"
            reason = Reason.VISIBLE
        elif category is Category.OTHER:
            continue
        elif category is Category.AGGREGATE:
            is_present = default == "present"
            clause = "present" if is_present else "copy"
            reason = Reason.DEFAULT_PRESENT if is_present else Reason.AGGREGATE
        elif reduction_copy and users == {"acc.reduction"}:
            clause, reason = "reduction", Reason.REDUCTION
        elif construct.name == "acc.kernels":
            clause, reason = "copy", Reason.KERNELS_SCALAR
        else:
            clause, reason = "firstprivate", Reason.SCALAR
        found.append(Implicit(value, user, use, type_, clause, reason, original, earlier))
        if clause != "firstprivate":
            mapped.setdefault(storage, value)
    return found


def _inner_first(region: Region, found: list[Op]) -> list[Op]:
    for op in region.ops:
        for inner in op.regions:
            _inner_first(inner, found)
        found.append(op)
    return found


@lru_cache(maxsize=4096)
def _operands(parsed: ParsedOp) -> list[Use]:
    """In LLVM's order."""
    model = op_model(parsed)
    return model.all_uses if model else parsed.uses


def _outer_variables(construct: Op, index: Index) -> dict[Value, tuple[Op, Use, str, set[str]]]:
    """For each: its first use, its type, and the names of the ops that use it."""
    inside = _inner_first(construct.regions[0], []) if construct.regions else []
    outside = {construct.region, *(owner.region for owner in construct.ancestors())}
    used: set[str] = set().union(*[op.names for op in inside])
    # Most are constants, shapes and the results of data ops, which need no look at each use.
    names = {
        name
        for region in outside
        for name in region.values.keys() & used
        if not region.values[name][0].parsed.traits & (t.CONSTANT | t.DATA_ENTRY)
    }
    found: dict[Value, tuple[Op, Use, str, set[str]]] = {}
    for op in inside:
        if names.isdisjoint(op.names):
            continue
        for use in _operands(op.parsed):
            value = resolve(op, use) if op.names[use.hole] in names else None
            if value in found:
                found[value][3].add(op.name)
            elif value and not (value.producer and value.op.parsed.traits & t.DATA_ENTRY):
                type_ = value.type or use.type or "index"
                if value.op.parsed.aliases or op.parsed.aliases:
                    type_ = index.aliases.expand_type(type_)
                is_variable = types.is_pointer_like(type_) or types.is_mappable(type_)
                if is_variable and value.region in outside:
                    found[value] = op, use, type_, {op.name}
    return found


def _visible_clauses(construct: Op, declares: list[Op] | None, index: Index) -> dict[Hashable, Op]:
    holders = [construct, *(op for op in construct.ancestors() if op.name == "acc.data")]
    if declares is None:
        function = enclosing(construct, t.FUNCTION)
        declares = [op for op in function.regions[0].ops if op.name == _DECLARE] if function else []
    for op in declares:
        if always_precedes(op, construct, index):
            exits = [user for user in index.users(op) if user.name == "acc.declare_exit"]
            holders += [op] if len(exits) == 1 and exits[0].start > construct.start else []
    visible: dict[Hashable, Op] = {}
    for holder in holders:
        model = index.model(holder)
        for use in model.uses("dataClauseOperands") if model else ():
            device = resolve(holder, use)
            if device and device.op.name in _KEEP_PRESENT and device.op.parsed.uses:
                host = resolve(device.op, device.op.parsed.uses[0])
                if host:
                    visible.setdefault(_storage(host, index), device.op)
    return visible


def _base(value: Value, index: Index) -> Value | None:
    """What it is a view, a cast or a part of."""
    own = meaning(value.op, index)
    is_view = own.role in (Role.VIEW, Role.DECLARATION) or (
        own.role is Role.CAST and own.result.is_address
    )
    return resolve(value.op, own.operands[0]) if is_view and value.producer else None


def _bases(value: Value, index: Index) -> Iterator[Value]:
    current: Value | None = value
    for _ in range(_MAX_STEPS):
        if current is None:
            return
        yield current
        current = _base(current, index)


def _storage(value: Value, index: Index) -> Hashable:
    """Equal for two values that LLVM takes to be the same variable."""
    for one in _bases(value, index):
        value, own = one, meaning(one.op, index)
        # Of memrefs, any two views of one allocation count as the same.
        is_part = own.effects.part or own.selection.is_vague
        if one.producer and is_part and own.result.first:
            break
    own = meaning(value.op, index)
    if own.role is Role.GLOBAL and own.result.first and value.op.parsed.references:
        return value.op.string(value.op.parsed.references[0])
    return value


def _category(value: Value, type_: str, index: Index) -> Category:
    layout = layout_of(type_)
    if layout.category is not Category.SCALAR or not layout.first:
        return layout.category
    # FIR's address of an element or a component is not a scalar variable.
    for one in _bases(value, index):
        own = meaning(one.op, index)
        if one.op.name == "fir.declare" and own.model and own.model.uses("storage"):
            return Category.AGGREGATE
        if own.role is not Role.CAST:
            return Category.AGGREGATE if one.producer and own.effects.part else Category.SCALAR
    return Category.SCALAR


def base_chain(value: Value, index: Index) -> list[Value]:
    """A value, and those that it is a part or a cast of. A parent's clause precedes its parts'."""
    chain = []
    for one in _bases(value, index):
        chain.append(one)
        own = meaning(one.op, index)
        is_overlaid = own.model and own.model.uses("storage")
        if not (own.effects.part or own.role is Role.CAST or not own.result.first or is_overlaid):
            break
    return chain


def variable_name(value: Value, index: Index) -> str:
    """The `name` that LLVM gives to a data entry op for a value. It may be empty."""
    subscripts: list[str] = []
    current: Value | None = value
    for _ in range(_MAX_STEPS):
        op = current.producer if current else None
        if current is None or op is None:
            break
        own, attributes = meaning(op, index), op.parsed.attributes
        suffix = f"({', '.join(subscripts)})" if subscripts else ""
        if given := attributes.get("acc.var_name"):
            return op.text(given.span).partition('"')[2].rpartition('"')[0]
        keys = ("name",) if op.parsed.traits & t.DATA_ENTRY else ("bindc_name", "uniq_name")
        if named := next(filter(None, map(attributes.get, keys)), None):
            return demangled(op.string(named.span)) + suffix
        if not own.operands or own.role not in (Role.VIEW, Role.CAST, Role.LOAD):
            break
        if own.role is Role.LOAD and op.name != "fir.load":
            break
        current, field = resolve(op, own.operands[0]), own.selection.field
        if field and current:
            text = op.string(field) if isinstance(field, Span) else field
            return f"{variable_name(current, index)}%{text}{suffix}"
        if own.result.first:
            uses = [use for subscript in own.selection.subscripts for use in subscript]
            subscripts += [_subscript_name(op, use, index) for use in uses]
    return ""


def _subscript_name(op: Op, use: Use, index: Index) -> str:
    value, source = resolve(op, use), source_of_number(op, use, index)
    if value and value.constant is not None:
        return str(value.constant)
    is_named = source and source.producer and source.op.start < op.start
    return (source and is_named and variable_name(source, index)) or "?"
