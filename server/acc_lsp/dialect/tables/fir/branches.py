"""FIR's ops that call, and that branch between blocks."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import hooks
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import OpSpec, custom, moved
from acc_lsp.dialect.tables.arith import FASTMATH
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.cursor import function_type_text
from acc_lsp.syntax.parsed import Attribute, Kind, Signature

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_COMPARED: Final = {"fir.point": 1, "fir.lower": 1, "fir.upper": 1, "fir.interval": 2}
"""How many values follow each kind of case."""
_CALL_FLAGS: Final = (
    "(`proc_attrs` `` $procedure_attrs^)? (`fastmath` `` $fastmath^)? attr-dict `:`"
)


def _read_callee(reading: "Reading") -> None:
    cursor = reading.cursor
    if cursor.token.startswith("%"):
        reading.add("args", [cursor.use()])
    else:
        reading.syntax("$callee")
    cursor.expect("(", " in operand list")
    reading.add("args", cursor.uses())
    cursor.expect(")", " in operand list")


def _print_callee(printing: "Printing") -> None:
    names = [operand.name for operand in printing.operands("args")]
    callee = names.pop(0) if names and not printing.has("callee") else printing.text("callee")
    printing.write(f"{callee}({', '.join(names)})")


def _read_call_type(reading: "Reading") -> None:
    first = reading.cursor.index
    signature, _ = hooks.read_signature(reading)
    callee = () if "callee" in reading.model.attributes else (function_type_text(signature),)
    reading.set_types("args", callee + signature.inputs, reading.cursor.since(first))
    reading.set_types("results", signature.results)


def _print_call_type(printing: "Printing") -> None:
    inputs = printing.types("args")[0 if printing.has("callee") else 1 :]
    printing.write(function_type_text(Signature(tuple(inputs), tuple(printing.types("results")))))


def _read_cases(reading: "Reading") -> None:
    cursor = reading.cursor
    reading.set_types("selector", selector := [cursor.type()])
    first = cursor.index
    tags, compared, passed = [], [], []
    cursor.expect("[")
    for _ in cursor.commas():
        tags.append(cursor.attribute())
        cursor.expect(",")
        compared.append(_COMPARED.get(tags[-1].type, 0) * (reading.spec.name == "fir.select_case"))
        for _ in range(compared[-1]):
            reading.add("compareArgs", [cursor.use()])
            cursor.expect(",")
        reading.successor("targets")
        arguments = []
        if cursor.accept("("):
            arguments = cursor.typed_uses()
            cursor.expect(")", " to close argument list")
        reading.add("targetArgs", arguments)
        passed.append(len(arguments))
    cursor.expect("]")
    reading.set_types("compareArgs", selector * sum(compared))
    reading.set("case_tags", cursor.array(cursor.since(first), tags))
    if reading.spec.name == "fir.select_case":
        reading.dense("compare_operand_offsets", compared, "i32")
    reading.dense("target_operand_offsets", passed, "i32")


def _print_cases(printing: "Printing") -> None:
    tags, passed = map(printing.attribute, ("case_tags", "target_operand_offsets"))
    printing.attribute("compare_operand_offsets")
    compared, arguments = printing.operands("compareArgs"), printing.operands("targetArgs")
    cases: list[str] = []
    columns = (attribute.items if attribute else [] for attribute in (tags, passed))
    for target, tag, size in zip(printing.successors("targets"), *columns, strict=False):
        count, given = _COMPARED.get(tag.type, 0), arguments[: size.integer or 0]
        cases += [printing.source(tag), *(value.name for value in compared[:count]), target]
        if given:
            cases[-1] += f"({printing.typed(given)})"
        compared, arguments = compared[count:], arguments[len(given) :]
    printing.write(f"{printing.types('selector')[0]} [{', '.join(cases)}]")


def _switch(
    name: str,
    about: str,
    selector_problem: Callable[[Type], str | None],
    fits: Callable[[Attribute], bool],
    wrong_case: str,
    example: str = "«i32» [«1»",
) -> OpSpec:
    def verify(view: View) -> Fault | None:
        if problem := selector_problem(view.type("selector")):
            return Fault(problem, at="selector")
        tags = view.attribute("case_tags")
        cases = tags.items if tags else []
        if name == "fir.select_type" and any(tag.kind is Kind.UNIT for tag in cases[:-1]):
            return Fault("default must be the last attribute", at="case_tags")
        if not all(tag.kind in (Kind.UNIT, Kind.ALIAS) or fits(tag) for tag in cases):
            return Fault(wrong_case, at="case_tags")
        return None

    shown = "T [case, ^block[(%v : T)], ..., unit, ^default]"
    return OpSpec(
        name,
        ["$selector `:`", custom(_read_cases, _print_cases, shown), "attr-dict"],
        about,
        operands={"selector compareArgs* targetArgs*": c.ANY_TYPE},
        successors="targets*",
        traits=t.TERMINATOR,
        effects=Effects(branches=("targetArgs/target_operand_offsets",), condition="selector"),
        verify=verify,
        example=f"{name} %«selector» : {example}, ^«case», unit, ^«default»]",
    )


def _integer_selector(type_: Type) -> str | None:
    return None if q.is_integer(type_) else "must be an integer"


def _case_selector(type_: Type) -> str | None:
    fits = q.is_integer(type_) or type_.name in (q.CHAR, q.LOGICAL)
    return None if fits else "must be an integer, character, or logical"


def _type_selector(type_: Type) -> str | None:
    if type_.name not in q.DESCRIPTORS:
        return "must be a fir.class or fir.box type"
    is_fixed = type_.name == q.BOX and str(type_.element) != "none"
    return "selector must be polymorphic" if is_fixed else None


def _is_number(tag: Attribute) -> bool:
    return tag.kind in (Kind.INTEGER, Kind.BOOL)


def _dispatch(view: View) -> str | None:
    position, arguments = view.integer("pass_arg_pos"), view.types("args")
    if position is None or not arguments:
        return None
    if not 0 <= position < len(arguments):
        return "pass_arg_pos must be smaller than the number of operands"
    is_polymorphic = q.is_polymorphic(arguments[position])
    return None if is_polymorphic else "pass_arg_pos must be a polymorphic operand"


_SIGNATURE: Final = {"arg_attrs? res_attrs?": c.DICTIONARIES, "procedure_attrs?": r.PROCEDURE_FLAGS}

OPS: Final = [
    OpSpec(
        "fir.call",
        [
            custom(_read_callee, _print_callee, "@callee(%a, ...) | %callee(%a, ...)"),
            _CALL_FLAGS,
            custom(_read_call_type, _print_call_type, "(T, ...) -> U"),
        ],
        "Calls a procedure by its name, or through a value of function type.",
        operands={"args*": c.ANY_TYPE},
        results={"results*": c.ANY_TYPE},
        attributes={
            "callee?": c.SYMBOL,
            **_SIGNATURE,
            "inline_attr?": c.enum("fir.inline_attrs", "Fortran inline attributes"),
            "accessGroups?": r.ACCESS_GROUPS,
            "fastmath?": FASTMATH,
        },
        traits=t.CALL,
        effects=Effects(calls="callee", arguments="args"),
        example="fir.call @«callee»() : () -> ()",
    ),
    OpSpec(
        "fir.dispatch",
        [
            "$method `(` $object `:` type($object) `)` (` ` `(` $args^ `:` type($args) `)`)?",
            "(`->` type($results)^)? (`proc_attrs` $procedure_attrs^)?",
            [
                moved("pass_arg_pos", c.I32),
                moved("arg_attrs", c.DICTIONARIES),
                moved("res_attrs", c.DICTIONARIES),
            ],
            "attr-dict",
        ],
        "Calls the procedure that an object's dynamic type binds to a name.",
        operands={"object": c.named("Class type", q.CLASS), "args*": c.ANY_TYPE},
        results={"results*": c.ANY_TYPE},
        attributes={"method": c.STRING, **_SIGNATURE},
        verify=_dispatch,
        words={"pass_arg_pos": "Which of the arguments is the object, counted from 0."},
    ),
    _switch(
        "fir.select",
        "Branches to the block that is listed for an integer's value.",
        _integer_selector,
        _is_number,
        "invalid case alternative",
    ),
    _switch(
        "fir.select_rank",
        "Branches to the block that is listed for a rank.",
        _integer_selector,
        _is_number,
        "invalid case alternative",
    ),
    _switch(
        "fir.select_case",
        "`SELECT CASE`: branches to the block of the first value or range that the selector is in.",
        _case_selector,
        lambda tag: tag.type in _COMPARED,
        "incorrect select case attribute type",
        "«i32» [#fir.point, %«value»",
    ),
    _switch(
        "fir.select_type",
        "`SELECT TYPE`: branches to the block that is listed for an object's dynamic type.",
        _type_selector,
        lambda tag: tag.type in ("fir.type_is", "fir.class_is"),
        "invalid type-case alternative",
        "«!fir.class<none>» [#fir.type_is<«i32»>",
    ),
    OpSpec(
        "fir.unreachable",
        "attr-dict",
        "Ends a block that is never left, such as after `STOP`.",
        traits=t.TERMINATOR,
        effects=PURE,
    ),
    OpSpec(
        "fir.end",
        None,
        "Ends a region that yields nothing. Custom form leaves it out.",
        traits=t.TERMINATOR,
        effects=PURE,
    ),
]
