"""How HLFIR sorts types into variables and values, and what its ops ask of them."""

from collections.abc import Callable
from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import View

EXPR: Final = "!hlfir.expr"


def is_array(type_: Type) -> bool:
    return bool(type_.shape) if type_.name == EXPR else q.value_type(type_).name == q.ARRAY


def extents(type_: Type) -> tuple[int | None, ...]:
    return (type_ if type_.name == EXPR else q.value_type(type_)).shape or ()


def element(type_: Type) -> Type:
    """The Fortran type of a variable or a value, without its shape."""
    scalar = q.inside(q.scalar_type(type_), EXPR)
    return q.characters_of(scalar) if scalar.name == q.BOXCHAR else scalar


def is_variable(type_: Type) -> bool:
    """An address is one only if the type says all about the size of what is there."""
    if type_.name in (q.REF, q.HEAP, q.POINTER):
        return not q.has_dynamic_size(q.loaded(type_))
    return type_.name in (*q.DESCRIPTORS, q.BOXCHAR, "!fir.vector")


def is_value(type_: Type) -> bool:
    return q.is_trivial(type_) or type_.name in (EXPR, q.BOXPROC, "tuple")


def is_polymorphic(type_: Type) -> bool:
    return bool(type_["polymorphic"]) if type_.name == EXPR else q.is_polymorphic(type_)


def is_logical(type_: Type) -> bool:
    return type_.name == q.LOGICAL


def _is_string(type_: Type) -> bool:
    return element(type_).name == q.CHAR and not is_array(type_)


def _array_of(summary: str, test: Callable[[Type], object]) -> c.TypeRule:
    return c.TypeRule(
        summary, lambda t: is_array(t) and not q.is_descriptor_address(t) and test(element(t))
    )


def _entity(summary: str, rule: c.TypeRule) -> c.TypeRule:
    return c.TypeRule(summary, lambda type_: rule.test(type_) and ENTITY.test(type_))


def _is_mask(type_: Type) -> bool:
    is_flag = str(q.value_type(type_)) == "i1"
    return not q.is_descriptor_address(type_) and (is_flag or is_logical(element(type_)))


VARIABLE: Final = c.TypeRule("any HLFIR variable type", is_variable)
VALUE: Final = c.TypeRule("any Fortran value type", is_value)
ENTITY: Final = c.TypeRule(
    "any Fortran value or variable type", lambda t: is_value(t) or is_variable(t)
)
EXPRESSION: Final = c.named(
    "The type of an array, character, or derived type Fortran expression", EXPR
)
POLYMORPHIC: Final = c.TypeRule("any polymorphic object", is_polymorphic)
STRING: Final = c.TypeRule("any character scalar type", _is_string)
STRING_VALUE: Final = c.TypeRule(
    "any character scalar expression type", lambda t: t.name == EXPR and _is_string(t)
)
TEXT_VALUE: Final = c.TypeRule(
    "any character scalar or array expression type",
    lambda t: t.name == EXPR and element(t).name == q.CHAR,
)
ARRAY: Final = _array_of("any array-like object", lambda _: True)
NUMBERS: Final = _array_of("any array-like object containing a numerical type", q.is_number)
LOGICALS: Final = _array_of("any array-like object containing logicals", is_logical)
NUMBERS_OR_LOGICALS: Final = _array_of(
    "any array-like object containing a numerical or logical type",
    lambda type_: q.is_number(type_) or is_logical(type_),
)
ARRAY_ENTITY: Final = _entity("any array-like entity", ARRAY)
NUMBERS_ENTITY: Final = _entity("any array-like entity containing a numerical type", NUMBERS)
INTEGERS: Final = c.TypeRule(
    "A scalar or array object containing integers",
    lambda t: not q.is_descriptor_address(t) and element(t).is_integer,
)
MASK: Final = c.TypeRule(
    "A scalar i1 or logical or an array-like object containing logicals", _is_mask
)
FLAG: Final = c.TypeRule("", lambda t: is_logical(t) or str(c.scalar_of(t)) == "i1")


def length_problem(view: View, scalar: Type) -> str | None:
    """Whether the `typeparams` are those that a result of this type needs."""
    count = view.count("typeparams")
    wanted = q.length_count(scalar) if scalar.name == q.RECORD else int(scalar.name == q.CHAR)
    if wanted in (None, count):
        return None
    if scalar.name == q.CHAR:
        return "must be provided one length parameter when the result is a character"
    if wanted:
        return "must be provided the same number of length parameters as in the result derived type"
    return (
        "must not be provided length parameters if the result type does not have length parameters"
    )
