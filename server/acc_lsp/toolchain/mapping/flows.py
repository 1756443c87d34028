"""Keeps what the build does not print in its place: comments, blank lines and aliases."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.rewrite.comments import COMMENT
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.toolchain.mapping.printed import Printed, PrintedBody
from acc_lsp.toolchain.mapping.written import Body, Node

_OF_THE_FILE: Final = re.compile(r"\b(?:RUN|(?:RE)?DEFINE|REQUIRES|UNSUPPORTED|XFAIL):|ignore-file")


class Loose(NamedTuple):
    """A blank line or a comment that goes with no op."""

    text: str
    is_displaced: bool = False
    """What it stood in is gone, and with that its indentation."""


Item = Loose | Node
"""A node is here only if LLVM does not print it: an alias, an implicit terminator, or an op
in a function that the pass left alone."""


class Survivors(NamedTuple):
    nodes: set[Node]
    bodies: set[Body]
    unprinted: set[Node]


def attached_lines(node: Node) -> list[str]:
    """The comments right above it, which go wherever it goes."""
    lines = node.gap.lines
    first = len(lines)
    while first and lines[first - 1].strip() and not _OF_THE_FILE.search(lines[first - 1]):
        first -= 1
    return lines[first:]


def comments_in(*texts: str) -> list[str]:
    return [found[1] for text in texts for found in COMMENT.finditer(text) if found[1]]


class Flow:
    """A written body in order, with the bodies of erased ops dissolved into it."""

    def __init__(self, printed: PrintedBody, written: Body, survivors: Survivors) -> None:
        self.written = written
        self._survivors = survivors
        self.items: list[Item | None] = []
        self._places: dict[Node, int] = {}
        self._next = 0
        self._follows_erased = False
        owner = printed.owner
        self._is_same_op = not (owner and owner.before) or owner.name == owner.before.name
        self._add_body(written)
        here = [node for node in _reached(printed) if node.written in self._places]
        places = [self._places[node.written] for node in here if node.written]
        self._steady = deque(places[number] for number in _longest_rising(places))
        for number in _longest_rising(places):
            here[number].is_steady = True

    def _add_lines(self, lines: list[str], *, is_displaced: bool) -> None:
        for line in lines:
            last = self.items[-1] if self.items else Loose("")
            is_second_blank = isinstance(last, Loose) and not last.text.strip()
            if line.strip() or not (self._follows_erased and is_second_blank):
                self.items.append(Loose(line, is_displaced))

    def _add_body(self, body: Body) -> None:
        survivors, is_displaced = self._survivors, body is not self.written
        if is_displaced:
            self._add_lines(comments_in(body.trailing), is_displaced=True)
        for node in body.nodes:
            lives = node in survivors.nodes
            stays = node in survivors.unprinted and self._is_same_op and not (lives or is_displaced)
            lines = node.gap.lines
            if lives:
                lines = lines[: len(lines) - len(attached_lines(node))]
            self._add_lines(lines, is_displaced=is_displaced)
            self._places[node] = len(self.items)
            self._follows_erased = not (lives or stays)
            if self._follows_erased:
                self._add_lines(comments_in(node.head, *node.pieces), is_displaced=True)
            else:
                self.items.append(None if lives else node)
            for inner in node.bodies:
                if inner not in survivors.bodies and not stays:
                    self._add_body(inner)
            if not (lives or stays):
                self._add_lines(comments_in(node.trailing), is_displaced=True)
        self._add_lines(body.closing.lines, is_displaced=is_displaced)

    def _up_to(self, place: int) -> list[Item]:
        items = self.items[self._next : place]
        self._next = max(self._next, place)
        return [item for item in items if item is not None]

    def before(self, node: Printed, origin: Node | None) -> list[Item]:
        """What is due before a node. One that is new stands by the op that it was made for."""
        if node.is_steady:
            return self._up_to(self._steady.popleft())
        place = self._places.get(origin) if origin else None
        is_next = place is not None and not (self._steady and self._steady[0] < place)
        return self._up_to(place or 0) if is_next else []

    def opening(self) -> list[Item]:
        """All above the first op."""
        ops = (place for node, place in self._places.items() if node.is_op or node.name == LABEL)
        return self._up_to(next(ops, 0))

    def rest(self) -> list[Item]:
        return self._up_to(len(self.items))


def _reached(body: PrintedBody) -> Iterator[Printed]:
    """Its nodes, and those in the regions of new ops."""
    for node in body.nodes:
        yield node
        for inner in node.bodies:
            if inner.written is None:
                yield from _reached(inner)


def _longest_rising(numbers: list[int]) -> list[int]:
    """The indices of a longest strictly rising subsequence."""
    ends: list[int] = []
    previous: list[int] = []
    for index, number in enumerate(numbers):
        length = bisect_left(ends, number, key=numbers.__getitem__)
        previous.append(ends[length - 1] if length else -1)
        if length == len(ends):
            ends.append(index)
        elif numbers[ends[length]] > number:
            ends[length] = index
    found = ends[-1:]
    while found and previous[found[-1]] >= 0:
        found.append(previous[found[-1]])
    return found[::-1]
