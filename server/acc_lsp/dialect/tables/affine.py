"""The structure of the affine dialect's loops. Its syntax is only scanned."""

from typing import Final

from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import ALL
from acc_lsp.dialect.schema import Dialect, OpSpec

_LOOP: Final = t.LOOP | t.ORDERED

DIALECT: Final = Dialect(
    "affine",
    "Loops and accesses whose bounds and indices are linear functions.",
    ops=[
        OpSpec("affine.for", None, "A loop between two affine bounds.", traits=_LOOP),
        OpSpec("affine.parallel", None, "A nest of independent affine loops.", traits=_LOOP),
        OpSpec("affine.if", None, "Runs a region if affine conditions hold.", traits=t.ORDERED),
        OpSpec("affine.yield", None, "Ends the region of an affine op.", traits=t.TERMINATOR),
    ],
    other_ops={
        "apply delinearize_index dma_start dma_wait linearize_index load max min prefetch store "
        "vector_load vector_store": ALL
    },
    all_ops=False,
)
