"""The names of values once ops have moved between regions."""

from collections.abc import Iterable, Iterator
from itertools import count

from acc_lsp.analysis.values import Value, argument_region, resolve
from acc_lsp.syntax.parsed import Definition, Span, Use
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.positions import TextEdit

Place = tuple[Op, Definition]


def result_names(ops: Iterable[Op]) -> set[str]:
    """An op that mentions none of them cannot use these ops, which saves resolving its uses."""
    return {op.names[result.hole] for op in ops for result in op.parsed.results}


class FreshNames:
    """Names that nothing in a function's body has."""

    def __init__(self, body: Region) -> None:
        self._taken = set(body.owner.names if body.owner else ())
        for op in body.walk():
            self._taken.update(op.names)
        self._suffixes: dict[str, Iterator[int]] = {}

    def like(self, stem: str) -> str:
        """With its `%`."""
        name = stem = stem.removeprefix("%")
        if stem[:1].isdigit():  # a name that begins with a digit can have nothing but digits
            name = stem = f"v{stem}"
        while name in self._taken:
            name = f"{stem}_{next(self._suffixes.setdefault(stem, count(1)))}"
        self._taken.add(name)
        return f"%{name}"


class Moves:
    """What a rewrite does to the definitions inside one function."""

    def __init__(self) -> None:
        self.erased: set[Op] = set()
        """Their own text goes, with their uses. Their regions may stay."""
        self.forwarded: dict[Op, Use] = {}
        """Erased ops, each with the operand that takes the place of its result."""
        self.dissolved: set[Region] = set()
        """What they hold moves to the region around them."""
        self.hoisted: dict[Op, list[Op]] = {}
        """By the op before which they will stand."""


class Names:
    """A value that moves outwards keeps its name, unless that would clash there."""

    def __init__(self, body: Region, moves: Moves) -> None:
        self.fresh = FreshNames(body)
        self._moves = moves
        self._hoisted = {op for ops in moves.hoisted.values() for op in ops}
        self._renamed: dict[Place, str] = {}
        self._sources: dict[Op, tuple[Op, Use]] = {}
        self._visible: dict[str, Place] = {}
        self._moved: set[Place] = set()
        self._scope(body)
        self._changed = result_names(moves.forwarded)
        self._changed.update(op.names[definition.hole] for op, definition in self._renamed)

    def defined(self, op: Op, definition: Definition) -> str:
        return self._renamed.get((op, definition)) or f"%{op.names[definition.hole]}"

    def used(self, op: Op, use: Use) -> str:
        op, use = self._source(op, use)
        value = resolve(op, use)
        if value is None:  # defined by syntax unknown to us
            return op.text(use.span)
        name = self.defined(value.op, value.definition)
        return f"{name}#{value.number}" if value.definition.count > 1 else name

    def value(self, op: Op, use: Use) -> Value | None:
        """What a use will mean."""
        return resolve(*self._source(op, use))

    def _source(self, op: Op, use: Use) -> tuple[Op, Use]:
        """The use that takes this one's place, at the end of any chain of forwarded ops."""
        forwarded, passed = self._moves.forwarded, set[Op]()
        while (value := resolve(op, use)) and value.op in forwarded and value.op not in passed:
            if value.op in self._sources:
                op, use = self._sources[value.op]
                break
            op, use = value.op, forwarded[value.op]
            passed.add(op)
        self._sources.update(dict.fromkeys(passed, (op, use)))
        return op, use

    def edits(self, op: Op) -> list[TextEdit]:
        """What brings the names in an op's own text up to date."""
        if self._changed.isdisjoint(op.names):
            return []
        changes = [
            (Span(definition.span.start, definition.span.start + 1), name)
            for definition in op.parsed.results + op.parsed.arguments
            if (name := self._renamed.get((op, definition)))
        ]
        for use in op.parsed.uses:
            value = resolve(op, use) if op.names[use.hole] in self._changed else None
            if value and (value.op in self._moves.forwarded or value[:2] in self._renamed):
                changes.append((use.span, self.used(op, use)))
        if not changes:
            return []
        ranges = op.ranges([span for span, _ in changes])
        return [TextEdit(at, name) for at, (_, name) in zip(ranges, changes, strict=True)]

    def _scope(self, region: Region) -> None:
        names: list[str] = []
        self._read(region, names, is_moved=False)
        for name in names:
            self._visible.pop(name, None)

    def _read(self, region: Region, names: list[str], *, is_moved: bool) -> None:
        """Goes through the result as MLIR's parser will. `names` are those of the open scope."""
        moves, owner = self._moves, region.owner
        if owner and owner.parsed.arguments and argument_region(owner) is region:
            self._define(owner, owner.parsed.arguments, names, is_moved=is_moved)
        for op in region.ops:
            for hoisted in moves.hoisted.get(op, ()):
                self._define(hoisted, hoisted.parsed.results, names, is_moved=True)
            if op in self._hoisted:
                continue
            if self._moved and op not in moves.erased:
                self._give_way_to_uses(op)
            for inner in op.regions:
                if inner in moves.dissolved:
                    self._read(inner, names, is_moved=True)
                else:
                    self._scope(inner)
            if op not in moves.erased:
                defined = (
                    op.parsed.results if op.regions else op.parsed.results + op.parsed.arguments
                )
                self._define(op, defined, names, is_moved=is_moved)

    def _give_way_to_uses(self, op: Op) -> None:
        """A name may mean a value defined further down, or be defined by syntax unknown to us."""
        for use in op.parsed.uses:
            place = self._visible.get(op.names[use.hole])
            if place in self._moved and ((value := resolve(op, use)) is None or value[:2] != place):
                if not (value and (value.op in self._moves.erased or value[:2] in self._renamed)):
                    self._rename(self._visible.pop(op.names[use.hole]))

    def _define(
        self, op: Op, definitions: list[Definition], names: list[str], *, is_moved: bool
    ) -> None:
        for definition in definitions:
            name = op.names[definition.hole]
            earlier = self._visible.get(name)
            if earlier and is_moved:
                self._rename((op, definition))
                continue
            if earlier in self._moved:
                self._rename(self._visible.pop(name))
            elif earlier:
                continue  # in an isolated region
            self._visible[name] = op, definition
            names.append(name)
            if is_moved:
                self._moved.add((op, definition))

    def _rename(self, place: Place) -> None:
        self._renamed[place] = self.fresh.like(place[0].names[place[1].hole])
