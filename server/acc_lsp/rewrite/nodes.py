"""The IR as a builder has left it: the text's ops, seen through the changes, and the new ones.

A node is made when its op is first asked for, so a change costs what it touches. Each op of the
text keeps its `Place`, and with it its comments, also once it has gone. After

    builder.instead_of(data).splice(data.regions[0])

the place of the `acc.data` has no node, and a cursor that holds the old body.
"""

from collections.abc import Callable, Iterator, Set
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from acc_lsp.analysis.values import Value, argument_region, resolve
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.syntax.parsed import LABEL, Definition, Span, Use
from acc_lsp.syntax.tree import Op, Region

if TYPE_CHECKING:
    from acc_lsp.dialect.parts import OpParts


class Name:
    """`%a`, which stands for one value, or for several if it is defined as `%a:2`."""

    __slots__ = ("definer", "home", "later_users", "text", "values", "written")

    def __init__(self, text: str, types: list[str], home: "Node | None" = None) -> None:
        self.text = text
        """Without the `%`."""
        self.written = text
        self.home = home
        """The op or label that defines it in the text."""
        self.definer = home
        self.values = [SSAValue(self, number, type_) for number, type_ in enumerate(types)]
        self.later_users: list[Node] = []
        """Those that do not use it in the text."""

    @property
    def definition(self) -> str:
        return f"%{self.text}" if len(self.values) == 1 else f"%{self.text}:{len(self.values)}"


class SSAValue:
    __slots__ = ("name", "number", "type")

    def __init__(self, name: Name, number: int, type_: str) -> None:
        self.name = name
        self.number = number
        self.type = type_
        """Empty if it is not known."""

    def __str__(self) -> str:
        name = self.name
        return f"%{name.text}" if len(name.values) == 1 else f"%{name.text}#{self.number}"

    @property
    def definer(self) -> "Node | None":
        return self.name.definer


class Mirror:
    """The nodes of the text's ops. A clone has a mirror of its own."""

    def __init__(
        self, original: Op | Region | None = None, expand: Callable[[str], str] = str
    ) -> None:
        self.expand = expand
        """Replaces the aliases in a type."""
        self.original = original
        """What is cloned."""
        self.nodes: dict[Op, Node] = {}
        self.homes: dict[Op, Place] = {}
        self._bodies: dict[Region, Body] = {}
        self._names: dict[tuple[Op, Definition], Name] = {}
        self._undefined: dict[str, SSAValue] = {}

    def node(self, op: Op) -> "Node":
        return self.nodes.get(op) or self.nodes.setdefault(op, Node(op.name, self, op))

    def home(self, op: Op) -> "Place":
        """Where an op is in the text."""
        place = self.homes.get(op)
        if place is None:
            place = self.homes[op] = Place(self.body(op.region), self.node(op), op)
        return place

    def body(self, region: Region) -> "Body":
        return self._bodies.get(region) or self._bodies.setdefault(region, Body(self, region))

    def split(self, shell: "Body") -> "Body":
        """A second body for a region, which takes all but the entry label from the first."""
        region, label = shell.source, shell.label
        assert region
        kept = label.place if label else None
        contents = self._bodies[region] = Body(self, region)
        contents.label, contents.has_opening = None, False
        contents.ops, shell.ops = region.ops[bool(kept) :], region.ops[: bool(kept)]
        shell.has_closing = False
        for place in filter(None, map(self.homes.get, contents.ops)):
            place.container = contents
        return contents

    def name(self, op: Op, definition: Definition) -> Name:
        name = self._names.get((op, definition))
        if name is None:
            types = [written_type(op, type_) for type_ in definition.types]
            types += [""] * (definition.count - len(types))
            name = Name(op.names[definition.hole], types, self.node(op))
            self._names[op, definition] = name
        return name

    def value(self, value: Value) -> SSAValue:
        return self.name(value.op, value.definition).values[value.number]

    def used(self, op: Op, use: Use) -> SSAValue:
        found = resolve(op, use)
        if found and found.number < found.definition.count:
            value = self.value(found)
        else:  # Syntax that we do not know may define it.
            text = op.text(use.span)[1:]
            value = self._undefined.setdefault(text, Name(text, [""]).values[0])
        value.type = value.type or written_type(op, use.type or "")
        return value


class Place:
    """Where one op stands, or stood."""

    __slots__ = ("above", "below", "container", "instead", "keeps_comments", "node", "source")

    def __init__(self, container: "Body | Cursor", node: "Node", source: Op | None = None) -> None:
        self.container = container
        self.node: Node | None = node
        self.source = source
        self.keeps_comments = True
        """Those inside its op and after it, once that has gone."""
        self.above: list[Cursor] = []
        self.instead: list[Cursor] = []
        self.below: list[Cursor] = []

    @property
    def body(self) -> "Body":
        """The region that it is in by now."""
        container = self.container
        while container.container is not None:
            container = container.container
        assert isinstance(container, Body)
        return container


class Cursor:
    """A run of new or moved ops."""

    def __init__(self, container: "Body | Cursor") -> None:
        self.container = container
        self.entries: list[Place | Body] = []


class Node:
    """An op, or a label among ops."""

    def __init__(self, name: str, mirror: Mirror, source: Op | None = None) -> None:
        self.name = name
        self.mirror = mirror
        self.source = source
        self.is_generic = bool(source and source.parsed.generic)
        self.is_edited = source is None
        """Its own text is printed from `operands` and `attributes`."""
        self.is_touched = False
        """Its text, with that of its regions, may have changed."""
        self.is_erased = False
        self.is_moved = False
        self.is_respelt = False
        self.is_recreated = False
        self.recreated: Node | None = None
        """What has taken its place, after `Builder.recreate`."""
        self.retargeted: dict[Span, str] = {}

    def __repr__(self) -> str:
        return f"<node {self.name}>"

    @cached_property
    def place(self) -> Place:
        assert self.source
        return self.mirror.home(self.source)

    @cached_property
    def result_names(self) -> list[Name]:
        op = self.source
        return [self.mirror.name(op, result) for result in op.parsed.results] if op else []

    @cached_property
    def argument_names(self) -> list[Name]:
        """Those of a label, or those that an op's own text names for one of its regions."""
        op = self.source
        return [self.mirror.name(op, one) for one in op.parsed.arguments] if op else []

    @cached_property
    def regions(self) -> "list[Body]":
        return [self.mirror.body(region) for region in self.source.regions] if self.source else []

    @cached_property
    def written_uses(self) -> list[SSAValue]:
        """What stands for each of the source's uses."""
        op = self.source
        return [self.mirror.used(op, use) for use in op.parsed.uses] if op else []

    @cached_property
    def parts(self) -> "OpParts":
        """As the text has them."""
        from acc_lsp.dialect.parts import OpParts, parts_of  # a plain check never needs them

        op = self.source
        if op is None:
            return OpParts(self.name)
        parts = parts_of(op, lambda use: self.mirror.used(op, use).type or None, self.mirror.expand)
        if parts is None:
            raise RewriteError(f"cannot rewrite the {op.name} on line {op.line + 1}")
        return parts

    @cached_property
    def operands(self) -> dict[str, list[SSAValue]]:
        """By the groups of the op's row. Change them only after `Builder.edit`."""
        op = self.source
        assert op
        by_text = dict(
            zip(
                ["".join(op.text(use.span).split()) for use in op.parsed.uses],
                self.written_uses,
                strict=True,
            )
        )
        groups = self.parts.operands.items()
        return {group: [by_text[one.name] for one in listed] for group, listed in groups}

    @cached_property
    def attributes(self) -> dict[str, str]:
        """Each value as generic form writes it. Change them only after `Builder.edit`."""
        return dict(self.parts.attributes)

    @cached_property
    def location(self) -> str:
        op = self.source
        return op.text(op.parsed.location) if op and op.parsed.location else ""

    @property
    def region_numbers(self) -> list[int]:
        """Which of its row's regions each written one is."""
        numbers = {region.source: number for number, region in enumerate(self.parts.regions)}
        return [numbers[written] for written in range(len(self.regions))]

    @property
    def uses(self) -> list[SSAValue]:
        if not self.is_edited:
            return self.written_uses
        return [value for group in self.operands.values() for value in group]

    @property
    def results(self) -> list[SSAValue]:
        return [value for name in self.result_names for value in name.values]

    @property
    def result(self) -> SSAValue:
        return self.result_names[0].values[0]

    @property
    def parent(self) -> "Node | None":
        return self.place.body.owner

    @property
    def is_live(self) -> bool:
        """Neither it nor an op around it has been erased."""
        node: Node | None = self
        while node is not None and not node.is_erased:
            node = node.parent
        return node is None

    def descendants(self) -> "Iterator[Node]":
        for body in self.regions:
            yield from body.walk() if body.container is None else ()


class Body:
    """A region's ops and labels."""

    def __init__(self, mirror: Mirror, source: Region | None = None) -> None:
        self.mirror = mirror
        self.source = source
        self.container: Cursor | None = None
        """Where it has been spliced to."""
        self.cursor = Cursor(self)
        """The ops of a new one."""
        self.ops = source.ops if source else []
        self.has_opening = self.has_closing = True
        """Whether the comments after the `{` and before the `}` are its own."""

    @cached_property
    def owner(self) -> Node | None:
        region = self.source
        if region is None or region.owner is None or region is self.mirror.original:
            return None
        return self.mirror.node(region.owner)

    @cached_property
    def label(self) -> Node | None:
        """Of the entry block, if it has one in the text."""
        ops = self.source.ops if self.source else []
        return self.mirror.node(ops[0]) if ops and ops[0].name == LABEL else None

    @cached_property
    def arguments(self) -> list[SSAValue]:
        region = self.source
        is_named_above = region and region.owner and argument_region(region.owner) is region
        holder = self.label or (self.owner if is_named_above else None)
        return [name.values[0] for name in holder.argument_names] if holder else []

    def places(self, names: Set[str] | None = None) -> Iterator[Place]:
        """Those in the text. With `names`, only those that may have to do with one of them."""
        mirror = self.mirror
        for op in self.ops:
            if names is None or op.regions or op in mirror.nodes or not names.isdisjoint(op.names):
                yield mirror.home(op)

    def nodes(self, names: Set[str] | None = None) -> Iterator[Node]:
        """In order. `names` is as for `places`."""
        for place in self.places(names):
            yield from _nodes_at(place, names)
        yield from _nodes_in([self.cursor], names)

    def walk(self) -> Iterator[Node]:
        for node in self.nodes():
            yield node
            yield from node.descendants()


def _nodes_at(place: Place, names: Set[str] | None) -> Iterator[Node]:
    if place.above:
        yield from _nodes_in(place.above, names)
    if place.node:
        yield place.node
    if place.instead or place.below:
        yield from _nodes_in(place.instead + place.below, names)


def _nodes_in(cursors: list[Cursor], names: Set[str] | None) -> Iterator[Node]:
    for cursor in cursors:
        for entry in cursor.entries:
            yield from entry.nodes(names) if isinstance(entry, Body) else _nodes_at(entry, names)


def written_type(op: Op, type_: str) -> str:
    """One of an op's types, with the strings and symbols that its template leaves out."""
    start = op.parsed.template.text.find(type_) if '"' in type_ or "@" in type_ else -1
    return op.text(Span(start, start + len(type_))) if start >= 0 else type_


def piece_spans(op: Op) -> list[Span]:
    """Its own text, cut after each region's `{`."""
    cuts = [0, *(region.start + 1 for region in op.parsed.regions), op.parsed.span.end]
    return [Span(*pair) for pair in pairwise(cuts)]
