"""The bounds of a Fortran array whose type does not give its size."""

from typing import Final

from acc_lsp.dialect import types
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Inserter, New
from acc_lsp.rewrite.nodes import SSAValue

_DECLARATIONS: Final = ("fir.declare", "hlfir.declare")


def shape_bounds(at: Inserter, array: SSAValue, type_: str) -> list[SSAValue]:
    """From the shape that it is declared with. A descriptor has its own."""
    element = types.parse(type_).element if type_.startswith("!fir.") else None
    if not (types.is_pointer_like(type_) and element and None in (element.shape or ())):
        return []
    declaration = array.definer
    shapes = (
        declaration.operands.get("shape")
        if declaration and declaration.name in _DECLARATIONS
        else None
    )
    shape = shapes[0].definer if shapes else None
    if shape is None or shape.name not in ("fir.shape", "fir.shape_shift"):
        return []
    zero, one = standard.constant(at, 0), standard.constant(at, 1)
    sizes = shape.uses
    dimensions = [(one, extent) for extent in sizes]
    if shape.name == "fir.shape_shift":
        dimensions = list(zip(sizes[::2], sizes[1::2], strict=True))
    bounds, stride = [], one
    for start, extent in dimensions:
        last = standard.arithmetic(at, "last", "subi", extent, one)
        limits = {
            "lowerbound": zero,
            "upperbound": last,
            "extent": extent,
            "stride": stride,
            "startIdx": start,
        }
        stride = standard.arithmetic(at, "stride", "muli", stride, extent)
        bounds.append(at.create("acc.bounds", limits, results=[New("bounds", types.BOUNDS)]).result)
    return bounds
