from collections.abc import Iterable

from acc_lsp.analysis.device_calls import functions_from, is_reached, reaches, unmarked_callee
from acc_lsp.analysis.index import Index
from acc_lsp.syntax.tree import Op

__all__ = ["functions_from", "is_reached", "reaches", "unmarked_callee"]


def calls_in(function: Op, index: Index) -> Iterable[Op]:
    return index.calls_in[function.regions[0]] if function.regions else ()


def unmarked_callees(calls: Iterable[Op], index: Index) -> list[tuple[Op, Op]]:
    pairs = [(call, callee) for call in calls if (callee := unmarked_callee(call, index))]
    return sorted(pairs, key=lambda pair: pair[0].start)
