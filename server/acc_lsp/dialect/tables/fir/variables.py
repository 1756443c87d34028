"""What `fir.declare` and `hlfir.declare` have in common."""

from typing import Final

from acc_lsp.dialect.schema import Form, moved
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import View

DUMMY: Final = "(`dummy_scope` $dummy_scope^ (`arg` $dummy_arg_no^)?)?"
DECLARED: Final = (
    f"$memref (`(` $shape^ `)`)? {r.TYPE_PARAMETERS} {DUMMY} "
    "(`storage` `(` $storage^ `[` $storage_offset `]` `)`)?"
)
NAME: Final = moved("uniq_name", r.NAME)
FLAGS: Final = moved("fortran_attrs", r.VARIABLE_FLAGS, Form.BARE_ATTRIBUTE)
PROPERTIES: Final = ([NAME, FLAGS, moved("data_attr", r.CUDA_MEMORY)],)

OPERANDS: Final = {
    "memref": r.VARIABLE,
    "shape?": r.SHAPE_OR_SHIFT,
    "typeparams*": r.INTEGER,
    "dummy_scope?": r.SCOPE,
    "storage?": r.ADDRESS,
}
NAMING: Final = {"uniq_name": r.NAME, "dummy_arg_no?": r.UI32}
ATTRIBUTES: Final = {**NAMING, "storage_offset?": r.UI64._replace(default="0")}


def verify_declaration(view: View) -> str | None:
    base = view.type("memref")
    # LLVM takes the variable's type from the first result.
    variable = q.value_type(view.result_types[0])
    if variable.name == q.BOXCHAR:
        variable = q.characters_of(variable)
    element, is_boxed = q.inside(variable, q.ARRAY), q.loaded(base).name in q.DESCRIPTORS
    return (
        _length_problem(element, view.count("typeparams"), is_boxed=is_boxed)
        or (_shape_problem(view, variable) if variable.name == q.ARRAY else None)
        or _storage_problem(view)
    )


def _length_problem(element: Type, count: int, *, is_boxed: bool) -> str | None:
    if element.name == q.CHAR:
        if count > 1:
            return "of character entity must have at most one length parameter"
        if not (count or is_boxed):
            return (
                "must be provided exactly one type parameter when its base is a character that is "
                "not a box"
            )
    elif element.name == q.RECORD:
        wanted = q.length_count(element)
        if wanted is not None and count < wanted and not is_boxed:
            return (
                "must be provided all the derived type length parameters when the base is not a box"
            )
        if wanted is not None and count > wanted:
            return "has too many length parameters"
    elif count:
        return "of numeric, logical, or assumed type entity must not have length parameters"
    return None


def _shape_problem(view: View, array: Type) -> str | None:
    base = view.type("memref")
    shape = view.type("shape") if view.has("shape") else None
    if q.is_descriptor_address(base):
        return "for box address must not have a shape operand" if shape else None
    if base.name not in q.DESCRIPTORS and (shape is None or shape.name == q.SHIFT):
        return (
            "of array entity with a raw address base must have a shape operand that is a shape or "
            "shapeshift"
        )
    if shape and (not array.shape or q.rank(shape) != q.rank(array)):
        return "has conflicting shape and base operand ranks"
    return None


def _storage_problem(view: View) -> str | None:
    offset = view.integer("storage_offset") or 0
    if not view.has("storage"):
        return "storage offset specified without the storage reference" if offset else None
    storage = q.loaded(view.type("storage"))
    if storage.name != q.ARRAY or q.rank(storage) != 1:
        return "storage must be a vector"
    (size,) = storage.shape or ()
    if size is None:
        return "storage must have known extent"
    if str(storage.element) != "i8":
        return "storage must be an array of i8 elements"
    return "storage offset exceeds the storage size" if offset > size else None
