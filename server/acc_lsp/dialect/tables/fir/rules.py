"""What FIR's ops ask of their operands and attributes, under LLVM's names for it."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.types import Type
from acc_lsp.syntax.parsed import Kind

CONVERSION: Final = "attr-dict `:` functional-type(operands, results)"
"""How the syntax of most ops ends."""
TYPE_PARAMETERS: Final = "(`typeparams` $typeparams^)?"

_BOXES: Final = (*q.DESCRIPTORS, q.BOXCHAR, q.BOXPROC)
_COMPOSITES: Final = (q.RECORD, q.ARRAY, q.CHAR, "!fir.vector", "tuple")


def _lanes(type_: Type) -> Type:
    return q.inside(type_, "vector", "tensor")


def _is_integer_like(type_: Type) -> bool:
    return q.is_integer(type_) or _lanes(type_).name in ("i", "index", "!fir.unsigned")


def _is_bool_like(type_: Type) -> bool:
    return _lanes(type_).is_signless and _lanes(type_).width == 1


def _is_fixed_aggregate_address(type_: Type) -> bool:
    data = q.pointee(type_)
    return bool(data and data.name in (q.CHAR, q.RECORD, q.ARRAY) and not q.has_dynamic_size(data))


INTEGER: Final = c.TypeRule("any integer", _is_integer_like)
BOOL_LIKE: Final = c.TypeRule("bool-like", _is_bool_like)
LOGICAL: Final = c.TypeRule("any logical", lambda t: _is_bool_like(t) or t.name == q.LOGICAL)
COMPLEX: Final = c.TypeRule("any floating point complex type", q.is_complex)
COMPOSITE: Final = c.TypeRule("any composite", lambda t: t.name in _COMPOSITES or q.is_complex(t))
FIR_OR_BUILTIN: Final = c.TypeRule(
    "FIR dialect type", lambda t: t.name.startswith("!fir.") or not t.name.startswith("!")
)
ADDRESS: Final = c.named("any reference", *q.ADDRESSES)
REF: Final = c.named("Reference to an entity type", q.REF)
HEAP: Final = c.named("Reference to an ALLOCATABLE attribute type", q.HEAP)
REF_OR_LLVM_POINTER: Final = c.named("fir.ref or fir.llvm_ptr", q.REF, "!fir.llvm_ptr")
FIXED_AGGREGATE_ADDRESS: Final = c.TypeRule(
    "a reference type to a constant size fir.array, fir.char, or fir.type",
    _is_fixed_aggregate_address,
)
VARIABLE: Final = c.named("any reference or box", q.REF, q.HEAP, q.POINTER, *q.DESCRIPTORS)
LEGAL_VARIABLE: Final = VARIABLE._replace(summary="any legal ref or box type")
PASSED_BY_REFERENCE: Final = c.named(
    "any reference or box like", *q.ADDRESSES, *_BOXES, types.FUNCTION
)
ANY_BOX: Final = c.named("any box", *_BOXES)
BOX: Final = c.named("The type of a Fortran descriptor", q.BOX)
DESCRIPTOR: Final = c.named("box or class", *q.DESCRIPTORS)
BOXED_ARRAY: Final = c.TypeRule(
    "any boxed array", lambda t: t.name in q.DESCRIPTORS and q.rank(q.held(t)) > 0
)
BOXCHAR: Final = c.named("CHARACTER type descriptor.", q.BOXCHAR)
BOXPROC: Final = c.named("", q.BOXPROC)
ARRAY: Final = c.named("FIR array type", q.ARRAY)
EXTENTS: Final = c.named("shape of a multidimensional array object", q.SHAPE)
SHAPE: Final = c.named("any legal shape type", q.SHAPE, q.SHAPE_SHIFT)
SHAPE_OR_SHIFT: Final = c.named("any legal shape or shift type", q.SHAPE, q.SHAPE_SHIFT, q.SHIFT)
SLICE: Final = c.named("FIR slice", q.SLICE)
COMPONENT: Final = c.named("coordinate type", "i", "index", "!fir.int", q.FIELD)
COORDINATE: Final = c.named("coordinate type", "i", "index", "!fir.int", q.FIELD, q.LEN)
SCOPE: Final = c.named("Dummy scope type", "!fir.dscope")

UI32: Final = c.AttributeRule("32-bit unsigned integer attribute", Kind.INTEGER, "ui32")
UI64: Final = c.AttributeRule("64-bit unsigned integer attribute", Kind.INTEGER, "ui64")
NAME: Final = c.STRING._replace(summary="An Attribute containing a string")
VARIABLE_FLAGS: Final = c.enum("fir.var_attrs", "")
PROCEDURE_FLAGS: Final = c.enum("fir.proc_attrs", "Fortran procedure attributes")
CUDA_MEMORY: Final = c.enum("cuf.cuda", "CUDA Fortran variable attributes")
LOOP_ANNOTATION: Final = c.enum("llvm.loop_annotation", "")
ACCESS_GROUPS: Final = c.array(
    "LLVM dialect access group metadata array", c.enum("llvm.access_group", "")
)
TBAA_TAGS: Final = c.array("LLVM dialect TBAA tag metadata array", c.enum("llvm.tbaa_tag", ""))

WORDS: Final = {
    "arg": "Its position among the procedure's dummy arguments, counted from 1.",
    "bindc_name": "The variable's name in the source.",
    "data_attr": "Where CUDA Fortran keeps the variable.",
    "dummy_scope": "The call of which the variable is a dummy argument.",
    "fortran_attrs": "The variable's Fortran attributes, such as `allocatable` or `intent_in`.",
    "shape": "The array's extents, its lower bounds, or both.",
    "slice": "The section of the array that is meant.",
    "storage": "The `COMMON` block or `EQUIVALENCE` that holds it, and its offset in bytes.",
    "typeparams": "A string's length, or a derived type's `LEN` parameters.",
    "uniq_name": "The variable's name, mangled with its scope so that no other has it.",
    "unordered": "The iterations may run in any order.",
}
"""For the ops of FIR, HLFIR and CUDA Fortran."""
