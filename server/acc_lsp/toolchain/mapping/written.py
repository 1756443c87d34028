"""A section as a tree of text: each op's own, and the gaps with their comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final

from acc_lsp.analysis.document import Section
from acc_lsp.syntax.parsed import LABEL, NOT_OPS
from acc_lsp.syntax.tokens import STRING
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position
from acc_lsp.toolchain.locations import trailing_locations

NAME: Final = re.compile(rf"{STRING}|//[^\n]*+|([%^](?:[0-9]++|[\w$.-]++))(?:#([0-9]{{1,9}}))?")
"""A value or a block, and the 1 of `%a#1`. A match without the groups is a string or comment."""
_HEAD: Final = re.compile(r"(?:[^=/]++|//[^\n]*+)*+=(?:\s++|//[^\n]*+)*+")


@dataclass(slots=True, eq=False)
class Gap:
    """What stands before a node or a closing brace, less the rest of the line above."""

    lines: list[str]
    """Blank lines and comments."""
    space: str
    starts_line: bool


@dataclass(slots=True, eq=False)
class Body:
    """A region that holds something, or a whole section."""

    owner: "Node | None"
    nodes: list["Node"] = field(default_factory=list)
    trailing: str = ""
    """The rest of the line that opens it."""
    closing: Gap = field(default_factory=lambda: Gap([], "", False))

    def walk(self) -> Iterator["Node"]:
        for node in self.nodes:
            yield node
            for body in node.bodies:
                yield from body.walk()


@dataclass(slots=True, eq=False)
class Node:
    """An op, a label or an alias.

    `%r = scf.if %c -> i32 {A} else {B} loc(#l)` has the head `%r = `, the pieces
    `scf.if %c -> i32 {`, `} else {` and `}`, two bodies, and the location ` loc(#l)`. The label of
    an entry block ends the piece before it, as the generic form's way to name arguments.
    """

    name: str
    parent: Body
    gap: Gap
    indentation: str
    """Of the line on which it begins."""
    head: str
    results: list[tuple[str, int]]
    """Each name with its `%`, and how many values it stands for."""
    pieces: list[str] = field(default_factory=list)
    bodies: list[Body] = field(default_factory=list)
    location: str = ""
    line: int = 0
    last_line: int = 0
    start: int = 0
    end: int = 0
    """Offsets in the section's text."""
    trailing: str = ""
    """The rest of its last line, if no other node is on that."""

    @property
    def is_op(self) -> bool:
        return self.name not in NOT_OPS


class _Reader:
    def __init__(self, section: Section, text: str) -> None:
        self._text = text
        self._first = section.first
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._done = 0

    def _offset(self, position: Position) -> int:
        return self._starts[position.line - self._first] + position.column

    def _up_to(self, offset: int) -> str:
        taken, self._done = self._text[self._done : offset], offset
        return taken

    def _gap(self, offset: int, body: Body) -> Gap:
        """The rest of the line above goes to what stands there."""
        is_first = not (self._done or body.owner or body.nodes)
        *lines, space = self._up_to(offset).split("\n")
        if is_first or not lines:
            return Gap(lines, space, is_first)
        (body.nodes[-1] if body.nodes else body).trailing = lines[0]
        return Gap(lines[1:], space, True)

    def body(self, ops: list[Op], owner: Node | None, end: int) -> Body:
        body = Body(owner)
        for op in ops:
            body.nodes.append(self._node(op, body))
        body.closing = self._gap(end, body)
        return body

    def _node(self, op: Op, parent: Body) -> Node:
        parsed = op.parsed
        extent = op.extent
        start, end = self._offset(extent.start), self._offset(extent.end)
        gap = self._gap(start, parent)
        around = parent.nodes[-1] if parent.nodes else parent.owner
        indentation = gap.space if gap.starts_line or not around else around.indentation
        results = [(f"%{op.names[result.hole]}", result.count) for result in parsed.results]
        found = _HEAD.match(self._text, start) if results else None
        head = self._up_to(found.end()) if found else ""
        node = Node(op.name, parent, gap, indentation, head, results)
        for region, span in zip(op.regions, parsed.regions, strict=True):
            if ops := region.ops:
                opening, closing = map(self._offset, op.range(span))
                has_label = ops[0].name == LABEL
                stop = self._offset(ops[0].extent.end) if has_label else opening + 1
                node.pieces.append(self._up_to(stop))
                node.bodies.append(self.body(ops[has_label:], node, closing - 1))
        last = self._up_to(end)
        if node.is_op and last.endswith(")") and (cut := _start_of_location(last)):
            last, node.location = last[:cut], last[cut:]
        node.pieces.append(last)
        node.line, node.last_line = extent.start.line - self._first, extent.end.line - self._first
        node.start, node.end = start, end
        return node


def _start_of_location(piece: str) -> int | None:
    """With the spaces before it."""
    for start, end in trailing_locations(piece):
        if end == len(piece):
            return len(piece[:start].rstrip(" \t"))
    return None


def read_written(section: Section, text: str) -> Body:
    """`text` is the section's, as `batch.plain_text` gives it."""
    return _Reader(section, text).body(section.root.ops, None, len(text))
