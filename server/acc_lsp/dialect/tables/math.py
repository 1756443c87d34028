"""The functions of a mathematics library."""

from typing import Final

from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.schema import Dialect, Form, OpSpec, derived, moved, same
from acc_lsp.dialect.tables.arith import (
    BOOLEANS,
    FAST,
    FASTMATH,
    FLOATS,
    INTEGERS,
    NO_FLAGS,
    ROUNDED,
    WORDS,
    booleans_like,
    shapes_differ,
    uniform,
)


def _test(name: str, about: str) -> OpSpec:
    shape = "result type has i1 element type and same shape as operands"
    return OpSpec(
        f"math.{name}",
        [
            "$operand",
            moved("fastmath", FASTMATH, Form.BARE_ATTRIBUTE),
            "attr-dict `:` type($operand)",
        ],
        about,
        operands={"operand": FLOATS},
        results={"result": BOOLEANS},
        ties=[derived("result", "operand", booleans_like, shape)],
        effects=PURE,
    )


DIALECT: Final = Dialect(
    "math",
    "Roots, powers, logarithms, trigonometry and the like. Angles are in radians.",
    ops=[
        *uniform(
            "math",
            "operand",
            FLOATS,
            FAST,
            {
                "absf": "A float without its sign.",
                "acos": "The angle that has this cosine.",
                "acosh": "The inverse of the hyperbolic cosine.",
                "asin": "The angle that has this sine.",
                "asinh": "The inverse of the hyperbolic sine.",
                "atan": "The angle that has this tangent.",
                "atanh": "The inverse of the hyperbolic tangent.",
                "cbrt": "The cube root.",
                "ceil": "Rounds a float up to a whole number.",
                "cos": "The cosine.",
                "cosh": "The hyperbolic cosine.",
                "erf": "The error function.",
                "erfc": "One minus the error function.",
                "exp": "e to this power.",
                "exp2": "2 to this power.",
                "expm1": "e to this power, minus one. It stays precise near zero.",
                "floor": "Rounds a float down to a whole number.",
                "log": "The natural logarithm.",
                "log10": "The logarithm to base 10.",
                "log1p": "The natural logarithm of one plus the operand; precise near zero.",
                "log2": "The logarithm to base 2.",
                "round": "Rounds to the nearest whole number, and a half away from zero.",
                "roundeven": "Rounds to the nearest whole number, and a half to the even one.",
                "rsqrt": "One over the square root.",
                "sin": "The sine.",
                "sinh": "The hyperbolic sine.",
                "sqrt": "The square root.",
                "tan": "The tangent.",
                "tanh": "The hyperbolic tangent.",
                "trunc": "Rounds a float toward zero, to a whole number.",
            },
        ),
        *uniform(
            "math",
            "lhs rhs",
            FLOATS,
            FAST,
            {
                "atan2": "The angle of the point at y, the first operand, and x, the second.",
                "copysign": "The first float, with the sign of the second.",
                "powf": "The first float to the power of the second.",
            },
        ),
        *uniform(
            "math",
            "a b c",
            FLOATS,
            FAST,
            {"fma": "`a * b + c`, rounded only once."},
            ROUNDED + FAST,
        ),
        *uniform(
            "math",
            "operand",
            INTEGERS,
            NO_FLAGS,
            {
                "absi": "A signed integer without its sign.",
                "ctlz": "How many zero bits stand above the highest set bit.",
                "cttz": "How many zero bits stand below the lowest set bit.",
                "ctpop": "How many bits are set.",
            },
        ),
        *uniform(
            "math",
            "lhs rhs",
            INTEGERS,
            NO_FLAGS,
            {"ipowi": "The first signed integer to the power of the second."},
        ),
        OpSpec(
            "math.fpowi",
            f"$lhs `,` $rhs {FAST.syntax} attr-dict `:` type($lhs) `,` type($rhs)",
            "A float to the power of a signed integer.",
            operands={"lhs": FLOATS, "rhs": INTEGERS},
            results={"result": FLOATS},
            attributes=FAST.attributes,
            ties=[same("lhs result")],
            effects=PURE,
            verify=shapes_differ,
        ),
        OpSpec(
            "math.clampf",
            f"$value `to` ` ` `[` $min `,` $max `]` {FAST.syntax} attr-dict `:` type($result)",
            "The float nearest to the first that lies between two limits.",
            operands={"value min max": FLOATS},
            results={"result": FLOATS},
            attributes=FAST.attributes,
            ties=[same()],
            effects=PURE,
        ),
        OpSpec(
            "math.sincos",
            f"$operand {FAST.syntax} attr-dict `:` type($operand)",
            "The sine and the cosine of one angle.",
            operands={"operand": FLOATS},
            results={"sin cos": FLOATS},
            attributes=FAST.attributes,
            ties=[same("operand sin cos")],
            effects=PURE,
        ),
        _test("isfinite", "Whether a float is neither infinite nor NaN."),
        _test("isinf", "Whether a float is infinite, with either sign."),
        _test("isnan", "Whether a float is NaN."),
        _test("isnormal", "Whether a float is finite, and neither zero nor subnormal."),
    ],
    words=WORDS,
    is_strict=True,
)
