"""Writes the places that a builder has changed, with the comments and layout that they had."""

import re
from collections.abc import Iterator
from typing import Final

from acc_lsp.dialect.registry import op_spec
from acc_lsp.rewrite import own_text, trivia
from acc_lsp.rewrite.difference import narrowed
from acc_lsp.rewrite.nodes import Body, Cursor, Node, Place, piece_spans
from acc_lsp.rewrite.trivia import Lead, Shift
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range, TextEdit

_LIT_DIRECTIVE: Final = re.compile(r"//+\s*[A-Z][\w-]*+(?:\{LITERAL\})?:")
"""A clone leaves these out, because a second `CHECK` line would have to match a second time."""


class Renderer:
    """Renders one run of neighbouring places."""

    def __init__(self, buffer: Buffer, release: str, step: str) -> None:
        self._buffer = buffer
        self._release = release
        self._step = step
        self._text: list[str] = []
        self._must_break = False
        """Whatever comes next needs a line of its own."""
        self._is_in_comment = False
        self._is_copy = False

    def edits(self, run: list[Place]) -> Iterator[TextEdit]:
        """An op that stays where it is stays out of them."""
        buffer, first = self._buffer, run[0].source
        assert first
        start = end = trivia.lead_of(buffer, first).start
        is_at_top = first.parent is None and first.sibling(-1) is None
        for place in run:
            op = place.source
            assert op
            indentation = self._indentation(op)
            self._before(place, op, Shift(), indentation)
            if place.node:
                yield from self._flush(Range(start, op.start), is_at_top=is_at_top)
                start, is_at_top = op.extent.end, False
            end = self._after(place, op, indentation)
        rest = buffer.line(end.line)[end.column :]
        if rest and self._must_break:
            last = run[-1].source
            closed = last.parent if last and last.sibling(1) is None else None
            self._line(buffer.indentation(closed.line if closed else end.line))
            end = Position(end.line, end.column + len(rest) - len(rest.lstrip()))
        elif is_at_top and not any(self._text):
            end = buffer.clamp(Position(end.line + 1, 0))
        yield from self._flush(Range(start, end), is_at_top=is_at_top)

    def _flush(self, extent: Range, *, is_at_top: bool) -> list[TextEdit]:
        text, self._text = "".join(self._text), []
        self._must_break = self._is_in_comment = False
        return narrowed(self._buffer, extent, text.removeprefix("\n") if is_at_top else text)

    def _indentation(self, op: Op) -> str:
        """For new ops beside it."""
        own = self._buffer.indentation(op.line)
        if op.name != LABEL:
            return own
        inner = trivia.inner_indentation(self._buffer, op.region)
        return own + self._step if inner is None else inner

    def _write(self, text: str) -> None:
        self._text.append(text)
        self._must_break = self._is_in_comment = False

    def _line(self, indentation: str, text: str = "") -> None:
        self._write(f"\n{indentation}{text}")

    def _comment(self, indentation: str, text: str, *, is_beside: bool = False) -> None:
        """`text` is a comment or nothing, with the space before it."""
        if self._is_copy and _LIT_DIRECTIVE.match(text.strip()):
            return
        if is_beside and not self._is_in_comment:
            self._text.append(text)
        elif text.strip():
            self._line(indentation, text.lstrip())
        if text.strip():
            self._must_break = self._is_in_comment = True

    def _lines(self, lines: str, shift: Shift) -> None:
        if lines := self._copied(lines):
            self._text.append(shift.lines(lines))
            self._must_break = self._is_in_comment = True

    def _copied(self, text: str) -> str:
        """In a clone, without the comments that may not be there twice."""
        for found in reversed(trivia.comments_in(text)) if self._is_copy else ():
            if _LIT_DIRECTIVE.match(found[1]):
                before = text[: found.start()].rstrip(" \t").removesuffix("\n")
                text = before + text[found.end() :]
        return text

    def _space(self, lead: Lead, shift: Shift, indentation: str) -> None:
        if lead.space.startswith("\n"):
            self._line(shift.indentation(lead.space[1:]))
        elif self._must_break:
            self._line(indentation)
        else:
            self._write(lead.space)

    def _before(self, place: Place, op: Op, shift: Shift, indentation: str) -> None:
        lead = trivia.lead_of(self._buffer, op)
        self._lines(lead.far, shift)
        self._cursors(place.above, indentation)
        self._lines(lead.near, shift)
        if place.node:
            self._space(lead, shift, indentation)
        else:
            self._must_break = True
            for comment in self._orphaned_comments(place, op):
                self._comment(indentation, comment)

    def _orphaned_comments(self, place: Place, op: Op) -> list[str]:
        if not (op.height and place.keeps_comments):
            return []
        assert isinstance(place.container, Body)
        bodies = place.container.mirror.node(op).regions
        lost = [body.source for body in bodies if body.source and body.container is None]
        texts = list(map(self._buffer.slice, op.ranges(piece_spans(op))))
        texts += [self._buffer.slice(trivia.inside(region)) for region in lost]
        return [found[1] for text in texts for found in trivia.comments_in(text)]

    def _after(self, place: Place, op: Op, indentation: str) -> Position:
        written = len(self._text)
        self._cursors(place.instead, indentation)
        is_beside = place.node is not None or len(self._text) > written
        end = op.extent.end
        if place.keeps_comments:
            self._trail(end, indentation, is_beside=is_beside)
        self._cursors(place.below, indentation)
        return trivia.trail_end(self._buffer, end)

    def _trail(self, start: Position, indentation: str, *, is_beside: bool) -> None:
        text = self._buffer.slice(Range(start, trivia.trail_end(self._buffer, start)))
        self._comment(indentation, text, is_beside=is_beside)

    def _cursors(self, cursors: list[Cursor], indentation: str) -> None:
        for cursor in cursors:
            for entry in cursor.entries:
                if isinstance(entry, Body):
                    self._spliced(entry, indentation)
                else:
                    self._new_place(entry, indentation)

    def _spliced(self, body: Body, indentation: str) -> None:
        region = body.source
        assert region and region.owner
        old = trivia.inner_indentation(self._buffer, region)
        shift = Shift(
            self._buffer.indentation(region.owner.line) if old is None else old, indentation
        )
        was_copy, self._is_copy = self._is_copy, body.mirror.original is not None
        if body.has_opening:
            self._trail(trivia.inside(region).start, indentation, is_beside=False)
        self._must_break = True
        self._contents(body, shift)
        self._must_break, self._is_copy = True, was_copy

    def _contents(self, body: Body, shift: Shift) -> Lead:
        assert body.source
        for place in body.places():
            op = place.source
            assert op
            own = shift.indentation(self._indentation(op))
            self._before(place, op, shift, own)
            if place.node:
                self._old(place.node, op, shift)
            self._after(place, op, own)
        closing = trivia.closing_lead(self._buffer, body.source)
        self._lines(closing.far + closing.near if body.has_closing else "", shift)
        return closing

    def _new_place(self, place: Place, indentation: str) -> None:
        self._cursors(place.above, indentation)
        node = place.node
        if node and node.source:
            op = node.source
            was_copy, self._is_copy = self._is_copy, node.mirror.original is not None
            self._line(indentation)
            self._old(node, op, Shift(self._buffer.indentation(op.line), indentation))
            if node.is_moved:
                self._trail(op.extent.end, indentation, is_beside=True)
            self._must_break, self._is_copy = True, was_copy
        elif node and not self._is_implied(node):
            self._new(node, indentation)
        self._cursors(place.instead + place.below, indentation)

    def _is_implied(self, node: Node) -> bool:
        parent = node.parent
        if parent is None or parent.source or parent.is_generic or node.uses or node.attributes:
            return False
        spec = op_spec(parent.name, self._release)
        return spec is not None and spec.implicit_terminator == node.name

    def _new(self, node: Node, indentation: str) -> None:
        printed = own_text.printed(node, self._release)
        node.is_generic = printed.is_generic
        self._line(indentation, printed.pieces[0])
        gaps = zip(printed.regions, printed.labels, printed.pieces[1:], strict=True)
        for number, label, piece in gaps:
            body = node.regions[number] if number < len(node.regions) else Body(node.mirror)
            first = next(iter(body.cursor.entries), None)
            if isinstance(first, Body) and first.source and first.has_opening:
                self._trail(trivia.inside(first.source).start, indentation, is_beside=True)
                first.has_opening = False
            if label or (number in printed.with_blocks and not any(body.nodes())):
                self._line(indentation, label or "^bb0:")
            self._cursors([body.cursor], indentation + self._step)
            self._line(indentation, piece)
        self._must_break = True

    def _old(self, node: Node, op: Op, shift: Shift) -> None:
        if not (node.is_touched or own_text.has_short_name(op)):
            self._write(shift.lines(self._copied(trivia.text_at(self._buffer, op.extent))))
            return
        first, *others = (
            shift.lines(self._copied(text))
            for text in own_text.pieces(self._buffer, node, self._release)
        )
        self._write(first)
        indentation = shift.indentation(self._buffer.indentation(op.line))
        for body, piece in zip(node.regions, others, strict=True):
            assert body.source
            self._trail(trivia.inside(body.source).start, indentation, is_beside=True)
            closing = self._contents(body, shift)
            self._cursors([body.cursor], indentation + self._step)
            self._space(closing, shift, indentation)
            self._write(piece)
