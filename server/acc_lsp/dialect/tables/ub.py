"""Undefined behaviour."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.schema import AttributeSpec, Body, Dialect, OpSpec

DIALECT: Final = Dialect(
    "ub",
    "Values and places that a right program never relies on.",
    ops=[
        OpSpec(
            "ub.poison",
            "attr-dict (`<` $value^ `>`)? `:` type($result)",
            "A value that may be passed around, but whose use is undefined.",
            results={"result": c.ANY_TYPE},
            attributes={"value?": c.enum("", "PoisonAttrInterface instance")},
            effects=PURE,
        ),
        OpSpec(
            "ub.unreachable",
            "attr-dict",
            "Ends a block that never runs.",
            traits=t.TERMINATOR,
            effects=PURE,
        ),
    ],
    attributes={"poison": AttributeSpec(Body.UNCHECKED, about="A value that is wholly poison.")},
)
