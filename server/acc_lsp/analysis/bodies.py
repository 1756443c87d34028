"""The bodies of a large section's functions and globals, which have a tree only while in use."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Final, NamedTuple, TypeVar

from acc_lsp.analysis.watch import OpsByKey, Watchers
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.section_tree import SectionTree
from acc_lsp.syntax.tokens import STRING
from acc_lsp.syntax.tree import Op, Region, take_apart

Answer = TypeVar("Answer")
Finder = Callable[[str], Iterable[str]]
"""Gives the words of some kind in a text."""

_SYMBOL: Final = re.compile(rf"@(?:[\w$.]+|{STRING})")
_acc_names_in: Final = re.compile(r"acc\.[\w.]+").findall


class Unedited(NamedTuple):
    """A body as it was read."""

    ops: list[Op]
    listed: list[Op]
    """Those of them that the index has put in its tables."""
    finders: int
    """How many had noted its words by then."""


class Bodies:
    """A small section has none: all of it is always read."""

    def __init__(
        self, tree: SectionTree, watchers: Watchers, withdraw: Callable[[Region, list[Op]], bool]
    ) -> None:
        self._tree = tree
        self._watchers = watchers
        self._withdraw = withdraw
        self.all: dict[Region, None] = dict.fromkeys(tree.bodies)
        self.in_use: dict[Region, Unedited | None] = {}
        """Those that have a tree, oldest first."""
        self.pinned: set[Region] = set()
        """Those whose ops the checks hold on to."""
        self.era = object()
        """It is replaced when an alias or the release changes."""
        self._answers: dict[Region, dict[Hashable, Any]] = {}
        self._words: dict[Finder, dict[str, dict[Region, None]]] = {}

    def of(self, op: Op) -> Region | None:
        """An op's own body, if it is one of these."""
        return op.regions[0] if op.regions and op.regions[0] in self.all else None

    def in_order(self, max_lines: int) -> list[Region]:
        """Without the longer ones, and without those whose lines an edit has made them share."""
        short = (body for body in self.all if body.owner and body.owner.height < max_lines)
        return [body for body in short if not (body.owner and self._tree.is_irregular(body.owner))]

    def outside(self, region: Region) -> Iterator[Op]:
        """As `Region.walk`, with the owners of bodies but nothing inside those."""
        for op in region.ops:
            yield op
            for inner in op.regions:
                if inner not in self.all:
                    yield from self.outside(inner)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Puts away the bodies that are read inside the block. Keep no op and do not pause."""
        before = len(self.in_use)
        try:
            yield
        finally:
            while len(self.in_use) > before and self.put_away(next(reversed(self.in_use))):
                pass

    def answer(self, body: Region, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        """Plain data about a body, kept until it, its owner, an alias or the release changes."""
        answers = self._answers.setdefault(body, {})
        if key not in answers:
            with self.borrowed():
                answers[key] = compute()
        answer: Answer = answers[key]
        return answer

    def ops_in(self, body: Region) -> list[Op]:
        """As `Region.walk`. The list must not be changed."""
        unedited = self.in_use.get(body.read())
        return unedited.ops if unedited else list(body.walk())

    def note_reading(self, body: Region, ops: list[Op], listed: list[Op]) -> None:
        self.in_use[body] = Unedited(ops, listed, len(self._words))

    def listed_in(self, region: Region) -> Iterable[Op]:
        """At least those of its ops that the index has put in its tables."""
        unedited = self.in_use.get(region.read())
        return unedited.listed if unedited else region.walk()

    def note_change(self, body: Region) -> None:
        self._answers.pop(body, None)
        if body in self.in_use:
            self.in_use[body] = None

    def forget_answers(self) -> None:
        self._answers, self.era = {}, object()

    def is_misread(self, body: Region) -> bool:
        return body in self._tree.misread

    def is_plain(self, body: Region) -> bool:
        """Whether it would read the same on its own, as an edit may have ended."""
        return bool(body.owner and self._tree.is_plain(body.owner, list(body.walk())))

    def put_away(self, body: Region) -> bool:
        """Drops its tree, if that can be read again and is not needed. Its ops are then useless."""
        if body in self.pinned or body.owner is None or self.is_misread(body):
            return False
        unedited = self.in_use[body]
        if not (unedited or self.is_plain(body)):
            return False
        ops, listed = unedited[:2] if unedited else [self.ops_in(body)] * 2
        is_watched = self._watchers.of and not self._watchers.of.keys().isdisjoint(ops)
        if is_watched or not self._withdraw(body, listed):
            return False
        take_apart(ops)
        del self.in_use[body]
        self._tree.set_aside(body)
        if not (unedited and unedited.finders == len(self._words)):
            self._note_words(body, self._words)
        return True

    def discard(self, body: Region) -> None:
        """For one that has left the tree."""
        del self.all[body]
        self.in_use.pop(body, None)
        self.pinned.discard(body)
        self._answers.pop(body, None)

    def read_all(self) -> None:
        for body in self.all:
            body.read()

    def read_naming(self, symbol: str) -> None:
        """Reads those whose text has `@symbol`."""
        for body in self._lacking_tree(symbols_in, symbol) if self.all else ():
            body.read()

    def read_op_named(self, name: str) -> None:
        for body in self.with_op_named(name):
            body.read()

    def with_op_named(self, name: str) -> list[Region]:
        """Those without a tree whose text may have an op of this name."""
        if name.startswith("acc."):
            return self._lacking_tree(_acc_names_in, name)
        short_name = name.partition(".")[2]
        return self._lacking_tree(_finder_of(short_name), short_name)

    def _lacking_tree(self, find: Finder, word: str) -> list[Region]:
        if find not in self._words:
            self._words[find] = {}
            for body in self.unread():
                self._note_words(body, [find])
        return [body for body in self._words[find].get(word, ()) if not body.is_read]

    def matching(self, pattern: re.Pattern[str]) -> Iterator[Region]:
        """Of those that have no tree."""
        return (body for body in self.unread() if pattern.search(_text_of(body)))

    def unread(self) -> Iterator[Region]:
        return (body for body in self.all if not body.is_read)

    def _note_words(self, body: Region, finders: Iterable[Finder]) -> None:
        """An edit may leave a body listed for a word that it has lost, which does no harm."""
        for find in finders:
            for word in set(find(_text_of(body))):
                self._words[find].setdefault(word, {})[body] = None


def symbols_in(text: str) -> Iterable[str]:
    return map(unquote, set(_SYMBOL.findall(text)))


@cache
def _finder_of(word: str) -> Finder:
    return re.compile(re.escape(word) + r"\b").findall


def _text_of(body: Region) -> str:
    return "".join(body.pending.lines[1:-1])


class OpsInAnyBody(OpsByKey[str]):
    """By name. Before it answers, it has those bodies read that could add to the answer."""

    def __init__(self, bodies: Bodies) -> None:
        super().__init__()
        self._read_all = bodies.read_all
        self._read_for = bodies.read_op_named

    def __getitem__(self, key: str) -> dict[Op, None]:
        self._read_for(key)
        return super().__getitem__(key)

    def __contains__(self, key: object) -> bool:
        self._read_for(str(key))
        return super().__contains__(key)

    def __iter__(self) -> Iterator[str]:
        self._read_all()
        return super().__iter__()

    def items(self) -> Any:
        self._read_all()
        return super().items()


class OpsByRegion(OpsByKey[Region]):
    def __missing__(self, region: Region) -> dict[Op, None]:
        return {} if region.is_read else self[region.read()]
