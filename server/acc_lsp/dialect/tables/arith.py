"""Arithmetic on integers and floats, and on vectors and tensors of them."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.constraints import AttributeRule, TypeRule
from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.releases import ALL, since
from acc_lsp.dialect.schema import Dialect, OpSpec, custom, derived, enum_attribute, same
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Attribute, Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

INTEGERS: Final = c.like("signless-integer-like", c.SIGNLESS_OR_INDEX.test)
_INTEGERS: Final = INTEGERS._replace(since_23="signless-non-zero-bitwidth-integer-like")
FLOATS: Final = c.like("floating-point-like", c.FLOAT.test)
BOOLEANS: Final = c.like("bool-like", c.BOOLEAN.test)
_FIXED_WIDTH: Final = c.like("signless-fixed-width-integer-like", c.SIGNLESS.test)

_FASTMATH: Final = c.enum("arith.fastmath", "Floating point fast math flags")
FASTMATH: Final = _FASTMATH._replace(default="none")
OVERFLOW: Final = c.enum("arith.overflow", "Integer overflow arith flags")._replace(default="none")
CMPI_PREDICATE: Final = c.integer_enum("eq ne slt sle sgt sge ult ule ugt uge")
CMPF_PREDICATE: Final = c.integer_enum(
    "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
)
_ROUNDING: Final = c.integer_enum(
    "to_nearest_even downward upward toward_zero to_nearest_away",
    "Floating point rounding mode",
    "i32",
)


class Flags:
    """Optional words between an op's operands and its dictionary."""

    def __init__(
        self, syntax: str = "", attributes: Mapping[str, AttributeRule] | None = None
    ) -> None:
        self.syntax = syntax
        self.attributes = dict(attributes or {})

    def __add__(self, other: "Flags") -> "Flags":
        return Flags(f"{self.syntax} {other.syntax}", self.attributes | other.attributes)


NO_FLAGS: Final = Flags()
FAST: Final = Flags("(`fastmath` `` $fastmath^)?", {"fastmath?": FASTMATH})
ROUNDED: Final = Flags("($roundingmode^)?", {"roundingmode?": _ROUNDING})
_MAYBE_FAST: Final = Flags(FAST.syntax, {"fastmath?": _FASTMATH})
_WRAPS: Final = Flags("(`overflow` `` $overflowFlags^)?", {"overflowFlags?": OVERFLOW})
_EXACT: Final = Flags("(`exact` $isExact^)?", {"isExact?": c.UNIT})
_NON_NEGATIVE: Final = Flags("(`nneg` $nonNeg^)?", {"nonNeg?": c.UNIT})
WORDS: Final = {
    "fastmath": "Which rules of IEEE arithmetic the compiler may bend.",
    "roundingmode": "How a result that cannot be held exactly is rounded.",
}


def _by_release(flags: Flags, newer: Flags | None) -> list[tuple[Flags, tuple[str, ...]]]:
    """LLVM 23 gave some ops more flags."""
    return [(flags, ALL)] + ([(newer, since("23"))] if newer else [])


def uniform(
    dialect: str,
    operands: str,
    rule: TypeRule,
    flags: Flags,
    abouts: Mapping[str, str],
    newer: Flags | None = None,
) -> Iterator[OpSpec]:
    """Ops whose operands and result all have one type."""
    listed = " `,` ".join(f"${name}" for name in operands.split())
    for own, releases in _by_release(flags, newer):
        syntax = f"{listed} {own.syntax} attr-dict `:` type($result)"
        for name, about in abouts.items():
            yield OpSpec(
                f"{dialect}.{name}",
                syntax,
                about,
                operands={operands: rule},
                results={"result": rule},
                attributes=own.attributes,
                ties=[same()],
                effects=PURE,
                releases=releases,
            )


def booleans_like(type_: Type) -> str | None:
    """`i1`, in the shape of a vector or a tensor."""
    if type_.name not in ("vector", "tensor") or type_.element is None:
        return "i1"
    before, _, after = type_.text.partition(type_.element.text)
    return None if "!" in type_.text else f"{before}i1{after}"


def shapes_differ(v: View) -> str | None:
    every = v.operand_types + v.result_types
    shaped = [one for one in every if one.name in ("vector", "tensor", "memref")]
    ranked = [one.shape for one in shaped if one.shape is not None]
    if 0 < len(shaped) < len(every) or any(types.sizes_differ(ranked[0], one) for one in ranked):
        return "requires the same shape for all operands and results"
    return None


def incompatible(source: Type, target: Type) -> Fault:
    message = f"operand type '{source}' and result type '{target}' are cast incompatible"
    return Fault(message, code="type-constraint")


def _scalar(type_: Type) -> Type:
    return type_.element if type_.name == "memref" and type_.element else c.scalar_of(type_)


def _casts(
    source: TypeRule,
    target: TypeRule,
    fits: Callable[[Type, Type], bool],
    flags: Flags,
    abouts: Mapping[str, str],
    newer: Flags | None = None,
    releases: tuple[str, ...] = ALL,
) -> Iterator[OpSpec]:
    def verify(v: View) -> Fault | None:
        given, wanted = v.type("in"), v.type("out")
        if problem := shapes_differ(v):
            return Fault(problem, code="type-constraint")
        is_same_kind = given.name == wanted.name or _scalar(given) is given
        if not (is_same_kind and fits(_scalar(given), _scalar(wanted))):
            return incompatible(given, wanted)
        return None

    for own, since_when in _by_release(flags, newer):
        for name, about in abouts.items():
            yield OpSpec(
                f"arith.{name}",
                f"$in {own.syntax} attr-dict `:` type($in) `to` type($out)",
                about,
                operands={"in": source},
                results={"out": target},
                attributes=own.attributes,
                effects=PURE,
                verify=verify,
                releases=releases if since_when == ALL else since_when,
            )


def _or_memref(summary: str, test: Callable[[Type], object]) -> TypeRule:
    return TypeRule(summary, lambda type_: test(_scalar(type_)))


_INDEX_CAST: Final = _or_memref(
    "signless-integer-like or memref of signless-integer", c.SIGNLESS_OR_INDEX.test
)._replace(since_23="signless-non-zero-bitwidth-integer-like or memref of signless-integer")
_BITS: Final = _or_memref(
    "signless-integer-or-float-like or memref of signless-integer or float",
    lambda type_: type_.is_signless or type_.is_float,
)._replace(
    since_23="non-zero-bitwidth-signless-integer-or-float-like or "
    "memref of non-zero-bitwidth signless integer or float"
)


def _widens(source: Type, target: Type) -> bool:
    return source.width < target.width


def _narrows(source: Type, target: Type) -> bool:
    return source.width > target.width


def _always(_source: Type, _target: Type) -> bool:
    return True


def _one_is_index(source: Type, target: Type) -> bool:
    return source.is_index != target.is_index


def _comparison(
    name: str, about: str, rule: TypeRule, predicate: AttributeRule, flags: Flags
) -> OpSpec:
    shape = "result type has i1 element type and same shape as operands"
    return OpSpec(
        name,
        f"$predicate `,` $lhs `,` $rhs {flags.syntax} attr-dict `:` type($lhs)",
        about,
        operands={"lhs rhs": rule},
        results={"result": BOOLEANS},
        attributes={"predicate": predicate, **flags.attributes},
        ties=[
            derived("result", "lhs", booleans_like, shape),
            same("lhs rhs", "requires all operands to have the same type"),
        ],
        effects=PURE,
    )


def _with_carry(name: str, about: str, results: str, releases: tuple[str, ...]) -> OpSpec:
    value, carry = results.split()
    return OpSpec(
        name,
        f"$lhs `,` $rhs attr-dict `:` type(${value}) `,` type(${carry})",
        about,
        operands={"lhs rhs": _INTEGERS},
        results={value: _INTEGERS, carry: BOOLEANS},
        ties=[same(f"lhs rhs {value}")],
        effects=PURE,
        releases=releases,
    )


def _wide_product(name: str, about: str) -> OpSpec:
    return OpSpec(
        name,
        "$lhs `,` $rhs attr-dict `:` type($lhs)",
        about,
        operands={"lhs rhs": _INTEGERS},
        results={"low high": _INTEGERS},
        ties=[same("lhs rhs low high")],
        effects=PURE,
    )


def _scaling(name: str, about: str, flags: Flags) -> OpSpec:
    return OpSpec(
        name,
        f"$in `,` $scale {flags.syntax} attr-dict `:` type($in) `,` type($scale) `to` type($out)",
        about,
        operands={"in scale": FLOATS},
        results={"out": FLOATS},
        attributes=flags.attributes,
        effects=PURE,
    )


def _may_be_typed(value: Attribute) -> bool:
    untyped = (Kind.UNIT, Kind.SYMBOL, Kind.TYPE, Kind.ARRAY, Kind.DICTIONARY, Kind.DENSE_ARRAY)
    return value.kind not in untyped


def _constant(v: View) -> str | None:
    type_, value = v.type("result"), v.attribute("value")
    if c.scalar_of(type_).name in ("si", "ui") and (type_.is_integer or v.release in since("23")):
        return "integer return type must be signless"
    if value and value.kind is Kind.STRING:
        return "value must be an integer, float, or elements attribute"
    return None


def _read_select_types(r: "Reading") -> None:
    first = r.cursor.type()
    has_two = r.cursor.accept(",")
    r.set_types("condition", [first if has_two else "i1"])
    r.set_types("result", [r.cursor.type() if has_two else first])


def _print_select_types(p: "Printing") -> None:
    p.write(", ".join([one for one in p.types("condition") if one != "i1"] + p.types("result")))


def _select(v: View) -> str | None:
    condition, result = v.type("condition"), v.type("result")
    if condition.shape is not None and types.differ(condition, booleans_like(result) or condition):
        return "failed to verify that condition is signless i1 or has matching shape"
    return None


DIALECT: Final = Dialect(
    "arith",
    "Arithmetic, comparisons and casts. An integer has no sign: each op says how to read it.",
    ops=[
        OpSpec(
            "arith.constant",
            "attr-dict $value",
            "A number, or a vector or tensor of numbers, that is known before the program runs.",
            results={"result": c.ANY_TYPE},
            attributes={
                "value": AttributeRule("TypedAttr instance", Kind.OTHER, test=_may_be_typed)
            },
            ties=[same("value result")],
            traits=t.CONSTANT,
            effects=PURE,
            verify=_constant,
        ),
        *uniform(
            "arith",
            "lhs rhs",
            _INTEGERS,
            _WRAPS,
            {
                "addi": "Adds two integers, wrapping around on overflow.",
                "subi": "Subtracts the second integer from the first, wrapping around on overflow.",
                "muli": "Multiplies two integers, wrapping around on overflow.",
                "shli": "Shifts an integer's bits to the left, and fills with zeros.",
            },
        ),
        *uniform(
            "arith",
            "lhs rhs",
            _INTEGERS,
            _EXACT,
            {
                "divsi": "Divides signed integers, rounding toward zero.",
                "divui": "Divides unsigned integers, rounding down.",
                "shrsi": "Shifts an integer's bits to the right, and fills with its sign.",
                "shrui": "Shifts an integer's bits to the right, and fills with zeros.",
            },
        ),
        *uniform(
            "arith",
            "lhs rhs",
            _INTEGERS,
            NO_FLAGS,
            {
                "ceildivsi": "Divides signed integers, rounding up.",
                "ceildivui": "Divides unsigned integers, rounding up.",
                "floordivsi": "Divides signed integers, rounding down.",
                "remsi": "The remainder of a signed division. It has the first operand's sign.",
                "remui": "The remainder of an unsigned division.",
                "andi": "The bits that are set in both integers.",
                "ori": "The bits that are set in either integer.",
                "xori": "The bits that are set in just one of two integers.",
                "maxsi": "The greater of two signed integers.",
                "maxui": "The greater of two unsigned integers.",
                "minsi": "The lesser of two signed integers.",
                "minui": "The lesser of two unsigned integers.",
            },
        ),
        *uniform(
            "arith",
            "lhs rhs",
            FLOATS,
            FAST,
            {
                "addf": "Adds two floats.",
                "subf": "Subtracts the second float from the first.",
                "mulf": "Multiplies two floats.",
                "divf": "Divides the first float by the second.",
            },
            ROUNDED + FAST,
        ),
        *uniform(
            "arith",
            "lhs rhs",
            FLOATS,
            FAST,
            {
                "remf": "The remainder of a division of floats. It has the sign of the first.",
                "maximumf": "The greater of two floats, or NaN if either is NaN.",
                "minimumf": "The lesser of two floats, or NaN if either is NaN.",
                "maxnumf": "The greater of two floats. If one is NaN, it is the other.",
                "minnumf": "The lesser of two floats. If one is NaN, it is the other.",
            },
        ),
        *uniform("arith", "operand", FLOATS, FAST, {"negf": "Flips the sign of a float."}),
        OpSpec(
            "arith.flush_denormals",
            f"$operand {FAST.syntax} attr-dict `:` type($result)",
            "Turns a float that is too small to be normal into a zero of the same sign.",
            operands={"operand": FLOATS},
            results={"result": FLOATS},
            attributes=FAST.attributes,
            ties=[same()],
            effects=PURE,
            releases=since("23"),
        ),
        _comparison(
            "arith.cmpi",
            "Compares two integers. A predicate that begins with `s` is signed, with `u` unsigned.",
            _INTEGERS,
            CMPI_PREDICATE,
            NO_FLAGS,
        ),
        _comparison(
            "arith.cmpf",
            """Compares two floats. If either is NaN, a predicate that begins with `o` is false,
            and one that begins with `u` is true.""",
            FLOATS,
            CMPF_PREDICATE,
            FAST,
        ),
        OpSpec(
            "arith.select",
            [
                "$condition `,` $true_value `,` $false_value attr-dict `:`",
                custom(_read_select_types, _print_select_types, "[C,] T"),
            ],
            "Gives its second operand where the condition holds, and else its third.",
            operands={"condition": BOOLEANS, "true_value false_value": c.ANY_TYPE},
            results={"result": c.ANY_TYPE},
            ties=[same("true_value false_value result")],
            effects=PURE,
            verify=_select,
        ),
        _with_carry(
            "arith.addui_extended",
            "Adds unsigned integers, and tells whether that overflowed.",
            "sum overflow",
            ALL,
        ),
        _with_carry(
            "arith.subui_extended",
            "Subtracts unsigned integers, and tells whether that borrowed.",
            "diff borrow",
            since("23"),
        ),
        _wide_product("arith.mulsi_extended", "The low and high halves of a signed product."),
        _wide_product("arith.mului_extended", "The low and high halves of an unsigned product."),
        *_casts(
            _FIXED_WIDTH,
            _FIXED_WIDTH,
            _widens,
            NO_FLAGS,
            {"extsi": "Widens an integer, and fills with its sign."},
        ),
        *_casts(
            _FIXED_WIDTH,
            _FIXED_WIDTH,
            _widens,
            NO_FLAGS,
            {"extui": "Widens an integer, and fills with zeros."},
            _NON_NEGATIVE,
        ),
        *_casts(
            _FIXED_WIDTH,
            _FIXED_WIDTH,
            _narrows,
            _WRAPS,
            {"trunci": "Narrows an integer to its low bits."},
        ),
        *_casts(FLOATS, FLOATS, _widens, _MAYBE_FAST, {"extf": "Widens a float."}),
        *_casts(
            FLOATS,
            FLOATS,
            _narrows,
            ROUNDED + _MAYBE_FAST,
            {"truncf": "Narrows a float, with rounding."},
        ),
        *_casts(
            FLOATS,
            FLOATS,
            lambda source, target: source.width == target.width and source.name != target.name,
            ROUNDED + _MAYBE_FAST,
            {"convertf": "Converts a float to another format of the same width."},
            releases=since("23"),
        ),
        *_casts(
            _FIXED_WIDTH,
            FLOATS,
            _always,
            NO_FLAGS,
            {"sitofp": "Converts a signed integer to a float."},
        ),
        *_casts(
            _FIXED_WIDTH,
            FLOATS,
            _always,
            NO_FLAGS,
            {"uitofp": "Converts an unsigned integer to a float."},
            _NON_NEGATIVE,
        ),
        *_casts(
            FLOATS,
            _FIXED_WIDTH,
            _always,
            NO_FLAGS,
            {
                "fptosi": "Converts a float to a signed integer, rounding toward zero.",
                "fptoui": "Converts a float to an unsigned integer, rounding toward zero.",
            },
        ),
        *_casts(
            _INDEX_CAST,
            _INDEX_CAST,
            _one_is_index,
            NO_FLAGS,
            {"index_cast": "Converts between `index` and a signed integer."},
        ),
        *_casts(
            _INDEX_CAST,
            _INDEX_CAST,
            _one_is_index,
            NO_FLAGS,
            {"index_castui": "Converts between `index` and an unsigned integer."},
            _NON_NEGATIVE,
        ),
        *_casts(
            _BITS,
            _BITS,
            lambda source, target: source.width == target.width,
            NO_FLAGS,
            {"bitcast": "Reads the same bits as another type of that width."},
        ),
        _scaling(
            "arith.scaling_extf", "Widens a float, and multiplies it by a scale.", _MAYBE_FAST
        ),
        _scaling(
            "arith.scaling_truncf",
            "Divides a float by a scale, and narrows it.",
            ROUNDED + _MAYBE_FAST,
        ),
    ],
    attributes={
        "fastmath": enum_attribute(
            {
                "none": "Keeps all of the rules.",
                "reassoc": "Operations may be regrouped.",
                "nnan": "No value is NaN.",
                "ninf": "No value is infinite.",
                "nsz": "The sign of a zero does not matter.",
                "arcp": "A division may become a multiplication by the reciprocal.",
                "contract": "A multiplication and an addition may be fused.",
                "afn": "Functions may be approximated.",
                "fast": "All of the others.",
            },
            "::mlir::arith::FastMathFlags",
            WORDS["fastmath"],
            combines=True,
            record="Arith_FastMathAttr",
        ),
        "overflow": enum_attribute(
            {
                "none": "The result wraps around.",
                "nsw": "A signed overflow gives poison.",
                "nuw": "An unsigned overflow gives poison.",
            },
            "::mlir::arith::IntegerOverflowFlags",
            "Which overflows the compiler may take never to happen.",
            combines=True,
            separator=", ",
            record="Arith_IntegerOverflowAttr",
        ),
    },
    words={
        **WORDS,
        "overflow": "Which overflows the compiler may take never to happen.",
        "exact": "Nothing is rounded away; if it is, the result is poison.",
        "nneg": "The operand is not negative; if it is, the result is poison.",
        "predicate": "Which comparison to make.",
    },
    is_strict=True,
)
