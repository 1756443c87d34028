"""Nests pieces into a tree.

Braces alone decide the nesting when they balance. When they do not, indentation tells which
brace lacks its partner, so that the mistake costs one error and the rest keeps its structure.
"""

from enum import Enum
from itertools import filterfalse, zip_longest
from typing import Final

from acc_lsp.syntax.limits import MAX_NESTING, TooDeepError
from acc_lsp.syntax.paragraphs import Paragraph, Reader, is_blank
from acc_lsp.syntax.parsed import LABEL, ParsedOp, Problem, Span
from acc_lsp.syntax.pieces import Piece
from acc_lsp.syntax.placement import Part
from acc_lsp.syntax.template import Template
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.records import record

UNCLOSED_REGION: Final = "expected '}' to close the region that begins here"
_UNREAD: Final = ParsedOp(Template("", ()))


class Braces(Enum):
    BALANCED = 0
    TOO_MANY_OPEN = 1
    TOO_MANY_CLOSE = 2


class UnbalancedError(Exception):
    """Build again, expecting this."""

    def __init__(self, braces: Braces) -> None:
        self.braces = braces


class RereadError(Exception):
    """Build again, without reusing the op on this line."""

    def __init__(self, line: int) -> None:
        self.line = line


class Run(Op):
    """Stands in a draft tree for neighbouring ops of the old tree that an edit left alone."""

    __slots__ = ("ops",)

    def __init__(self, ops: list[Op], region: Region, offset: int) -> None:
        first, last = ops[0], ops[-1]
        super().__init__(first.parsed, first.names, region, offset, first.column)
        self.height = last.offset + last.height - first.offset
        self.ops = ops

    def split(self, index: int) -> list[Op]:
        before, after = self.ops[:index], self.ops[index:]
        return [
            Run(ops, self.region, self.offset + ops[0].offset - self.ops[0].offset)
            for ops in (before, after)
            if ops
        ]


class _Draft:
    """An op whose text is still arriving."""

    __slots__ = ("bodies", "dangling", "indent", "length", "line", "op", "repair", "templates")

    def __init__(self, op: Op, line: int, indent: int) -> None:
        self.op = op
        self.line = line
        self.indent = indent
        self.templates: list[Template] = []
        self.length = 0
        self.bodies: dict[int, Region] = {}
        self.dangling = 0
        self.repair: Problem | None = None

    def add(self, template: Template, names: list[str], line: int, column: int) -> None:
        op = self.op
        if self.templates:
            op.parts += (record(Part, (self.length, line - self.line, column)),)
        op.names += names
        op.height = line - self.line + template.text.count("\n")
        self.templates.append(template)
        self.length += len(template.text)


class Builder:
    def __init__(
        self, reader: Reader, lines: list[str], extent: range, braces: Braces, depth: int = 0
    ) -> None:
        first_line, self._stop = extent.start, extent.stop
        self._max_open = MAX_NESTING - depth
        self._reader = reader
        self._lines = lines
        self._braces = braces
        self.root = Region()
        self.root.first_line = first_line
        self.irregular: set[Op] = set()
        """Ops that share a paragraph or have odd braces: how they read depends on context."""
        self._open: list[_Draft] = []
        self._region = self.root
        self._base = first_line
        self._dangling: _Draft | None = None

    def read(self, first: int, stop: int) -> None:
        for line, looked in enumerate(self._reader.paragraphs(self._lines, first, stop), first):
            if looked is None:
                continue
            column, paragraph, names = looked
            parsed = paragraph.plain_op
            if parsed and self._dangling is None:
                region = self._region
                region.ops.append(Op(parsed, names, region, line - self._base, column))
            elif len(paragraph.pieces) == 1 and paragraph.pieces[0].template is paragraph.template:
                piece = paragraph.pieces[0]
                self._end_piece(piece, self._add_piece(piece, names, line, column, column))
            else:
                self._add_paragraph(paragraph, names, line, column)

    def reuse(self, ops: list[Op], line: int) -> None:
        self._finish_dangling()
        self._region.ops.append(Run(ops, self._region, line - self._base))

    def skip(self, body: range) -> Region | None:
        """Puts one op in the place of some lines, if the line above them has opened a region."""
        if self._dangling or not self._open or self._region.ops or len(self._open[-1].bodies) > 1:
            return None
        op = Op(_UNREAD, [], self._region, body.start - self._base, self._open[-1].indent + 1)
        op.height = len(body) - 1
        self._region.ops.append(op)
        return self._region

    def finish(self) -> None:
        self._finish_dangling()
        if self._open and self._braces is Braces.BALANCED:
            raise UnbalancedError(Braces.TOO_MANY_OPEN)
        while self._open:
            self._end_unclosed()

    def _add_paragraph(
        self, paragraph: Paragraph, names: list[str], line: int, column: int
    ) -> None:
        template = paragraph.template
        indent, done = column, 0
        for piece, following in zip_longest(paragraph.pieces, paragraph.pieces[1:]):
            if piece.start:
                gap = template.fill(names, done, piece.start)
                done = piece.start
                line += gap.count("\n")
                column = len(gap) - gap.rfind("\n") - 1 + (0 if "\n" in gap else column)
                if "\n" in gap:
                    indent = len(self._lines[line]) - len(self._lines[line].lstrip())
            own = names[piece.first_hole : piece.first_hole + len(piece.template.holes)]
            draft = self._add_piece(piece, own, line, column, indent)
            if len(paragraph.pieces) > 1:
                self.irregular.add(draft.op)
            if self._braces is Braces.TOO_MANY_CLOSE and following and following.closes:
                gap = template.text[piece.start + len(piece.template.text) : following.start]
                if not (piece.opens or draft.dangling or "\n" in gap):
                    draft.dangling += self._is_stray_on(draft.line + draft.op.height)
            self._end_piece(piece, draft)

    def _add_piece(
        self, piece: Piece, names: list[str], line: int, column: int, indent: int
    ) -> _Draft:
        draft = self._draft_for(piece, line, column, indent)
        draft.add(piece.template, names, line, column)
        if piece.dangling:
            self.irregular.add(draft.op)
            draft.dangling += piece.dangling
        return draft

    def _end_piece(self, piece: Piece, draft: _Draft) -> None:
        if piece.opens:
            self._open_region(draft, Region())
        elif draft.dangling:
            self._dangling = draft
        else:
            self._finish(draft)

    def _is_stray_on(self, line: int) -> bool:
        """Whether a `}` in the middle of a line belongs to the op before it, and to no region."""
        if not self._open:
            return True
        owner = self._open[-1]
        below = (self._lines[number] for number in range(line + 1, self._stop))
        following = next(filterfalse(is_blank, below), "")
        text = following.lstrip()
        goes_on = text.startswith(("}", "^")) or len(following) - len(text) > owner.indent
        return goes_on and owner.line + owner.op.height < line

    def _draft_for(self, piece: Piece, line: int, column: int, indent: int) -> _Draft:
        """The op that a piece begins or belongs to."""
        dangling = self._dangling
        if dangling and piece.closes:
            if self._braces is not Braces.TOO_MANY_OPEN or column >= dangling.indent:
                self._dangling = None
                dangling.dangling -= 1
                return dangling
        self._finish_dangling()
        if piece.closes and (closed := self._closed_by(column, leads=column == indent)):
            return closed
        op = Op(_UNREAD, [], self._region, line - self._base, column)
        self._region.ops.append(op)
        if piece.closes:
            self.irregular.add(op)
        return _Draft(op, line, indent)

    def _closed_by(self, column: int, *, leads: bool) -> _Draft | None:
        """The op whose region a `}` closes. `leads` says that it begins its line."""
        if self._braces is Braces.BALANCED:
            if not self._open:
                raise UnbalancedError(Braces.TOO_MANY_CLOSE)
        elif leads and self._braces is Braces.TOO_MANY_OPEN:
            if any(draft.indent == column for draft in self._open):
                while self._open[-1].indent > column:
                    self._end_unclosed()
        elif leads:
            index = self._lined_up_with(column)
            if index is not None:
                return self._reopen(index)
        if not self._open:
            return None
        draft = self._close_region()
        if column != draft.indent:
            self.irregular.add(draft.op)
        return draft

    def _open_region(self, draft: _Draft, region: Region) -> None:
        if len(self._open) >= self._max_open:
            raise TooDeepError(draft.line)
        region.owner = draft.op
        draft.bodies[draft.length - 1] = region
        self._open.append(draft)
        self._region, self._base = region, draft.line

    def _close_region(self) -> _Draft:
        draft = self._open.pop()
        self._region, self._base = draft.op.region, draft.line - draft.op.offset
        return draft

    def _finish_dangling(self) -> None:
        if self._dangling:
            self._finish(self._dangling)
            self._dangling = None

    def _finish(self, draft: _Draft) -> None:
        op = draft.op
        bodies = tuple([start for start, region in draft.bodies.items() if region.ops])
        op.parsed = self._reader.parse(draft.templates, bodies, draft.repair)
        op.regions = tuple([draft.bodies.get(span.start) or Region() for span in op.parsed.regions])
        for region in op.regions:
            region.owner = op

    def _end_unclosed(self) -> None:
        """Ends the innermost region before its first op that is not indented."""
        body = self._region
        draft = self._close_region()
        op = draft.op
        _move(_cut_outdented(body.ops, draft.indent), op.region, op.offset)
        brace = Span(draft.length - 1, draft.length)
        draft.repair = Problem(brace, UNCLOSED_REGION)
        last = max(op.height, body.ops[-1].offset + body.ops[-1].height if body.ops else 0)
        end = len(self._lines[draft.line + last].rstrip())
        draft.add(Template("}", ()), [], draft.line + last, end - 1)
        self.irregular.add(op)
        self._finish(draft)

    def _lined_up_with(self, column: int) -> int | None:
        """The op inside the open region at whose column a `}` stands, which is then a stray."""
        if self._open and column <= self._open[-1].indent:
            return None
        ops = self._region.ops
        for index in reversed(range(len(ops))):
            item = ops[index]
            for op in reversed(item.ops) if isinstance(item, Run) else (item,):
                if op.column > column or op.name == LABEL:
                    continue
                if op.column == column and isinstance(item, Run):
                    raise RereadError(self._base + item.offset + op.offset - item.ops[0].offset)
                return index if op.column == column else None
        return None

    def _reopen(self, index: int) -> _Draft | None:
        """Gives an op that lacks its `{` the indented ops below it as a region."""
        ops = self._region.ops
        op, inside = ops[index], ops[index + 1 :]
        if not inside and not op.parsed.broken:
            return None
        del ops[index + 1 :]
        line = self._base + op.offset
        template = op.parsed.template
        draft = _Draft(op, line, op.column)
        draft.templates = [template, Template("{", ())]
        draft.length = len(template.text) + 1
        starts = [span.start for span in op.parsed.regions]
        draft.bodies = dict(zip(starts, op.regions, strict=True))
        end = len(template.text)
        draft.repair = Problem(Span(end - 1, end), "expected '{' to begin a region")
        op.names = op.names[: len(template.holes)]
        body = draft.bodies[end] = Region()
        _move(inside, body, -op.offset)
        self.irregular.add(op)
        return draft


def _move(ops: list[Op], region: Region, shift: int) -> None:
    for op in ops:
        op.region = region
        op.offset += shift
    region.ops += ops


def _cut_outdented(ops: list[Op], indent: int) -> list[Op]:
    """Removes and returns the first op that is indented no further than `indent`, and the rest."""
    for index, item in enumerate(ops):
        for inner, op in enumerate(item.ops if isinstance(item, Run) else [item]):
            if op.column < indent or (op.column == indent and op.name != LABEL):
                if isinstance(item, Run) and inner:
                    ops[index : index + 1] = item.split(inner)
                    index += 1
                outdented = ops[index:]
                del ops[index:]
                return outdented
    return []
