"""The types of the `llvm` dialect, and what its ops ask of them."""

import re
from collections.abc import Callable
from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.types import Fields, Type, TypeReader, TypeSpec, Unsure

POINTER: Final = "!llvm.ptr"
STRUCT: Final = "!llvm.struct"
ARRAY: Final = "!llvm.array"
FUNCTION: Final = "!llvm.func"
VOID: Final = "!llvm.void"

_PREFIX: Final = "!llvm."
_SHORT: Final = re.compile(
    r"\s*+(ptr|struct|array|func|void|label|metadata|token|target|ppc_fp128)\b"
)
_UNSIZED: Final = (VOID, FUNCTION, "!llvm.label", "!llvm.metadata", "!llvm.token")


def _inner(reader: TypeReader) -> Type:
    """Inside one of the dialect's types, another may leave out `!llvm.`."""
    short = _SHORT.match(reader.text, reader.position)
    if short is None:
        return reader.type()
    start = short.start(1)
    reader.position = short.end()
    if reader.accept("<"):
        for _ in reader.commas():
            reader.raw()
        reader.expect(">")
    written = reader.text[start : reader.position]
    # Padded, so that a mistake's place is also its place in the outer type.
    return TypeReader(_PREFIX.rjust(start) + written).type()


def _pointer(reader: TypeReader) -> Fields:
    space = 0
    if reader.accept("<"):
        space = reader.integer()
        reader.expect(">")
    return {"space": space}


def _array(reader: TypeReader) -> Fields:
    reader.expect("<")
    start, shape = reader.position, reader.dimensions()
    if len(shape) != 1 or None in shape:
        reader.fail("expected ? x <type>", start)
    start, element = reader.position, _inner(reader)
    if element.name in _UNSIZED:
        reader.fail(f"invalid array element type: '{element}'", start)
    reader.expect(">")
    return {"shape": shape, "element": element}


def _struct(reader: TypeReader) -> Fields:
    reader.expect("<")
    name = reader.string() if reader.peek('"') else None
    members: tuple[Type, ...] | Unsure = Unsure()
    is_packed = False
    if name is None or (reader.accept(",") and not reader.accept("opaque")):
        is_packed = reader.accept("packed")
        reader.expect("(")
        members = () if reader.peek(")") else tuple([_inner(reader) for _ in reader.commas()])
        reader.expect(")")
    reader.expect(">")
    return {"name": name, "members": members, "packed": is_packed and name is None}


def _function(reader: TypeReader) -> Fields:
    reader.expect("<")
    result = _inner(reader)
    reader.expect("(")
    inputs: list[Type] = []
    is_variadic = False
    for _ in () if reader.peek(")") else reader.commas():
        is_variadic = reader.accept("...")
        if is_variadic:
            break
        inputs.append(_inner(reader))
    reader.expect(")")
    reader.expect(">")
    results = () if result.name == VOID else (result,)
    return {"inputs": tuple(inputs), "results": results, "variadic": is_variadic}


TYPES: Final = {
    "ptr": TypeSpec(
        "An address, which does not say what is there. `<N>` is an address space.",
        _pointer,
        types.POINTER_LIKE,
    ),
    "array": TypeSpec("A fixed number of values of one type: `<N x T>`.", _array),
    "struct": TypeSpec("Values of several types in a row: `<(T, ...)>`, perhaps named.", _struct),
    "func": TypeSpec("The type of a function: `<U (T, ...)>`.", _function),
    "void": TypeSpec("The result of a function that has none."),
    "label": TypeSpec("A block, as an operand."),
    "metadata": TypeSpec("Metadata, as an operand."),
    "token": TypeSpec("A value that ties ops together and cannot be inspected."),
    "ppc_fp128": TypeSpec("PowerPC's pair of doubles."),
    "x86_amx": TypeSpec("A tile of x86's matrix extension."),
    "target": TypeSpec("A type that only one target understands.", types.unchecked),
    "byte": TypeSpec("Raw bits of some width.", types.unchecked, releases=since("23")),
}


def is_compatible(type_: Type) -> bool:
    scalar = c.scalar_of(type_) if type_.name == "vector" else type_
    is_foreign = scalar.name.startswith(("!fir.", "!hlfir.", "!acc."))
    return (
        scalar.is_signless
        or scalar.is_float
        or scalar.name == "token"
        or (scalar.name[:1] == "!" and not is_foreign)
    )


def _or_vector(summary: str, test: Callable[[Type], object]) -> c.TypeRule:
    return c.TypeRule(
        f"{summary} or LLVM dialect-compatible vector of {summary}",
        lambda type_: test((type_.element or type_) if type_.name == "vector" else type_),
    )


COMPATIBLE: Final = c.TypeRule("LLVM dialect-compatible type", is_compatible)
SIZED: Final = c.TypeRule(
    "LLVM type with size", lambda t: is_compatible(t) and t.name not in (VOID, FUNCTION)
)
ADDRESS: Final = c.named("LLVM pointer type", POINTER)
AGGREGATE: Final = c.named("LLVM aggregate type", STRUCT, ARRAY)
NOT_AGGREGATE: Final = c.TypeRule(
    "LLVM-compatible non-aggregate type", lambda t: is_compatible(t) and not AGGREGATE.test(t)
)
INTEGERS: Final = _or_vector("signless integer", lambda type_: type_.is_signless)
BOOLEANS: Final = _or_vector("1-bit signless integer", lambda type_: str(type_) == "i1")
FLOATS: Final = _or_vector(
    "floating point LLVM type", lambda type_: type_.is_float or type_.name == "!llvm.ppc_fp128"
)
ADDRESSES: Final = _or_vector("LLVM pointer type", lambda type_: type_.name == POINTER)
