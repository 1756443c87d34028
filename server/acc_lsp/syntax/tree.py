"""The tree of ops and regions. Lines are relative to the parent, so an edit shifts few nodes."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Final, NamedTuple

from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.parsed import Definition, ParsedOp, Span
from acc_lsp.syntax.placement import Part, placement_of
from acc_lsp.text.positions import Position, Range
from acc_lsp.text.records import record

_FEW_NAMES: Final = 64

order: Final = attrgetter("offset", "column")
"""Sorts the ops of one region."""


class Op:
    """An op, or a label or alias among ops. An edit to its own text replaces the object."""

    __slots__ = (
        "column",
        "height",
        "names",
        "offset",
        "parsed",
        "parts",
        "region",
        "regions",
    )

    def __init__(
        self, parsed: ParsedOp, names: list[str], region: "Region", offset: int, column: int
    ) -> None:
        self.parsed = parsed
        self.names = names
        """Shared between equal lines, so never changed."""
        self.region = region
        self.offset = offset
        """Lines below the first line of the parent, or of the section."""
        self.column = column
        self.height = 0
        """Lines from its first to its last."""
        self.parts: tuple[Part, ...] = ()
        self.regions: tuple[Region, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.name} on line {self.line + 1}>"

    @property
    def name(self) -> str:
        return self.parsed.name

    @property
    def parent(self) -> "Op | None":
        return self.region.owner

    @property
    def line(self) -> int:
        line, region = self.offset, self.region
        while (owner := region.owner) is not None:
            line += owner.offset
            region = owner.region
        return line + region.first_line

    @property
    def start(self) -> Position:
        return Position(self.line, self.column)

    @property
    def extent(self) -> Range:
        """The whole op, from its results to its location."""
        return self.range(self.parsed.span)

    @property
    def symbol(self) -> str | None:
        """The name that it defines: a symbol's without `@`, a block's or alias's with its sigil."""
        return self.string(span) if (span := self.parsed.symbol) else None

    def text(self, span: Span) -> str:
        return self.parsed.template.fill(self.names, span.start, span.end)

    def string(self, span: Span) -> str:
        """The value of the string, or the name of the plain symbol, at a span."""
        template, (start, end) = self.parsed.template, span
        if end == start + 1 and template.text[start] == "@":
            return self.names[bisect_right(template.holes, start)]
        return unquote(self.text(span))

    def range(self, span: Span) -> Range:
        names = self.names
        is_one_line = not (self.height or self.parts)
        if len(names) > _FEW_NAMES or not (is_one_line or self._is_on_first_line(span)):
            return self.ranges([span])[0]
        holes, line = self.parsed.template.holes, self.line
        start = span.start + sum(map(len, names[: bisect_right(holes, span.start)]))
        end = span.end + sum(map(len, names[: bisect_right(holes, span.end)]))
        first, last = (line, self.column + start), (line, self.column + end)
        return record(Range, (record(Position, first), record(Position, last)))

    def _is_on_first_line(self, span: Span) -> bool:
        is_in_first_part = not self.parts or span.end < self.parts[0].start
        return is_in_first_part and self.parsed.template.text.find("\n", 0, span.end) < 0

    def ranges(self, spans: Iterable[Span]) -> list[Range]:
        """As `range`, in time that does not grow with the op for each span."""
        parts, line = (Part(0, 0, self.column), *self.parts), self.line
        placement = placement_of(self.parsed.template, self.names, parts)
        return [placement.range(span, line) for span in spans]

    def ancestors(self) -> Iterator["Op"]:
        """Innermost first."""
        owner = self.region.owner
        while owner is not None:
            yield owner
            owner = owner.region.owner

    def descendants(self) -> Iterator["Op"]:
        for region in self.regions:
            yield from region.walk()

    def sibling(self, step: int) -> "Op | None":
        """The next (1) or previous (-1) node of its region, which may be a label."""
        ops = self.region.ops
        index = self.region.index(self) + step
        return ops[index] if 0 <= index < len(ops) else None


class Region:
    """A region's ops and labels in order, or a whole section's if it has no owner."""

    __slots__ = ("first_line", "ops", "owner", "pending", "values")
    is_read = True
    pending: "Pending"

    def __init__(self) -> None:
        self.owner: Op | None = None
        self.first_line = 0
        """Of the section; kept only where there is no owner."""
        self.ops: list[Op] = []
        self.values: dict[str, tuple[Op, Definition]] = {}
        """The analysis layer's index."""

    def set_aside(self, pending: "Pending") -> None:
        """Lets go of its ops, until something asks for them."""
        self.ops, self.values, self.pending = [], {}, pending
        self.__class__ = _UnreadRegion

    def read(self) -> "Region":
        return self

    @property
    def line(self) -> int:
        """The one from which its ops' lines count."""
        return self.owner.line if self.owner else self.first_line

    def index(self, op: Op) -> int:
        ops = self.ops
        if ops and ops[-1] is op:
            return len(ops) - 1
        return bisect_left(ops, (op.offset, op.column), key=order)

    def walk(self, *, reads: bool = True) -> Iterator[Op]:
        """Every node inside, in the order of the text. Without `reads`, not in unread bodies."""
        stack = [iter(self.ops)]
        while stack:
            for op in stack[-1]:
                yield op
                if op.regions:
                    for region in op.regions[::-1]:
                        if reads or region.is_read:
                            stack.append(iter(region.ops))  # noqa: PERF401 - one region, as a rule
                    break
            else:
                stack.pop()

    def op_at(self, position: Position) -> Op | None:
        """The innermost node whose extent holds a position, ends included."""
        index = bisect_right(self.ops, (position.line - self.line, position.column), key=order)
        if not index or self.ops[index - 1].extent.end < position:
            return None
        op = self.ops[index - 1]
        return next(filter(None, (region.op_at(position) for region in op.regions)), op)

    def ops_between(self, first: int, last: int, *, reads: bool = True) -> Iterator[Op]:
        """As `walk`, for the nodes that have a line from `first` to `last`."""
        base, ops = self.line, self.ops
        index = bisect_left(ops, first - base, key=lambda op: op.offset + op.height)
        while index < len(ops) and ops[index].offset + base <= last:
            yield ops[index]
            for region in ops[index].regions:
                if reads or region.is_read:
                    yield from region.ops_between(first, last, reads=reads)
            index += 1


class Pending(NamedTuple):
    lines: list[str]
    """All those of the region's owner, which later edits to the document leave alone."""
    fill: Callable[[Region, list[str]], None]


class _UnreadRegion(Region):
    """Becomes a plain `Region` when it is looked into, so that those pay nothing for this."""

    __slots__ = ()
    is_read = False

    def read(self) -> Region:
        lines, fill = self.pending
        del self.pending
        self.__class__ = Region  # type: ignore[assignment]
        fill(self, lines)
        return self

    @property
    def ops(self) -> list[Op]:  # type: ignore[override]
        return self.read().ops

    @property
    def values(self) -> dict[str, tuple[Op, Definition]]:  # type: ignore[override]
        return self.read().values


def take_apart(ops: Iterable[Op]) -> None:
    """Without their cycles they go as soon as they are dropped, and the collector need not run."""
    for op in ops:
        if op.regions:
            for region in op.regions:
                region.ops, region.values = [], {}
            op.regions = ()


def in_text_order(ops: Iterable[Op]) -> list[Op]:
    """Each once, from any regions."""
    return sorted(dict.fromkeys(ops), key=lambda op: op.start)
