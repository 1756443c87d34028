"""Finds, for each op that the build printed, the written op that it comes from."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from acc_lsp.passes.base import MODULE
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.toolchain.locations import without_locations
from acc_lsp.toolchain.mapping.printed import Name, Printed, PrintedBody, Value
from acc_lsp.toolchain.mapping.written import NAME, Body, Node


def spelt(value: Value) -> tuple[str, int] | None:
    """Such as `("%a", 1)` for `%a#1`."""
    return value.spelling and (value.spelling[0].text, value.spelling[1])


def enclosing_item(node: Printed) -> Printed | None:
    """The outermost op around it that is no module: a function, as a rule."""
    found, owner = None, node.parent.owner
    while owner:
        found, owner = found if owner.name == MODULE else owner, owner.parent.owner
    return found


def spell_results(values: list[Value], results: Iterable[tuple[str, int]]) -> None:
    names = [Name(text, count, wish=text) for text, count in results]
    spellings = ((name, number) for name in names for number in range(name.count))
    for value, spelling in zip(values, spellings, strict=False):
        value.spelling = spelling


def _names_in(piece: str) -> list[str]:
    return list(dict.fromkeys(found[1] for found in NAME.finditer(piece) if found[1]))


def _written_body(body: PrintedBody, owner: Node) -> Body | None:
    """The one that its ops come from."""
    homes = (node.written.parent for node in body.nodes if node.written)
    return next((home for home in homes if home.owner is owner), None)


def pair_before(root: PrintedBody) -> None:
    """The same ops, but for the terminators that one text leaves out."""
    nodes = list(root.walk())
    for node in nodes:
        node.written = next(iter(node.origins), None)
        if node.written:
            spell_results(node.results, node.written.results)
    for node in nodes:
        if node.written and node.name != LABEL:
            _pair_bodies(node, node.written)
    for node in nodes:
        if node.written and node.arguments and node.name != LABEL:
            own = set(node.arguments)
            used = [spelt(one.value) for one in node.mentions if one.value not in own]
            taken = {spelling[0] for spelling in used if spelling}
            names = (name for piece in node.written.pieces for name in _names_in(piece))
            fresh = [(name, 1) for name in names if name.startswith("%") and name not in taken]
            spell_results(node.arguments, fresh)


def _pair_bodies(node: Printed, written: Node) -> None:
    is_alike = len(node.bodies) == len(written.bodies)
    for number, body in enumerate(node.bodies):
        body.written = written.bodies[number] if is_alike else _written_body(body, written)
        labels = [one for one in body.written.nodes if one.name == LABEL] if body.written else []
        printed = (one for one in body.nodes if one.name == LABEL)
        for label, own in zip(printed, labels, strict=False):
            label.written = own
            names = [(name, 1) for name in _names_in(own.pieces[0])]
            spell_results(label.results + label.arguments, names)


def pair_after(root: PrintedBody, before: PrintedBody) -> None:
    earlier = {node.written: node for node in before.walk() if node.written}
    ops = [node for node in root.walk() if node.name != LABEL]
    candidates: dict[Node, list[Printed]] = defaultdict(list)
    for node in ops:
        if named := node.origins:
            candidates[next((one for one in named if one.name == node.name), named[0])].append(node)
    for written, nodes in candidates.items():
        for number, node in enumerate(_heirs(written, earlier.get(written), nodes)):
            node.written, node.before, node.is_copy = written, earlier.get(written), number > 0
    _pair_by_shape(ops, [one for one in earlier.values() if one.written not in candidates])
    for node in ops:
        _inherit_bodies(node)
    claimed: set[Node] = set()
    for body in (body for node in ops for body in node.bodies):
        _pair_labels(body, claimed)


def _heirs(written: Node, before: Printed | None, nodes: list[Printed]) -> list[Printed]:
    """First the op itself or its replacement, then its copies. The other nodes are new."""

    def distance(node: Printed) -> tuple[bool, ...]:
        owner = node.parent.owner
        homes = owner.origins if owner else []
        is_home = homes[:1] == [written.parent.owner]
        is_inlined = len(node.origins) > 1
        return before is None or node.shape != before.shape, is_inlined, not is_home

    name = before.name if before else written.name
    if same := [node for node in nodes if node.name == name]:
        return sorted(same, key=distance) if len(same) > 1 else same
    results = len(before.results) if before else 0

    def unlikeness(node: Printed) -> tuple[bool, ...]:
        return bool(node.bodies) != bool(written.bodies), len(node.results) != results

    # Of several ops that compute one value, the last gives it.
    return [min(reversed(nodes) if results else nodes, key=unlikeness)]


def _pair_by_shape(ops: list[Printed], unclaimed: list[Printed]) -> None:
    """LLVM forgets the location of a constant that it hoists, and some passes forget all."""
    waiting: dict[object, deque[Printed]] = defaultdict(deque)
    for before in unclaimed:
        waiting[enclosing_item(before), _outline(before)].append(before)
    for node in ops if unclaimed else ():
        if node.written is None and not node.origins:
            item = enclosing_item(node)
            if alike := waiting.get((item and item.before, _outline(node))):
                node.before = alike.popleft()
                node.written = node.before.written


def _outline(node: Printed) -> tuple[str, ...]:
    return tuple(map(without_locations, node.shape))


def _inherit_bodies(node: Printed) -> None:
    before, written = node.before, node.written
    if before and written:
        is_alike = len(node.bodies) == len(before.bodies)
        for number, body in enumerate(node.bodies):
            body.written = (
                before.bodies[number].written if is_alike else _written_body(body, written)
            )


def _blocks(nodes: list[Printed]) -> Iterator[tuple[Printed, list[Printed]]]:
    starts = [number for number, node in enumerate(nodes) if node.name == LABEL]
    for start, stop in zip(starts, [*starts[1:], len(nodes)], strict=False):
        yield nodes[start], nodes[start + 1 : stop]


def _pair_labels(body: PrintedBody, claimed: set[Node]) -> None:
    """A block has no location, so it is known by its ops."""
    blocks = list(_blocks(body.nodes))
    homes = {op.before.parent for _, ops in blocks for op in ops if op.before}
    label_of = {op: label for home in homes for label, ops in _blocks(home.nodes) for op in ops}
    here: set[Printed] = set()
    for label, ops in blocks:
        labels = (label_of.get(op.before) for op in ops if op.before)
        before = next((one for one in labels if one and one not in here), None)
        if before and before.written:
            here.add(before)
            label.written, label.before = before.written, before
            label.is_copy = before.written in claimed
            claimed.add(before.written)


def paired_arguments(node: Printed, before: Printed) -> Iterator[tuple[Value, Value]]:
    """By their place if their number is the same, and otherwise by their locations."""
    if len(node.arguments) == len(before.arguments):
        yield from zip(node.arguments, before.arguments, strict=True)
        return
    if node.name != before.name:
        return
    waiting: dict[str, deque[Value]] = defaultdict(deque)
    for argument, location in _with_locations(before):
        waiting[location].append(argument)
    for argument, location in _with_locations(node):
        if alike := waiting[location]:
            yield argument, alike.popleft()


def _with_locations(node: Printed) -> Iterator[tuple[Value, str]]:
    return zip(node.arguments, chain(node.argument_locations, repeat("")), strict=False)
