"""The names of values: new ones, and those that clash once ops have moved between regions."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import cached_property
from itertools import count

from acc_lsp.rewrite.nodes import Body, Name, Node
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tree import Op, Region


class Scope:
    """A function's body, or else a whole section: where a new name must be unique."""

    def __init__(self, region: Region | None, outside: Iterable[str] = ()) -> None:
        self._region = region
        self._given = set(outside)
        self._suffixes: dict[str, Iterator[int]] = {}
        self.moved: set[str] = set()
        """The names that may clash now, without their `%`."""

    @cached_property
    def mentions(self) -> dict[str, list[Op]]:
        """The ops in whose text each name is."""
        found: dict[str, list[Op]] = {}
        for op in self._region.walk() if self._region else ():
            for name in op.names:
                found.setdefault(name, []).append(op)
        return found

    def fresh(self, stem: str) -> str:
        """A name that nothing here has, without `%`."""
        name = stem = stem.removeprefix("%").partition("#")[0]
        if stem[:1].isdigit():  # a name that begins with a digit can have nothing but digits
            name = stem = f"v{stem}"
        while name in self._given or name in self.mentions or name in self.moved:
            name = f"{stem}_{next(self._suffixes.setdefault(stem, count(1)))}"
        self._given.add(name)
        return name


class Clashes:
    """Goes through the result as MLIR's parser will. A moved value gives way to any other."""

    def __init__(self, moved: Set[str], rename: Callable[[Name], None]) -> None:
        self._texts = moved
        self._rename = rename
        self._visible: dict[str, Name] = {}
        self._moved: set[Name] = set()

    def settle(self, body: Body, *, is_moved: bool = False) -> None:
        opened: list[str] = []
        if not (body.label and body.label.is_live):
            names = [value.name for value in body.arguments]
            self._define(names, opened, is_moved=is_moved or body.source is None)
        for node in body.nodes(self._texts):
            has_moved = is_moved or node.is_moved or node.place.container is not body
            if self._moved:
                self._give_way_to_uses(node)
            for inner in node.regions:
                self.settle(
                    inner, is_moved=is_moved or node.is_moved or node.mirror is not body.mirror
                )
            names = node.argument_names if node.name == LABEL else node.result_names
            self._define(names, opened, is_moved=has_moved)
        for text in opened:
            self._visible.pop(text, None)

    def _give_way_to_uses(self, node: Node) -> None:
        """A name may mean a value defined further down, or be defined by syntax unknown to us."""
        for value in node.uses:
            found = self._visible.get(value.name.text)
            if found is not value.name and found in self._moved:
                self._rename(self._visible.pop(value.name.text))

    def _define(self, names: list[Name], opened: list[str], *, is_moved: bool) -> None:
        for name in names:
            earlier = self._visible.get(name.text)
            if earlier and is_moved:
                self._rename(name)
                continue
            if earlier in self._moved:
                self._rename(self._visible.pop(name.text))
            elif earlier:
                continue  # in an isolated region
            self._visible[name.text] = name
            opened.append(name.text)
            if is_moved:
                self._moved.add(name)
