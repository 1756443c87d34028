"""FIR, in which flang says what a Fortran program does with memory."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import sharing
from acc_lsp.dialect.releases import before, since
from acc_lsp.dialect.schema import AttributeSpec, Body, Dialect, enum_attribute
from acc_lsp.dialect.tables.fir import arrays, branches, descriptors, loops, memory, symbols, values
from acc_lsp.dialect.tables.fir.rules import WORDS
from acc_lsp.dialect.tables.fir.type_table import TYPES
from acc_lsp.syntax.parsed import Attribute, Kind
from acc_lsp.syntax.tokens import is_word

if TYPE_CHECKING:
    from acc_lsp.dialect.attribute_reader import AttributeReader


def _known_case(
    cursor: "AttributeReader", name: str, spec: AttributeSpec, unknown: str
) -> Attribute:
    """For an enum whose own parser names the word that it does not know."""
    if is_word(cursor.token) and cursor.token not in spec.cases:
        cursor.misspelt(unknown, cursor.here, spec.cases)
    return cursor.one_case(name).items[0]


def _read_variable_flags(cursor: "AttributeReader", attribute: Attribute) -> None:
    cursor.expect("<")
    for _ in () if cursor.token == ">" else cursor.commas():
        unknown = f"Unknown fortran variable attribute: {cursor.token}"
        attribute.items.append(_known_case(cursor, "fir.var_attrs", _VARIABLE_FLAGS, unknown))
    attribute.value = attribute.items[0].value if attribute.items else "None"
    cursor.expect(">")


def _read_operation(cursor: "AttributeReader", attribute: Attribute) -> None:
    cursor.expect("<")
    unknown = (
        f"expected one of [{', '.join(_OPERATIONS.cases)}] for intrinsic operations and functions "
        f"supported by DO CONCURRENT REDUCE, got: {cursor.token}"
    )
    with cursor.parameter("fir_ReduceAttr", "reduce_operation", "ReduceOperationEnum"):
        attribute.items = [_known_case(cursor, "fir.reduce_attr", _OPERATIONS, unknown)]
    attribute.value = attribute.items[0].value
    cursor.expect(">")


def _read_type(cursor: "AttributeReader", attribute: Attribute) -> None:
    cursor.expect("<")
    span = cursor.here
    attribute.items = [Attribute(Kind.TYPE, span, cursor.type())]
    cursor.expect(">")


def _read_rename(cursor: "AttributeReader", attribute: Attribute) -> None:
    cursor.expect("<")
    with cursor.parameter("fir_UseRenameAttr", "local_name", "mlir::StringAttr"):
        local_name = cursor.attribute()
        if local_name.kind not in (Kind.STRING, Kind.ALIAS):
            cursor.fail("invalid kind of attribute specified", local_name.span, ": expected string")
    cursor.expect(",")
    attribute.items = [local_name, cursor.or_alias(cursor.symbol)]
    cursor.expect(">")


def _unchecked(about: str) -> AttributeSpec:
    return AttributeSpec(Body.UNCHECKED, about=about)


_VARIABLE_FLAGS: Final = enum_attribute(
    "None allocatable asynchronous bind_c contiguous intent_in intent_inout intent_out optional "
    "parameter pointer target value volatile host_assoc internal_assoc cray_pointer cray_pointee",
    "",
    "The attributes with which a Fortran variable is declared.",
    combines=True,
    separator=", ",
)
_PROCEDURE_FLAGS: Final = enum_attribute(
    "none elemental pure non_recursive simple bind_c intrinsic",
    "::fir::FortranProcedureFlagsEnum",
    "The prefixes and attributes of a Fortran procedure.",
    combines=True,
    separator=", ",
    record="fir_FortranProcedureFlagsAttr",
)
_OPERATIONS: Final = enum_attribute(
    "add multiply and or eqv neqv max min iand ior ieor",
    "ReduceOperationEnum",
    "The operation of a reduction in a `DO CONCURRENT`.",
)

_ATTRIBUTES: Final = {
    "var_attrs": _VARIABLE_FLAGS._replace(read=_read_variable_flags),
    "proc_attrs": _PROCEDURE_FLAGS._replace(newer={"intrinsic": since("23")}),
    "inline_attrs": enum_attribute(
        "none no_inline always_inline inline_hint",
        "::fir::FortranInlineEnum",
        "What a directive says about inlining a call.",
        combines=True,
        separator=", ",
        record="fir_FortranInlineAttr",
    ),
    "reduce_attr": _OPERATIONS._replace(read=_read_operation),
    "pack_array_heuristics": enum_attribute(
        "none loop_only",
        "::fir::PackArrayHeuristics",
        "When a `fir.pack_array` may be left out: `loop_only` where no loop uses the array.",
        combines=True,
        separator=", ",
        record="fir_PackArrayHeuristicsAttr",
    ),
    "locality_specifier_type": sharing.kind_attribute(
        "local local_init",
        "::fir::LocalitySpecifierType",
        "Whether an iteration's copy starts undefined, or with the original's value.",
    ),
    "loc_kind": enum_attribute(
        "base inclusion",
        "::fir::LocationKind",
        "Whether a location is that of the code, or of the line that includes it.",
        Body.SPACED_CASE,
        record="fir_LocationKindAttr",
    ),
    "loc_kind_array": _unchecked("The kind of each part of a fused location."),
    "use_rename": AttributeSpec(
        Body.CUSTOM,
        about="A module's entity under a local name.",
        read=_read_rename,
        shown='<"local", @symbol>',
    ),
    "type_is": AttributeSpec(
        Body.CUSTOM, about="`TYPE IS`: exactly this type.", read=_read_type, shown="<T>"
    ),
    "class_is": AttributeSpec(
        Body.CUSTOM, about="`CLASS IS`: this type or an extension.", read=_read_type, shown="<T>"
    ),
    "point": _unchecked("A case of `fir.select_case` for one value."),
    "interval": _unchecked("A case of `fir.select_case` from one value to another, inclusive."),
    "lower": _unchecked("A case of `fir.select_case` for a value and all above it."),
    "upper": _unchecked("A case of `fir.select_case` for a value and all below it."),
    "real": _unchecked("A `REAL` constant of a kind."),
    "acc_safe_temp_array_copy": _unchecked("Pack an array only if it is not on the device."),
    "omp_safe_temp_array_copy": _unchecked("Pack an array only outside parallel regions."),
}

DIALECT: Final = Dialect(
    "fir",
    "flang's IR for Fortran: variables, descriptors, arrays, derived types and control flow.",
    ops=[
        op
        for part in (memory, descriptors, arrays, values, loops, branches, symbols)
        for op in part.OPS
    ],
    types=TYPES,
    attributes=_ATTRIBUTES,
    other_ops={"create_box eqv logical_and logical_or neqv shape_extents": since("23")},
    complete_in=before("23"),
    words=WORDS,
    no_such_type="unknown fir type: {}",
    no_such_attribute="unknown FIR attribute: {}",
)
