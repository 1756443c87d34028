"""The Fortran scalars that a compute construct makes firstprivate without a clause.

flang leaves such clauses to a later pass. In memref IR, LLVM's tests write to a scalar that has
no clause and expect the write to stay.
"""

from collections.abc import Iterator

from acc_lsp.analysis.implicit_data import implicit_clauses
from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.passes.lowering.accesses import REDUCTION, has_fortran_attribute
from acc_lsp.passes.lowering.sharing import Sharing
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.nodes import SSAValue
from acc_lsp.syntax.tree import Op


def seen_scalars(
    builder: Builder, index: Index, sharing: Sharing, construct: Op, declares: list[Op]
) -> Iterator[list[SSAValue]]:
    """For each that needs a copy, the values by which the construct names it."""
    by_root: dict[SSAValue, list[SSAValue]] = {}
    for one in implicit_clauses(construct, index, declares=declares):
        if (
            one.clause == "firstprivate"
            and types.head(one.type) == "!fir.ref"
            and "?" not in one.type
        ):
            value = builder.value(one.value)
            by_root.setdefault(sharing.root(value), []).append(value)
    seen = [root for root in by_root if sharing.is_seen_without_clause(root, construct)]
    named = set(_in_clauses(builder, sharing, construct, declares)) if seen else set()
    for root in seen:
        if root not in named and not any(_is_exempt(one, index) for one in (root, *by_root[root])):
            yield by_root[root]


def _in_clauses(
    builder: Builder, sharing: Sharing, construct: Op, declares: list[Op]
) -> Iterator[SSAValue]:
    """LLVM overlooks some clauses that are visible, and the `copy` that a reduction implies."""
    holders = [construct, *construct.ancestors(), *declares]
    entries = [value.definer for op in holders for value in builder.node(op).uses]
    entries += [builder.node(op) for op in construct.descendants() if op.name == REDUCTION]
    for entry in entries:
        if entry and entry.source and entry.source.parsed.traits & t.DATA_ENTRY:
            yield sharing.root(entry.operands["var"][0])


def _is_exempt(value: SSAValue, index: Index) -> bool:
    """Declared for the device, or promised not to change."""
    op = value.definer.source if value.definer else None
    if op is None or op.parsed.traits & t.FUNCTION:
        return False
    symbols = (index.symbols.resolve(op, span) for span in op.parsed.references)
    if any("acc.declare" in one.parsed.attributes for one in (op, *filter(None, symbols))):
        return True
    return has_fortran_attribute(value, "intent_in")
