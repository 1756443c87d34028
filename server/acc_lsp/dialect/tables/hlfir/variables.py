"""HLFIR's ops that declare, designate and assign variables."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import OpSpec, custom, derived
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.tables.fir import variables
from acc_lsp.dialect.tables.hlfir import rules as h
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading


def _declared_types(base: Type, *, has_lower_bounds: bool) -> tuple[Type | str, Type | str]:
    """The variable, whose type has room for all that is dynamic, and the raw address."""
    volatile = ", volatile" if base["volatile"] else ""
    if base.name in q.DESCRIPTORS and q.inside(base, base.name).name in (q.HEAP, q.POINTER):
        corank = f", corank:{base['corank']}" if base["corank"] else ""
        plain = f"{base.name}<{q.held(base)}{volatile}{corank}>"
        return plain, plain
    data = q.loaded(base)
    if data.name in q.DESCRIPTORS:
        return base, base
    if q.has_unknown_length(data):
        return f"{q.BOXCHAR}<{data['kind']}>", base
    scalar = q.inside(data, q.ARRAY)
    is_dynamic = q.has_unknown_extents(data) or q.has_unknown_length(scalar)
    if has_lower_bounds or is_dynamic or q.length_count(scalar):
        return f"{q.BOX}<{data}{volatile}>", base
    return base, base


def _declare(view: View) -> str | None:
    base = view.type("memref")
    has_lower_bounds = view.has("shape") and view.type("shape").name != q.SHAPE
    variable, raw = _declared_types(base, has_lower_bounds=has_lower_bounds)
    if types.differ(raw, view.type("raw")):
        return (
            "second result type must match input memref type, unless it is a box with heap or "
            "pointer attribute"
        )
    scalar = q.scalar_type(base)
    may_have_lengths = scalar.name == q.RECORD and q.length_count(scalar) is None
    if types.differ(variable, view.type("variable")) and not may_have_lengths:
        return f"first result type is inconsistent with variable properties: expected '{variable}'"
    if view.has("skip_rebox") and base.name not in q.DESCRIPTORS:
        return "skip_rebox attribute must only be set when the input is a box"
    return variables.verify_declaration(view)


def _read_subscripts(reading: "Reading") -> None:
    cursor, triplets = reading.cursor, []
    if cursor.accept("("):
        for _ in cursor.commas():
            reading.add("indices", [cursor.use()])
            triplets.append(cursor.accept(":"))
            if triplets[-1]:
                upper = cursor.use()
                cursor.expect(":")
                reading.add("indices", [upper, cursor.use()])
        cursor.expect(")")
    reading.dense("is_triplet", triplets, "i1")


def _print_subscripts(printing: "Printing") -> None:
    triplets = printing.attribute("is_triplet")
    names = (operand.name for operand in printing.operands("indices"))
    subscripts = [
        ":".join(next(names, "") for _ in range(3 if flag.value == "true" else 1))
        for flag in (triplets.items if triplets else ())
    ]
    if subscripts:
        printing.write(f"({', '.join(subscripts)})")


def _read_complex_part(reading: "Reading") -> None:
    if reading.cursor.token in ("real", "imag"):
        is_imaginary = reading.cursor.take() == "imag"
        reading.made("complex_part", Kind.BOOL, "true" if is_imaginary else "false")


def _print_complex_part(printing: "Printing") -> None:
    if part := printing.attribute("complex_part"):
        printing.write("imag" if part.value == "true" else "real")


def _is_shape_of_rank(type_: Type, rank: int) -> bool:
    return type_.name != q.SHIFT and q.rank(type_) == rank


def _component_problem(view: View, field: Type, triplets: list[bool]) -> str | None:
    if h.is_array(field) and h.is_array(view.type("memref")) and (not triplets or any(triplets)):
        return (
            "indices must be provided and must not contain triplets when both memref and "
            "component are arrays"
        )
    if not triplets:
        return None
    if not h.is_array(field):
        return "indices must not be provided if component appears and is not an array component"
    if not view.has("component_shape"):
        return "component_shape must be provided when indexing a component"
    rank = len(h.extents(field))
    if not _is_shape_of_rank(view.type("component_shape"), rank):
        return (
            "component_shape must be a fir.shape or fir.shapeshift with the rank of the component"
        )
    return "indices number must match array component rank" if len(triplets) > rank else None


def _designate(view: View) -> Fault | str | None:
    base, flags = view.type("memref"), view.attribute("is_triplet")
    triplets = [flag.value == "true" for flag in (flags.items if flags else ())]
    rank = len(h.extents(base))
    if not view.has("component"):
        if triplets and len(triplets) != rank:
            return Fault("indices number must match memref rank", at="indices")
        return _part_problem(view, base, sum(triplets) if triplets else rank)
    record, name = h.element(base), view.literal("component")
    if record.name != q.RECORD:
        return "component must be provided only when the memref is a derived type"
    fields = q.fields(record)
    if fields is None or name is None:
        return None
    if name not in fields:
        message = f"component \"{name}\" is not a component of memref element type '{record}'"
        return Fault(message, at="component")
    field = fields[name]
    rank = rank or (sum(triplets) if triplets else len(h.extents(field)))
    return _component_problem(view, field, triplets) or _part_problem(view, field, rank)


def _part_problem(view: View, whole: Type, rank: int) -> str | None:
    """`whole` is the variable or its component, and `rank` what the subscripts leave."""
    scalar, result = h.element(whole), view.type("result")
    if view.has("substring") and scalar.name != q.CHAR:
        return "memref or component must have character type if substring indices are provided"
    if view.count("substring") not in (0, 2):
        return "substring must contain 2 indices when provided"
    if view.has("complex_part"):
        if scalar.name != "complex":
            return "memref or component must have complex type if complex_part is provided"
        scalar = q.inside(scalar, "complex")
    if len(h.extents(result)) != rank:
        return f"result type rank is not consistent with operands, expected rank {rank}"
    if (
        types.differ(h.element(result), scalar)
        and not scalar.name == h.element(result).name == q.CHAR
    ):
        return f"result element type is not consistent with operands, expected '{scalar}'"
    if q.is_descriptor_address(result):
        return _descriptor_problem(view, whole)
    return _result_shape_problem(view, rank) or h.length_problem(view, scalar)


def _descriptor_problem(view: View, whole: Type) -> str | None:
    is_whole = not any(map(view.has, ("indices", "substring", "complex_part")))
    if is_whole and (whole.name in q.DESCRIPTORS or not view.has("component")):
        return None
    return (
        "result type must only be a box address type if it designates a component that is a "
        "fir.box or fir.class and if there are no indices, substrings, and complex part"
    )


def _result_shape_problem(view: View, rank: int) -> str | None:
    if bool(rank) != view.has("shape"):
        return (
            "shape must be provided if and only if the result is an array that is not a box address"
        )
    if rank and not _is_shape_of_rank(view.type("shape"), rank):
        return "shape must be a fir.shape or fir.shapeshift with the rank of the result"
    return None


def _parent_comp(view: View) -> str | None:
    base, result = view.type("memref"), view.type("result")
    rank = q.rank(view.type("shape")) if view.has("shape") else 0
    if len(h.extents(base)) != rank:
        return "must be provided a shape if and only if the base is an array"
    if len(h.extents(result)) != rank:
        return "result type rank must match input type rank"
    if types.sizes_differ(h.extents(base), h.extents(result)):
        return "result type extents are inconsistent with memref type"
    if not h.element(base).name == h.element(result).name == q.RECORD:
        return "result type and input type must be derived types"
    if result.name == q.CLASS:
        return "result type must not be polymorphic"
    if rank and result.name != q.BOX:
        return "result type must be a fir.box if the result is an array or has length parameters"
    return None


def _assign(view: View) -> str | None:
    target = view.type("lhs")
    descriptor = q.loaded(target)
    is_allocatable = (
        q.is_descriptor_address(target) and q.inside(descriptor, descriptor.name).name == q.HEAP
    )
    if view.has("realloc") and not is_allocatable:
        return "lhs must be an allocatable when `realloc` is set"
    is_text = view.has("realloc") and h.element(target).name == q.CHAR
    if view.has("keep_lhs_length_if_realloc") and not is_text:
        return (
            "`realloc` must be set and lhs must be a character allocatable when "
            "`keep_lhs_length_if_realloc` is set"
        )
    return None


_DESCRIPTOR: Final = r.DESCRIPTOR._replace(summary="fir.box or fir.class type")

OPS: Final = [
    OpSpec(
        "hlfir.declare",
        [variables.DECLARED, "(`skip_rebox` $skip_rebox^)?", *variables.PROPERTIES, r.CONVERSION],
        """Says that some memory is a Fortran variable, with its name, bounds and attributes. The
        first result is the variable, whose type carries whatever is dynamic. The second is the
        address as it was given.""",
        operands=variables.OPERANDS,
        results={"variable": h.VARIABLE, "raw": r.PASSED_BY_REFERENCE},
        attributes={**variables.ATTRIBUTES, "skip_rebox?": c.UNIT},
        effects=Effects(views="memref"),
        verify=_declare,
        words={"skip_rebox": "The descriptor already has the variable's lower bounds."},
        ties=[
            derived(
                "variable", "memref", lambda base: _declared_types(base, has_lower_bounds=False)[0]
            ),
            derived("raw", "memref", lambda base: _declared_types(base, has_lower_bounds=False)[1]),
        ],
    ),
    OpSpec(
        "hlfir.designate",
        [
            "$memref (`` `{` $component^ `}`)? (` ` `<` $component_shape^ `>`)?",
            custom(_read_subscripts, _print_subscripts, "[(%i, %lower:%upper:%step, ...)]"),
            "(`substr` $substring^)?",
            custom(_read_complex_part, _print_complex_part, "[real | imag]"),
            f"(`shape` $shape^)? {r.TYPE_PARAMETERS}",
            [variables.FLAGS],
            r.CONVERSION,
        ],
        """Gives a part of a variable: a component, an element, a section, a substring or one half
        of a complex number. Subscripts are as Fortran writes them.""",
        operands={
            "memref": h.VARIABLE,
            "component_shape?": r.SHAPE_OR_SHIFT,
            "indices* substring*": r.INTEGER,
            "shape?": r.SHAPE_OR_SHIFT,
            "typeparams*": r.INTEGER,
        },
        results={"result": h.VARIABLE},
        attributes={"component?": r.NAME, "is_triplet": c.FLAGS, "complex_part?": c.BOOL},
        effects=Effects(views="memref", part=True, indices="indices"),
        verify=_designate,
        words={
            "substr": "The first and the last position of a substring.",
            "shape": "The shape of the result, if that is an array.",
        },
        example="hlfir.designate %«array» (%«i») : («!fir.box<!fir.array<?xf32>>», «index») -> "
        "«!fir.ref<f32>»",
    ),
    OpSpec(
        "hlfir.parent_comp",
        f"$memref (`shape` $shape^)? {r.TYPE_PARAMETERS} {r.CONVERSION}",
        "Gives the part of a variable that its type inherits from a parent type.",
        operands={"memref": h.VARIABLE, "shape?": r.SHAPE, "typeparams*": r.INTEGER},
        results={"result": h.VARIABLE},
        effects=Effects(views="memref", part=True),
        verify=_parent_comp,
    ),
    OpSpec(
        "hlfir.assign",
        "$rhs `to` $lhs (`realloc` $realloc^)? (`keep_lhs_len` $keep_lhs_length_if_realloc^)? "
        "(`temporary_lhs` $temporary_lhs^)? attr-dict `:` type(operands)",
        "Fortran's assignment to a variable, whose two sides may overlap.",
        operands={"rhs": h.ENTITY, "lhs": h.VARIABLE},
        attributes={"realloc? keep_lhs_length_if_realloc? temporary_lhs?": c.UNIT},
        effects=Effects(reads="rhs", writes="lhs", stored="rhs"),
        verify=_assign,
        words={
            "realloc": "The allocatable on the left is first allocated to fit the right.",
            "keep_lhs_len": "A string that is allocated anew keeps its length.",
            "temporary_lhs": "The left is a new temporary, which is not finalised first.",
        },
    ),
    OpSpec(
        "hlfir.null",
        "type(results) attr-dict",
        "Fortran's `NULL()`: a pointer that is not associated.",
        results={"result": h.VARIABLE},
        effects=PURE,
    ),
    OpSpec(
        "hlfir.associate",
        [
            f"$source (`(` $shape^ `)`)? {r.TYPE_PARAMETERS}",
            [variables.NAME, variables.FLAGS],
            r.CONVERSION,
        ],
        """Puts a value in memory, as a variable, until `hlfir.end_associate`. The last result says
        whether that memory must be freed.""",
        operands={"source": h.VALUE, "shape?": r.SHAPE_OR_SHIFT, "typeparams*": r.INTEGER},
        results={"variable": h.VARIABLE, "raw": r.PASSED_BY_REFERENCE, "must_free": c.BOOLEAN},
        effects=Effects(allocates="stack"),
    ),
    OpSpec(
        "hlfir.end_associate",
        "$var `,` $must_free attr-dict `:` type(operands)",
        "Ends the life of a variable that `hlfir.associate` made.",
        operands={"var": r.PASSED_BY_REFERENCE, "must_free": c.BOOLEAN},
        effects=Effects(frees="var"),
    ),
    OpSpec(
        "hlfir.copy_in",
        f"$var `to` $tempBox (`handle_optional` $var_is_present^)? {r.CONVERSION}",
        """Gives a contiguous copy of an argument that is not contiguous, and otherwise the
        argument. The second result says which.""",
        operands={"var": _DESCRIPTOR, "tempBox": r.ADDRESS, "var_is_present?": c.BOOLEAN},
        results={"contiguous": _DESCRIPTOR, "was_copied": c.BOOLEAN},
        effects=Effects(reads="var", writes="tempBox", views="var"),
        words={"handle_optional": "Whether the argument is present. If not, nothing is copied."},
    ),
    OpSpec(
        "hlfir.copy_out",
        f"$temp `,` $was_copied (`to` $var^)? {r.CONVERSION}",
        "If `hlfir.copy_in` made a copy, copies it back to any variable after `to`, and frees it.",
        operands={"temp": r.ADDRESS, "was_copied": c.BOOLEAN, "var?": _DESCRIPTOR},
        effects=Effects(reads="temp", writes="var", frees="temp"),
    ),
]
