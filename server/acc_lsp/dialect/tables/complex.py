"""Complex numbers."""

from collections.abc import Iterator, Mapping
from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.schema import AttributeSpec, Body, Dialect, OpSpec, derived, same
from acc_lsp.dialect.tables.arith import FAST, WORDS, uniform
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import View
from acc_lsp.syntax.parsed import Kind

_COMPLEX: Final = c.TypeRule(
    "complex type with floating-point elements",
    lambda type_: type_.name == "complex" and type_.element and type_.element.is_float,
    parsed_as="builtin.complex",
)


def _part(type_: Type) -> Type | None:
    return type_.element if type_.name == "complex" else None


def _unary(abouts: Mapping[str, str], result: str = "") -> Iterator[OpSpec]:
    """With `result`, the ops give a float of that name."""
    tie = derived(result, "complex", _part, "complex element type matches result type")
    for name, about in abouts.items():
        yield OpSpec(
            f"complex.{name}",
            f"$complex {FAST.syntax} attr-dict `:` type($complex)",
            about,
            operands={"complex": _COMPLEX},
            results={result: c.FLOAT} if result else {"result": _COMPLEX},
            attributes=FAST.attributes,
            ties=[tie if result else same()],
            effects=PURE,
        )


def _comparison(name: str, about: str) -> OpSpec:
    return OpSpec(
        f"complex.{name}",
        "$lhs `,` $rhs attr-dict `:` type($lhs)",
        about,
        operands={"lhs rhs": _COMPLEX},
        results={"result": c.BOOLEAN},
        ties=[same("lhs rhs")],
        effects=PURE,
    )


def _constant(v: View) -> str | None:
    parts, element = v.model.items("value"), _part(v.type("complex"))
    if len(parts) != 2:
        return "requires 'value' to be a complex constant, represented as array of two values"
    if not all(one.kind in (Kind.INTEGER, Kind.FLOAT, Kind.BOOL) for one in parts):
        return "requires attribute's elements to be float or integer attributes"
    real, imaginary = (one.type or "i1" for one in parts)
    if element and (types.differ(real, element) or types.differ(imaginary, element)):
        return (
            f"requires attribute's element types ('{real}', '{imaginary}') to match the element "
            f"type of the op's return type ('{element}')"
        )
    return None


def _bitcast(v: View) -> str | None:
    source, target = v.type("operand"), v.type("result")
    if not types.differ(source, target):
        return None
    for what, type_ in (("operand", source), ("result", target)):
        if not c.NUMBER.test(type_):
            return f"{what} must be int/float/complex"
    whole, part = (source, _part(target)) if _part(target) else (target, _part(source))
    if part is None or _part(whole):
        return "requires that either input or output has a complex type"
    if part.width * 2 != whole.width:
        return "casting bitwidths do not match"
    return None


DIALECT: Final = Dialect(
    "complex",
    "Arithmetic on complex numbers, each a pair of floats.",
    ops=[
        *uniform(
            "complex",
            "lhs rhs",
            _COMPLEX,
            FAST,
            {
                "add": "Adds two complex numbers.",
                "sub": "Subtracts the second complex number from the first.",
                "mul": "Multiplies two complex numbers.",
                "div": "Divides the first complex number by the second.",
                "pow": "The first complex number to the power of the second.",
                "atan2": "The two-argument arc tangent, for complex numbers.",
            },
        ),
        *_unary(
            {
                "conj": "Flips the sign of the imaginary part.",
                "cos": "The complex cosine.",
                "exp": "e to a complex power.",
                "expm1": "e to a complex power, minus one.",
                "log": "The complex natural logarithm.",
                "log1p": "The natural logarithm of one plus a complex number.",
                "neg": "Flips the signs of both parts.",
                "rsqrt": "One over the complex square root.",
                "sign": "The number of magnitude one that has the same angle; zero for zero.",
                "sin": "The complex sine.",
                "sqrt": "The complex square root.",
                "tan": "The complex tangent.",
                "tanh": "The complex hyperbolic tangent.",
            }
        ),
        *_unary(
            {"abs": "The distance from zero.", "angle": "The angle to the real axis."}, "result"
        ),
        *_unary({"re": "The real part."}, "real"),
        *_unary({"im": "The imaginary part."}, "imaginary"),
        _comparison("eq", "Whether both parts are equal."),
        _comparison("neq", "Whether either part differs."),
        OpSpec(
            "complex.powi",
            f"$lhs `,` $rhs {FAST.syntax} attr-dict `:` type($result) `,` type($rhs)",
            "A complex number to the power of an integer.",
            operands={"lhs": _COMPLEX, "rhs": c.SIGNLESS},
            results={"result": _COMPLEX},
            attributes=FAST.attributes,
            ties=[same("lhs result")],
            effects=PURE,
        ),
        OpSpec(
            "complex.create",
            "$real `,` $imaginary attr-dict `:` type($complex)",
            "Makes a complex number from its real and imaginary parts.",
            operands={"real imaginary": c.FLOAT},
            results={"complex": _COMPLEX},
            ties=[
                same("real imaginary"),
                derived("real", "complex", _part, "complex element type matches real operand type"),
            ],
            effects=PURE,
        ),
        OpSpec(
            "complex.constant",
            "$value attr-dict `:` type($complex)",
            "A complex number that is known before the program runs, as `[real, imaginary]`.",
            results={"complex": c.COMPLEX},
            attributes={"value": c.ARRAY},
            effects=PURE,
            verify=_constant,
        ),
        OpSpec(
            "complex.bitcast",
            "$operand attr-dict `:` type($operand) `to` type($result)",
            "Reads the bits of a complex number as one integer or float, or the reverse.",
            operands={"operand": c.ANY_TYPE},
            results={"result": c.ANY_TYPE},
            effects=PURE,
            verify=_bitcast,
        ),
    ],
    attributes={"number": AttributeSpec(Body.UNCHECKED, about="A complex number.")},
    words=WORDS,
)
