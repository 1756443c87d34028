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

_REMEMBERED_LINES: Final = 10_000

is_blank: Final = re.compile(r"[\s\0\ufeff]*+(?://|\Z)").match


class Paragraph:
    __slots__ = (
        "is_one_op",
        "pieces",
        "plain_op",
        "stands_alone",
        "starts_statement",
        "template",
        "wants_more",
    )

    def __init__(self, template: Template, has_regions: HasRegions) -> None:
        splitter = Splitter(template, has_regions)
        self.template = template
        self.starts_statement = splitter.starts_statement()
        self.wants_more = splitter.wants_more()
        self.stands_alone = self.starts_statement and not self.wants_more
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

    def __init__(self, read_statement: ReadStatement, has_regions: HasRegions) -> None:
        self._has_regions = has_regions
        self._read_statement = read_statement
        self._paragraphs: dict[tuple[str, ...], Paragraph] = {}
        self._parsed: dict[tuple[object, ...], ParsedOp] = {}
        # Two lines in three of a large file have occurred in it before, names and all.
        self._lines: dict[str, Looked] = {}
        """Only those that stand alone."""
        self._may_be_continued = False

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

    def paragraphs(self, lines: list[str], first: int, stop: int) -> list[Looked | None]:
        """Each at its first line. A line that is blank, or goes on with a paragraph, has None."""
        if len(self._lines) > _REMEMBERED_LINES:
            self._lines.clear()
        self._may_be_continued = False
        seen, look_up = self._lines.get, self._look_up_line
        looked = [seen(line) or look_up(line) for line in lines[first:stop]]
        if self._may_be_continued:
            self._join(looked, lines[first:stop])
        return looked

    def _look_up_line(self, line: str) -> Looked | None:
        text = line.strip()
        if not text or text[:2] == "//":
            return None
        found = self._look_up(text, line.find(text[0]))
        if found[1].stands_alone:
            self._lines[line] = found
            return found
        self._may_be_continued = True
        return found if found[1].pieces else None

    def _join(self, looked: list[Looked | None], lines: list[str]) -> None:
        continued: dict[int, tuple[int, int]] = {}
        start, column, wants_more = -1, 0, False
        for number, found in enumerate(looked):
            if found is None:
                continue
            paragraph = found[1]
            if (paragraph.starts_statement and not wants_more) or start < 0:
                start, column = number, found[0]
            else:
                continued[start], looked[number] = (column, number), None
            wants_more = paragraph.wants_more
        for number, (column, last) in continued.items():
            text = "\n".join([line.rstrip() for line in lines[number : last + 1]])
            looked[number] = self._look_up(text[column:], column)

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
