"""Groups lines into paragraphs, which are read independently, and remembers what they gave.

A paragraph ends where the next line surely begins a statement, so nearly always it is one line.
"""

import re
from collections.abc import Callable, Sequence
from typing import Final

from acc_lsp.syntax.parsed import ParsedOp, Problem
from acc_lsp.syntax.pieces import HasRegions, Splitter
from acc_lsp.syntax.template import Template, concatenate, split_names, template_of

ReadStatement = Callable[[Template, tuple[int, ...], Problem | None], ParsedOp]

_REMEMBERED_LINES: Final = 15_000

is_blank: Final = re.compile(r"[\s\0\ufeff]*+(?://|\Z)").match


class Paragraph:
    __slots__ = ("is_one_op", "pieces", "plain_op", "starts_statement", "template", "wants_more")

    def __init__(self, template: Template, has_regions: HasRegions) -> None:
        splitter = Splitter(template, has_regions)
        self.template = template
        self.starts_statement = splitter.starts_statement()
        self.wants_more = splitter.wants_more()
        self.pieces = splitter.split()
        self.is_one_op = len(self.pieces) == 1 and "\n" not in template.text
        if self.is_one_op:
            only = self.pieces[0]
            self.is_one_op = not (only.start or only.closes or only.opens or only.dangling)
        self.plain_op: ParsedOp | None = None
        """If it is one whole op without regions, and has been read."""


Looked = tuple[int, Paragraph, list[str]]
"""A column, the paragraph there, and the names taken out of it."""


class Reader:
    """The memo in front of the general reader."""

    def __init__(self, read_statement: ReadStatement, has_regions: HasRegions = bool) -> None:
        self._has_regions = has_regions
        self._read_statement = read_statement
        self._paragraphs: dict[tuple[str, ...], Paragraph] = {}
        self._parsed: dict[tuple[object, ...], ParsedOp] = {}
        # Two lines in three of a large file have occurred in it before, names and all.
        self._lines: dict[str, Looked] = {}

    def trim(self, limit: int) -> None:
        """Forgets all once more than `limit` texts are remembered. Trees keep what they use."""
        if len(self._paragraphs) + len(self._parsed) > limit:
            self._paragraphs.clear()
            self._parsed.clear()
            self._lines.clear()

    def parse(
        self, templates: Sequence[Template], bodies: tuple[int, ...], repair: Problem | None
    ) -> ParsedOp:
        """An op's own text comes in parts if it has regions."""
        key = (*templates, bodies, repair)
        parsed = self._parsed.get(key)
        if parsed is None:
            template = templates[0] if len(templates) == 1 else concatenate(templates)
            parsed = self._parsed[key] = self._read_statement(template, bodies, repair)
        return parsed

    def paragraphs(self, lines: list[str], first: int, stop: int) -> dict[int, Looked]:
        """By their first lines, in order."""
        placed: dict[int, Looked] = {}
        continued: dict[int, int] = {}
        seen = self._lines
        if len(seen) > _REMEMBERED_LINES:
            seen.clear()
        start, wants_more = -1, False
        for number, found in enumerate(map(seen.get, lines[first:stop]), first):
            if found is None:
                line = lines[number]
                text = line.strip()
                if not text or text[:2] == "//":
                    continue
                found = self._look_up(text, line.find(text[0]))
                if not found[1].pieces:
                    continue
                seen[line] = found
            paragraph = found[1]
            if (paragraph.starts_statement and not wants_more) or start < 0:
                placed[start := number] = found
            else:
                continued[start] = number
            wants_more = paragraph.wants_more
        for number, last in continued.items():
            column = placed[number][0]
            text = "\n".join([line.rstrip() for line in lines[number : last + 1]])
            placed[number] = self._look_up(text[column:], column)
        return placed

    def _look_up(self, text: str, column: int) -> Looked:
        parts = split_names(text)
        names = parts[2::3]
        del parts[2::3]
        key = tuple(parts)
        return column, self._paragraphs.get(key) or self._learn(key), names

    def _learn(self, key: tuple[str, ...]) -> Paragraph:
        paragraph = self._paragraphs[key] = Paragraph(template_of(key), self._has_regions)
        if paragraph.is_one_op and paragraph.starts_statement:
            # Read now, while its tokens are still at hand.
            parsed = self.parse([paragraph.pieces[0].template], (), None)
            paragraph.plain_op = None if parsed.regions else parsed
        return paragraph
