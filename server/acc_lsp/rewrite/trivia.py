"""The space and comments between ops, and whose they are.

op.one  // its trail

// RUN: the far lines of op.two
// its near lines
op.two
"""

import re
from typing import Final, NamedTuple

from acc_lsp.lit.script import DEFAULT_MARKER
from acc_lsp.rewrite.comments import COMMENT
from acc_lsp.syntax.parsed import LABEL, Span
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.buffer import LEADING_SPACE, Buffer
from acc_lsp.text.positions import Position, Range

_LINE_START: Final = re.compile(r"\n([ \t]*+)(?=[^\n])")
_DEFAULT_STEP: Final = "  "


def comments_in(text: str) -> list[re.Match[str]]:
    return [found for found in COMMENT.finditer(text) if found[1]] if "//" in text else []


def text_at(buffer: Buffer, extent: Range) -> str:
    """With plain line feeds."""
    text = buffer.slice(extent)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Shift(NamedTuple):
    """Moves lines from one indentation to another."""

    old: str = ""
    new: str = ""

    def indentation(self, old: str) -> str:
        if old.startswith(self.old):
            return self.new + old[len(self.old) :]
        return self.new[: max(0, len(self.new) + len(old) - len(self.old))]

    def lines(self, text: str) -> str:
        """All but the first."""
        if self.old == self.new:
            return text
        return _LINE_START.sub(lambda found: "\n" + self.indentation(found[1]), text)


class Lead(NamedTuple):
    """What stands before an op or a closing brace. Each of the lines begins with a line feed."""

    start: Position
    far: str
    near: str
    """The comments directly above, which may be about the line below them."""
    space: str
    """A line feed and the indentation, or else the space after what is before it on its line."""


def trail_end(buffer: Buffer, end: Position) -> Position:
    """The end of the line, if at most a comment follows."""
    line = buffer.line(end.line)
    rest = line[end.column :].strip()
    return Position(end.line, len(line)) if not rest or rest.startswith("//") else end


def inside(region: Region) -> Range:
    """Between the braces."""
    owner = region.owner
    assert owner
    span = owner.parsed.regions[owner.regions.index(region)]
    opening, closing = owner.ranges(
        [Span(span.start, span.start + 1), Span(span.end - 1, span.end)]
    )
    return Range(opening.end, closing.start)


def lead_of(buffer: Buffer, op: Op) -> Lead:
    previous, region = op.sibling(-1), op.region
    if previous or region.owner:
        end = previous.extent.end if previous else inside(region).start
        return _lead(buffer, trail_end(buffer, end), op.start)
    line = buffer.lines[region.first_line]
    start = Position(region.first_line, len(line) - len(line.lstrip("\ufeff")))
    lead = _lead(buffer, start, op.start, "\n")
    # Comments that open the file are about the file.
    return lead if lead.far or start.line else lead._replace(far=lead.near, near="")


def closing_lead(buffer: Buffer, region: Region) -> Lead:
    start, end = inside(region)
    return _lead(buffer, trail_end(buffer, region.ops[-1].extent.end if region.ops else start), end)


def _lead(buffer: Buffer, start: Position, end: Position, prefix: str = "") -> Lead:
    text = prefix + text_at(buffer, Range(start, end))
    last = split = max(0, text.rfind("\n"))
    while split and _is_remark(text[(above := text.rfind("\n", 0, split)) + 1 : split]):
        split = max(0, above)
    return Lead(start, text[:split], text[split:last], text[last:])


def _is_remark(line: str) -> bool:
    text = line.lstrip(LEADING_SPACE)
    return (
        text.startswith("//")
        and not text.startswith((DEFAULT_MARKER, "//==="))
        and "RUN:" not in text
    )


def inner_indentation(buffer: Buffer, region: Region) -> str | None:
    """That of a region's ops, if one of the first has a line to itself."""
    for op in region.ops[:3]:
        if op.name != LABEL and op.column == len(indentation := buffer.indentation(op.line)):
            return indentation
    return None


def step_near(buffer: Buffer, op: Op) -> str:
    """By how much the file indents a region's ops."""
    others = op.region.ops[:50] if op.parent is None else []
    for owner in (op, *op.ancestors(), *others):
        inner = inner_indentation(buffer, owner.regions[0]) if owner.regions else None
        if inner and (step := inner[len(buffer.indentation(owner.line)) :]):
            return step
    return _DEFAULT_STEP
