"""FIR's ops that make, convert and take apart values."""

import re
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.schema import OpSpec, custom, derived, same
from acc_lsp.dialect.tables.arith import CMPF_PREDICATE, FASTMATH
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import View
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tokens import is_string

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_INTEGER: Final = re.compile(r"-?[0-9]{1,100}")
_MOST_BOUNDS: Final = 32
_POINTER_LIKE: Final = (*q.ADDRESSES, "memref", types.FUNCTION, "!fir.tdesc", "!llvm.ptr")
_CONVERSIONS: Final = (
    {"integer", "logical"},
    {"integer", "float"},
    {"integer", "pointer"},
    {"complex"},
    {q.BOX},
    {q.BOXPROC},
)
"""A type of one of these families converts to any other in its set."""


def _family(type_: Type) -> str:
    if q.is_integer(type_):
        return "integer"
    if type_.name in _POINTER_LIKE:
        return "pointer"
    return "float" if type_.is_float else "logical" if type_.name == q.LOGICAL else type_.name


def _can_convert(source: Type, target: Type) -> bool:
    families = {_family(source), _family(target)}
    if not types.differ(source, target) or any(families <= one for one in _CONVERSIONS):
        return True
    if families == {"vector", "!fir.vector"}:
        return True
    if families == {q.RECORD}:
        ours, theirs = q.fields(source), q.fields(target)
        return not (ours and theirs) or list(ours) == list(theirs)
    if q.is_polymorphic(source):
        return q.is_polymorphic(target) or target.name == q.BOX
    is_boxed_record = q.loaded(source).name == q.BOX and q.scalar_type(source).name == q.RECORD
    return is_boxed_record and q.is_polymorphic(target)


def _convert(view: View) -> str | None:
    source, target = view.type("value"), view.type("res")
    return (
        None if _can_convert(source, target) else f"invalid type conversion'{source}' / '{target}'"
    )


def _volatile_cast(view: View) -> str | None:
    source, target = view.type("value"), view.type("res")
    if types.differ(q.without_volatile(source), q.without_volatile(target)):
        return f"types must be identical except for volatility '{source}' / '{target}'"
    return None


def _read_string(reading: "Reading") -> None:
    cursor = reading.cursor
    text = cursor.attribute()
    if text.kind not in (Kind.STRING, Kind.ARRAY, Kind.OTHER, Kind.ALIAS):
        reading.fail("found an invalid constant", text.span)
    reading.set("value" if text.kind is Kind.STRING else "xlist", text)
    cursor.expect("(")
    size = cursor.attribute()
    if size.kind not in (Kind.INTEGER, Kind.BOOL, Kind.ALIAS):
        reading.fail("invalid kind of attribute specified", size.span)
    reading.set("size", size)
    cursor.expect(")")
    cursor.expect(":")
    place, written = cursor.here, types.parse(cursor.type())
    if written.name not in ("", q.CHAR):
        reading.fail("must have character type", place)
    # The size wins over the length that the type states.
    if written.name and size.integer not in (None, written["length"]):
        written = types.parse(f"{q.CHAR}<{written['kind']},{size.integer}>")
    reading.set_types("result", [str(written)])


def _print_string(printing: "Printing") -> None:
    size = printing.attribute("size")
    text = printing.text("value" if printing.has("value") else "xlist")
    printing.write(f"{text}({size.value if size else ''})")
    printing.syntax("`:` type($result)")


def _string_lit(view: View) -> str | None:
    return "size must be non-negative" if (view.integer("size") or 0) < 0 else None


def _read_member(reading: "Reading") -> None:
    cursor = reading.cursor
    reading.made("field_id", Kind.STRING, cursor.word())
    # LLVM reads the types inside the parentheses, and prints them after.
    typed = "(`:` type($typeparams)^)?"
    reading.syntax(f"`,` $on_type (`(` $typeparams^ {typed} `)` {typed})?")


def _print_member(printing: "Printing") -> None:
    printing.write(printing.text("field_id").strip('"'))
    printing.syntax("`,` $on_type (`(` $typeparams^ `:` type($typeparams) `)`)?")


def _member_index(name: str, about: str, result: str) -> OpSpec:
    def read(reading: "Reading") -> None:
        place = reading.cursor.span_at(reading.cursor.index + 2 * (reading.cursor.peek() == ","))
        _read_member(reading)
        if types.parse(reading.model.attributes["on_type"].value).name not in ("", q.RECORD):
            reading.cursor.fail("expected a !fir.type", place)
        reading.set_types("res", [result])

    return OpSpec(
        name,
        [custom(read, _print_member, "name, !fir.type<...> [(%length, ... : T, ...)]")],
        about,
        operands={"typeparams*": r.INTEGER},
        results={"res": r.FIR_OR_BUILTIN},
        attributes={"field_id": c.STRING, "on_type": c.TYPE},
        example=f"{name} «x», «!fir.type<t(n:i32){{x:f32}}>»",
        effects=PURE,
    )


def _read_range(reading: "Reading") -> None:
    cursor, corners = reading.cursor, []
    for keyword in ("from", "to"):
        cursor.expect(keyword)
        cursor.expect("(")
        corners.append([cursor.number("index").integer or 0 for _ in cursor.until(")")])
    lower, upper = corners
    numbers = [str(number) for pair in zip(lower, upper, strict=False) for number in pair]
    text = f"dense<[{', '.join(numbers)}]> : tensor<{len(numbers)}xindex>"
    reading.made("coor", Kind.OTHER, text)


def _corners(dense: str) -> tuple[list[int], list[int]]:
    """The first and the last indices, which the attribute holds as a pair for each dimension."""
    elements, _, type_ = dense.partition(">")
    numbers = [int(number) for number in _INTEGER.findall(elements)]
    if len(numbers) == 1:  # One number stands for all.
        numbers *= min((types.dimensions(type_.strip(" :")) or [0])[0] or 0, _MOST_BOUNDS)
    return numbers[::2], numbers[1::2]


def _print_range(printing: "Printing") -> None:
    first, last = (", ".join(map(str, corner)) for corner in _corners(printing.text("coor")))
    printing.write(f"from ({first}) to ({last})")


def _insert_on_range(view: View) -> str | None:
    if q.has_dynamic_size(view.type("seq")):
        return "must have constant shape and size"
    given = view.model.attributes["coor"]
    first, last = _corners(given.value or view.op.text(given.span))
    if not first or len(first) != len(last):
        return "has uneven number of values in ranges"
    if min(first + last) < 0:
        return "negative range bound"
    return "empty range" if first[::-1] > last[::-1] else None


def _type_desc(view: View) -> str | None:
    result = view.type("res")
    if result.name != "!fir.tdesc":
        return "must be !fir.tdesc type"
    is_other = types.differ(q.inside(result, result.name), view.type("in_type"))
    return "wrapped type mismatched" if is_other else None


def _read_predicate(reading: "Reading") -> None:
    if not is_string(reading.cursor.token):
        reading.fail("expected string comparison predicate attribute")
    reading.syntax("$predicate `,`")


def _print_predicate(printing: "Printing") -> None:
    predicate = printing.attribute("predicate")
    printing.write(f'"{CMPF_PREDICATE.cases[(predicate and predicate.integer) or 0]}",')


def _maker(name: str, about: str, rule: c.TypeRule = c.ANY_TYPE) -> OpSpec:
    return OpSpec(name, "type($intype) attr-dict", about, results={"intype": rule}, effects=PURE)


def _complex(name: str, about: str, operands: str = "lhs rhs") -> OpSpec:
    return OpSpec(
        name,
        "operands attr-dict `:` type($result)",
        about,
        operands={operands: r.COMPLEX},
        results={"result": c.ANY_TYPE},
        attributes={"fastmath?": FASTMATH} if " " in operands else None,
        ties=[same()],
        effects=PURE,
    )


_NOT_SURFACE: Final = (
    *(q.BOXCHAR, q.BOXPROC, q.SHAPE, q.SHAPE_SHIFT, q.SHIFT, q.SLICE, q.FIELD, q.LEN),
    *(q.BOX, q.REF, q.HEAP, q.POINTER, "!fir.tdesc"),
)

OPS: Final = [
    _maker("fir.undefined", "A value of a type that may have any bits."),
    _maker("fir.zero_bits", "A value of a type whose bits are all 0, such as a null address."),
    _maker(
        "fir.absent", "What is passed for an `OPTIONAL` argument left out.", r.PASSED_BY_REFERENCE
    ),
    OpSpec(
        "fir.convert",
        f"$value {r.CONVERSION}",
        "Converts between numbers, logicals, addresses or descriptors.",
        operands={"value": c.ANY_TYPE},
        results={"res": c.ANY_TYPE},
        effects=Effects(views="value"),
        verify=_convert,
    ),
    OpSpec(
        "fir.volatile_cast",
        f"$value {r.CONVERSION}",
        "Adds `volatile` to the type of an address or a descriptor, or takes it away.",
        operands={"value": r.VARIABLE},
        results={"res": r.VARIABLE},
        effects=Effects(views="value"),
        verify=_volatile_cast,
    ),
    OpSpec(
        "fir.no_reassoc",
        "$val attr-dict `:` type($val)",
        "Keeps Fortran's parentheses: arithmetic may not be regrouped across this value.",
        operands={"val": c.ANY_TYPE},
        results={"res": r.FIR_OR_BUILTIN},
        ties=[same()],
        effects=PURE,
    ),
    _complex("fir.addc", "Adds two complex numbers."),
    _complex("fir.subc", "Subtracts one complex number from another."),
    _complex("fir.mulc", "Multiplies two complex numbers."),
    _complex("fir.divc", "Divides one complex number by another."),
    _complex("fir.negc", "Negates a complex number.", "operand"),
    OpSpec(
        "fir.cmpc",
        [
            custom(_read_predicate, _print_predicate, '"predicate",'),
            "$lhs `,` $rhs attr-dict `:` type($lhs)",
        ],
        "Compares two complex numbers, by a predicate of `arith.cmpf` such as `oeq` or `une`.",
        operands={"lhs rhs": r.COMPLEX},
        results={"result": r.LOGICAL},
        attributes={
            "predicate?": CMPF_PREDICATE._replace(is_discardable=True),
            "fastmath?": FASTMATH,
        },
        ties=[
            same("lhs rhs", "requires all operands to have the same type"),
            derived("result", "lhs", lambda _: "i1"),
        ],
        effects=PURE,
        example='fir.cmpc "«oeq»", %«lhs», %«rhs» : «complex<f32>»',
    ),
    OpSpec(
        "fir.string_lit",
        [custom(_read_string, _print_string, '"text" | [code, ...] (length) : !fir.char<...>')],
        "A constant string.",
        results={"result": c.named("FIR character type", q.CHAR)},
        effects=PURE,
        verify=_string_lit,
        example='fir.string_lit "«text»"(«4») : !fir.char<1,«4»>',
    ),
    OpSpec(
        "fir.extract_value",
        f"$adt `,` $coor {r.CONVERSION}",
        "Gives a part of a composite value, by a path of constant indices and component names.",
        operands={"adt": r.COMPOSITE},
        results={"res": r.FIR_OR_BUILTIN},
        attributes={"coor": c.ARRAY},
        effects=PURE,
    ),
    OpSpec(
        "fir.insert_value",
        f"$adt `,` $val `,` $coor {r.CONVERSION}",
        "Gives a composite value with one part replaced.",
        operands={"adt": r.COMPOSITE, "val": c.ANY_TYPE},
        results={"result": r.COMPOSITE},
        attributes={"coor": c.ARRAY},
        effects=PURE,
    ),
    OpSpec(
        "fir.insert_on_range",
        [
            "$seq `,` $val",
            custom(_read_range, _print_range, "from (I, ...) to (J, ...)"),
            r.CONVERSION,
        ],
        "Gives an array value in which a run of elements, in storage order, has one value.",
        operands={"seq": r.ARRAY, "val": c.ANY_TYPE},
        results={"result": r.ARRAY},
        attributes={"coor": c.AttributeRule("index elements attribute", Kind.OTHER)},
        effects=PURE,
        verify=_insert_on_range,
        example="fir.insert_on_range %«array», %«value» from («0») to («7») : "
        "(«!fir.array<8xi32>», «i32») -> «!fir.array<8xi32>»",
    ),
    _member_index("fir.field_index", "Names a derived type's component, for a path.", q.FIELD),
    _member_index("fir.len_param_index", "Names a derived type's `LEN` parameter.", q.LEN),
    OpSpec(
        "fir.type_desc",
        "$in_type",
        "Gives the run-time description of a type.",
        results={"res": r.FIR_OR_BUILTIN},
        attributes={
            "in_type": c.type_attribute(
                "Fortran surface type", c.TypeRule("", lambda type_: type_.name not in _NOT_SURFACE)
            )
        },
        ties=[derived("res", "in_type", lambda type_: f"!fir.tdesc<{type_}>")],
        effects=PURE,
        verify=_type_desc,
    ),
    OpSpec(
        "fir.bitcast",
        f"$value {r.CONVERSION}",
        "Reads the bits of a scalar as another type of the same size.",
        operands={"value": c.ANY_TYPE},
        results={"res": c.ANY_TYPE},
        effects=PURE,
        releases=since("23"),
    ),
]
