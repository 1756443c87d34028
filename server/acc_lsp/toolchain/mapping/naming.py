"""Names the values and blocks after a pass: as the user did, wherever that is still possible."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Final

from acc_lsp.syntax.parsed import LABEL
from acc_lsp.toolchain.mapping.pairing import enclosing_item, paired_arguments, spell_results, spelt
from acc_lsp.toolchain.mapping.printed import Name, Printed, PrintedBody
from acc_lsp.toolchain.mapping.written import NAME

_COUNTED: Final = re.compile(r"(%|%arg|\^|\^bb)([0-9]{1,9})")
_SUFFIX: Final = re.compile(r"_[0-9]+$")


def has_written_results(node: Printed) -> bool:
    """Whether the user's names before the `=` still fit. Unused results may have none."""
    if node.written is None or node.before is None or node.name == LABEL:
        return False
    if node.written.results:
        return len(node.results) == sum(number for _, number in node.written.results)
    return not any(value.is_used for value in node.results)


def _names_of(node: Printed) -> list[Name]:
    """Gives each value that it defines a name, whose text is not settled yet."""
    before, defined = node.before, node.results + node.arguments
    if node.written and has_written_results(node):
        spell_results(node.results, node.written.results)
    elif before and node.name == LABEL:
        node.results[0].printed.wish = (spelt(before.results[0]) or (None,))[0]
    for argument, earlier in paired_arguments(node, before) if before else ():
        argument.printed.wish = (spelt(earlier) or (None,))[0]
    names: dict[Name, None] = {}
    for value in defined:
        value.spelling = value.spelling or (value.printed, value.number)
        name, printed = value.spelling[0], value.printed
        name.start, name.stop = min(name.start or printed.start, printed.start), printed.stop
        names[name] = None
    return list(names)


class _Namer:
    def __init__(self) -> None:
        self._taken: dict[object, list[tuple[int, int]]] = defaultdict(list)
        self._highest: dict[object, int] = defaultdict(int)
        self._suffixes: dict[object, Iterator[int]] = defaultdict(lambda: count(1))

    def take(self, text: str, name: Name, node: Printed) -> bool:
        """False if another definition has that text wherever this one is visible."""
        is_block = text.startswith("^")
        if is_block and text in _entry_labels(node.parent):
            return False
        start, stop = (0, 0) if is_block else (name.start, name.stop)
        taken = self._taken[(node.parent, text) if is_block else text]
        place = bisect_left(taken, (start, stop))
        if any(low <= stop and start <= high for low, high in taken[max(place - 1, 0) : place + 1]):
            return False
        taken.insert(place, (start, stop))
        name.text = text
        if counted := _COUNTED.fullmatch(text):
            key = _home(node), counted[1]
            self._highest[key] = max(self._highest[key], int(counted[2]) + 1)
        return True

    def invent(self, name: Name, node: Printed) -> None:
        model, home = name.wish or name.text, _home(node)
        if counted := _COUNTED.fullmatch(model):
            first = max(self._highest[home, counted[1]], int(model.startswith("^")))
            texts = (f"{counted[1]}{number}" for number in count(first))
        else:
            stem = name.wish or _SUFFIX.sub("", model)
            if self.take(stem, name, node):
                return
            stem = f"{stem[0]}v{stem[1:]}" if stem[1:].isdigit() else stem
            texts = (f"{stem}_{number}" for number in self._suffixes[home, stem])
        while not self.take(next(texts), name, node):
            pass


def _home(node: Printed) -> Printed | None:
    return enclosing_item(node) or (node if node.arguments else None)


def _entry_labels(body: PrintedBody) -> set[str]:
    """Those in its owner's text, which are left as they are."""
    owner = body.owner
    texts = [one for one in (owner.text, owner.written) if one] if owner else []
    return {found[1] for text in texts for one in text.pieces[:-1] for found in NAME.finditer(one)}


def name_all(root: PrintedBody) -> None:
    """Where two want one name, an op that stayed wins over one that moved, and that over a copy."""
    ranks: dict[Printed | None, int] = {None: 0}
    wanted: list[tuple[int, Name, Printed]] = []
    for node in root.walk():
        own = 2 if node.is_copy else int(not node.is_steady)
        rank = ranks[node] = max(own, ranks.get(node.parent.owner, 0))
        wanted += [(rank, name, node) for name in _names_of(node)]
    wanted.sort(key=lambda entry: entry[0])
    namer = _Namer()
    unnamed = [
        (name, node)
        for _, name, node in wanted
        if not (name.wish and namer.take(name.wish, name, node))
    ]
    for name, node in sorted(unnamed, key=lambda entry: entry[0].start):
        namer.invent(name, node)
