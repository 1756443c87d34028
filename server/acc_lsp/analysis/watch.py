"""Remembers which op's checks looked up which name, to know whom a change of that name affects."""

from collections.abc import Hashable
from typing import TypeVar

from acc_lsp.syntax.tree import Op, Region

Key = TypeVar("Key", bound=Hashable)
Watched = str | Op | Region


class OpsByKey(dict[Key, dict[Op, None]]):
    """Ordered sets of ops that take no room when empty. Change them only with `put`."""

    def __missing__(self, key: Key) -> dict[Op, None]:
        return {}

    def put(self, key: Key, op: Op, *, present: bool) -> None:
        ops = self.get(key)
        if present and ops is None:
            self[key] = {op: None}
        elif present and ops is not None:
            ops[op] = None
        elif ops is not None:
            ops.pop(op, None)
            if not ops:
                del self[key]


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
