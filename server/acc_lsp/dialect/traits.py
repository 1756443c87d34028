"""Facts about an op, as bits of `ParsedOp.traits`. A bit that is not set says nothing."""

from typing import Final

KNOWN: Final = 1 << 0
"""We know all of the op's traits, so here a missing bit does say no."""
TERMINATOR: Final = 1 << 1
ISOLATED: Final = 1 << 2
SYMBOL_TABLE: Final = 1 << 3
SYMBOL: Final = 1 << 4
FUNCTION: Final = 1 << 5
CALL: Final = 1 << 6
LOOP: Final = 1 << 7
ORDERED: Final = 1 << 8
"""In its regions, a definition must dominate its uses."""
NEEDS_TERMINATOR: Final = 1 << 9
"""Each block of its regions ends with a terminator that is written out."""
CONSTANT: Final = 1 << 10
ACC: Final = 1 << 11
COMPUTE: Final = 1 << 12
"""`acc.parallel`, `acc.serial` or `acc.kernels`."""
DATA_ENTRY: Final = 1 << 13
DATA_EXIT: Final = 1 << 14
SINGLE_BLOCK: Final = 1 << 15
NO_REGION_ARGUMENTS: Final = 1 << 16
SEGMENTED: Final = 1 << 17
"""Its generic form has `operandSegmentSizes`, even if only one group of operands can vary."""
SAME_VARIADIC_SIZE: Final = 1 << 18
"""All of its groups that can vary have one size, so it needs no `operandSegmentSizes`."""
ANY_TERMINATOR: Final = 1 << 19
"""Its implicit terminator is only for blocks that have none, and any other may stand there."""
