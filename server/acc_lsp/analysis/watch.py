"""Remembers which op's checks looked up which name, to know whom a change of that name affects.

What is kept without a tree depends on topics instead, which are plain strings: a name, or words
that stand for an op, such as "inside f" for all that is in the function `@f`.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from acc_lsp.dialect import traits as t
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
        self._recorded: set[Watched] | None = None

    @contextmanager
    def recording(self, subject: Op) -> Iterator[set[str]]:
        """Once the block ends, the set holds the topics on which its work on an op depends."""
        outer, topics = self._recorded, {topic_inside(subject)}
        self._recorded = recorded = set[Watched]()
        try:
            yield topics
        finally:
            self._recorded = outer
        topics.update(map(topic_of, recorded))

    def note(self, name: Watched) -> None:
        if self._recorded is not None:
            self._recorded.add(name)
        elif self.reader is not None:
            self.of.put(name, self.reader, present=True)
            self._watched.setdefault(self.reader, set()).add(name)

    def clear(self) -> None:
        self.of.clear()
        self._watched.clear()

    def forget(self, op: Op) -> None:
        for name in self._watched.pop(op, ()):
            self.of.put(name, op, present=False)


def topic_inside(op: Op) -> str:
    return f"inside {op.symbol or op.name}"


def topic_of(watched: Watched) -> str:
    """Several things may share one, which only costs a needless check."""
    if isinstance(watched, str):
        return watched
    op = watched if isinstance(watched, Op) else watched.owner
    member = op
    while member and (parent := member.parent) and not parent.parsed.traits & t.SYMBOL_TABLE:
        member = parent
    if member is not None and member is not op:
        return topic_inside(member)
    return f"{'op' if op is watched else 'region of'} {op and (op.symbol or op.name)}"


class Dependents(Generic[Key]):
    def __init__(self) -> None:
        self.topics: dict[Key, tuple[str, ...]] = {}
        self._by_topic: dict[str, dict[Key, None]] = {}

    def add(self, dependent: Key, topics: Iterable[str]) -> None:
        self.discard(dependent)
        self.topics[dependent] = tuple(topics)
        for topic in self.topics[dependent]:
            self._by_topic.setdefault(topic, {})[dependent] = None

    def discard(self, dependent: Key) -> None:
        for topic in self.topics.pop(dependent, ()):
            del self._by_topic[topic][dependent]
            if not self._by_topic[topic]:
                del self._by_topic[topic]

    def take(self, topics: Iterable[str]) -> list[Key]:
        """Removes and returns those that depend on any of the topics."""
        found = {one: None for topic in topics for one in self._by_topic.get(topic, ())}
        for dependent in found:
            self.discard(dependent)
        return list(found)
