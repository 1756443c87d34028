"""The one way to change IR: create, clone, move, edit and erase ops, and commit the text's edits.

builder = Builder.following(index, buffer)
serial = builder.edit(op)
one = builder.before(serial).create("arith.constant", ...).result
serial.operands["numGangs"] = [one]
edits = builder.commit()
"""

import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import Value, argument_region
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.registry import op_spec
from acc_lsp.rewrite.naming import Clashes, Scope
from acc_lsp.rewrite.nodes import Body, Cursor, Mirror, Name, Node, Place, SSAValue
from acc_lsp.syntax.limits import MAX_NESTING
from acc_lsp.syntax.parsed import LABEL, Span, Use
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


class New(NamedTuple):
    """A value to be defined. It is named like `stem`."""

    stem: str
    type: str
    more_types: tuple[str, ...] = ()
    """For a name of several values, such as `%a:2`."""


Defined = New | SSAValue
"""A value that exists keeps its name and its uses, and gets a new definition."""


@contextmanager
def _room_to_nest() -> Iterator[None]:
    """Rendering takes several calls for each level of regions, and a loop may become several."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 40 * MAX_NESTING)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)


class Builder:
    def __init__(self, buffer: Buffer, release: str, expand: Callable[[str], str] = str) -> None:
        self.buffer = buffer
        self.release = release
        """Whose spelling new and edited ops get."""
        self.expand = expand
        """Replaces the aliases in a type."""
        self._mirror = Mirror(None, expand)
        self._scopes: dict[Body, Scope] = {}
        self._places: dict[Place, None] = {}
        self._changed: dict[Node, None] = {}

    @classmethod
    def following(cls, index: Index, buffer: Buffer) -> "Builder":
        """With a section's release and aliases."""
        return cls(buffer, index.release, index.aliases.expand_type)

    def node(self, op: Op | Node) -> Node:
        return op if isinstance(op, Node) else self._mirror.node(op)

    def value(self, value: Value) -> SSAValue:
        return self._mirror.value(value)

    def used(self, op: Op, use: Use) -> SSAValue:
        """What stands for one of an op's uses by now."""
        return self.node(op).written_uses[_number_of(op, use)]

    def users(self, value: SSAValue) -> list[Node]:
        """The live ones, each once."""
        return [
            node for node in self._candidates(value.name) if value in node.uses and node.is_live
        ]

    def before(self, op: Op | Node) -> "Inserter":
        """Above the comments that stand directly above it."""
        node = self.node(op)
        return self._inserter(node, node.place.above, len(node.place.above))

    def after(self, op: Op | Node) -> "Inserter":
        node = self.node(op)
        return self._inserter(node, node.place.below, 0)

    def instead_of(self, op: Op | Node) -> "Inserter":
        """Erases the op. What comes there takes over its comments."""
        node = self.node(op)
        self.erase(node)
        return self._inserter(node, node.place.instead, len(node.place.instead))

    def inside(self, op: Op | Node, number: int = 0) -> "Inserter":
        """At the end of one of its regions. For a long one of the text, `after` is quicker."""
        node = self.node(op)
        if node.source and not node.is_moved:  # Only what has moved is written as a whole.
            self._inserter(node, node.place.instead, 0).move(node)
            _touch(node)
        body = node.regions[number]
        return Inserter(self, body.cursor, self.scope_of(body), node.is_generic, node.location)

    def erase(self, op: Op | Node, *, keeps_comments: bool = True) -> None:
        node = self.node(op)
        node.is_erased, node.place.node = True, None
        node.place.keeps_comments = keeps_comments
        self.note_place(node)

    def edit(self, op: Op | Node) -> Node:
        """The node, whose `name`, `operands` and `attributes` may now be changed."""
        node = self.node(op)
        _ = node.operands, node.attributes  # so that an op that we cannot read is refused now
        node.is_edited = True
        self.note_text(node)
        return node

    def respell(self, op: Op) -> Node:
        """As `edit`, but the op takes the builder's spelling, where otherwise it keeps its own."""
        node = self.edit(op)
        node.is_respelt = True
        return node

    def recreate(
        self, op: Op | Node, *, generic: bool | None = None, more_arguments: Sequence[SSAValue] = ()
    ) -> Node:
        """An equal op in its place, with its values and its regions' ops, to be printed anew."""
        old = self.node(op)
        if old.recreated:
            old.recreated.regions[0].arguments += more_arguments
            return old.recreated
        parts, at = old.parts, self.instead_of(old)
        at.is_generic = old.is_generic if generic is None else generic
        bodies = dict(zip(old.region_numbers, old.regions, strict=True))
        arguments = [
            list[Defined](bodies[n].arguments if n in bodies else ())
            for n in range(len(parts.regions))
        ]
        if more_arguments:
            arguments[0] += more_arguments
        node = at.create(old.name, old.operands, old.attributes, old.results, arguments)
        node.parts, node.is_recreated, old.recreated = parts, True, node
        self.note_text(node)
        for number, body in bodies.items():
            self.inside(node, number).splice(body)
        return node

    def renew(self, node: Node, value: SSAValue, suffix: str = "") -> SSAValue:
        """Gives a node a new result or argument in a value's place. The value keeps its uses."""
        old = value.name
        is_own_argument = old in node.argument_names and node.regions
        body = node.regions[0] if is_own_argument else node.place.body
        new = Name(old.written, [one.type for one in old.values])
        new.text, new.definer = self.scope_of(body).fresh(old.text + suffix), node
        arguments = body.arguments if old in node.argument_names else []
        arguments[:] = [new.values[0] if one is value else one for one in arguments]
        for names in (node.result_names, node.argument_names):
            names[:] = [new if name is old else name for name in names]
        self.note_text(node)
        return new.values[value.number]

    def empty(self, body: Body) -> "tuple[Inserter, Body]":
        """Takes the ops out of a clone's region. Gives its inside, and those ops to splice."""
        owner = body.owner
        assert owner and body.mirror.original
        _touch(owner)
        at = Inserter(self, body.cursor, self.scope_of(body), owner.is_generic, owner.location)
        return at, body.mirror.split(body)

    def retarget(self, op: Op | Node, span: Span, text: str) -> None:
        """Changes a word, such as a symbol, of an op in any dialect, which is not also edited."""
        node = self.node(op)
        node.retargeted[span] = text
        self.note_text(node)

    def set_use(self, op: Op, use: Use, value: SSAValue) -> None:
        """Changes one operand of an op in any dialect, which is not also edited."""
        node = self.node(op)
        node.written_uses[_number_of(op, use)] = value
        self.note_uses(node)
        self.note_text(node)

    def replace_uses(self, old: SSAValue, new: SSAValue) -> None:
        self.substitute(self._candidates(old.name), {old: new})

    def substitute(self, nodes: Iterable[Node], values: Mapping[SSAValue, SSAValue]) -> None:
        """Replaces uses only in the given nodes."""
        for node in list(nodes):
            if values.keys().isdisjoint(node.uses):
                continue
            lists = [node.written_uses, *vars(node).get("operands", {}).values()]
            for listed in lists:
                listed[:] = [values.get(value, value) for value in listed]
            self.note_uses(node)
            self.note_text(node)

    def commit(self) -> list[TextEdit]:
        """The edits, which do not overlap. The builder is then used up."""
        from acc_lsp.rewrite.commit import edits_for  # a plain check never needs the printer

        for node in self._changed:
            if node.is_edited:
                self.note_uses(node)
        with _room_to_nest():
            for body, scope in list(self._scopes.items()):
                if scope.moved:
                    Clashes(scope.moved, partial(self._rename, scope)).settle(body)
            return edits_for(self.buffer, self.release, self._changed, self._places)

    def _inserter(self, node: Node, cursors: list[Cursor], number: int) -> "Inserter":
        cursor = Cursor(node.place.container)
        cursors.insert(number, cursor)
        self.note_place(node)
        is_generic = node.is_generic or bool(
            node.name == LABEL and node.parent and node.parent.is_generic
        )
        return Inserter(self, cursor, self.scope_of(node.place.body), is_generic, node.location)

    def scope_of(self, body: Body) -> Scope:
        """That of the function around it."""
        while body.owner and body not in self._scopes and not _is_function(body.owner):
            body = body.owner.place.body
        return self._scope(body)

    def _scope(self, body: Body) -> Scope:
        if body not in self._scopes:
            owner = body.source.owner if body.source else None
            self._scopes[body] = Scope(body.source, _names_around(owner))
        return self._scopes[body]

    def open_scope(self, body: Body) -> Scope:
        """For a region of a new op that is isolated from above."""
        if body not in self._scopes:
            regions = filter(None, (node.place.body.source for node in _outwards(body.owner)))
            self._scopes[body] = Scope(None, [name for one in regions for name in one.values])
        return self._scopes[body]

    def _candidates(self, name: Name) -> list[Node]:
        """All nodes that may use it."""
        home, found = name.home, list(name.later_users)
        if home and home.source:
            op, mirror = home.source, home.mirror
            top = region = (name in home.argument_names and argument_region(op)) or op.region
            while top.owner and not top.owner.parsed.traits & t.FUNCTION:
                if top is mirror.original:
                    break
                top = top.owner.region
            mentions = self._scope(self._mirror.body(top)).mentions.get(name.written, [])
            if region.owner and region is not top:  # Its neighbours may have the same name.
                extent = region.owner.extent
                first, stop = (
                    bisect_left(mentions, at, key=lambda one: one.start) for at in extent
                )
                mentions = mentions[first:stop]
            found += map(mirror.node, mentions)
        return list(dict.fromkeys(found))

    def _rename(self, scope: Scope, name: Name) -> None:
        for node in filter(None, (name.definer, *self._candidates(name))):
            self.note_text(node)
        name.text = scope.fresh(name.text)

    def note_uses(self, node: Node) -> None:
        for value in node.uses:
            value.name.later_users.append(node)

    def note_text(self, node: Node) -> None:
        self._changed[node] = None
        _touch(node)

    def note_place(self, node: Node) -> None:
        self._places[node.place] = None
        _touch(node.parent)


class Inserter:
    """Adds ops, one after the other, in the form and with the location of the op beside them."""

    def __init__(
        self, builder: Builder, cursor: Cursor, scope: Scope, is_generic: bool, location: str
    ) -> None:
        self.builder = builder
        self.is_generic = is_generic
        self.location = location
        self._cursor = cursor
        self._scope = scope

    def create(
        self,
        name: str,
        operands: Mapping[str, SSAValue | Sequence[SSAValue]] | None = None,
        attributes: Mapping[str, str] | None = None,
        results: Sequence[Defined] = (),
        regions: Sequence[Sequence[Defined]] = (),
    ) -> Node:
        """`regions` has the arguments of each; `inside` fills them."""
        node = Node(name, Mirror())
        node.is_generic, node.location = self.is_generic, self.location
        node.operands = {
            group: [given] if isinstance(given, SSAValue) else list(given)
            for group, given in (operands or {}).items()
        }
        node.attributes = dict(attributes or {})
        self._put(node)
        node.result_names = _defined(results, node, self._scope)
        node.regions = [Body(node.mirror) for _ in regions]
        for body, arguments in zip(node.regions, regions, strict=True):
            body.owner = node
            is_top = _is_symbol(name, self.builder.release) and all(
                isinstance(one, New) for one in arguments
            )
            scope = self.builder.open_scope(body) if is_top else self._scope
            body.arguments = [one.values[0] for one in _defined(arguments, node, scope)]
        self.builder.note_uses(node)
        return node

    def move(self, op: Op | Node) -> None:
        """The comment after it goes along."""
        node = self.builder.node(op)
        self.builder.note_place(node)
        node.place.node, node.place.keeps_comments = None, False
        node.is_moved = True
        self._put(node)
        if node.source and not node.source.parsed.symbol:
            self._may_clash([node.source, *node.source.descendants()])

    def clone(self, op: Op) -> Node:
        """Of an op that is isolated from above, as the text has it."""
        node = Mirror(op, self.builder.expand).node(op)
        self._put(node)
        return node

    def splice(self, body: Body) -> None:
        """Moves a region's ops here. Its arguments need other definitions, or no more uses."""
        assert body.source
        if body.label:
            self.builder.erase(body.label)
        body.container = self._cursor
        self._cursor.entries.append(body)
        self._scope.moved.update(body.source.values)

    def inline(self, region: Region, arguments: Sequence[SSAValue]) -> Body:
        """Splices a clone of an isolated region, with values for its arguments."""
        body = Mirror(region, self.builder.expand).body(region)
        self.splice(body)
        self._may_clash(region.walk())
        self.builder.substitute(body.walk(), dict(zip(body.arguments, arguments, strict=False)))
        return body

    def _may_clash(self, ops: Iterable[Op]) -> None:
        for op in ops:
            defined = op.parsed.results + op.parsed.arguments
            self._scope.moved.update(op.names[one.hole] for one in defined)

    def _put(self, node: Node) -> None:
        node.place = Place(self._cursor, node)
        self._cursor.entries.append(node.place)


def _number_of(op: Op, use: Use) -> int:
    """By its span, because a model with expanded aliases has copies of the uses."""
    return [one.span for one in op.parsed.uses].index(use.span)


def _defined(values: Sequence[Defined], definer: Node, scope: Scope) -> list[Name]:
    names = [
        Name(scope.fresh(one.stem), [one.type, *one.more_types])
        if isinstance(one, New)
        else one.name
        for one in values
    ]
    for name in names:
        name.definer = definer
    return list(dict.fromkeys(names))


def _is_symbol(name: str, release: str) -> bool:
    spec = op_spec(name, release)
    return spec is not None and bool(spec.traits & t.SYMBOL and spec.traits & t.ISOLATED)


def _is_function(node: Node) -> bool:
    return node.source is not None and bool(node.source.parsed.traits & t.FUNCTION)


def _names_around(op: Op | None) -> set[str]:
    """Those in its own text, and those that are visible at it."""
    if op is None:
        return set()
    return set(op.names).union(*[one.region.values for one in (op, *op.ancestors())])


def _outwards(node: Node | None) -> Iterable[Node]:
    while node is not None:
        yield node
        node = node.parent


def _touch(node: Node | None) -> None:
    for one in _outwards(node):
        if one.is_touched:
            break
        one.is_touched = True
