"""Leaves out the ops of a function that only lead to values which nothing uses.

flang declares every argument and module variable in each procedure, with all its bounds.
"""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import meaning
from acc_lsp.dialect.meanings import Role
from acc_lsp.syntax.tree import Op, Region

_WITHOUT_EFFECT: Final = frozenset(
    {Role.PURE, Role.CONSTANT, Role.NULL, Role.SUM, Role.PRODUCT, Role.COMPARISON, Role.NEGATION}
    | {Role.CHOICE, Role.CAST, Role.SHAPE, Role.BOUNDS, Role.EXTENT}
    | {Role.ALLOCATION, Role.GLOBAL, Role.DECLARATION}
)
_Holes = tuple[int | None, int | None]
"""Where an op names its result, if that is all it does, and the variable that it declares."""


def needed_ops(body: Region, index: Index) -> list[Op]:
    """In order. Only those of the first block are left out."""
    ops, used = body.ops, set[str]()
    labels = (label for label in index.labels[body] if label is not ops[0])
    end = min(map(body.index, labels), default=len(ops))
    _note_names(ops[end:], used)
    while True:
        needed: list[Op] = []
        declared: dict[str, str] = {}
        for op in reversed(ops[:end]):
            result, variable = op.parsed.plans.get("liveness") or _holes(op, index)
            names = op.names
            if result is None or names[result] in used:
                needed.append(op)
                used.update(names)
                if op.regions:
                    for region in op.regions:
                        _note_names(region.ops, used)
            elif variable is not None:
                declared[names[result]] = names[variable]
        # A declaration also tells those about a variable who do not use its result.
        telling = [result for result, variable in declared.items() if variable in used]
        if not telling:
            return needed[::-1] + ops[end:]
        used.update(telling)


def _note_names(ops: list[Op], used: set[str]) -> None:
    for op in ops:
        used.update(op.names)
        if op.regions:
            for region in op.regions:
                _note_names(region.ops, used)


def _holes(op: Op, index: Index) -> _Holes:
    parsed, own = op.parsed, meaning(op, index)
    is_procedure = own.role is Role.GLOBAL and not own.result.is_address
    holes: _Holes = None, None
    if own.role in _WITHOUT_EFFECT and len(parsed.results) == 1:
        if not (own.escaping or is_procedure):
            variable = own.operands[0].hole if own.role is Role.DECLARATION else None
            holes = parsed.results[0].hole, variable
    if not parsed.uses_aliases:
        parsed.plans["liveness"] = holes
    return holes
