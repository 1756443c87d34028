"""MLIR's own two ops."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import Effects
from acc_lsp.dialect.schema import Dialect, OpSpec
from acc_lsp.dialect.verifying import View
from acc_lsp.syntax.parsed import Kind


def _module(v: View) -> str | None:
    for name, value in v.model.attributes.items():
        is_plain = name.isidentifier() and value.kind is not Kind.ALIAS
        if is_plain and name not in v.model.spec.attributes:
            return f"can only contain attributes with dialect-prefixed names, found: '{name}'"
    return None


DIALECT: Final = Dialect(
    "builtin",
    "What every MLIR program has.",
    ops=[
        OpSpec(
            "builtin.module",
            "($sym_name^)? attr-dict-with-keyword $bodyRegion",
            "Holds functions, globals and other symbols, each with a name of its own.",
            attributes={"sym_name?": c.SYMBOL_NAME, "sym_visibility?": c.STRING},
            regions={"bodyRegion": c.ONE_BLOCK},
            traits=t.ISOLATED | t.SYMBOL_TABLE | t.SINGLE_BLOCK | t.NO_REGION_ARGUMENTS,
            verify=_module,
        ),
        OpSpec(
            "builtin.unrealized_conversion_cast",
            "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
            """Stands for a conversion between types while a lowering is half done. A later pass
            must cancel it against its inverse.""",
            operands={"inputs*": c.ANY_TYPE},
            results={"outputs*": c.ANY_TYPE},
            effects=Effects(views="inputs"),
            example="builtin.unrealized_conversion_cast %«input» : «index» to «i64»",
            verify=lambda v: (
                None if v.result_types else "expected at least one result for cast operation"
            ),
        ),
    ],
    all_types=False,
    all_attributes=False,
)
