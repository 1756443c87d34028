"""A document: its text, and a tree and an index for each `// -----` section."""

import gc
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.dialect.grammar import READER
from acc_lsp.dialect.releases import AUTO
from acc_lsp.syntax.limits import MAX_CHARACTERS, TooDeepError
from acc_lsp.syntax.section_tree import SectionTree, TreeChange
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.buffer import LEADING_SPACE, Buffer
from acc_lsp.text.positions import LineChange, Position, Range

SEPARATOR: Final = "// -----"


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building a tree makes no garbage, and the collector would scan it again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Section:
    """The lines `first` to `stop` of a document. Any separator is the line before them."""

    def __init__(self, lines: list[str], first: int, stop: int, release: str) -> None:
        self._lines = lines
        self.stop = stop
        self._read(first, release)

    def _read(self, first: int, release: str) -> None:
        self.refusal: tuple[int, str] | None = None
        """Why it was not read, and at which of its lines."""
        self.changes: list[tuple[TreeChange, dict[Op, None]]] = []
        """Each change, with the ops that it affects, until the checks take them."""
        try:
            self._tree = SectionTree(READER, self._lines, first, self.stop)
        except TooDeepError as error:
            self._tree = SectionTree(READER, self._lines, first, first)
            self.refusal = error.line - first, str(error)
        self.index = Index(self._tree.root, release)

    @property
    def root(self) -> Region:
        return self._tree.root

    @property
    def first(self) -> int:
        return self._tree.root.first_line

    def shift(self, lines: int) -> None:
        self._tree.root.first_line += lines
        self.stop += lines

    def update(self, change: LineChange) -> None:
        self.stop += change.growth
        is_mostly_new = change.new_stop - change.first > max(50, (self.stop - self.first) // 2)
        if not (self.refusal or is_mostly_new):
            try:
                tree_change = self._tree.update(change, self.stop)
            except TooDeepError:
                pass
            else:
                self.changes.append((tree_change, self.index.apply(tree_change)))
                return
        self._read(self.first, self.index.requested_release)


class Document:
    def __init__(self, text: str, release: str = AUTO) -> None:
        self.buffer = Buffer(text)
        self.release = release
        self._sections: list[Section] = []
        self._pending: LineChange | None = None

    @property
    def is_too_large(self) -> bool:
        return self.buffer.size > MAX_CHARACTERS

    def edit(self, extent: Range, text: str) -> None:
        """Changes only the text. Edits are read together, when the sections are next asked for."""
        change = self.buffer.replace(extent, text)
        self._pending = self._pending.then(change) if self._pending else change

    def set_release(self, release: str) -> None:
        if release != self.release:
            self.release, self._sections = release, []

    @property
    def sections(self) -> list[Section]:
        if self._pending or not self._sections:
            change, self._pending = self._pending, None
            sections, self._sections = self._sections, []  # so that a fault leaves nothing stale
            with collector_paused():
                self._sections = self._updated(sections, change)
        return self._sections

    def section_at(self, line: int) -> Section:
        """A separator counts to the section above it."""
        return self.sections[_number_at(self.sections, line)]

    def sections_between(self, first: int, last: int) -> list[Section]:
        """Those that have a line from `first` to `last`."""
        return [one for one in self.sections if first < one.stop and one.first <= last]

    def op_at(self, position: Position) -> Op | None:
        return self.section_at(position.line).root.op_at(position)

    def _updated(self, sections: list[Section], change: LineChange | None) -> list[Section]:
        lines = self.buffer.lines
        if self.is_too_large:
            return self._read(0, 0)
        if not sections or not change or not sections[-1].stop:
            return self._read(0, len(lines))
        low = _number_at(sections, change.first)
        high = _number_at(sections, change.old_stop)
        if change.old_stop <= sections[low].stop and not self._separators(*change[::2]):
            sections[low].update(change)
            high = low
        else:
            fresh = self._read(sections[low].first, sections[high].stop + change.growth)
            sections[low : high + 1] = fresh
            high = low + len(fresh) - 1
        if change.growth:
            for section in sections[high + 1 :]:
                section.shift(change.growth)
        return sections

    def _separators(self, first: int, stop: int) -> list[int]:
        numbered = enumerate(self.buffer.lines[first:stop], first)
        return [
            number
            for number, line in numbered
            # One character is found many times faster than a word.
            if "/" in line and line.lstrip(LEADING_SPACE).startswith(SEPARATOR)
        ]

    def _read(self, first: int, stop: int) -> list[Section]:
        separators = self._separators(first, stop)
        extents = zip([first - 1, *separators], [*separators, stop], strict=True)
        return [Section(self.buffer.lines, above + 1, end, self.release) for above, end in extents]


def _number_at(sections: list[Section], line: int) -> int:
    return max(0, bisect_right(sections, line, key=lambda section: section.first) - 1)
