"""What an op computes, for those who follow addresses and integers through a function.

A row's effects say which memory an op touches. This adds which element that is, and the arithmetic
that subscripts and loop bounds are made of.
"""

from collections.abc import Callable
from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import Final, NamedTuple

from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.model import OpModel, op_model
from acc_lsp.dialect.types import Type
from acc_lsp.syntax.parsed import LABEL, Kind, ParsedOp, Span, Use

_RAW: Final = frozenset({"!fir.ref", "!fir.ptr", "!fir.heap", "!fir.llvm_ptr"})
_BOXES: Final = frozenset({"!fir.box", "!fir.class"})
_OPAQUE: Final = frozenset({"!llvm.ptr", "!fir.boxchar"})
_SCALARS: Final = frozenset({"index", "complex", "vector", "!fir.logical", "!fir.vector"})
_AGGREGATES: Final = frozenset({"!fir.array", "!fir.type", "!fir.char", "tuple"})
_HOLDS_NO_ADDRESS: Final = frozenset({"!fir.shape", "!fir.shapeshift", "!hlfir.expr", "!fir.char"})


class Category(Enum):
    """As OpenACC tells variables apart."""

    SCALAR = auto()
    AGGREGATE = auto()
    OTHER = auto()


class Layout(NamedTuple):
    """What a type says about the memory that a value of it leads to."""

    is_address: bool = False
    is_box: bool = False
    is_descriptor: bool = False
    """The address of a box: an allocatable or a pointer."""
    is_pointer: bool = False
    shape: tuple[int | None, ...] | None = None
    first: int = 1
    """The first subscript, where nothing else gives one."""
    is_integer: bool = False
    """The value itself is an integer or a truth value."""
    is_plain: bool = False
    """It can hold no address."""
    is_untracked: bool = False
    """The memory may be the device's own, or we cannot tell its elements apart."""
    category: Category = Category.OTHER


@lru_cache(maxsize=4096)
def layout_of(text: str) -> Layout:
    type_ = types.parse(text)
    name = type_.name
    if name == "memref":
        return Layout(
            is_address=True,
            shape=type_.shape or None,
            first=0,
            is_untracked=bool(type_["space"]) or type_.shape is None,
            category=_memref_category(type_),
        )
    if name not in _RAW and name not in _BOXES:
        is_integer = type_.is_integer or name in ("index", "!fir.logical")
        is_plain = _is_scalar(type_) or name in _HOLDS_NO_ADDRESS
        is_opaque = name in _OPAQUE
        return Layout(
            is_opaque, is_integer=is_integer, is_plain=is_plain, is_untracked=name == "!llvm.ptr"
        )
    wrappers, inner = [], type_
    while (inner.name in _RAW or inner.name in _BOXES) and inner.element:
        wrappers.append(inner.name)
        inner = inner.element
    is_boxed = not _BOXES.isdisjoint(wrappers)
    if inner.name == "none" or inner.is_unknown:
        category = Category.OTHER
    elif inner.name in _AGGREGATES or inner.name == types.FUNCTION or is_boxed:
        category = Category.AGGREGATE
    else:
        category = Category.SCALAR if _is_scalar(inner) else Category.OTHER
    return Layout(
        is_address=True,
        is_box=name in _BOXES,
        is_descriptor=is_boxed and name in _RAW,
        is_pointer=is_boxed and "!fir.ptr" in wrappers,
        shape=inner.shape if inner.name == "!fir.array" else None,
        category=category,
    )


def _is_scalar(type_: Type) -> bool:
    return type_.is_integer or type_.is_float or type_.name in _SCALARS


def _memref_category(type_: Type) -> Category:
    if type_.shape:
        return Category.AGGREGATE
    is_scalar = type_.shape is not None and type_.element and _is_scalar(type_.element)
    return Category.SCALAR if is_scalar else Category.OTHER


class Role(IntEnum):
    UNKNOWN = auto()
    """It may do anything."""
    PURE = auto()
    LABEL = auto()
    CONSTANT = auto()
    NULL = auto()
    SUM = auto()
    PRODUCT = auto()
    COMPARISON = auto()
    NEGATION = auto()
    """An exclusive or, which negates if one operand is true."""
    CHOICE = auto()
    CAST = auto()
    SHAPE = auto()
    BOUNDS = auto()
    """The lower bound, extent and stride of one dimension."""
    EXTENT = auto()
    ALLOCATION = auto()
    TEMPORARY = auto()
    """Memory that holds a value."""
    GLOBAL = auto()
    DECLARATION = auto()
    VIEW = auto()
    LOAD = auto()
    DESCRIPTION = auto()
    """Stores a box: an allocatable or a pointer now leads to other memory."""
    ACCESS = auto()
    """Any other read or write."""
    USE = auto()
    """It, or an op that it serves, may read or write some of each operand."""
    FREE = auto()
    CALL = auto()
    IF = auto()
    LOOP = auto()
    ELEMENTAL = auto()
    """A loop over a shape."""
    REGIONS = auto()
    """Its regions run any number of times."""
    STOP = auto()
    ACC = auto()


class Selection(NamedTuple):
    """How a view, a load or a store gets from its base to what it means."""

    shape: Use | None = None
    """Gives the base its bounds."""
    field: str | Span | None = None
    field_shape: Use | None = None
    subscripts: tuple[tuple[Use, ...], ...] = ()
    """Each is an index, or a triplet."""
    first: int | None = None
    """What the subscripts count from, if not the lower bounds."""
    is_vague: bool = False
    """It is some part that we do not work out."""
    is_reshaped: bool = False


class Meaning(NamedTuple):
    role: Role
    model: OpModel | None = None
    effects: Effects = PURE
    operands: tuple[Use, ...] = ()
    """Those that its role is about. A view's first is its base."""
    result: Layout = Layout()
    selection: Selection = Selection()
    detail: int | str | None = None
    """A constant, the sign of a sum's second operand, a predicate, or what a shape gives."""
    escaping: tuple[Use, ...] = ()
    """Operands whose address may go where we do not follow it."""
    accesses: tuple[tuple[Use, bool, Use | None], ...] = ()
    """Each operand that it reads and then each that it writes, with which, and what it stores."""


def _roles(role: Role, names: str) -> dict[str, Role]:
    return dict.fromkeys(names.split(), role)


_ROLES: Final = {
    **_roles(Role.NULL, "fir.zero_bits fir.absent"),
    **_roles(Role.SUM, "arith.addi arith.subi index.add index.sub"),
    **_roles(Role.PRODUCT, "arith.muli index.mul"),
    **_roles(Role.COMPARISON, "arith.cmpi"),
    **_roles(Role.NEGATION, "arith.xori"),
    **_roles(Role.CHOICE, "arith.select"),
    **_roles(Role.CAST, "arith.index_cast arith.index_castui arith.extsi arith.extui fir.convert"),
    **_roles(Role.CAST, "arith.trunci index.casts hlfir.no_reassoc"),
    **_roles(Role.SHAPE, "fir.shape fir.shape_shift fir.shift"),
    **_roles(Role.BOUNDS, "fir.box_dims"),
    **_roles(Role.EXTENT, "memref.dim"),
    **_roles(Role.TEMPORARY, "hlfir.associate"),
    **_roles(Role.DECLARATION, "fir.declare hlfir.declare"),
    **_roles(Role.USE, "hlfir.yield fir.array_load fir.array_merge_store"),
    **_roles(Role.PURE, "hlfir.end_associate hlfir.destroy hlfir.copy_out"),
    **_roles(Role.ELEMENTAL, "hlfir.elemental"),
    **_roles(Role.REGIONS, "fir.iterate_while"),
    **_roles(Role.STOP, "fir.unreachable llvm.unreachable ub.unreachable"),
}
_SAME_SUBSCRIPTS: Final = frozenset(
    {"fir.box_addr", "fir.volatile_cast", "fir.emboxchar", "fir.unboxchar", "memref.cast"}
)
_NEXT_OPERAND: Final = -(2**31)
"""In `field_indices`."""


def meaning_of(parsed: ParsedOp, expand: Callable[[str], str] = str) -> Meaning:
    """`expand` replaces the aliases in a type."""
    if parsed.name == LABEL:
        return Meaning(Role.LABEL)
    model = op_model(parsed)
    if model is None or not (model.is_sound or parsed.aliases):
        return Meaning(Role.UNKNOWN, escaping=tuple(parsed.uses))
    results = [layout_of(expand(text)) for text in parsed.result_types or ()]
    result, effects = results[0] if results else Layout(), model.spec.effects
    role = Role.ACC if parsed.traits & t.ACC else _ROLES.get(parsed.name) or _role(parsed, effects)
    effects = effects or PURE
    meaning = Meaning(role, model, effects, tuple(model.all_uses), result)
    addresses = tuple(
        use for use in parsed.uses if not (use.type and layout_of(expand(use.type)).is_plain)
    )
    if role in (Role.PURE, Role.CHOICE):
        can_keep = parsed.traits & t.TERMINATOR or not all(one.is_plain for one in results)
        return meaning._replace(escaping=addresses if can_keep else ())
    if role in (Role.UNKNOWN, Role.LOOP, Role.REGIONS):
        return meaning._replace(escaping=addresses)
    if role in (Role.VIEW, Role.DECLARATION):
        base = model.uses(effects.views)
        if len(base) != 1:
            return Meaning(Role.UNKNOWN, escaping=addresses)
        selection = _selection(model, effects, layout_of(expand(base[0].type or "")), expand)
        return meaning._replace(operands=tuple(base), selection=selection)
    if role is Role.ACCESS:
        indices = tuple((use,) for use in model.uses(effects.indices))
        is_plain = parsed.name in ("memref.load", "memref.store")
        is_vague = bool(effects.indices) and not is_plain
        selection = Selection(subscripts=indices if is_plain else (), first=0, is_vague=is_vague)
        read = model.uses(effects.reads)
        stored = [use for use in model.uses(effects.stored) if use not in read]
        if parsed.name == "fir.store" and layout_of(expand(stored[0].type or "")).is_box:
            return meaning._replace(role=Role.DESCRIPTION)
        is_load = parsed.name.endswith(".load")
        escaping = tuple([use for use in stored if use in addresses])
        role = Role.LOAD if is_load else role
        accesses: list[tuple[Use, bool, Use | None]] = [(use, False, None) for use in read]
        accesses += [(use, True, model.use(effects.stored)) for use in model.uses(effects.writes)]
        meaning = meaning._replace(accesses=tuple(accesses))
        return meaning._replace(role=role, selection=selection, escaping=escaping)
    if role is Role.ALLOCATION:
        return meaning._replace(operands=tuple(model.uses("shape dynamicSizes")))
    return meaning._replace(detail=_detail(parsed, model, role))


def _role(parsed: ParsedOp, effects: Effects | None) -> Role:
    if effects is None or effects.offloads:
        return Role.UNKNOWN
    if parsed.traits & t.CONSTANT:
        return Role.CONSTANT
    if effects.loop:
        return Role.LOOP
    if parsed.regions:
        is_if = effects.condition and len(parsed.regions) <= 2 and parsed.name.endswith(".if")
        return Role.IF if is_if else Role.REGIONS
    roles = (
        (effects.calls or effects.arguments, Role.CALL),
        (effects.frees and effects == Effects(frees=effects.frees), Role.FREE),
        (effects.frees or (effects.allocates and (effects.reads or effects.views)), Role.UNKNOWN),
        (effects.allocates, Role.ALLOCATION),
        (effects.address_of, Role.GLOBAL),
        (effects.views, Role.VIEW),
        (effects.reads or effects.writes, Role.ACCESS),
    )
    return next((role for applies, role in roles if applies), Role.PURE)


def _detail(parsed: ParsedOp, model: OpModel, role: Role) -> int | str | None:
    if role is Role.CONSTANT:
        value = model.attributes.get("value")
        if value and value.kind is Kind.BOOL:
            return int(value.value == "true")
        return value.integer if value else None
    if role is Role.SUM:
        return -1 if ".sub" in parsed.name else 1
    if role is Role.COMPARISON:
        return model.case("predicate")
    return parsed.name.partition(".")[2] if role is Role.SHAPE else None


def _selection(
    model: OpModel, effects: Effects, base: Layout, expand: Callable[[str], str]
) -> Selection:
    name, shape = model.spec.name, model.use("shape")
    indices = model.uses(effects.indices)
    if name in ("fir.declare", "hlfir.declare", "fir.embox", "fir.rebox"):
        return Selection(shape, is_vague=bool(model.uses("slice")))
    if name == "fir.array_coor":
        subscripts = tuple((use,) for use in indices)
        is_vague = bool(model.uses("slice"))
        return Selection(
            shape, subscripts=subscripts, first=None if shape else 1, is_vague=is_vague
        )
    if name == "hlfir.designate":
        return _designated(model)
    if name == "fir.coordinate_of":
        return _coordinates(model, base, expand)
    return Selection(is_vague=effects.part, is_reshaped=name not in _SAME_SUBSCRIPTS)


def _designated(model: OpModel) -> Selection:
    indices, subscripts = model.uses("indices"), []
    for flag in model.items("is_triplet"):
        size = 3 if flag.value == "true" or flag.integer else 1
        subscripts.append(tuple(indices[:size]))
        indices = indices[size:]
    component = model.attributes.get("component")
    return Selection(
        field=component.span if component else None,
        field_shape=model.use("component_shape"),
        subscripts=tuple(subscripts),
        is_vague=bool(indices or model.uses("substring")) or "complex_part" in model.attributes,
    )


def _coordinates(model: OpModel, base: Layout, expand: Callable[[str], str]) -> Selection:
    numbers = [item.integer or 0 for item in model.items("field_indices")]
    indices = model.uses("coor")
    if all(number == _NEXT_OPERAND for number in numbers) and len(indices) == len(base.shape or ()):
        return Selection(subscripts=tuple((use,) for use in indices), first=0)
    record = types.parse(expand(model.uses("ref")[0].type or ""))
    while record.element and record.name != "!fir.array":
        record = record.element
    fields = list(record["_fields"] or ())
    if len(numbers) == 1 and 0 <= numbers[0] < len(fields):
        return Selection(field=fields[numbers[0]])
    return Selection(is_vague=True)
