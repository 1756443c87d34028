"""Remembers which op's checks looked up which name, to know whom a change of that name affects."""

from collections.abc import Collection, Hashable, Iterable
from typing import Generic, TypeVar

from acc_lsp.syntax.tree import Op, Region

Key = TypeVar("Key", bound=Hashable)
Watched = str | Op | Region


class OpsByKey(Generic[Key]):
    """Sets of ops that take no room when empty."""

    def __init__(self) -> None:
        self._sets: dict[Key, dict[Op, None]] = {}

    def __getitem__(self, key: Key) -> Collection[Op]:
        return self._sets.get(key, ())

    def __contains__(self, key: Key) -> bool:
        return key in self._sets

    def keys(self) -> Iterable[Key]:
        return self._sets.keys()

    def put(self, key: Key, op: Op, *, present: bool) -> None:
        ops = self._sets.get(key)
        if present and ops is None:
            self._sets[key] = {op: None}
        elif present and ops is not None:
            ops[op] = None
        elif ops is not None:
            ops.pop(op, None)
            if not ops:
                del self._sets[key]


class Watchers:
    def __init__(self) -> None:
        self.reader: Op | None = None
        """The op being checked, if any."""
        self.of: OpsByKey[Watched] = OpsByKey()
        self._watched: dict[Op, set[Watched]] = {}

    def note(self, name: Watched) -> None:
        if self.reader is not None:
            self.of.put(name, self.reader, present=True)
            self._watched.setdefault(self.reader, set()).add(name)

    def forget(self, op: Op) -> None:
        for name in self._watched.pop(op, ()):
            self.of.put(name, op, present=False)
