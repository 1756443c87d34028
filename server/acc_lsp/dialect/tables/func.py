"""Functions and calls. `checks.ir.functions` holds calls and returns against signatures."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.hooks import function
from acc_lsp.dialect.schema import Dialect, Form, OpSpec, derived, moved
from acc_lsp.dialect.verifying import View

_PARAMETERS: Final = {"arg_attrs? res_attrs?": c.DICTIONARIES}
_ON_CALLS: Final = [
    moved(name, c.DICTIONARIES, Form.ASSIGNED) for name in ("arg_attrs", "res_attrs")
]


def _function(v: View) -> str | None:
    type_ = v.type("function_type")
    for name, what, count in (
        ("arg_attrs", "argument", len(type_.inputs)),
        ("res_attrs", "result", len(type_.results)),
    ):
        given = v.model.items(name)
        if v.has(name) and len(given) != count:
            return (
                f"expects {what} attribute array to have the same number of elements as the "
                f"number of function {what}s, got {len(given)}, but expected {count}"
            )
        if any(key.isidentifier() for one in given for key in one.entries):
            return f"{what}s may only have dialect attributes"
    return None


def _constant(v: View) -> str | None:
    found = v.symbol("value")
    if found is None or found.name != "func.func":
        return f"reference to undefined function '{v.string('value')}'"
    if types.differ(found.type("function_type"), v.type("result")):
        return "reference to function with mismatched type"
    return None


DIALECT: Final = Dialect(
    "func",
    "Functions, and calls of them.",
    ops=[
        OpSpec(
            "func.func",
            [function()],
            """Defines a function or, without a body, declares one. The body sees no value from
            outside.""",
            attributes={
                "sym_name": c.SYMBOL_NAME,
                "function_type": c.FUNCTION_TYPE,
                "sym_visibility?": c.STRING,
                **_PARAMETERS,
                "no_inline?": c.UNIT,
            },
            regions={"body": c.ANY_REGION},
            traits=t.ISOLATED | t.SYMBOL | t.FUNCTION | t.ORDERED | t.NEEDS_TERMINATOR,
            verify=_function,
        ),
        OpSpec(
            "func.call",
            [
                "$callee `(` $operands `)`",
                [*_ON_CALLS, moved("no_inline")],
                "attr-dict `:` functional-type($operands, results)",
            ],
            "Calls a `func.func` of the same module by its name.",
            operands={"operands*": c.ANY_TYPE},
            results={"results*": c.ANY_TYPE},
            attributes={"callee": c.FLAT_SYMBOL},
            traits=t.CALL,
            effects=Effects(calls="callee", arguments="operands"),
        ),
        OpSpec(
            "func.call_indirect",
            ["$callee `(` $callee_operands `)`", _ON_CALLS, "attr-dict `:` type($callee)"],
            "Calls the function that a value holds, such as the result of `func.constant`.",
            operands={
                "callee": c.FUNCTION._replace(parsed_as="builtin.function"),
                "callee_operands*": c.ANY_TYPE,
            },
            results={"results*": c.ANY_TYPE},
            ties=[
                derived(
                    "callee_operands",
                    "callee",
                    lambda type_: type_["inputs"],
                    "callee input types match argument types",
                ),
                derived(
                    "results",
                    "callee",
                    lambda type_: type_["results"],
                    "callee result types match result types",
                ),
            ],
            traits=t.CALL,
            effects=Effects(calls="callee", arguments="callee_operands"),
        ),
        OpSpec(
            "func.constant",
            "attr-dict $value `:` type($result)",
            "Gives a function as a value, to pass on or to call indirectly.",
            results={"result": c.ANY_TYPE},
            attributes={"value": c.FLAT_SYMBOL},
            effects=Effects(address_of="value"),
            verify_around=_constant,
        ),
        OpSpec(
            "func.return",
            "attr-dict ($operands^ `:` type($operands))?",
            "Leaves the function, with a value for each of its results.",
            operands={"operands*": c.ANY_TYPE},
            traits=t.TERMINATOR,
            parents="func.func",
            effects=PURE,
        ),
    ],
    words={
        "arg_attrs": "A dictionary for each argument.",
        "res_attrs": "A dictionary for each result.",
        "callee": "The function to call.",
        "function_type": "The types of the arguments and of the results.",
        "no_inline": "The inliner must leave this alone.",
        "sym_name": "The name by which other ops refer to it.",
        "sym_visibility": "`private` if only this module may use it; `nested`; or `public`.",
    },
    all_attributes=False,
    is_strict=True,
)
