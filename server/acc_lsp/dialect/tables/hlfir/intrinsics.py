"""HLFIR's ops for Fortran's intrinsic functions on whole arrays."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import Effects
from acc_lsp.dialect.schema import OpSpec
from acc_lsp.dialect.tables.arith import FASTMATH
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.tables.hlfir import rules as h
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Verifier, View


def _rank(view: View, name: str) -> int:
    return len(h.extents(view.type(name)))


def _drops_a_dimension(view: View, source: str, otherwise: str) -> str | None:
    """For a result that is an expression: only `dim` leaves an array."""
    if _rank(view, source) <= 1 or not view.has("dim"):
        return otherwise
    if not _rank(view, "result"):
        return "result must be an array"
    if _rank(view, "result") != _rank(view, source) - 1:
        return f"result rank must be one less than {source.upper()}"
    return None


def _logical_reduction(view: View) -> str | None:
    result, wrong = view.type("result"), "result must be of logical type"
    if result.name == h.EXPR:
        return _drops_a_dimension(view, "mask", wrong)
    return None if h.is_logical(result) else wrong


def _count(view: View) -> str | None:
    if view.type("result").name == h.EXPR:
        return _drops_a_dimension(view, "mask", "result must be of numerical array type")
    return None if q.is_number(view.type("result")) else "result must be of numerical scalar type"


def _mask_problem(view: View) -> str | None:
    fits = not view.has("mask") or _rank(view, "mask") in (0, _rank(view, "array"))
    return None if fits else "MASK must be conformable to ARRAY"


def _reduction(view: View) -> str | None:
    result, wrong = view.type("result"), "result must be of numerical scalar type"
    if problem := _mask_problem(view):
        return problem
    if result.name != h.EXPR:
        return None if q.is_number(result) else wrong
    if view.name.endswith("val") and h.element(result).name == q.CHAR:
        scalar = "result must be scalar character" if h.is_array(result) else ""
        return _drops_a_dimension(view, "array", scalar) or None
    return _drops_a_dimension(view, "array", wrong)


def _location(view: View) -> str | None:
    result = view.type("result")
    if problem := _mask_problem(view):
        return problem
    if view.has("dim") and _rank(view, "array") == 1:
        return None if q.is_integer(result) else "result must be scalar integer"
    if result.name != h.EXPR:
        return "result must be of numerical expr type"
    if not h.is_array(result):
        return "result must be an array"
    if not q.is_integer(h.element(result)):
        return "result must have integer elements"
    if view.has("dim"):
        return _drops_a_dimension(view, "array", "") or None
    return None if q.rank(result) == 1 else "result rank must be 1"


def _dot_product(view: View) -> str | None:
    result = view.type("result")
    if not _rank(view, "lhs") == _rank(view, "rhs") == 1:
        return "both arrays must have rank 1"
    is_scalar = q.is_number(result) or h.is_logical(result)
    return None if is_scalar else "the result must be of scalar numerical or logical type"


def _matmul(view: View) -> str | None:
    ranks = _rank(view, "lhs"), _rank(view, "rhs")
    if not set(ranks) <= {1, 2} or (view.name == "hlfir.matmul_transpose" and ranks[0] != 2):
        return "array must have either rank 1 or rank 2"
    if ranks == (1, 1):
        return "at least one array must have rank 2"
    is_mixed = len({h.is_logical(h.element(type_)) for type_ in view.operand_types}) > 1
    if is_mixed and view.name == "hlfir.matmul":
        return "if one array is logical, so should the other be"
    return None


def _transpose(view: View) -> str | None:
    is_matrix = _rank(view, "array") == _rank(view, "result") == 2
    return None if is_matrix else "input and output arrays should have rank 2"


def _elements_differ(left: Type, right: Type) -> bool:
    left, right = h.element(left), h.element(right)
    if left.name == right.name == q.CHAR:
        return bool(left["kind"] != right["kind"])
    return types.differ(left, right)


def _shift(view: View) -> str | None:
    array, result = view.type("array"), view.type("result")
    if _rank(view, "array") != q.rank(result):
        return "input and output arrays should have the same rank"
    if _elements_differ(array, result):
        return "input and output arrays should have the same element type"
    if types.sizes_differ(h.extents(array), h.extents(result)):
        return "output array's shape conflicts with the input array's shape"
    for name in filter(view.has, ("shift", "boundary")):
        if _rank(view, name) not in (0, q.rank(result) - 1):
            return f"{name.upper()}'s rank must be 1 less than the input array's rank"
    if view.has("boundary") and _elements_differ(array, view.type("boundary")):
        return "ARRAY and BOUNDARY operands must have the same element type"
    return None


def _reshape(view: View) -> str | None:
    array, result = view.type("array"), view.type("result")
    if _elements_differ(array, result):
        return "ARRAY and the result must have the same element type"
    if h.is_polymorphic(array) != h.is_polymorphic(result):
        return "ARRAY must be polymorphic iff result is polymorphic"
    for name in filter(view.has, ("shape", "order")):
        if _rank(view, name) != 1:
            return f"{name.upper()} must be an array of rank 1"
        if not h.element(view.type(name)).is_integer:
            return f"{name.upper()} must be an integer array"
    (size,) = h.extents(view.type("shape"))
    if size != q.rank(result):
        known = "SHAPE's extent must match the result rank"
        return "SHAPE must have known size" if size is None else known
    if view.has("pad") and _elements_differ(array, view.type("pad")):
        return "ARRAY and PAD must be of the same type"
    return None


def _intrinsic(
    name: str,
    about: str,
    operands: dict[str, c.TypeRule],
    verify: Verifier,
    result: c.TypeRule = h.VALUE,
    *,
    rounds: bool = False,
) -> OpSpec:
    """An optional operand is written after its name."""
    names = [operand.rstrip("?") for operand in operands]
    parts = (
        f"(`{operand}` ${operand}^)?" if f"{operand}?" in operands else f"${operand}"
        for operand in names
    )
    return OpSpec(
        f"hlfir.{name}",
        [*parts, r.CONVERSION],
        about,
        operands=operands,
        results={"result": result},
        attributes={"fastmath?": FASTMATH} if rounds else None,
        effects=Effects(reads=" ".join(names)),
        verify=verify,
    )


_DIM: Final = {"dim?": r.INTEGER}
_OF_MASK: Final = {"mask": h.LOGICALS, **_DIM}
_OF_ARRAY: Final = {"array": h.ARRAY, **_DIM, "mask?": h.MASK}
_OF_NUMBERS: Final = {**_OF_ARRAY, "array": h.NUMBERS}
_SEARCH: Final = {**_OF_ARRAY, "back?": h.FLAG}
_FACTORS: Final = {"lhs": h.NUMBERS_OR_LOGICALS, "rhs": h.NUMBERS_OR_LOGICALS}
_SHIFTED: Final = {"array": h.ARRAY, "shift": h.INTEGERS}

OPS: Final = [
    _intrinsic("all", "`ALL`: whether every element is true.", _OF_MASK, _logical_reduction),
    _intrinsic("any", "`ANY`: whether some element is true.", _OF_MASK, _logical_reduction),
    _intrinsic("count", "`COUNT`: how many elements are true.", _OF_MASK, _count),
    _intrinsic("sum", "`SUM` of an array's elements.", _OF_NUMBERS, _reduction, rounds=True),
    _intrinsic(
        "product", "`PRODUCT` of an array's elements.", _OF_NUMBERS, _reduction, rounds=True
    ),
    _intrinsic("maxval", "`MAXVAL`: the largest element.", _OF_ARRAY, _reduction, rounds=True),
    _intrinsic("minval", "`MINVAL`: the smallest element.", _OF_ARRAY, _reduction, rounds=True),
    _intrinsic(
        "maxloc", "`MAXLOC`: where the largest element is.", _SEARCH, _location, rounds=True
    ),
    _intrinsic(
        "minloc", "`MINLOC`: where the smallest element is.", _SEARCH, _location, rounds=True
    ),
    _intrinsic("dot_product", "`DOT_PRODUCT` of two vectors.", _FACTORS, _dot_product, rounds=True),
    _intrinsic(
        "matmul", "`MATMUL`: a matrix product.", _FACTORS, _matmul, h.EXPRESSION, rounds=True
    ),
    _intrinsic(
        "matmul_transpose",
        "`MATMUL(TRANSPOSE(lhs), rhs)`, without building the transpose.",
        _FACTORS,
        _matmul,
        h.EXPRESSION,
        rounds=True,
    ),
    _intrinsic(
        "transpose", "`TRANSPOSE` of a matrix.", {"array": h.ARRAY}, _transpose, h.EXPRESSION
    ),
    _intrinsic(
        "cshift",
        "`CSHIFT`: rotates an array along a dimension.",
        _SHIFTED | _DIM,
        _shift,
        h.EXPRESSION,
    ),
    _intrinsic(
        "eoshift",
        "`EOSHIFT`: shifts an array along a dimension, and fills the end from `boundary`.",
        {**_SHIFTED, "boundary?": h.ENTITY, **_DIM},
        _shift,
        h.EXPRESSION,
    ),
    _intrinsic(
        "reshape",
        "`RESHAPE`: the same elements in another shape.",
        {
            "array": h.ARRAY_ENTITY,
            "shape": h.NUMBERS_ENTITY,
            "pad?": h.ARRAY_ENTITY,
            "order?": h.NUMBERS_ENTITY,
        },
        _reshape,
        h.EXPRESSION,
    ),
]
