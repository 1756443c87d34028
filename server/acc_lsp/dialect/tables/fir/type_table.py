"""FIR's types."""

from collections.abc import Callable
from typing import Final

from acc_lsp.dialect import types
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.types import Fields, Type, TypeReader, TypeSpec, Unsure

_VARIABLE: Final = types.POINTER_LIKE | types.MAPPABLE
_NOT_DATA: Final = (q.SHAPE, q.SHAPE_SHIFT, q.SLICE, q.FIELD, q.LEN, q.REF, "!fir.tdesc")
_IN_CLASS: Final = (q.RECORD, q.HEAP, q.POINTER, q.ARRAY, q.CHAR, q.LOGICAL, "none", "complex")


def _number(field: str) -> Callable[[TypeReader], Fields]:
    def read(reader: TypeReader) -> Fields:
        reader.expect("<")
        number = reader.integer()
        reader.expect(">")
        return {field: number}

    return read


def _holder(problem_with: Callable[[Type], str | None]) -> Callable[[TypeReader], Fields]:
    """Reads `<T>` or `<T, volatile>`."""

    def read(reader: TypeReader) -> Fields:
        reader.expect("<")
        start = reader.position
        fields: Fields = {"element": reader.type()}
        if fields["element"].name and (problem := problem_with(fields["element"])):
            reader.fail(problem, start)
        while reader.accept(","):
            if reader.accept("corank"):
                reader.only_in(since("23"), "expected 'volatile'")
                reader.expect(":")
                fields["corank"] = reader.integer()
            elif "volatile" in fields:
                reader.fail("expected '>'")
            else:
                reader.expect("volatile")
                fields["volatile"] = True
        reader.expect(">")
        return fields

    return read


def _in_reference(element: Type) -> str | None:
    return f"cannot build a reference to type: '{element}'" if element.name in _NOT_DATA else None


def _in_box(element: Type) -> str | None:
    return "invalid element type" if element.name in q.DESCRIPTORS else None


def _in_class(element: Type) -> str | None:
    fits = element.is_integer or element.is_float or element.name in _IN_CLASS
    return None if fits else "invalid element type"


def _character(reader: TypeReader) -> Fields:
    reader.expect("<")
    kind, length = reader.integer(), 1
    if reader.accept(","):
        length = -1 if reader.accept("?") else reader.integer()
    reader.expect(">")
    return {"kind": kind, "length": None if length == -1 else length}


def read_extents(reader: TypeReader) -> tuple[int | None, ...]:
    """`4x?x`, or `*:` for an unknown rank, which has no extents."""
    if reader.accept("*"):
        reader.expect(":")
        return ()
    return reader.dimensions()


def _array(reader: TypeReader) -> Fields:
    reader.expect("<")
    fields: Fields = {
        "shape": read_extents(reader) or None,
        "element": reader.type(),
        "layout": None,
    }
    if reader.accept(","):
        start = reader.position
        fields["layout"] = layout = reader.raw()
        if not layout.startswith(("affine_map", "#")):
            reader.fail("expecting affine map", start)
    reader.expect(">")
    return fields


def _vector(reader: TypeReader) -> Fields:
    reader.expect("<")
    size = reader.integer()
    reader.expect(":")
    element = reader.type()
    reader.expect(">")
    return {"size": size, "element": element}


def _members(reader: TypeReader, lengths: dict[str, Type] | None) -> dict[str, Type]:
    """A derived type's `LEN` parameters or, once given those, its fields."""
    members: dict[str, Type] = {}
    for _ in reader.commas():
        start = reader.position
        name = reader.word()
        if name in members or name in (lengths or ()):
            what = "LEN parameter" if lengths is None else "field"
            reader.fail(f"{what} cannot have duplicate name", start)
        reader.expect(":")
        members[name] = member = reader.type()
        if lengths is None and member.name and (member.is_index or not q.is_integer(member)):
            reader.fail("LEN parameter must be integral type", start)
        if member.name in (*_NOT_DATA, q.BOXCHAR, q.SHIFT):
            reader.fail("field parameter has invalid type", start)
    return members


def _record(reader: TypeReader) -> Fields:
    reader.expect("<")
    name = reader.word()
    lengths: dict[str, Type] = {}
    fields: dict[str, Type] = {}
    if reader.accept("("):
        lengths = _members(reader, None)
        reader.expect(")")
    is_packed = reader.accept("<")
    if reader.accept("{"):
        fields = _members(reader, lengths)
        reader.expect("}")
    if is_packed:
        reader.expect(">")
    reader.expect(">")
    if not (lengths or fields):
        # It has no members, or they are written elsewhere, as in a type that contains itself.
        return {"name": name, "members": Unsure()}
    members = (*lengths.items(), *fields.items())
    return {"name": name, "members": members, "_lengths": lengths, "_fields": fields}


_KIND: Final = _number("kind")
_RANK: Final = _number("rank")

TYPES: Final = {
    "array": TypeSpec(
        "An array, in column-major order. `?` is an extent that is known only at run time, and "
        "`*:` an unknown rank.",
        _array,
    ),
    "box": TypeSpec(
        "A descriptor: an address together with the rank, bounds, strides and element size.",
        _holder(_in_box),
        types.MAPPABLE,
    ),
    "boxchar": TypeSpec("The address of a string of this kind, with its length.", _KIND),
    "boxproc": TypeSpec(
        "A procedure's address, with the host's variables if it is an internal procedure.",
        types.wrapper,
    ),
    "char": TypeSpec("`CHARACTER` of a kind and a length. `?` is a dynamic length.", _character),
    "class": TypeSpec(
        "The descriptor of a polymorphic entity, which also knows its dynamic type.",
        _holder(_in_class),
        types.MAPPABLE,
    ),
    "dscope": TypeSpec("One call of a procedure, whose dummy arguments do not alias each other."),
    "field": TypeSpec("Selects a component of a derived type."),
    "heap": TypeSpec("The address of an `ALLOCATABLE` entity's data.", types.wrapper, _VARIABLE),
    "int": TypeSpec("`INTEGER` of a kind. flang prints `i32` and the like instead.", _KIND),
    "len": TypeSpec("Selects a `LEN` parameter of a derived type."),
    "llvm_ptr": TypeSpec(
        "An address that, unlike `!fir.ref`, may point to another address.",
        types.wrapper,
        types.POINTER_LIKE,
    ),
    "logical": TypeSpec("`LOGICAL` of a kind, as it is stored. Conditions are `i1`.", _KIND),
    "ptr": TypeSpec("The address of a `POINTER`'s target.", types.wrapper, _VARIABLE),
    "ref": TypeSpec("The address of a variable.", _holder(_in_reference), _VARIABLE),
    "shape": TypeSpec("The extents of an array of this rank.", _RANK),
    "shapeshift": TypeSpec("The lower bounds and extents of an array of this rank.", _RANK),
    "shift": TypeSpec("The lower bounds of an array of this rank.", _RANK),
    "slice": TypeSpec("A section of an array of this rank: a triplet for each dimension.", _RANK),
    "tdesc": TypeSpec("The run-time description of a type.", types.wrapper),
    "type": TypeSpec("A derived type: its name, `(LEN parameters)` and `{components}`.", _record),
    "unsigned": TypeSpec("`UNSIGNED` of a kind. flang prints `ui32` and the like instead.", _KIND),
    "vector": TypeSpec("A hardware vector, written `<length:element>`.", _vector),
    "void": TypeSpec("No value."),
}
