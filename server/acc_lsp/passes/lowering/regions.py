"""What becomes of the labels and terminators of an acc op's region."""

from typing import Final

from acc_lsp.dialect import traits as t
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
