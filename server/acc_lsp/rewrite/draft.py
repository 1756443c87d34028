"""Collects many changes to a text, and turns them into edits that do not overlap."""

import re
from collections import Counter
from itertools import pairwise
from typing import Final

from acc_lsp.rewrite.comments import COMMENT
from acc_lsp.rewrite.layout import begins_line, gap, merged, remove
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range, TextEdit, insertion

_LINE_START: Final = re.compile(r"(?:\r\n|\r|\n)[ \t]*")


class Draft:
    """New text is indented for the old layout; `shift` then moves old and new lines alike."""

    def __init__(self, buffer: Buffer) -> None:
        self.buffer = buffer
        self._edits: list[TextEdit] = []
        self._deletions: list[Range] = []
        self._shifts: Counter[int] = Counter()
        """By line, how many more characters of indentation it gains than the line above."""

    def add(self, *edits: TextEdit) -> None:
        self._edits += edits

    def delete(self, extent: Range) -> None:
        self._deletions.append(extent)

    def replace(self, extent: Range, lines: list[str]) -> None:
        """The lines are indented like the first that they replace. Comments there are kept."""
        buffer = self.buffer
        if extent.start.line != extent.end.line:
            comments = [text for text in COMMENT.findall(buffer.slice(extent)) if text]
            is_followed = buffer.lines[extent.end.line][extent.end.column :].strip()
            lines = comments + (lines or [""] * bool(comments and is_followed))
        if lines:
            separator = buffer.newline + buffer.indentation(extent.start.line)
            self._edits.append(TextEdit(extent, separator.join(lines) + gap(buffer, extent.end)))
        else:
            self.delete(extent)

    def step(self, op: Op) -> str:
        """By how much an op's body is indented more than the op."""
        buffer = self.buffer
        outer = buffer.indentation(op.line)
        inner = (buffer.indentation(inside.line) for inside in op.regions[0].ops[:2])
        return next((text[len(outer) :] for text in inner if len(text) > len(outer)), "")

    def shift(self, body: Range, characters: int) -> None:
        """Moves the lines of a region's body, given from its `{` to its `}`, right or left."""
        stop = body.end.line + (not begins_line(self.buffer, body.end))
        if body.start.line + 1 < stop:
            self._shifts[body.start.line + 1] += characters
            self._shifts[stop] -= characters

    def finish(self) -> list[TextEdit]:
        edits = self._edits + [remove(self.buffer, run) for run in self._deleted_runs()]
        edits.sort(key=lambda edit: edit.range)
        shifts = self._shift_by_line()
        covered = {
            line
            for (start, end), _ in edits
            for line in range(start.line + (start.column > 0), end.line + (end.column > 0))
        }
        shifted = [self._shifted(edit, shifts.get(edit.range.start.line, 0)) for edit in edits]
        for line, characters in shifts.items():
            if line not in covered and self.buffer.lines[line].strip():
                shifted += self._indent(line, characters)
        return merged(shifted)

    def _deleted_runs(self) -> list[Range]:
        runs: list[Range] = []
        for extent in sorted(self._deletions):
            is_near = runs and runs[-1].end.line == extent.start.line
            if is_near and not self.buffer.slice(Range(runs[-1].end, extent.start)).strip():
                runs[-1] = Range(runs[-1].start, extent.end)
            else:
                runs.append(extent)
        return runs

    def _shift_by_line(self) -> dict[int, int]:
        shifts: dict[int, int] = {}
        total = 0
        for first, stop in pairwise(sorted(self._shifts)):
            total += self._shifts[first]
            if total:
                shifts.update(dict.fromkeys(range(first, stop), total))
        return shifts

    def _indent(self, line: int, characters: int) -> list[TextEdit]:
        indentation = self.buffer.indentation(line)
        if characters > 0:
            return [insertion(Position(line, 0), (indentation[:1] or " ") * characters)]
        end = Position(line, min(-characters, len(indentation)))
        return [TextEdit(Range(Position(line, 0), end), "")] if indentation else []

    def _shifted(self, edit: TextEdit, characters: int) -> TextEdit:
        def move(found: re.Match[str]) -> str:
            newline = found[0].rstrip(" \t")
            indentation = found[0][len(newline) :]
            if characters < 0:
                return newline + indentation[-characters:]
            return newline + (indentation[:1] or " ") * characters + indentation

        return edit._replace(text=_LINE_START.sub(move, edit.text)) if characters else edit
