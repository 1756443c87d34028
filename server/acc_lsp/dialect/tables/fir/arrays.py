"""FIR's ops for the shapes, sections and elements of arrays."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import types
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import OpSpec
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.types import Type
from acc_lsp.dialect.verifying import Fault, Verifier, View

_MAX_RANK: Final = 16
_TOO_FEW: Final = "number of indices != dimension of array"


def _one_a_dimension(mismatch: str) -> Verifier:
    def verify(view: View) -> str | None:
        return None if len(view.operand_types) == q.rank(view.type("result")) else mismatch

    return verify


def _several_a_dimension(group: str, size: int, miscount: str, mismatch: str) -> Verifier:
    def verify(view: View) -> str | None:
        count = view.count(group)
        if not size <= count <= size * _MAX_RANK:
            return miscount
        if count % size:
            return f"requires a multiple of {size} args"
        return None if count // size == q.rank(view.type("result")) else mismatch

    return verify


def _lengths(view: View, type_: Type) -> str | None:
    data, count = q.inside(q.loaded(type_), q.ARRAY), view.count("typeparams")
    return "invalid type parameters" if q.needs_other_lengths(data, count) else None


def _array_in_memory(view: View) -> Fault | str | None:
    base = view.type("memref")
    array = q.held(base)
    if array.name != q.ARRAY:
        return Fault("must be a reference to an array", at="memref")
    if view.has("shape"):
        shape = view.type("shape")
        if shape.name == q.SHIFT and base.name not in q.DESCRIPTORS:
            return Fault("shift can only be provided with fir.box memref", at="shape")
        if array.shape and q.rank(array) != q.rank(shape):
            return Fault("rank of dimension mismatched", at="shape")
        if view.name == "fir.array_coor" and q.rank(shape) != view.count("indices"):
            return Fault("number of indices do not match dim rank", at="indices")
    if view.has("slice") and q.rank(view.type("slice")) != q.rank(array):
        return Fault("rank of dimension in slice mismatched", at="slice")
    return _lengths(view, base)


def _element_problem(view: View, given: Type, mismatch: str) -> str | None:
    array, count = view.type("sequence"), view.count("indices")
    if count < q.rank(array):
        return _TOO_FEW
    if count == q.rank(array) and types.differ(given, q.inside(array, q.ARRAY)):
        return mismatch
    return _lengths(view, array)


def _fetch(view: View) -> str | None:
    element = view.type("element")
    # What is too large for a value is fetched by its address.
    if q.inside(element, q.REF).name in (q.CHAR, q.RECORD, q.ARRAY):
        element = q.inside(element, q.REF)
    return _element_problem(view, element, "return type does not match array")


def _access(view: View) -> str | None:
    element = q.loaded(view.type("element"))
    return _element_problem(view, element, "return type does not match array")


def _update(view: View) -> str | None:
    if view.type("merge").name in q.ADDRESSES:
        return "does not support reference type for merge"
    return _element_problem(view, view.type("merge"), "merged value does not have element type")


def _modify(view: View) -> str | None:
    is_short = view.count("indices") < q.rank(view.type("sequence"))
    return "number of indices must match array dimension" if is_short else None


def _merge_store(view: View) -> str | None:
    if view.has("slice"):
        return None
    for name, word in (("original", "origin"), ("sequence", "sequence")):
        if types.differ(view.type(name), q.held(view.type("memref"))):
            return f"type of {word} does not match memref element type"
    return _lengths(view, view.type("memref"))


def _from_array_load(group: str, message: str) -> Verifier:
    def verify(view: View) -> Fault | None:
        source = view.producer(group)
        return Fault(message, at=group) if source and source.name != "fir.array_load" else None

    return verify


_SECTION: Final = "$memref (`(` $shape^ `)`)? (`[` $slice^ `]`)?"
_IN_MEMORY: Final = {"memref": r.VARIABLE, "shape?": r.SHAPE_OR_SHIFT, "slice?": r.SLICE}
_INDEXED: Final = {"indices*": r.COORDINATE, "typeparams*": r.INTEGER}
_INDICES: Final = f"$indices {r.TYPE_PARAMETERS} {r.CONVERSION}"

OPS: Final = [
    OpSpec(
        "fir.shape",
        f"operands {r.CONVERSION}",
        "Bundles an array's extents. Its lower bounds are all 1.",
        operands={"extents*": r.INTEGER},
        results={"result": r.EXTENTS},
        effects=PURE,
        verify=_one_a_dimension("shape type rank mismatch"),
        example="fir.shape %«extent» : («index») -> !fir.shape<«1»>",
    ),
    OpSpec(
        "fir.shift",
        f"operands {r.CONVERSION}",
        "Bundles an array's lower bounds, where a descriptor has the extents.",
        operands={"origins*": r.INTEGER},
        results={"result": c.named("lower bounds of a multidimensional array object", q.SHIFT)},
        effects=PURE,
        verify=_one_a_dimension("shift type rank mismatch"),
        example="fir.shift %«lower» : («index») -> !fir.shift<«1»>",
    ),
    OpSpec(
        "fir.shape_shift",
        f"operands {r.CONVERSION}",
        "Bundles a lower bound and an extent for each dimension of an array.",
        operands={"pairs*": r.INTEGER},
        results={
            "result": c.named("shape and origin of a multidimensional array object", q.SHAPE_SHIFT)
        },
        effects=PURE,
        verify=_several_a_dimension(
            "pairs", 2, "incorrect number of args", "shape type rank mismatch"
        ),
        example="fir.shape_shift %«lower», %«extent» : («index», «index») -> !fir.shapeshift<«1»>",
    ),
    OpSpec(
        "fir.slice",
        f"$triples (`path` $fields^)? (`substr` $substr^)? {r.CONVERSION}",
        """Describes a section by a lower bound, an upper bound and a step for each dimension. An
        undefined upper bound makes the lower one a single subscript.""",
        operands={"triples*": r.INTEGER, "fields*": r.COMPONENT, "substr*": r.INTEGER},
        results={"result": r.SLICE},
        effects=PURE,
        verify=_several_a_dimension(
            "triples", 3, "incorrect number of args for triple", "slice type rank mismatch"
        ),
        words={
            "path": "The component to take from each element.",
            "substr": "The offset and the length of the substring to take from each element.",
        },
        example="fir.slice %«lower», %«upper», %«step» : («index», «index», «index») -> "
        "!fir.slice<«1»>",
    ),
    OpSpec(
        "fir.assumed_size_extent",
        "attr-dict `:` type(results)",
        "Gives the extent that stands for the `*` of an assumed-size array.",
        results={"result": c.INDEX},
        effects=PURE,
    ),
    OpSpec(
        "fir.array_coor",
        f"{_SECTION} {_INDICES}",
        "Gives the address of an array's element, from subscripts as Fortran writes them.",
        operands=_IN_MEMORY | _INDEXED,
        results={"result": r.REF},
        effects=Effects(views="memref", part=True, indices="indices"),
        verify=_array_in_memory,
    ),
    OpSpec(
        "fir.array_load",
        f"{_SECTION} {r.TYPE_PARAMETERS} {r.CONVERSION}",
        "Takes a whole array, or a section, as a value that later stores do not change.",
        operands={**_IN_MEMORY, "typeparams*": r.INTEGER},
        results={"result": r.ARRAY},
        effects=Effects(reads="memref"),
        verify=_array_in_memory,
    ),
    OpSpec(
        "fir.array_fetch",
        f"$sequence `,` {_INDICES}",
        "Gives an element of an array value. The indices count from 0.",
        operands={"sequence": r.ARRAY, **_INDEXED},
        results={"element": c.ANY_TYPE},
        effects=PURE,
        verify=_fetch,
        verify_around=_from_array_load("sequence", "argument #0 must be result of fir.array_load"),
    ),
    OpSpec(
        "fir.array_update",
        f"$sequence `,` $merge `,` {_INDICES}",
        "Gives an array value with one element replaced.",
        operands={"sequence": r.ARRAY, "merge": c.ANY_TYPE, **_INDEXED},
        results={"result": r.ARRAY},
        effects=PURE,
        verify=_update,
    ),
    OpSpec(
        "fir.array_access",
        f"$sequence `,` {_INDICES}",
        "Gives an address for an element of an array value. `fir.array_amend` records a change.",
        operands={"sequence": r.ARRAY, **_INDEXED},
        results={"element": r.REF},
        effects=PURE,
        verify=_access,
    ),
    OpSpec(
        "fir.array_amend",
        f"$sequence `,` $memref {r.CONVERSION}",
        "Gives an array value with what was written through a `fir.array_access`.",
        operands={"sequence": r.ARRAY, "memref": r.REF},
        results={"result": r.ARRAY},
        effects=PURE,
    ),
    OpSpec(
        "fir.array_modify",
        f"$sequence `,` {_INDICES}",
        "Gives an element's address, for a defined assignment, and the array value after it.",
        operands={"sequence": r.ARRAY, **_INDEXED},
        results={"address": r.REF, "result": r.ARRAY},
        effects=PURE,
        verify=_modify,
    ),
    OpSpec(
        "fir.array_merge_store",
        f"$original `,` $sequence `to` $memref (`[` $slice^ `]`)? {r.TYPE_PARAMETERS} "
        "attr-dict `:` type(operands)",
        "Writes to memory the elements in which an array value differs from the one loaded.",
        operands={
            "original sequence": r.ARRAY,
            "memref": r.VARIABLE,
            "slice?": r.SLICE,
            "typeparams*": r.INTEGER,
        },
        effects=Effects(writes="memref"),
        verify=_merge_store,
        verify_around=_from_array_load(
            "original", "operand #0 must be result of a fir.array_load op"
        ),
    ),
]
