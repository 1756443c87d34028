"""Private Fortran arrays, whose lower bounds and sections flang's recipes do not keep."""

from acc_lsp.dialect import types
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Builder, Inserter, New
from acc_lsp.rewrite.nodes import SSAValue
from acc_lsp.syntax.tree import Op


def keep_lower_bounds(
    at: Inserter, variable: SSAValue, copy: SSAValue, type_: str
) -> SSAValue | None:
    """Gives the copy of an allocatable or a pointer the original's. Returns its new descriptor."""
    if not type_.startswith(
        ("!fir.ref<!fir.box<!fir.heap<!fir.array<", "!fir.ref<!fir.box<!fir.ptr<!fir.array<")
    ):
        return None
    box, rank = types.element(type_) or "", len(_array_in(type_).shape or ())
    original, own = (standard.load(at, one, type_, New("box", box)) for one in (variable, copy))
    origins = []
    for number in range(rank):
        operands = {"val": original, "dim": standard.constant(at, number)}
        result = New("dimension", "index", ("index", "index"))
        origins.append(at.create("fir.box_dims", operands, results=[result]).result)
    result = New("shift", f"!fir.shift<{rank}>")
    shift = at.create("fir.shift", {"origins": origins}, results=[result]).result
    shifted = at.create("fir.rebox", {"box": own, "shape": shift}, results=[New("box", box)]).result
    standard.store(at, shifted, copy, type_)
    return shifted


def _array_in(type_: str) -> types.Type:
    array = types.parse(type_)
    while array.name != "!fir.array" and array.element:
        array = array.element
    return array


def save_and_restore(
    builder: Builder, owner: Op, variable: SSAValue, type_: str, bounds: list[SSAValue]
) -> bool:
    """Puts a section's old elements back after the region, which so seems to have had a copy.

    False, with nothing changed, if we cannot take the array's type or its bounds.
    """
    array = _array_in(type_)
    element, rank = array.element, len(array.shape or ())
    limits = [
        value.definer.operands
        for value in bounds
        if value.definer and value.definer.name == "acc.bounds"
    ]
    has_limits = len(limits) == rank and all(one.get("upperbound") for one in limits)
    if element is None or not has_limits or element.name == "!fir.char":
        return False
    at, extents = builder.before(owner), "?x" * rank
    if type_.startswith("!fir.ref<!fir.box<"):
        variable = standard.load(at, variable, type_, New("array", types.element(type_) or ""))
    variable = _section(at, variable, limits, f"!fir.box<!fir.array<{extents}{element}>>")
    result = New("saved", f"!hlfir.expr<{extents}{element}>")
    saved = at.create("hlfir.as_expr", {"var": variable}, results=[result]).result
    after = builder.after(owner)
    after.create("hlfir.assign", {"rhs": saved, "lhs": variable})
    after.create("hlfir.destroy", {"expr": saved})
    return True


def _section(
    at: Inserter, array: SSAValue, limits: list[dict[str, list[SSAValue]]], type_: str
) -> SSAValue:
    """The limits count from 0, and Fortran from `startIdx`."""
    zero, one = standard.constant(at, 0), standard.constant(at, 1)

    def limit(given: dict[str, list[SSAValue]], name: str, default: SSAValue) -> SSAValue:
        value = next(iter(given.get(name, ())), default)
        return (
            value if value.type == "index" else standard.index_cast(at, value, New(name, "index"))
        )

    triplets, extents = list[SSAValue](), list[SSAValue]()
    for given in limits:
        start = limit(given, "startIdx", one)
        lower, upper = limit(given, "lowerbound", zero), limit(given, "upperbound", zero)
        first = standard.arithmetic(at, "first", "addi", start, lower)
        triplets += [first, standard.arithmetic(at, "last", "addi", start, upper), one]
        size = standard.arithmetic(
            at, "size", "addi", standard.arithmetic(at, "gap", "subi", upper, lower), one
        )
        extents.append(standard.arithmetic(at, "extent", "maxsi", size, zero))
    result = New("shape", f"!fir.shape<{len(limits)}>")
    shape = at.create("fir.shape", {"extents": extents}, results=[result]).result
    operands = {"memref": [array], "indices": triplets, "shape": [shape]}
    kinds = {"is_triplet": f"array<i1: {', '.join(['true'] * len(limits))}>"}
    return at.create("hlfir.designate", operands, kinds, [New("section", type_)]).result
