"""HLFIR's ops for `FORALL`, `WHERE` and other assignments whose order of evaluation matters."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.schema import OpSpec, custom
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.tables.hlfir import rules as h
from acc_lsp.dialect.tables.hlfir.expressions import ELEMENTAL
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_YIELD: Final = "hlfir.yield"
_IN_TREE: Final = frozenset(
    f"hlfir.{name}"
    for name in ("forall", "forall_index", "forall_mask", "where", "elsewhere", "region_assign")
)


def _read_argument(reading: "Reading") -> None:
    reading.cursor.expect("(")
    reading.cursor.typed_argument()
    reading.cursor.expect(")")


def _print_index(printing: "Printing") -> None:
    for index in printing.arguments(region="body"):
        printing.write(f"({index.name}: {index.type})")


def _read_defined_assignment(reading: "Reading") -> None:
    if reading.cursor.accept("user_defined_assign"):
        _read_argument(reading)
        reading.cursor.expect("to")
        _read_argument(reading)
        reading.region("user_defined_assignment")


def _print_defined_assignment(printing: "Printing") -> None:
    if printing.has("user_defined_assignment"):
        sides = printing.arguments(region="user_defined_assignment")
        printing.write("user_defined_assign " + " to ".join(f"({a.name}: {a.type})" for a in sides))
        printing.region("user_defined_assignment")


def _last(view: View, region: str) -> View | None:
    return next(reversed(view.ops(region)), None)


def _yields(view: View, region: str, test: Callable[[Type], object]) -> bool:
    end = _last(view, region)
    return bool(end and end.name == _YIELD and test(end.type("entity")))


def _is_mask(type_: Type) -> bool:
    return h.is_array(type_) and h.is_logical(h.element(type_))


def _body_problem(view: View) -> Fault | None:
    for op in view.ops("body"):
        if op.name not in _IN_TREE and op.name != "fir.end":
            message = (
                "body region must only contain OrderedAssignmentTreeOpInterface operations or "
                "fir.end"
            )
            return Fault(message)
        if op.name == "hlfir.forall" and view.name.endswith("where"):
            return Fault("body region must not contain hlfir.forall")
    return None


def _forall(view: View) -> Fault | str | None:
    for number, region in enumerate(("lb_region", "ub_region", "step_region")):
        optional = "optional " if region == "step_region" else ""
        if not (_yields(view, region, q.is_integer) or (optional and view.is_empty(region))):
            return (
                f"region #{number} ('{region}') failed to verify constraint: {optional}single "
                "block region that yields an integer scalar value"
            )
    return _body_problem(view)


def _forall_mask(view: View) -> Fault | str | None:
    if not _yields(view, "mask_region", lambda type_: str(type_) == "i1"):
        return "mask region must yield a scalar i1"
    if view.parent and view.parent.name != "hlfir.forall":
        return "must be inside the body region of an hlfir.forall"
    return _body_problem(view)


def _where(view: View) -> Fault | str | None:
    is_masked = _yields(view, "mask_region", _is_mask)
    return _body_problem(view) if is_masked else "mask region must yield a logical array"


def _elsewhere(view: View) -> Fault | str | None:
    if view.is_empty("mask_region") or _yields(view, "mask_region", _is_mask):
        return _body_problem(view)
    return "mask region must yield a logical array when provided"


def _region_assign(view: View) -> str | None:
    right, left = _last(view, "rhs_region"), _last(view, "lhs_region")
    if right is None or right.name != _YIELD:
        return "right-hand side region must be terminated by an hlfir.yield"
    if left is None or left.name not in (_YIELD, "hlfir.elemental_addr"):
        return "left-hand side region must be terminated by an hlfir.yield or hlfir.elemental_addr"
    return None


def _elemental_addr(view: View) -> str | None:
    if not _yields(view, "body", lambda _: True):
        return "body region must be terminated by an hlfir.yield"
    if not _yields(view, "body", lambda type_: h.is_variable(type_) and not h.is_array(type_)):
        return "body must compute the address of a scalar entity"
    if len(view.arguments("body")) != q.rank(view.type("shape")):
        return "body number of indices must match shape rank"
    return None


_ENDED: Final = t.ORDERED | t.ANY_TERMINATOR
"""With `fir.end` as the implicit terminator, which ends only a block that has no other."""
_CLEANUP: Final = "(`cleanup` $cleanup^)?"
_MASKED: Final = "$mask_region attr-dict `do` $body"

OPS: Final = [
    OpSpec(
        "hlfir.region_assign",
        [
            "$rhs_region `to` $lhs_region",
            custom(
                _read_defined_assignment,
                _print_defined_assignment,
                "[user_defined_assign (%rhs: T) to (%lhs: U) {...}]",
            ),
        ],
        """An assignment whose two sides are regions, so that a later pass can choose when to
        evaluate each and what to save.""",
        regions={
            "rhs_region lhs_region": c.ONE_BLOCK,
            "user_defined_assignment": c.AT_MOST_ONE_BLOCK,
        },
        traits=_ENDED,
        implicit_terminator="fir.end",
        verify_around=_region_assign,
    ),
    OpSpec(
        _YIELD,
        f"$entity attr-dict `:` type($entity) {_CLEANUP}",
        "Ends a region that computes a bound, a mask or one side of an assignment.",
        operands={"entity": h.ENTITY},
        regions={"cleanup": c.AT_MOST_ONE_BLOCK},
        traits=t.TERMINATOR | t.ORDERED,
        parents="hlfir.region_assign hlfir.elemental_addr hlfir.forall hlfir.forall_mask "
        "hlfir.where hlfir.elsewhere hlfir.exactly_once",
        implicit_terminator="fir.end",
        effects=PURE,
    ),
    OpSpec(
        "hlfir.elemental_addr",
        f"{ELEMENTAL} attr-dict `:` type(operands) $body {_CLEANUP}",
        "A left side with vector subscripts: its region gives the address of each element.",
        operands={"shape": r.EXTENTS, "mold?": h.POLYMORPHIC, "typeparams*": r.INTEGER},
        attributes={"unordered?": c.UNIT},
        regions={"body": c.ONE_BLOCK, "cleanup": c.AT_MOST_ONE_BLOCK},
        traits=t.TERMINATOR | _ENDED,
        implicit_terminator="fir.end",
        parents="hlfir.region_assign",
        effects=PURE,
        verify_around=_elemental_addr,
    ),
    OpSpec(
        "hlfir.forall",
        [
            "attr-dict `lb` $lb_region `ub` $ub_region (`step` $step_region^)?",
            custom(_read_argument, _print_index, "(%i: T)"),
            "$body",
        ],
        """One index of a `FORALL`. Each assignment in it reads all that it needs, for every value
        of the index, before it writes.""",
        regions={"lb_region ub_region step_region": c.ANY_REGION, "body": c.ONE_BLOCK},
        traits=_ENDED,
        implicit_terminator="fir.end",
        effects=PURE,
        verify_around=_forall,
        example="hlfir.forall lb {\n\thlfir.yield %«lower» : «i32»\n} ub {\n\thlfir.yield %«upper» "
        ": «i32»\n} (%«i»: «i32») {\n\t«»\n}",
    ),
    OpSpec(
        "hlfir.forall_index",
        f"$name $index {r.CONVERSION}",
        "Makes the index of a `FORALL` a named variable.",
        operands={"index": r.INTEGER},
        results={"result": h.VARIABLE},
        attributes={"name": r.NAME},
        effects=PURE,
    ),
    OpSpec(
        "hlfir.forall_mask",
        _MASKED,
        "The mask of a `FORALL`: its body counts only for the indices where the condition holds.",
        regions={"mask_region body": c.ONE_BLOCK},
        traits=_ENDED,
        implicit_terminator="fir.end",
        effects=PURE,
        verify_around=_forall_mask,
    ),
    OpSpec(
        "hlfir.where",
        _MASKED,
        "`WHERE`: its assignments change only the elements for which the mask is true.",
        regions={"mask_region body": c.ONE_BLOCK},
        traits=_ENDED,
        implicit_terminator="fir.end",
        effects=PURE,
        verify_around=_where,
    ),
    OpSpec(
        "hlfir.elsewhere",
        "(`mask` $mask_region^)? attr-dict `do` $body",
        "`ELSEWHERE`: its assignments change elements that no earlier mask took.",
        regions={"mask_region": c.AT_MOST_ONE_BLOCK, "body": c.ONE_BLOCK},
        traits=t.TERMINATOR | _ENDED,
        implicit_terminator="fir.end",
        parents="hlfir.where hlfir.elsewhere",
        effects=PURE,
        verify_around=_elsewhere,
    ),
    OpSpec(
        "hlfir.exactly_once",
        "attr-dict `:` type($result) $body",
        "Inside a `WHERE`, what is evaluated once and whole, such as a call that is not elemental.",
        results={"result": h.ENTITY},
        regions={"body": c.ONE_BLOCK},
        traits=t.ORDERED | t.NEEDS_TERMINATOR,
        effects=PURE,
    ),
]
