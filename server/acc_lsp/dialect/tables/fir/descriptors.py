"""FIR's ops that build descriptors and take them apart."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.schema import OpSpec, custom, same
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, Verifier, View
from acc_lsp.syntax.parsed import Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_PACK_LIMITS: Final = ("max_size", "max_element_size", "min_stride")


def _read_optional(reading: "Reading") -> None:
    cursor = reading.cursor
    if cursor.token == "optional":
        cursor.only_in(since("23"), cursor.here, "expected ':'")
        cursor.take()
        reading.flag("optional")


_OPTIONAL: Final = custom(_read_optional, lambda _: None, "[optional]")
"""A later addition: the input may be absent."""


def _embox(view: View) -> Fault | str | None:
    data = q.loaded(view.type("memref"))
    element, lengths = q.inside(data, q.ARRAY), view.types("typeparams")
    if lengths and (problem := _boxed_lengths(element, len(lengths))):
        return Fault(problem, at="typeparams")
    for name in ("shape", "slice"):
        if view.has(name) and data.name != q.ARRAY:
            return Fault(f"{name} must not be provided for a scalar", at=name)
    if view.has("sourceBox") and view.type("result").name != q.CLASS:
        return "source_box must be used with fir.class result type"
    return None


def _boxed_lengths(element: Type, count: int) -> str | None:
    if element.name == q.RECORD:
        message = "number of LEN params does not correspond to the !fir.type type"
        return message if q.has_other_length_count(element, count) else None
    if element.name == q.CHAR:
        return None if q.has_unknown_length(element) else "CHARACTER already has static LEN"
    return "LEN parameters require CHARACTER or derived type"


def _emboxchar(view: View) -> Fault | None:
    if q.loaded(view.type("memref")).name != q.CHAR:
        return Fault("must be given the address of a !fir.char", at="memref")
    return None


def _emboxproc(view: View) -> Fault | None:
    if view.has("host") and q.loaded(view.type("host")).name != "tuple":
        return Fault("must be given the host's variables as the address of a tuple", at="host")
    return None


def _unboxproc(view: View) -> str | None:
    is_tuple = q.loaded(view.type("refTuple")).name == "tuple"
    return None if is_tuple else "second output argument has bad type"


def _rebox(view: View) -> str | None:
    source, target = view.type("box"), view.type("result")
    if q.has_unknown_rank(source):
        return "box operand must not have unknown rank or type"
    if q.has_unknown_rank(target):
        return "result type must not have unknown rank or type"
    shape = view.type("shape") if view.has("shape") else None
    rank = q.rank(q.held(source))
    if view.has("slice"):
        problem = _slicing_problem(q.rank(view.type("slice")), shape, rank)
    else:
        problem = _reshaping_problem(shape, rank, q.rank(q.held(target)))
    if problem or _may_become(q.scalar_type(source), q.scalar_type(target), view):
        return problem
    return "op input and output element types must match for intrinsic types"


def _slicing_problem(slice_rank: int, shape: Type | None, rank: int) -> str | None:
    if slice_rank != rank:
        return "slice operand rank must match box operand rank"
    if shape and shape.name != q.SHIFT:
        return "shape operand must absent or be a fir.shift when there is a slice"
    if shape and q.rank(shape) != rank:
        return "shape operand and input box ranks must match when there is a slice"
    return None


def _reshaping_problem(shape: Type | None, rank: int, result_rank: int) -> str | None:
    if shape and shape.name == q.SHIFT and q.rank(shape) != rank:
        return "shape operand and input box ranks must match when the shape is a fir.shift"
    if (q.rank(shape) if shape else rank) != result_rank:
        return "result type and shape operand ranks must match"
    return None


def _may_become(source: Type, target: Type, view: View) -> bool:
    if not types.differ(source, target) or source.name == q.RECORD or target.name == "none":
        return True
    if view.has("slice") and (source.name == q.CHAR or (q.is_complex(source) and target.is_float)):
        return True
    if source.name == target.name == q.CHAR:
        return source["kind"] == target["kind"] and None in (source["length"], target["length"])
    return (source.name, target.name) == ("none", q.RECORD)


def _sliced_rank(view: View) -> str | None:
    """A dimension whose upper bound is undefined is a single subscript."""
    slice_ = view.producer("slice") if view.has("slice") else None
    if slice_ is None or slice_.name != "fir.slice":
        return None
    uppers = (slice_.producer("triples", at) for at in range(1, slice_.count("triples"), 3))
    rank = sum(upper is None or upper.name != "fir.undefined" for upper in uppers)
    if rank != q.rank(q.held(view.type("result"))):
        return "result type rank and rank after applying slice operand must match"
    return None


def _rebox_assumed_rank(view: View) -> str | None:
    source = q.loaded(view.type("box"))
    if source.name not in q.DESCRIPTORS:
        return "input must be a box or box address"
    if _may_become(q.scalar_type(source), q.scalar_type(view.type("result")), view):
        return None
    return "input and output element types are incompatible"


def _box_offset(view: View) -> str | None:
    box = q.loaded(view.type("box_ref"))
    if box.name not in (*q.DESCRIPTORS, q.BOXCHAR):
        return "box_ref operand must have !fir.ref<!fir.box<T>> or !fir.ref<!fir.boxchar<k>> type"
    if not view.integer("field"):
        return None
    if box.name == q.BOXCHAR:
        return "cannot address derived_type field of a fir.boxchar"
    if q.scalar_type(box).name not in (q.RECORD, "none"):
        return (
            "can only address derived_type field of derived type or unlimited polymorphic fir.box"
        )
    return None


def _read_pack_limits(reading: "Reading") -> None:
    if reading.cursor.accept("constraints"):
        for name, value in reading.cursor.dictionary().entries.items():
            if name in _PACK_LIMITS:
                reading.set(name, value)


def _print_pack_limits(printing: "Printing") -> None:
    given = [f"{name} = {printing.text(name)}" for name in _PACK_LIMITS if printing.has(name)]
    if given:
        printing.write(f"constraints {{{', '.join(given)}}}")


def _pack_array(view: View) -> str | None:
    array = view.type("array")
    count = view.count("typeparams")
    if count and q.needs_other_lengths(q.scalar_type(array), count):
        return "invalid type parameters"
    if view.has("innermost") and q.rank(q.held(array)) == 1:
        return "'innermost' is invalid for 1D arrays, use 'whole' instead"
    return None


def _unpack_array(view: View) -> str | None:
    pack = view.producer("temp")
    if pack and pack.name == "fir.pack_array" and pack.has("stack") != view.has("stack"):
        return "the pack operation uses different memory for the temporary (stack vs heap): "
    return None


def _inquiry(
    name: str,
    about: str,
    operand: dict[str, c.TypeRule],
    results: dict[str, c.TypeRule],
    effects: Effects = PURE,
    verify: Verifier | None = None,
) -> OpSpec:
    return OpSpec(
        f"fir.{name}",
        f"operands {r.CONVERSION}",
        about,
        operands=operand,
        results=results,
        effects=effects,
        verify=verify,
    )


_DESCRIPTOR: Final = {"val": r.DESCRIPTOR}
_NUMBER: Final = {"result": r.INTEGER}
_ANSWER: Final = {"result": r.BOOL_LIKE}
_SECTION: Final = "(`(` $shape^ `)`)? (`[` $slice^ `]`)?"
_PLACE: Final = "(`stack` $stack^):(`heap`)?"
_EXTENT: Final = "(`innermost` $innermost^):(`whole`)?"
_SAFETY: Final = c.AttributeRule(
    "array of SafeTempArrayCopyAttr attributes with at least 1 elements",
    Kind.ARRAY,
    test=lambda array: array.items,
)

OPS: Final = [
    OpSpec(
        "fir.embox",
        [
            f"$memref {_SECTION} {r.TYPE_PARAMETERS} (`source_box` $sourceBox^)?",
            "(`map` $accessMap^)?",
            _OPTIONAL,
            r.CONVERSION,
        ],
        "Builds a descriptor for the data at an address, or for a section of it.",
        operands={
            "memref": r.ADDRESS,
            "shape?": r.SHAPE,
            "slice?": r.SLICE,
            "typeparams*": r.INTEGER,
            "sourceBox?": r.DESCRIPTOR,
        },
        results={"result": r.DESCRIPTOR},
        attributes={"accessMap?": c.ANY_ATTRIBUTE, "allocator_idx?": c.I32},
        effects=Effects(views="memref"),
        verify=_embox,
        words={"source_box": "The descriptor whose dynamic type the result takes."},
    ),
    OpSpec(
        "fir.rebox",
        [f"$box {_SECTION}", _OPTIONAL, r.CONVERSION],
        "Builds a descriptor from another: for a section, with new bounds, or with a new shape.",
        operands={"box": r.DESCRIPTOR, "shape?": r.SHAPE_OR_SHIFT, "slice?": r.SLICE},
        results={"result": r.DESCRIPTOR},
        effects=Effects(views="box"),
        verify=_rebox,
        verify_around=_sliced_rank,
    ),
    OpSpec(
        "fir.rebox_assumed_rank",
        ["$box `lbs` $lbs_modifier", _OPTIONAL, r.CONVERSION],
        "Copies a descriptor whose rank is known only at run time.",
        operands={"box": r.LEGAL_VARIABLE},
        results={"result": r.DESCRIPTOR},
        attributes={
            "lbs_modifier": c.integer_enum(
                "preserve ones zeroes", "Describes how to modify lower bounds", "i32"
            )
        },
        effects=Effects(views="box"),
        verify=_rebox_assumed_rank,
        words={"lbs": "Whether the lower bounds stay, or all become 1 or 0."},
    ),
    OpSpec(
        "fir.emboxchar",
        f"$memref `,` $len {r.CONVERSION}",
        "Pairs a string's address with its length.",
        operands={"memref": r.ADDRESS, "len": r.INTEGER},
        results={"result": r.BOXCHAR},
        effects=Effects(views="memref"),
        verify=_emboxchar,
    ),
    OpSpec(
        "fir.emboxproc",
        f"$func (`,` $host^)? {r.CONVERSION}",
        "Makes a procedure value, which for an internal procedure includes its host's variables.",
        operands={"func": c.FUNCTION, "host?": r.REF},
        results={"result": r.BOXPROC},
        effects=PURE,
        verify=_emboxproc,
    ),
    _inquiry(
        "unboxchar",
        "Splits a `!fir.boxchar` into the string's address and its length.",
        {"boxchar": r.BOXCHAR},
        {"address": r.REF, "length": r.INTEGER},
        Effects(views="boxchar"),
    ),
    _inquiry(
        "unboxproc",
        "Splits a procedure value into the function and its host's variables.",
        {"boxproc": r.BOXPROC},
        {"function": c.FUNCTION, "refTuple": r.REF},
        verify=_unboxproc,
    ),
    _inquiry(
        "box_addr",
        "Gives the address of the data, or the code, that a descriptor describes.",
        {"val": r.ANY_BOX},
        {"result": c.named("any code or data reference", *q.ADDRESSES, types.FUNCTION)},
        Effects(views="val"),
    ),
    _inquiry("boxchar_len", "Gives the length in a `!fir.boxchar`.", {"val": r.BOXCHAR}, _NUMBER),
    _inquiry(
        "boxproc_host",
        "Gives the address of the host's variables in a procedure value.",
        {"val": r.BOXPROC},
        {"result": r.REF},
    ),
    OpSpec(
        "fir.box_dims",
        f"$val `,` $dim {r.CONVERSION}",
        "Gives the lower bound, the extent and the stride in bytes of one dimension.",
        operands={"val": r.DESCRIPTOR, "dim": r.INTEGER},
        results={"lower extent stride": c.INDEX},
        effects=PURE,
        words={"dim": "Which dimension, counted from 0."},
    ),
    _inquiry("box_elesize", "Gives the size of one element, in bytes.", _DESCRIPTOR, _NUMBER),
    _inquiry("box_isalloc", "Whether it describes an `ALLOCATABLE`.", {"val": r.BOX}, _ANSWER),
    _inquiry("box_isarray", "Whether it describes an array.", {"val": r.BOX}, _ANSWER),
    _inquiry("box_isptr", "Whether it describes a `POINTER`.", {"val": r.BOX}, _ANSWER),
    _inquiry(
        "box_rank",
        "Gives the rank in a descriptor, or in the descriptor at an address.",
        {
            "box": c.TypeRule(
                "fir.box or fir.class type or reference",
                lambda type_: q.loaded(type_).name in q.DESCRIPTORS,
            )
        },
        _NUMBER,
    ),
    _inquiry(
        "box_tdesc",
        "Gives the description of the dynamic type in a descriptor.",
        {"box": r.DESCRIPTOR},
        {"result": c.named("FIR Type descriptor type", "!fir.tdesc")},
    ),
    _inquiry(
        "box_total_elements", "Gives how many elements there are.", {"box": r.ANY_BOX}, _NUMBER
    ),
    _inquiry(
        "box_typecode",
        "Gives the run-time library's code for the element type.",
        {"box": r.DESCRIPTOR},
        _NUMBER,
    ),
    _inquiry("is_assumed_size", "Whether the last extent is `*`.", _DESCRIPTOR, _ANSWER),
    _inquiry(
        "is_assumed_size_extent",
        "Whether an extent is the one that stands for `*`.",
        {"val": r.INTEGER},
        _ANSWER,
    ),
    _inquiry(
        "is_present",
        "Whether an `OPTIONAL` argument was given.",
        {"val": r.PASSED_BY_REFERENCE},
        _ANSWER,
    ),
    OpSpec(
        "fir.is_contiguous_box",
        f"$box {_EXTENT} {r.CONVERSION}",
        "Whether the elements follow each other in memory: all, or those of the first dimension.",
        operands={"box": r.ANY_BOX},
        results={"result": c.BOOLEAN},
        attributes={"innermost?": c.UNIT},
        effects=PURE,
    ),
    OpSpec(
        "fir.box_offset",
        f"$box_ref $field {r.CONVERSION}",
        "Gives the address of a field of a descriptor in memory, so that it can be mapped.",
        operands={"box_ref": r.ADDRESS},
        results={"result": r.REF_OR_LLVM_POINTER},
        attributes={"field": c.integer_enum("base_addr derived_type", type_="i32")},
        effects=Effects(views="box_ref", part=True),
        verify=_box_offset,
    ),
    OpSpec(
        "fir.pack_array",
        [
            f"$array {_PLACE} {_EXTENT} (`no_copy` $no_copy^)?",
            custom(_read_pack_limits, _print_pack_limits, "[constraints {max_size = N : ui64}]"),
            f"(`heuristics` $heuristics^)? {r.TYPE_PARAMETERS} (`is_safe` $is_safe^)?",
            r.CONVERSION,
        ],
        "Gives a contiguous copy of an array that is not contiguous, and otherwise the array.",
        operands={"array": r.BOXED_ARRAY, "typeparams*": r.INTEGER},
        results={"result": r.BOXED_ARRAY},
        attributes={
            "stack? innermost? no_copy?": c.UNIT,
            "max_size? max_element_size? min_stride?": r.UI64,
            "heuristics?": c.enum("fir.pack_array_heuristics", "")._replace(default="none"),
            "is_safe?": _SAFETY,
        },
        ties=[same("array result")],
        verify=_pack_array,
    ),
    OpSpec(
        "fir.unpack_array",
        f"$temp `to` $original {_PLACE} (`no_copy` $no_copy^)? (`is_safe` $is_safe^)? "
        "attr-dict `:` type($original)",
        "If `fir.pack_array` made a copy, copies it back and releases it.",
        operands={"temp original": r.BOXED_ARRAY},
        attributes={"stack? no_copy?": c.UNIT, "is_safe?": _SAFETY},
        ties=[same("temp original", "requires all operands to have the same type")],
        verify_around=_unpack_array,
    ),
]
