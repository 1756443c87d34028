"""What an analysis has worked out about a whole function, kept for its callers.

A fact is the result of a module-level function `compute(function, index)`. It is plain data, with
no lines of the document, and no ops unless the section has no `bodies`, since it outlives their
trees. `compute` may read the function and the own text of what it finds through `symbols` and
`aliases`, but no other body and no other fact.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Final, TypeVar

from acc_lsp.analysis.regions import has_body
from acc_lsp.analysis.watch import Dependents
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op

if TYPE_CHECKING:
    from acc_lsp.analysis.index import Index

Fact = TypeVar("Fact")

_REMEMBERED: Final = 300


class Facts:
    def __init__(self, index: "Index") -> None:
        self._index = index
        self._known: dict[tuple[object, Op], Any] = {}
        self._dependents: Dependents[tuple[object, Op]] = Dependents()

    def of(self, compute: Callable[[Op, "Index"], Fact], function: Op) -> Fact | None:
        """None for a function that has no body. A check that asks depends on the answer."""
        key, index = (compute, function), self._index
        if key not in self._known:
            if len(self._known) > _REMEMBERED:
                self.forget()
            with index.watchers.recording(function) as topics:
                is_defined = function.parsed.traits & t.FUNCTION and has_body(function)
                self._known[key] = compute(function, index) if is_defined else None
            self._dependents.add(key, topics)
        for topic in self._dependents.topics[key]:
            index.watchers.note(topic)
        fact: Fact | None = self._known[key]
        return fact

    def forget(self, topics: Iterable[str] | None = None) -> None:
        """Those that depend on these topics, or all."""
        if topics is None:
            self._known, self._dependents = {}, Dependents()
        for key in self._dependents.take(topics or ()):
            del self._known[key]
