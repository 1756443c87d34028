"""What becomes of the body of an acc op that goes."""

from typing import Final

from acc_lsp.dialect import traits as t
from acc_lsp.rewrite.builder import Inserter
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tree import Op

_EXITS: Final = ("acc.yield", "acc.terminator")


def exits(op: Op) -> list[Op]:
    """The terminators that leave the region."""
    return [inside for inside in op.regions[0].ops if inside.name in _EXITS]


def is_straight(op: Op) -> bool:
    """Whether its body is one block that runs to its end, and so can stand in any block."""
    ops = op.regions[0].ops
    if any(inside.name == LABEL for inside in ops[1:]):
        return False
    return not ops or ops[-1].name in _EXITS or not ops[-1].parsed.traits & t.TERMINATOR


def put_body(at: Inserter, op: Op, *, is_wrapped: bool = False) -> None:
    """One with branches gets an `scf.execute_region` of its own."""
    builder = at.builder
    body = builder.node(op).regions[0]
    if is_wrapped or not is_straight(op):
        inside = builder.inside(at.create("scf.execute_region", regions=[[]]))
        inside.splice(body)
        for end in exits(op):
            builder.instead_of(end).create("scf.yield")
    else:
        at.splice(body)
        for end in exits(op):
            builder.erase(end)
