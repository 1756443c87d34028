"""HLFIR's ops for array and string values, which have no memory of their own."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import OpSpec, same
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.tables.hlfir import rules as h
from acc_lsp.dialect.verifying import View

ELEMENTAL: Final = f"$shape (`mold` $mold^)? {r.TYPE_PARAMETERS} (`unordered` $unordered^)?"
_PREDICATES: Final = c.integer_enum("eq ne slt sle sgt sge ult ule ugt uge")


def _elemental(view: View) -> str | None:
    if view.has("mold") != h.is_polymorphic(view.type("result")):
        return "result must be polymorphic when mold is present and vice versa"
    return None


def _eval_in_mem(view: View) -> str | None:
    result = view.type("result")
    if (q.rank(view.type("shape")) if view.has("shape") else 0) != q.rank(result):
        return "`shape` rank must match the result rank"
    return h.length_problem(view, h.element(result))


def _destroy(view: View) -> str | None:
    expression = view.type("expr")
    is_finalizable = h.element(expression).name == q.RECORD or h.is_polymorphic(expression)
    if view.has("finalize") and not is_finalizable:
        return "the element type must be finalizable, when 'finalize' is set"
    return None


def _shape_of(view: View) -> str | None:
    rank = q.rank(view.type("expr"))
    if not rank:
        return "cannot get the shape of a shape-less expression"
    return None if rank == q.rank(view.type("result")) else "result rank and expr rank do not match"


def _get_extent(view: View) -> str | None:
    is_inside = 0 <= (view.integer("dim") or 0) < q.rank(view.type("shape"))
    return None if is_inside else "dimension index out of bounds"


def _has_mixed_kinds(strings: list[types.Type]) -> bool:
    return len({h.element(type_)["kind"] for type_ in strings}) > 1


def _joins_strings(view: View) -> str | None:
    if view.count("strings") < 2:
        return "must be provided at least two string operands"
    if _has_mixed_kinds([*view.types("strings"), view.type("result")]):
        return "strings must have the same KIND as the result type"
    return None


def _compares_strings(view: View) -> str | None:
    if _has_mixed_kinds(view.operand_types[:2]):
        return "character arguments must have the same KIND"
    is_unsigned = _PREDICATES.cases[view.integer("predicate") or 0].startswith("u")
    return "expected signed predicate" if is_unsigned else None


_EXPRESSION: Final = {"result": h.EXPRESSION}
_STRING: Final = {"result": h.STRING_VALUE}

OPS: Final = [
    OpSpec(
        "hlfir.elemental",
        f"{ELEMENTAL} {r.CONVERSION} $region",
        """An array value, whose region computes the element at any indices. These count from 1,
        and are the region's arguments.""",
        operands={"shape": r.SHAPE, "mold?": h.POLYMORPHIC, "typeparams*": r.INTEGER},
        results=_EXPRESSION,
        attributes={"unordered?": c.UNIT},
        regions={"region": c.ONE_BLOCK},
        traits=t.ORDERED | t.NEEDS_TERMINATOR,
        effects=PURE,
        verify=_elemental,
        words={"mold": "The object whose dynamic type the result has."},
    ),
    OpSpec(
        "hlfir.yield_element",
        "$element_value attr-dict `:` type($element_value)",
        "Ends the region of an `hlfir.elemental` with the element's value.",
        operands={"element_value": c.ANY_TYPE},
        traits=t.TERMINATOR,
        parents="hlfir.elemental",
        effects=PURE,
    ),
    OpSpec(
        "hlfir.eval_in_mem",
        f"(`shape` $shape^)? {r.TYPE_PARAMETERS} {r.CONVERSION} $body",
        "A value that its region computes by writing to the address that it is given.",
        operands={"shape?": r.EXTENTS, "typeparams*": r.INTEGER},
        results=_EXPRESSION,
        regions={"body": c.ONE_BLOCK},
        traits=t.ORDERED,
        implicit_terminator="fir.end",
        effects=PURE,
        verify=_eval_in_mem,
    ),
    OpSpec(
        "hlfir.apply",
        f"$expr `,` $indices {r.TYPE_PARAMETERS} {r.CONVERSION}",
        "Gives an element of an array value. The indices count from 1.",
        operands={"expr": h.EXPRESSION, "indices*": c.INDEX, "typeparams*": r.INTEGER},
        results={"element_value": h.VALUE},
        effects=PURE,
    ),
    OpSpec(
        "hlfir.as_expr",
        f"$var (`move` $must_free^)? {r.CONVERSION}",
        "Gives the value that a variable has now.",
        operands={"var": h.VARIABLE, "must_free?": c.BOOLEAN},
        results=_EXPRESSION,
        effects=Effects(reads="var"),
        words={"move": "The value takes over the memory. The operand says whether to free it."},
    ),
    OpSpec(
        "hlfir.no_reassoc",
        "$val attr-dict `:` type($val)",
        "Keeps Fortran's parentheses: arithmetic may not be regrouped across this value.",
        operands={"val": h.ENTITY},
        results={"result": h.ENTITY},
        ties=[same()],
        effects=Effects(views="val"),
    ),
    OpSpec(
        "hlfir.destroy",
        "$expr (`finalize` $finalize^)? attr-dict `:` type($expr)",
        "Marks the last use of a value, where any memory that it came to need is freed.",
        operands={"expr": h.EXPRESSION},
        attributes={"finalize?": c.UNIT},
        effects=PURE,
        verify=_destroy,
        words={"finalize": "The type's final procedure is called first."},
    ),
    OpSpec(
        "hlfir.shape_of",
        f"$expr {r.CONVERSION}",
        "Gives the shape of an array value, without computing the value.",
        operands={"expr": h.EXPRESSION},
        results={"result": r.EXTENTS},
        effects=PURE,
        verify=_shape_of,
    ),
    OpSpec(
        "hlfir.get_extent",
        f"$shape {r.CONVERSION}",
        "Gives one extent of a shape.",
        operands={"shape": r.EXTENTS},
        results={"result": c.INDEX},
        attributes={"dim": c.INDEX_ATTRIBUTE},
        effects=PURE,
        verify=_get_extent,
        words={"dim": "Which dimension, counted from 0."},
    ),
    OpSpec(
        "hlfir.get_length",
        f"$expr {r.CONVERSION}",
        "Gives the length of a string value, without computing the value.",
        operands={"expr": h.TEXT_VALUE},
        results={"result": c.INDEX},
        effects=PURE,
    ),
    OpSpec(
        "hlfir.set_length",
        f"$string `len` $length {r.CONVERSION}",
        "Cuts a string to a length, or pads it with blanks.",
        operands={"string": h.STRING, "length": r.INTEGER},
        results=_STRING,
        effects=Effects(reads="string"),
    ),
    OpSpec(
        "hlfir.concat",
        f"$strings `len` $length {r.CONVERSION}",
        "Fortran's `//`: joins strings, whose lengths add up to the given one.",
        operands={"strings*": h.STRING, "length": r.INTEGER},
        results=_STRING,
        effects=Effects(reads="strings"),
        verify=_joins_strings,
    ),
    OpSpec(
        "hlfir.char_extremum",
        f"$predicate `,` $strings {r.CONVERSION}",
        "`MIN` or `MAX` of strings.",
        operands={"strings*": h.STRING},
        results=_STRING,
        attributes={"predicate": c.integer_enum("min max", type_="i32")},
        effects=Effects(reads="strings"),
        verify=_joins_strings,
    ),
    OpSpec(
        "hlfir.char_trim",
        f"$chr {r.CONVERSION}",
        "`TRIM`: a string without its trailing blanks.",
        operands={"chr": h.STRING},
        results=_STRING,
        effects=Effects(reads="chr"),
    ),
    OpSpec(
        "hlfir.cmpchar",
        f"$predicate $lchr $rchr {r.CONVERSION}",
        "Compares two strings, as if the shorter were padded with blanks.",
        operands={"lchr rchr": h.STRING},
        results={"result": c.BOOLEAN},
        attributes={"predicate": _PREDICATES},
        effects=Effects(reads="lchr rchr"),
        verify=_compares_strings,
    ),
    OpSpec(
        "hlfir.index",
        f"$substr `in` $str (`back` $back^)? {r.CONVERSION}",
        "`INDEX`: the position of one string in another, or 0.",
        operands={"substr str": h.STRING, "back?": h.FLAG},
        results={"result": r.INTEGER},
        effects=Effects(reads="substr str"),
        verify=_compares_strings,
    ),
]
