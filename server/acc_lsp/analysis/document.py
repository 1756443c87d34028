"""A document: its text, and a tree and an index for each section."""

import gc
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Final

from acc_lsp.analysis.index import Effect, Index
from acc_lsp.analysis.linking import PROGRAM, Program
from acc_lsp.analysis.splitting import Extent, Splitting
from acc_lsp.dialect.grammar import READER
from acc_lsp.dialect.releases import AUTO
from acc_lsp.lit.script import Script, ScriptReader
from acc_lsp.syntax.limits import MAX_CHARACTERS, TooDeepError
from acc_lsp.syntax.section_tree import SectionTree, TreeChange
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import LineChange, Position, Range

_LONG_CHANGE: Final = 3000
_MANY: Final = 20
"""Of corrections. Each costs as much as all before it, so then the whole section is read."""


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
    """The lines `first` to `stop` of a document. Any marker or header is the line before them."""

    def __init__(
        self,
        lines: list[str],
        extent: Extent,
        release: str,
        on_misread: Callable[["Section"], None] | None,
    ) -> None:
        """With `on_misread` it is lazy, and calls that when it needs to be `correct`ed."""
        self._lines = lines
        first, self.stop, self.dump, self.is_fragment, self.stray = extent
        self._on_misread = on_misread
        self._is_lazy = is_lazy = on_misread is not None
        self._corrections = 0
        self._read(first, release, is_lazy=is_lazy)

    def _read(self, first: int, release: str, *, is_lazy: bool) -> None:
        self.refusal: tuple[int, str] | None = None
        """Why it was not read, and at which of its lines."""
        self.changes: list[tuple[TreeChange, Effect]] = []
        """Until the checks take them."""
        try:
            self._tree = SectionTree(READER, self._lines, first, self.stop, is_lazy=is_lazy)
        except TooDeepError as error:
            self._tree = SectionTree(READER, self._lines, first, first)
            self.refusal = error.line - first, str(error)
        if self._on_misread:
            self._tree.on_misread = partial(self._on_misread, self)
        self.index = Index(self._tree, release, is_fragment=self.is_fragment)

    @property
    def root(self) -> Region:
        return self._tree.root

    @property
    def first(self) -> int:
        return self._tree.root.first_line

    @property
    def extent(self) -> Extent:
        return Extent(self.first, self.stop, self.dump, self.is_fragment, self.stray)

    def holds(self, change: LineChange) -> bool:
        return self.first <= change.first and change.old_stop <= self.stop

    def shift(self, lines: int) -> None:
        self._tree.root.first_line += lines
        self.stop += lines

    def update(self, change: LineChange) -> None:
        self.stop += change.growth
        is_mostly_new = change.new_stop - change.first > max(50, (self.stop - self.first) // 2)
        is_long = self._is_lazy and max(change[1:]) - change.first > _LONG_CHANGE
        if self.refusal or is_mostly_new or is_long:
            self._read(self.first, self.index.requested_release, is_lazy=self._is_lazy)
        else:
            self._follow(change)

    def correct(self) -> None:
        """Reads again, in their places, the bodies that are not what they seemed."""
        while self._tree.misread:
            body = self._tree.misread.pop()
            if body.owner and body in self.index.bodies.all and self._corrections < _MANY:
                self._corrections += 1
                stop = body.line + body.owner.height + 1
                self._follow(LineChange(body.line, stop, stop))
            else:
                self._read(self.first, self.index.requested_release, is_lazy=False)

    def _follow(self, change: LineChange) -> None:
        try:
            tree_change = self._tree.update(change, self.stop)
        except TooDeepError:
            self._read(self.first, self.index.requested_release, is_lazy=False)
        else:
            self.changes.append((tree_change, self.index.apply(tree_change)))


class Document:
    def __init__(self, text: str, release: str = AUTO, *, lazy_from: int | None = None) -> None:
        """With `lazy_from` lines or more, a body is read only when something looks into it.

        Until a `Checker` has found its errors, the release that `auto` chooses may then change.
        """
        self.buffer = Buffer(text)
        self._lazy_from = lazy_from
        self.followed: list[LineChange] = []
        """The changes that the sections have followed, until the checks take them."""
        self.release = release
        self.edits = 0
        """How many it has had."""
        self._script = ScriptReader(self.buffer.lines)
        self._splitting = Splitting.of(Script())
        self._sections: list[Section] = []
        self._pending: LineChange | None = None
        self._misread: list[Section] = []
        self.dropped_lines = 0
        """Of the trees that edits have replaced, whose memory only the collector can free."""
        self.readings = 0
        """It changes whenever a tree does, other than by reading a body or putting one away."""
        self.program: Program | None = None
        self._is_dump = False
        self._must_split = False

    def __reduce__(self) -> tuple[object, ...]:
        """A worker that is not forked reads the text itself."""
        make = partial(Document, lazy_from=self._lazy_from)
        return make, (self.buffer.text, self.release), {"program": self.program}

    @property
    def is_too_large(self) -> bool:
        return self.buffer.size > MAX_CHARACTERS

    @property
    def is_lazy(self) -> bool:
        return self._lazy_from is not None and len(self.buffer.lines) >= self._lazy_from

    @property
    def is_dump(self) -> bool:
        return bool(self.sections) and self._is_dump

    @property
    def script(self) -> Script:
        """Its `RUN` lines. The same object until one of them changes or moves."""
        return self._script.script

    def edit(self, extent: Range, text: str) -> LineChange:
        """Changes only the text. Edits are read together, when the sections are next asked for."""
        start, end = sorted(map(self.buffer.clamp, extent))
        above = max(start.line - 1, 0)  # The edit may complete a CRLF there.
        old = self.buffer.lines[above : end.line + 1]
        change = self.buffer.replace(extent, text)
        removed = old[change.first - above : change.old_stop - above]
        self.edits += 1
        self._script.update(change)
        self._pending = self._pending.then(change) if self._pending else change
        changed = chain(removed, self.buffer.lines[change.first : change.new_stop])
        self._must_split |= self._splitting.depends_on(changed, is_dump=self._is_dump)
        return change

    def set_release(self, release: str) -> None:
        if release != self.release:
            self.dropped_lines += len(self.buffer.lines) if self._sections else 0
            self.release, self._sections = release, []

    def set_program(self, program: Program | None) -> None:
        """Also for the same one, once another of its files has changed."""
        self.program = program
        for section in self.sections if self._sections else ():
            section.index.program = program
            section.index.calls.follow((), is_reshaped=True)
            section.index.facts.forget([PROGRAM])
            section.changes.append((TreeChange(), Effect({}, {PROGRAM})))
        self.readings += 1

    @property
    def sections(self) -> list[Section]:
        if self._pending or not self._sections:
            change, self._pending = self._pending, None
            sections, self._sections = self._sections, []  # so that a fault leaves nothing stale
            indexes = {section.index: section.stop - section.first for section in sections}
            with collector_paused():
                self._sections = self._updated(sections, change)
            for section in self._sections:
                indexes.pop(section.index, None)
                section.index.program = self.program
            self.dropped_lines += sum(indexes.values())
            self._misread[:] = set(self._misread).intersection(self._misread and self._sections)
            self.followed += [change] if change else []
            self.dropped_lines += change.old_stop - change.first if change else 0
            self.readings += 1
        while self._misread:
            (section := self._misread.pop()).correct()
            section.index.program = self.program
            self.readings += 1
        return self._sections

    @property
    def extents(self) -> list[Extent]:
        """Of the sections, which it does not read for this."""
        if self._sections or self.is_too_large:
            return [section.extent for section in self.sections]
        return Splitting.of(self.script).extents(self.buffer.lines)

    def section_at(self, line: int) -> Section:
        """A line between two sections counts to the one above it."""
        section = self.section_starting_above(line)
        if section.index.bodies.all:
            list(section.root.ops_between(line, line))  # reads its body, which may need correcting
        return self.section_starting_above(line)

    def section_starting_above(self, line: int) -> Section:
        """As `section_at`, without reading the body at the line."""
        return self.sections[_number_at(self.sections, line)]

    def sections_between(self, first: int, last: int) -> list[Section]:
        """Those that have a line from `first` to `last`."""
        sections = self.sections
        near = sections[_number_at(sections, first) : _number_at(sections, last) + 1]
        return [one for one in near if first < one.stop and one.first <= last]

    def op_at(self, position: Position) -> Op | None:
        return self.section_at(position.line).root.op_at(position)

    def _updated(self, sections: list[Section], change: LineChange | None) -> list[Section]:
        lines, splitting = self.buffer.lines, Splitting.of(self.script)
        if self.is_too_large:
            self._splitting = Splitting(is_test=False, marker="", has_parts=False)
            return [self._section(Extent(0, 0))]
        if sections and change and splitting == self._splitting and not self._must_split:
            number = _number_at(sections, change.first)
            if sections[number].holds(change):
                sections[number].update(change)
                for section in sections[number + 1 :] if change.growth else ():
                    section.shift(change.growth)
                return sections
        extents = splitting.extents(lines)
        self._splitting, self._must_split = splitting, False
        self._is_dump = any(extent.dump for extent in extents)
        kept = _followed(sections, change, set(extents)) if change else {}
        return [kept.get(extent) or self._section(extent) for extent in extents]

    def _section(self, extent: Extent) -> Section:
        on_misread = self._misread.append if self.is_lazy else None
        return Section(self.buffer.lines, extent, self.release, on_misread)


def _followed(
    sections: list[Section], change: LineChange, wanted: set[Extent]
) -> dict[Extent, Section]:
    """Brings up to date those sections that have one of the wanted extents after a change."""
    kept: dict[Extent, Section] = {}
    for section in sections:
        old = section.extent
        grown = old._replace(stop=old.stop + change.growth)
        if section.holds(change) and grown in wanted:
            section.update(change)
        elif old.first >= change.old_stop:
            section.shift(change.growth)
        elif old.stop > change.first:
            continue
        kept[section.extent] = section
    return kept


def _number_at(sections: list[Section], line: int) -> int:
    return max(0, bisect_right(sections, line, key=lambda section: section.first) - 1)
