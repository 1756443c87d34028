"""What the build printed, with each name resolved to the value or block that it means."""

from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.toolchain.locations import OF_THE_INPUT, without_locations
from acc_lsp.toolchain.mapping.origins import Print
from acc_lsp.toolchain.mapping.written import NAME, Body, Node, read_written


@dataclass(slots=True, eq=False)
class Name:
    """One name in a definition: a block, an argument, or one or more results."""

    text: str
    count: int = 1
    start: int = 0
    stop: int = 0
    """Between these two moments of reading the text, no other definition may have the name."""
    wish: str | None = None
    """What the user called it."""


@dataclass(slots=True, eq=False)
class Value:
    printed: Name
    number: int
    is_used: bool = False
    spelling: tuple[Name, int] | None = None
    """Before the pass, as it is written. After the pass, as it will be."""


class Mention(NamedTuple):
    piece: int
    start: int
    end: int
    value: Value


@dataclass(slots=True, eq=False)
class PrintedBody:
    owner: "Printed | None"
    nodes: list["Printed"] = field(default_factory=list)
    written: Body | None = None

    def walk(self) -> Iterator["Printed"]:
        for node in self.nodes:
            yield node
            for body in node.bodies:
                yield from body.walk()


@dataclass(slots=True, eq=False)
class Printed:
    text: Node
    parent: PrintedBody
    results: list[Value]
    """For a label, its block."""
    origins: list[Node]
    arguments: list[Value] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    """All names in its pieces: uses, and the definitions of arguments and of a label's block."""
    argument_locations: list[str] = field(default_factory=list)
    bodies: list[PrintedBody] = field(default_factory=list)
    shape: tuple[str, ...] = ()
    """Its pieces without names and indentation."""
    written: Node | None = None
    """The user's op that it is, is a copy of, or has replaced."""
    before: "Printed | None" = None
    """After the pass, that op's earlier print."""
    is_copy: bool = False
    keeps_text: bool = False
    is_steady: bool = False
    """It has not moved past others that are steady."""

    @property
    def name(self) -> str:
        return self.text.name


_Scope = ChainMap[str, list[Value]]


def _values(name: Name) -> list[Value]:
    return [Value(name, number) for number in range(name.count)]


class _Resolver:
    """LLVM never prints a name that hides another, so one that is unknown defines an argument."""

    def __init__(self, print_: Print) -> None:
        self._print = print_
        self._clock = count(1)

    def body(self, text: Body, owner: Printed | None, scope: _Scope) -> PrintedBody:
        body, defined = PrintedBody(owner), scope.maps[0]
        for node in text.nodes:
            printed = Printed(node, body, [], self._print.origins(node) if node.is_op else [])
            body.nodes.append(printed)
            names = _label_names(node) if node.name == LABEL else node.results
            for name, number in names:
                defined[name] = _values(Name(name, number))
                is_argument = node.name == LABEL and name.startswith("%")
                (printed.arguments if is_argument else printed.results).extend(defined[name])
        for printed in body.nodes:
            self._node(printed, scope)
        stop = next(self._clock)
        for values in defined.values():
            values[0].printed.stop = stop
        return body

    def _node(self, node: Printed, scope: _Scope) -> None:
        text, shape = node.text, []
        for number, piece in enumerate(text.pieces):
            arguments = self._mentions(node, number, scope)
            masked = NAME.sub(lambda found: found[1][0] if found[1] else found[0], piece)
            shape.append(
                without_locations(masked, (OF_THE_INPUT,)).replace(f"\n{text.indentation}", "\n")
            )
            if number < len(text.bodies):
                node.bodies.append(self.body(text.bodies[number], node, scope.new_child(arguments)))
        node.shape = tuple(shape)
        if node.arguments:
            node.argument_locations = self._print.argument_locations(text)
        now = next(self._clock)
        for value in (*node.results, *node.arguments):
            value.printed.start = value.printed.start or now
            if text.name != LABEL and not value.printed.stop:
                value.printed.stop = now

    def _mentions(self, node: Printed, number: int, scope: _Scope) -> dict[str, list[Value]]:
        arguments: dict[str, list[Value]] = {}
        now = next(self._clock)
        for found in NAME.finditer(node.text.pieces[number]):
            name = found[1]
            values = name and (arguments.get(name) or scope.get(name))
            if not values and name and name.startswith("%"):
                values = arguments[name] = _values(Name(name))
                node.arguments += values
            if values:
                value = values[min(int(found[2] or 0), len(values) - 1)]
                value.is_used, value.printed.start = True, value.printed.start or now
                node.mentions.append(Mention(number, *found.span(), value))
        return arguments


def _label_names(label: Node) -> list[tuple[str, int]]:
    return [(found[1], 1) for found in NAME.finditer(label.pieces[0]) if found[1]]


def read_printed(print_: Print) -> PrintedBody:
    """Of the top module's ops and the resources after it, only the ops."""
    root = read_written(Document(print_.text).sections[0], print_.text)
    root.nodes = [node for node in root.nodes if node.is_op]
    return _Resolver(print_).body(root, None, ChainMap())
