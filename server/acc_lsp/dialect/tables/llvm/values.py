"""The `llvm` ops that compute with values."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import Clause, OpSpec, custom, derived, same
from acc_lsp.dialect.tables.llvm import type_table as k
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, Verifier, View
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tokens import is_string

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

FASTMATH: Final = {
    "fastmathFlags?": c.enum("llvm.fastmath", "LLVM fastmath flags")._replace(default="none")
}
NO_FLAGS: Final = c.ANY_ATTRIBUTE._replace(default="0")
"""For flags that LLVM keeps as the bits of a number."""
_OVERFLOWS: Final = {"none": 0, "nsw": 1, "nuw": 2}


def _read_overflow(reading: "Reading") -> None:
    cursor, bits = reading.cursor, 0
    if cursor.accept("overflow"):
        cursor.expect("<")
        for _ in cursor.commas():
            if cursor.token not in _OVERFLOWS:
                cursor.misspelt("expected one of [none, nsw, nuw]", cursor.here, _OVERFLOWS)
            bits |= _OVERFLOWS[cursor.take()]
        cursor.expect(">")
        reading.made("overflowFlags", Kind.INTEGER, str(bits), "i32")


def _print_overflow(printing: "Printing") -> None:
    given = printing.attribute("overflowFlags")
    if names := [name for name, bit in _OVERFLOWS.items() if given and bit & (given.integer or 0)]:
        printing.write(f"overflow<{', '.join(names)}>")


_OVERFLOW: Final = custom(_read_overflow, _print_overflow, "[overflow<nsw, nuw>]")
_FLAGS: Final = {"exact": "isExact", "disjoint": "isDisjoint", "nneg": "nonNeg"}


def _flagged(flag: str, operands: str) -> tuple[list[str | Clause], dict[str, c.AttributeRule]]:
    """The syntax up to the dictionary, and the attributes, of an op that takes a kind of flag."""
    if flag == "overflow":
        return [operands, _OVERFLOW], {"overflowFlags?": NO_FLAGS}
    if flag in _FLAGS:
        return [f"(`{flag}` ${_FLAGS[flag]}^)?", operands], {f"{_FLAGS[flag]}?": c.UNIT}
    return [operands], FASTMATH if flag == "fastmath" else {}


def _binary(name: str, about: str, flag: str = "") -> OpSpec:
    rule = k.FLOATS if flag == "fastmath" else k.INTEGERS
    syntax, attributes = _flagged(flag, "$lhs `,` $rhs")
    return OpSpec(
        f"llvm.{name}",
        [*syntax, "attr-dict `:` type($res)"],
        about,
        operands={"lhs rhs": rule},
        results={"res": rule},
        attributes=attributes,
        ties=[same()],
        effects=PURE,
    )


def _cast(
    name: str,
    about: str,
    rules: tuple[c.TypeRule, c.TypeRule],
    flag: str = "",
    verify: Verifier | None = None,
) -> OpSpec:
    syntax, attributes = _flagged(flag, "$arg")
    if name == "inttoptr":
        syntax.append("(`dereferenceable` `` $dereferenceable^)?")
        attributes = {"dereferenceable?": c.enum("llvm.dereferenceable", "")}
    return OpSpec(
        f"llvm.{name}",
        [*syntax, "attr-dict `:` type($arg) `to` type($res)"],
        about,
        operands={"arg": rules[0]},
        results={"res": rules[1]},
        attributes=attributes,
        effects=Effects(views="arg") if name in ("bitcast", "addrspacecast") else PURE,
        verify=verify,
    )


def _widens(view: View) -> Fault | None:
    if c.scalar_of(view.type("res")).width > c.scalar_of(view.type("arg")).width:
        return None
    relation = "is smaller or equal to the integer width of the input type"
    return Fault(f"integer width of the output type {relation}", plain=True)


def _bitcast(view: View) -> str | None:
    source, target = (c.scalar_of(view.type(name)).name == k.POINTER for name in ("arg", "res"))
    return None if source == target else "can only cast pointers from and to pointers"


def _as_flags(type_: Type) -> str:
    if type_.name != "vector":
        return "i1"
    return type_.text.removesuffix(">").rstrip().removesuffix(str(type_.element)) + "i1>"


def _comparison(name: str, about: str, rule: c.TypeRule, predicates: c.AttributeRule) -> OpSpec:
    def read(reading: "Reading") -> None:
        if not is_string(reading.cursor.token):
            reading.fail("invalid kind of attribute specified")
        reading.syntax("$predicate")

    def print_(printing: "Printing") -> None:
        given = printing.attribute("predicate")
        printing.write(f'"{predicates.cases[(given and given.integer) or 0]}"')

    return OpSpec(
        f"llvm.{name}",
        [custom(read, print_, '"predicate"'), "$lhs `,` $rhs attr-dict `:` type($lhs)"],
        about,
        operands={"lhs rhs": rule},
        results={"res": k.BOOLEANS},
        attributes={"predicate": predicates, **(FASTMATH if rule is k.FLOATS else {})},
        ties=[
            same("lhs rhs", "requires all operands to have the same type"),
            derived(
                "res",
                "lhs",
                _as_flags,
                "result type has i1 element type and same shape as operands",
            ),
        ],
        effects=PURE,
    )


def _member(container: Type, position: list[int]) -> Type | str | None:
    """The type at a position, or LLVM's objection; None if we cannot tell."""
    for number in position:
        members = container["members"]
        if container.name == k.ARRAY:
            size, inner = (container.shape or (0,))[0] or 0, container.element
        elif isinstance(members, tuple) and container.name == k.STRUCT:
            size, inner = len(members), members[number] if 0 <= number < len(members) else None
        elif container.name in ("", k.STRUCT):
            return None
        else:
            return f"expected LLVM IR structure/array type, got: '{container}'"
        if inner is None or not 0 <= number < size:
            return f"position out of bounds: {number}"
        container = inner
    return container


def _container_type(member: str) -> Clause:
    def read(reading: "Reading") -> None:
        written = reading.cursor.type()
        reading.set_types("container", [written])
        position = [item.integer or 0 for item in reading.model.items("position")]
        found = _member(types.parse(written), position)
        if isinstance(found, str):
            reading.fail(found, reading.model.attributes["position"].span)
        if found:
            reading.set_types(member, [str(found)])

    return custom(read, lambda printing: printing.syntax("type($container)"), "T")


def _at_position(member: str) -> Verifier:
    def verify(view: View) -> str | None:
        container, given = view.type("container"), view.type(member)
        found = _member(container, view.integers("position"))
        if not isinstance(found, Type):
            return found
        if not types.differ(found, given):
            return None
        if member == "value":
            return f"Type mismatch: cannot insert '{given}' into '{container}'"
        return (
            f"Type mismatch: extracting from '{container}' should produce '{found}' but this op "
            f"returns '{given}'"
        )

    return verify


def _constant(view: View) -> str | None:
    value, result = view.attribute("value"), view.type("res")
    kind = value.kind if value else None
    if value and kind is Kind.INTEGER and types.is_float(value.type):
        kind = Kind.FLOAT  # Its bits, in hexadecimal.
    if kind in (Kind.INTEGER, Kind.BOOL) and not result.is_integer and result.name != "!llvm.byte":
        return "expected integer type"
    if kind is Kind.FLOAT and value and result.is_float and types.differ(value.type, result):
        return "attribute and type have different float semantics"
    if kind is Kind.STRING and not (result.name == k.ARRAY and str(result.element) == "i8"):
        return "expected array type of i8 elements for the string constant"
    if kind in (Kind.UNIT, Kind.TYPE, Kind.SYMBOL, Kind.DICTIONARY):
        return "only supports integer, float, string or elements attributes"
    return None


def _maker(name: str, about: str) -> OpSpec:
    syntax = "attr-dict `:` type($res)"
    return OpSpec(f"llvm.mlir.{name}", syntax, about, results={"res": k.COMPATIBLE}, effects=PURE)


def _intrinsic(name: str, about: str, operands: str, rule: c.TypeRule = k.FLOATS) -> OpSpec:
    return OpSpec(
        f"llvm.intr.{name}",
        "`(` operands `)` attr-dict `:` functional-type(operands, results)",
        about,
        operands={operands: rule},
        results={"res": k.COMPATIBLE},
        attributes=FASTMATH if rule is k.FLOATS else None,
        ties=[same()],
        effects=PURE,
    )


_ON_INTEGERS: Final = (k.INTEGERS, k.INTEGERS)
_ON_FLOATS: Final = (k.FLOATS, k.FLOATS)
_POSITION: Final = {"position": c.DENSE_I64}

OPS: Final = [
    _binary("add", "Adds integers.", "overflow"),
    _binary("sub", "Subtracts integers.", "overflow"),
    _binary("mul", "Multiplies integers.", "overflow"),
    _binary("shl", "Shifts bits to the left.", "overflow"),
    _binary("sdiv", "Divides signed integers, rounding towards zero.", "exact"),
    _binary("udiv", "Divides unsigned integers.", "exact"),
    _binary("ashr", "Shifts bits to the right, keeping the sign.", "exact"),
    _binary("lshr", "Shifts bits to the right, filling with zeros.", "exact"),
    _binary("srem", "The remainder of a signed division."),
    _binary("urem", "The remainder of an unsigned division."),
    _binary("and", "The bits that both have."),
    _binary("or", "The bits that either has.", "disjoint"),
    _binary("xor", "The bits that exactly one has."),
    _binary("fadd", "Adds floats.", "fastmath"),
    _binary("fsub", "Subtracts floats.", "fastmath"),
    _binary("fmul", "Multiplies floats.", "fastmath"),
    _binary("fdiv", "Divides floats.", "fastmath"),
    _binary("frem", "The remainder of a division of floats.", "fastmath"),
    OpSpec(
        "llvm.fneg",
        "$operand attr-dict `:` type($res)",
        "Negates a float.",
        operands={"operand": k.FLOATS},
        results={"res": k.FLOATS},
        attributes=FASTMATH,
        ties=[same()],
        effects=PURE,
    ),
    _comparison(
        "icmp",
        "Compares integers or addresses.",
        c.any_of(k.INTEGERS, k.ADDRESSES),
        c.integer_enum("eq ne slt sle sgt sge ult ule ugt uge", "llvm.icmp comparison predicate"),
    ),
    _comparison(
        "fcmp",
        "Compares floats. With a NaN, a predicate with `o` is false and one with `u` true.",
        k.FLOATS,
        c.integer_enum(
            "_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true",
            "llvm.fcmp comparison predicate",
        ),
    ),
    OpSpec(
        "llvm.select",
        "operands attr-dict `:` type($condition) `,` type($res)",
        "Gives the first value if the condition holds, and otherwise the second.",
        operands={"condition": k.BOOLEANS, "trueValue falseValue": k.COMPATIBLE},
        results={"res": k.COMPATIBLE},
        attributes=FASTMATH,
        ties=[same("trueValue falseValue res")],
        effects=PURE,
    ),
    _cast("sext", "Widens an integer, keeping its sign.", _ON_INTEGERS, verify=_widens),
    _cast("zext", "Widens an integer with zeros.", _ON_INTEGERS, "nneg", _widens),
    _cast("trunc", "Narrows an integer.", _ON_INTEGERS, "overflow"),
    _cast("fpext", "Widens a float.", _ON_FLOATS, "fastmath"),
    _cast("fptrunc", "Narrows a float.", _ON_FLOATS, "fastmath"),
    _cast("sitofp", "Converts a signed integer to a float.", (k.INTEGERS, k.FLOATS)),
    _cast("uitofp", "Converts an unsigned integer to a float.", (k.INTEGERS, k.FLOATS), "nneg"),
    _cast("fptosi", "Converts a float to a signed integer.", (k.FLOATS, k.INTEGERS)),
    _cast("fptoui", "Converts a float to an unsigned integer.", (k.FLOATS, k.INTEGERS)),
    _cast("inttoptr", "Takes an integer as an address.", (k.INTEGERS, k.ADDRESSES)),
    _cast("ptrtoint", "Takes an address as an integer.", (k.ADDRESSES, k.INTEGERS)),
    _cast("addrspacecast", "Moves an address to another space.", (k.ADDRESSES, k.ADDRESSES)),
    _cast(
        "bitcast",
        "Reads the same bits as another type.",
        (k.NOT_AGGREGATE, k.NOT_AGGREGATE),
        verify=_bitcast,
    ),
    OpSpec(
        "llvm.mlir.constant",
        "`(` $value `)` attr-dict `:` type($res)",
        "A constant, as a value.",
        results={"res": k.COMPATIBLE},
        attributes={"value": c.ANY_ATTRIBUTE},
        traits=t.CONSTANT,
        effects=PURE,
        verify=_constant,
    ),
    _maker("undef", "A value that may have any bits."),
    _maker("poison", "A value that must not be used."),
    _maker("zero", "A value whose bits are all 0, such as a null address."),
    OpSpec(
        "llvm.extractvalue",
        ["$container `` $position attr-dict `:`", _container_type("res")],
        "Gives a member of a struct or an array.",
        operands={"container": k.AGGREGATE},
        results={"res": k.COMPATIBLE},
        attributes=_POSITION,
        effects=PURE,
        verify=_at_position("res"),
        example="llvm.extractvalue %«container»[«0»] : «!llvm.struct<(i32, f32)>»",
    ),
    OpSpec(
        "llvm.insertvalue",
        ["$value `,` $container `` $position attr-dict `:`", _container_type("value")],
        "Gives a struct or an array with one member replaced.",
        operands={
            "container": k.AGGREGATE,
            "value": k.SIZED._replace(summary="primitive LLVM type"),
        },
        results={"res": k.AGGREGATE},
        attributes=_POSITION,
        ties=[same("container res")],
        effects=PURE,
        verify=_at_position("value"),
    ),
    _intrinsic("smax", "The larger of two signed integers.", "a b", k.INTEGERS),
    _intrinsic("smin", "The smaller of two signed integers.", "a b", k.INTEGERS),
    _intrinsic("umax", "The larger of two unsigned integers.", "a b", k.INTEGERS),
    _intrinsic("umin", "The smaller of two unsigned integers.", "a b", k.INTEGERS),
    _intrinsic("maxnum", "The larger of two floats, passing over a NaN.", "a b"),
    _intrinsic("minnum", "The smaller of two floats, passing over a NaN.", "a b"),
    _intrinsic("maximum", "The larger of two floats, or a NaN if one is.", "a b"),
    _intrinsic("minimum", "The smaller of two floats, or a NaN if one is.", "a b"),
    _intrinsic("copysign", "The first float, with the sign of the second.", "a b"),
    _intrinsic("fabs", "A float's magnitude.", "in"),
    _intrinsic("sqrt", "A float's square root.", "in"),
    _intrinsic("fma", "`a * b + c`, rounded once.", "a b c"),
    _intrinsic("fmuladd", "`a * b + c`, rounded once or twice.", "a b c"),
]
