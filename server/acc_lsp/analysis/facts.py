"""What an analysis has worked out about a whole function, kept for its callers.

A fact is the result of a module-level function `compute(function, index)`. It is plain data that
can be pickled and compared, with no ops and no positions, since it outlives the function's tree.
`compute` may read the function and the own text of what it finds through `symbols` and `aliases`,
but no other body and no other fact.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op

if TYPE_CHECKING:
    from acc_lsp.analysis.index import Index

Fact = TypeVar("Fact")


class Facts:
    def __init__(self, index: "Index") -> None:
        self._index = index
        self._known: dict[tuple[object, Op], Any] = {}

    def of(self, compute: Callable[[Op, "Index"], Fact], function: Op) -> Fact | None:
        """None for a function that has no body."""
        key = compute, function
        if key not in self._known:
            self._known[key] = None
            if function.parsed.traits & t.FUNCTION and function.regions and function.regions[0].ops:
                self._known[key] = compute(function, self._index)
        fact: Fact | None = self._known[key]
        return fact
