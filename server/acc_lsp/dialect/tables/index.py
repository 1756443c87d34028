"""Arithmetic on `index`, whose width is the target's."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.schema import Body, Dialect, OpSpec, enum_attribute
from acc_lsp.dialect.tables.arith import CMPI_PREDICATE, incompatible
from acc_lsp.dialect.verifying import Fault, View

_BINARY: Final = {
    "add": "Adds two indices.",
    "sub": "Subtracts the second index from the first.",
    "mul": "Multiplies two indices.",
    "divs": "Divides signed indices, rounding toward zero.",
    "divu": "Divides unsigned indices, rounding down.",
    "ceildivs": "Divides signed indices, rounding up.",
    "ceildivu": "Divides unsigned indices, rounding up.",
    "floordivs": "Divides signed indices, rounding down.",
    "rems": "The remainder of a signed division of indices.",
    "remu": "The remainder of an unsigned division of indices.",
    "maxs": "The greater of two signed indices.",
    "maxu": "The greater of two unsigned indices.",
    "mins": "The lesser of two signed indices.",
    "minu": "The lesser of two unsigned indices.",
    "shl": "Shifts an index's bits to the left.",
    "shrs": "Shifts an index's bits to the right, and fills with its sign.",
    "shru": "Shifts an index's bits to the right, and fills with zeros.",
    "and": "The bits that are set in both indices.",
    "or": "The bits that are set in either index.",
    "xor": "The bits that are set in just one of two indices.",
}
_CASTS: Final = {
    "casts": "Converts between `index` and an integer, and widens with the sign.",
    "castu": "Converts between `index` and an integer, and widens with zeros.",
}
_TWO: Final = {"lhs rhs": c.INDEX}
_RESULT: Final = {"result": c.INDEX}


def _cast(v: View) -> Fault | None:
    source, target = v.type("input"), v.type("output")
    return incompatible(source, target) if source.is_index == target.is_index else None


DIALECT: Final = Dialect(
    "index",
    "Arithmetic on `index` values that is right for a target of 32 or of 64 bits.",
    ops=[
        *(
            OpSpec(
                f"index.{name}",
                "$lhs `,` $rhs attr-dict",
                about,
                operands=_TWO,
                results=_RESULT,
                effects=PURE,
            )
            for name, about in _BINARY.items()
        ),
        *(
            OpSpec(
                f"index.{name}",
                "$input attr-dict `:` type($input) `to` type($output)",
                about,
                operands={"input": c.INTEGER},
                results={"output": c.INTEGER},
                effects=PURE,
                verify=_cast,
            )
            for name, about in _CASTS.items()
        ),
        OpSpec(
            "index.cmp",
            "$pred `(` $lhs `,` $rhs `)` attr-dict",
            "Compares two indices. A predicate that begins with `s` is signed, with `u` unsigned.",
            operands=_TWO,
            results={"result": c.BOOLEAN},
            attributes={"pred": c.enum("index.cmp_predicate", "index comparison predicate kind")},
            effects=PURE,
        ),
        OpSpec(
            "index.constant",
            "attr-dict $value",
            "An index that is known before the program runs.",
            results=_RESULT,
            attributes={"value": c.INDEX_ATTRIBUTE},
            traits=t.CONSTANT,
            effects=PURE,
        ),
        OpSpec(
            "index.bool.constant",
            "attr-dict $value",
            "`true` or `false`, as a value.",
            results={"result": c.BOOLEAN},
            attributes={"value": c.BOOL},
            traits=t.CONSTANT,
            effects=PURE,
        ),
        OpSpec(
            "index.sizeof",
            "attr-dict",
            "How many bits an index has on the target.",
            results=_RESULT,
            effects=PURE,
        ),
    ],
    attributes={
        "cmp_predicate": enum_attribute(
            " ".join(CMPI_PREDICATE.cases),
            "::mlir::index::IndexCmpPredicate",
            "Which comparison to make.",
            Body.SPACED_CASE,
            record="IndexCmpPredicateAttr",
        )
    },
)
