"""The order in which to run a region's blocks, with each loop's blocks together."""

from graphlib import CycleError, TopologicalSorter

from acc_lsp.analysis.blocks import Blocks

Order = list["int | Order"]
"""A loop is a list that begins with its header."""


def ordered(blocks: Blocks, max_depth: int) -> Order | None:
    """Of the blocks that can be reached. None if a loop has two ways in, or they nest too deep."""
    reached = [number for number in range(len(blocks.successors)) if blocks.is_reachable(number)]
    before: dict[int, list[int]] = {number: [] for number in reached}
    latches: dict[int, list[int]] = {}
    for number in reached:
        for target in sorted(blocks.successors[number]):
            is_back = blocks.dominates(target, number)
            (latches.setdefault(target, []) if is_back else before[target]).append(number)
    try:
        flat = list(TopologicalSorter(before).static_order())
    except CycleError:
        return None
    header_of = _innermost_headers(flat, before, latches)
    top: Order = []
    loops: dict[int | None, tuple[Order, int]] = {None: (top, 0)}
    for number in flat:
        around, depth = loops[header_of.get(number)]
        if number not in latches:
            around.append(number)
        elif depth >= max_depth:
            return None
        else:
            loops[number] = [number], depth + 1
            around.append(loops[number][0])
    return top


def _innermost_headers(
    flat: list[int], before: dict[int, list[int]], latches: dict[int, list[int]]
) -> dict[int, int]:
    """For each block in a loop. A header has that of the loop around its own."""
    header_of: dict[int, int] = {}
    for header in reversed(flat):
        work = list(latches.get(header, ()))
        while work:
            number = work.pop()
            while number != header and number in header_of:
                number = header_of[number]
            if number != header:
                header_of[number] = header
                work += before[number]
    return header_of
