"""Writes a section as it is after a pass."""

import re
from typing import Final

from acc_lsp.passes.base import MODULE
from acc_lsp.syntax.parsed import ALIAS, LABEL
from acc_lsp.toolchain.mapping import own_text
from acc_lsp.toolchain.mapping.flows import (
    Flow,
    Item,
    Loose,
    Survivors,
    attached_lines,
    comments_in,
)
from acc_lsp.toolchain.mapping.naming import has_written_results, name_all
from acc_lsp.toolchain.mapping.origins import Numbering, Print
from acc_lsp.toolchain.mapping.pairing import pair_after, pair_before
from acc_lsp.toolchain.mapping.printed import Printed, PrintedBody, read_printed
from acc_lsp.toolchain.mapping.splicing import aliases_of
from acc_lsp.toolchain.mapping.written import Body, Gap, Node

_DIRECTIVE: Final = re.compile(r"//\s*+(?:[A-Z][\w-]*+(?:\{LITERAL\})?:(?<=[A-Z0-9}]:)|expected-)")
"""A comment that speaks to a test's tools, and that a copy of an op must not repeat."""


def mapped_back(numbering: Numbering, print_before: Print, print_after: Print) -> str:
    root = numbering.root
    print_after.drop_shared_bodies(print_before)
    before, after = read_printed(print_before), read_printed(print_after)
    pair_before(before)
    pair_after(after, before)
    top = _top_body(before, after)
    top.written = root
    nodes = list(after.walk())
    for node in nodes:
        node.keeps_text = own_text.can_keep_text(node)
    printed = {node.written for node in before.walk()}
    survivors = Survivors(
        {node.written for node in nodes if node.written},
        {body for node in nodes for body in _surviving_bodies(node)},
        {node for node in root.walk() if node not in printed},
    )
    bodies = [after, *(body for node in nodes for body in node.bodies)]
    flows = {body: Flow(body, body.written, survivors) for body in bodies if body.written}
    name_all(after)
    locations = {one.text.location: one.written.location for one in before.walk() if one.written}
    return _Writer(flows, survivors, locations, numbering).section(top)


def _top_body(before: PrintedBody, after: PrintedBody) -> PrintedBody:
    """The one that stands for the section: a module that the user left out stays out, if it can."""
    is_implicit = any(one.name == MODULE and one.written is None for one in before.nodes)
    texts = {"".join("".join(node.shape).split()) for node in before.nodes + after.nodes}
    if not (is_implicit and len(after.nodes) == len(texts) == 1):
        return after
    module = after.nodes[0]
    module.is_steady = True
    module.bodies = module.bodies or [PrintedBody(module)]
    return module.bodies[0]


def _surviving_bodies(node: Printed) -> list[Body]:
    if node.written and node.keeps_text:
        return node.written.bodies
    return [body.written for body in node.bodies if body.written]


def _step(root: Body) -> str:
    """One level of the user's indentation."""
    for node in root.walk():
        outer = node.parent.owner.indentation if node.parent.owner else node.indentation
        if node.is_op and node.indentation.startswith(outer) and node.indentation != outer:
            return node.indentation[len(outer) :]
    return "  "


def _shifted(line: str, old: str, new: str) -> str:
    return new + line[len(old) :] if line.startswith(old) and line.strip() else line


class _Level:
    """How the nodes of one body are indented."""

    def __init__(self, written: Body | None, outer: str, step: str) -> None:
        self.outer = outer
        self.written = written
        self._old = written.owner.indentation if written and written.owner else ""
        nodes = written.nodes if written else []
        first = next((node for node in nodes if node.is_op and node.gap.starts_line), None)
        self.usual = self.shifted(first.indentation) if first else outer + step

    def shifted(self, space: str) -> str:
        return self.outer + space[len(self._old) :] if space.startswith(self._old) else space

    def line(self, text: str) -> str:
        return _shifted(text, self._old, self.outer)


class _Writer:
    def __init__(
        self,
        flows: dict[PrintedBody, Flow],
        survivors: Survivors,
        locations: dict[str, str],
        numbering: Numbering,
    ) -> None:
        self._flows = flows
        self._survivors = survivors
        self._locations = locations
        self._source = numbering.source
        self._aliases = aliases_of(numbering.root)
        self._step = _step(numbering.root)
        self._out: list[str] = []
        self._copies = 0

    def section(self, top: PrintedBody) -> str:
        flow = self._flows[top]
        level = _Level(flow.written, "", "")
        items = flow.opening()
        if any(node.name == MODULE and node.written is None for node in top.nodes):
            # The module that the pass has made explicit cannot hold aliases.
            for place, item in enumerate(flow.items):
                if isinstance(item, Node) and item.name == ALIAS and item not in items:
                    items.append(item)
                    flow.items[place] = None
        self._items(items, level)
        self._nodes(top, flow, level)
        self._items(flow.rest(), level)
        return "".join([*self._out, "\n"]).removeprefix("\n")

    def _comment(self, line: str) -> None:
        if not (self._copies and _DIRECTIVE.match(line.lstrip())):
            self._out += "\n", line

    def _trailing(self, text: str) -> None:
        if not (self._copies and _DIRECTIVE.match(text.lstrip())):
            self._out.append(text)

    def _items(self, items: list[Item], level: _Level) -> None:
        for item in items:
            if isinstance(item, Loose):
                text = item.text.strip()
                is_home = not (item.is_displaced or level.written is None)
                self._comment(level.line(item.text) if is_home else text and level.usual + text)
            else:
                self._start(item.gap, level.shifted(item.indentation), may_join=True)
                self._out.append(self._source[item.start : item.end])
                self._trailing(item.trailing)

    def _start(self, gap: Gap | None, indentation: str, *, may_join: bool) -> None:
        follows_comment = not self._out or self._out[-1].lstrip().startswith("//")
        if gap and not gap.starts_line and may_join and not follows_comment:
            self._out.append(gap.space)
        else:
            self._out += "\n", indentation

    def _nodes(self, body: PrintedBody, flow: Flow, level: _Level) -> None:
        is_undisturbed = _is_undisturbed(body)
        for node in body.nodes:
            origin = node.written or next(iter(node.origins), None)
            self._items(flow.before(node, origin), level)
            if not (body.owner and body.owner.keeps_text and own_text.is_implicit(node)):
                self._copies += node.is_copy
                self._node(node, flow, level, may_join=is_undisturbed)
                self._copies -= node.is_copy

    def _node(self, node: Printed, flow: Flow, level: _Level, *, may_join: bool) -> None:
        written, spliced = node.written, own_text.spliced_pieces(node, self._aliases)
        indentation = level.outer if node.name == LABEL else level.usual
        if written and written.parent is level.written:
            indentation = level.shifted(written.indentation)
        if written:
            for line in attached_lines(written):
                self._comment(_shifted(line, written.indentation, indentation))
            heads = [] if has_written_results(node) else [written.head]
            for comment in comments_in(
                *heads, *([] if node.keeps_text or spliced else written.pieces)
            ):
                self._comment(indentation + comment)
        self._start(written.gap if written else None, indentation, may_join=may_join)
        self._out.append(own_text.head_of(node))
        self._pieces(node, spliced, flow, indentation)
        self._out.append(own_text.location_of(node, self._locations))
        if written:
            self._trailing(written.trailing)

    def _pieces(
        self, node: Printed, spliced: list[str] | None, flow: Flow, indentation: str
    ) -> None:
        bodies = node.bodies
        if node.written and node.keeps_text:
            pieces, old = own_text.kept_pieces(node), node.written.indentation
            bodies = [self._printed_for(body, node) for body in node.written.bodies]
        elif node.written and spliced:
            pieces, old = spliced, node.written.indentation
        else:
            pieces, old = own_text.printed_pieces(node), node.text.indentation
        for number, piece in enumerate(pieces):
            self._out.append(piece.replace(f"\n{old}", f"\n{indentation}"))
            if number < len(bodies):
                self._body(bodies[number], flow, indentation)

    def _printed_for(self, written: Body, node: Printed) -> PrintedBody:
        """A region may be missing from a print: it holds an implicit terminator, or was dropped."""
        body = next((one for one in node.bodies if one.written is written), None)
        if body is None:
            body = PrintedBody(node, written=written)
            self._flows[body] = Flow(body, written, self._survivors)
        return body

    def _body(self, body: PrintedBody, around: Flow, indentation: str) -> None:
        written = body.written
        level = _Level(written, indentation, self._step)
        if written is None:
            self._nodes(body, around, level)
            self._out += "\n", indentation
            return
        flow, closing = self._flows[body], written.closing
        self._trailing(written.trailing)
        self._nodes(body, flow, level)
        self._items(flow.rest(), level)
        space = level.shifted(closing.space) if closing.starts_line else indentation
        self._start(closing, space, may_join=_is_undisturbed(body))


def _is_undisturbed(body: PrintedBody) -> bool:
    """Only then do ops that shared a line go on sharing it."""
    return all(node.is_steady or own_text.is_implicit(node) for node in body.nodes)
