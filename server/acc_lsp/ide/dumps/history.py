"""Each section of a dump, beside what the same function or module was just before it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Final
from weakref import WeakKeyDictionary

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.splitting import Dump
from acc_lsp.ide.dumps.items import Item, Key, items_of
from acc_lsp.ide.dumps.matching import renumbered

_RUNS_PASSES: Final = re.compile(
    r"\binliner?\b(?!-)|composite|fixed-?point|pipeline", re.IGNORECASE
)


@dataclass(slots=True, eq=False)
class Stage:
    """One section that has a header, which is on the line above `first`."""

    dump: Dump
    first: int
    stop: int
    is_fragment: bool
    items: list[Item]
    before: list[Item] | None
    """None if nothing earlier shows it."""
    is_same: bool = False
    changes_nothing: bool = False
    """Said of its pass. Of a dump before a pass, only the next dump can tell."""

    @property
    def subject(self) -> str:
        """`@f`, or nothing for the top module."""
        if self.dump.symbol:
            return f"@{self.dump.symbol}"
        identity = self.items[0].key[0] if self.items else ""
        return identity if identity.startswith("@") else ""

    @property
    def pass_name(self) -> str:
        return self.dump.argument.partition("{")[0] or self.dump.pass_name

    @property
    def runs_passes(self) -> bool:
        """Their dumps come before its own and show its work, and nothing says where they begin."""
        return bool(_RUNS_PASSES.search(f"{self.dump.pass_name} {self.dump.argument}"))

    @property
    def title(self) -> str:
        when = "After" if self.dump.is_after else "Before"
        return f"{when} {self.pass_name}" + (f" on {self.subject}" if self.subject else "")

    @property
    def mark(self) -> str:
        return "failed" if self.dump.has_failed else "no change" if self.changes_nothing else ""


@dataclass(slots=True)
class _Module:
    """The latest that is known of each item. A pass on a function is dumped without the rest."""

    items: list[Item] = field(default_factory=list)
    places: dict[Key, int] = field(default_factory=dict)
    is_whole: bool = False

    def replace(
        self, new: list[Item], *, is_fragment: bool
    ) -> tuple[list[Item], list[Item] | None]:
        """The new items, under the keys that they have in the module, and those they replace."""
        start = self._place_of(new[0]) if new else None
        if start is None and is_fragment:
            self.places.update({item.key: n for n, item in enumerate(new, len(self.items))})
            self.items += new
            return new, None
        if start is not None and len(new) == 1 and not self._is_module(start):
            old = self.items[start]
            self.items[start] = new[0]._replace(key=old.key, depth=old.depth)
            return [self.items[start]], [old]
        if start is None or (start == 0 and not is_fragment):
            start, stop, is_known = 0, len(self.items), self.is_whole
            self.is_whole = True
        else:
            identity, number = self.items[start].key
            stop, is_known = self.places.get((f"end of {identity}", number), start) + 1, True
            new = [item._replace(depth=item.depth + self.items[start].depth) for item in new]
        earlier, self.items[start:stop] = self.items[start:stop], new
        self.places = {item.key: n for n, item in reversed([*enumerate(self.items)])}
        return new, earlier if is_known else None

    def _is_module(self, place: int) -> bool:
        identity, number = self.items[place].key
        return (f"end of {identity}", number) in self.places

    def _place_of(self, item: Item) -> int | None:
        """Nested modules may each have a symbol of one name."""
        places: list[int] = []
        while (place := self.places.get((item.key[0], len(places)))) is not None:
            places.append(place)
        same = (place for place in places if self.items[place].lines == item.lines)
        return next(same, places[0]) if places else None


def _is_same(before: list[Item], after: list[Item]) -> bool:
    if len(before) != len(after):
        return False
    changed = [
        (old.lines, new.lines)
        for old, new in zip(before, after, strict=True)
        if old.lines != new.lines
    ]
    return all(len(old) == len(new) for old, new in changed) and all(
        renumbered(old, new) == list(new) for old, new in changed
    )


_known: Final[WeakKeyDictionary[Document, tuple[int, list[Stage]]]] = WeakKeyDictionary()


def read_stages(document: Document) -> Iterator[None]:
    """Prepares `stages`, with a chance to pause after each section."""
    if _known.get(document, (None,))[0] == document.edits:
        return
    edits, module, found = document.edits, _Module(), list[Stage]()
    texts: dict[tuple[str, ...], tuple[str, ...]] = {}
    for section in document.sections:
        if section.dump:
            items = items_of(document.buffer.lines, section.first, section.stop)
            items = [
                item._replace(lines=texts.setdefault(item.lines, item.lines)) for item in items
            ]
            items, before = module.replace(items, is_fragment=section.is_fragment)
            stage = Stage(
                section.dump, section.first, section.stop, section.is_fragment, items, before
            )
            is_comparable = not (stage.dump.is_after and stage.runs_passes)
            stage.is_same = is_comparable and before is not None and _is_same(before, items)
            stage.changes_nothing = stage.is_same and stage.dump.is_after
            found.append(stage)
            yield
    for stage, following in pairwise(found):
        if not stage.dump.is_after and stage.subject == following.subject:
            stage.changes_nothing = following.is_same and not stage.runs_passes
    _known[document] = edits, found


def stages(document: Document) -> list[Stage]:
    """Empty unless it is a dump."""
    for _ in read_stages(document):
        pass
    return _known[document][1]


def stage_at(document: Document, line: int) -> Stage | None:
    """The one that has the line, or has it as its header."""
    return next((one for one in stages(document) if one.first - 1 <= line < one.stop), None)


def both_sides(stage: Stage) -> Iterator[tuple[str, str]]:
    """The text before and after, a part at a time. Values before have the numbers of after."""
    depth = stage.items[0].depth if stage.items else 0
    current = {item.key: item for item in stage.items}

    def text(item: Item, lines: list[str] | tuple[str, ...]) -> str:
        space = "  " * (item.depth - depth)
        return "".join([f"{space}{line}\n" for line in lines])

    for item in stage.before or ():
        twin = current.get(item.key)
        yield text(item, renumbered(item.lines, twin.lines) if twin else item.lines), ""
    for item in stage.items:
        yield "", text(item, item.lines)
