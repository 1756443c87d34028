"""Questions about FIR's types, which wrap a Fortran type in arrays, addresses and descriptors."""

from typing import Final

from acc_lsp.dialect import types
from acc_lsp.dialect.types import Type

REF: Final = "!fir.ref"
HEAP: Final = "!fir.heap"
POINTER: Final = "!fir.ptr"
BOX: Final = "!fir.box"
CLASS: Final = "!fir.class"
BOXCHAR: Final = "!fir.boxchar"
BOXPROC: Final = "!fir.boxproc"
ARRAY: Final = "!fir.array"
CHAR: Final = "!fir.char"
LOGICAL: Final = "!fir.logical"
RECORD: Final = "!fir.type"
SHAPE: Final = "!fir.shape"
SHAPE_SHIFT: Final = "!fir.shapeshift"
SHIFT: Final = "!fir.shift"
SLICE: Final = "!fir.slice"
FIELD: Final = "!fir.field"
LEN: Final = "!fir.len"

ADDRESSES: Final = (REF, HEAP, POINTER, "!fir.llvm_ptr")
DESCRIPTORS: Final = (BOX, CLASS)


def inside(type_: Type, *wrappers: str) -> Type:
    """What it holds if it is one of the wrappers, or else itself."""
    return (type_.element or type_) if type_.name in wrappers else type_


def pointee(type_: Type) -> Type | None:
    return type_.element if type_.name in ADDRESSES else None


def loaded(type_: Type) -> Type:
    """What an address points to. Any other type stays."""
    return pointee(type_) or type_


def held(type_: Type) -> Type:
    """What an address points to, or what a descriptor describes."""
    return loaded(inside(type_, *DESCRIPTORS))


def value_type(type_: Type) -> Type:
    """The array or scalar behind a variable, also through the address of a descriptor."""
    return held(loaded(type_))


def scalar_type(type_: Type) -> Type:
    return inside(value_type(type_), ARRAY)


def rank(type_: Type) -> int:
    """Of an array, a shape or a slice. A scalar and an array of unknown rank have 0."""
    return int(type_["rank"] or len(type_.shape or ()))


def is_integer(type_: Type) -> bool:
    return type_.is_integer or type_.name in ("index", "!fir.int")


def is_complex(type_: Type) -> bool:
    return type_.name == "complex" and inside(type_, "complex").is_float


def is_number(type_: Type) -> bool:
    return is_integer(type_) or type_.is_float or is_complex(type_)


def is_trivial(type_: Type) -> bool:
    """A value of it needs no memory."""
    return is_number(type_) or type_.name in (LOGICAL, "vector", "!fir.vector")


def is_descriptor_address(type_: Type) -> bool:
    return type_.name in ADDRESSES and loaded(type_).name in DESCRIPTORS


def has_unknown_rank(type_: Type) -> bool:
    return type_.name in DESCRIPTORS and held(type_).name == ARRAY and not held(type_).shape


def has_unknown_extents(type_: Type) -> bool:
    return type_.name == ARRAY and (not type_.shape or None in type_.shape)


def has_unknown_length(type_: Type) -> bool:
    return type_.name == CHAR and type_["length"] is None


def has_dynamic_size(type_: Type) -> bool:
    if type_.name == ARRAY:
        return has_unknown_extents(type_) or has_dynamic_size(inside(type_, ARRAY))
    members = (fields(type_) or {}).values() if length_count(type_) else ()
    return has_unknown_length(type_) or any(map(has_dynamic_size, members))


def is_polymorphic(type_: Type) -> bool:
    """`CLASS(t)`, `CLASS(*)` or `TYPE(*)`."""
    is_assumed = value_type(type_) is not type_ and scalar_type(type_).name == "none"
    return is_assumed or loaded(type_).name == CLASS


def fields(record: Type) -> dict[str, Type] | None:
    """None where the text only names a derived type, whose members are written elsewhere."""
    members: dict[str, Type] | None = record["_fields"]
    return members


def length_count(type_: Type) -> int | None:
    """How many `LEN` parameters a derived type has. None as for `fields`."""
    return None if fields(type_) is None else len(type_["_lengths"])


def has_other_length_count(record: Type, count: int) -> bool:
    return length_count(record) not in (None, count)


def without_volatile(type_: Type) -> Type:
    if type_.name not in (REF, *DESCRIPTORS):
        return type_
    return types.parse(f"{type_.name}<{without_volatile(inside(type_, type_.name))}>")


def characters_of(boxchar: Type) -> Type:
    return types.parse(f"{CHAR}<{boxchar['kind']},?>")


def needs_other_lengths(element: Type, count: int) -> bool:
    """Whether `count` values are not just the lengths that the type leaves open."""
    if element.name == RECORD:
        return has_other_length_count(element, count)
    return count != has_unknown_length(element)
