"""Which line of an item became which, whatever numbers LLVM gave the values."""

import re
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Final, NamedTuple

from acc_lsp.ide.dumps.items import masked, op_name
from acc_lsp.rewrite.difference import differences
from acc_lsp.toolchain.mapping.written import NAME

_RESULTS: Final = re.compile(r"\s*+%[^=(]*+= ")
_MAX_FOR_DIFFLIB: Final = 250_000
"""Pairs of lines. It finds the better match, but takes quadratic time."""

Definition = tuple[int, int]
"""A line, and a number among the names that it defines."""


class Reading(NamedTuple):
    masks: list[str]
    meanings: list[int]
    """Equal for lines that compute the same from the same."""
    names: list[dict[str, Definition]]
    """For each line, what its names refer to."""


def read(lines: Sequence[str]) -> Reading:
    reading = Reading([masked(line) for line in lines], [], [])
    labels = {
        (len(line) - len(line.lstrip()), found[1]): (number, 0)
        for number, line in enumerate(lines)
        if reading.masks[number].startswith("^") and (found := NAME.search(line))
    }
    visible: dict[str, Definition] = {}
    scopes: list[tuple[int, str]] = []
    for number, line in enumerate(lines):
        depth, mask = len(line) - len(line.lstrip()), reading.masks[number]
        while scopes and scopes[-1][0] > depth + 2 * mask.startswith("^"):
            visible.pop(scopes.pop()[1], None)
        results = _RESULTS.match(line)
        own: dict[str, Definition] = {}
        operands: list[object] = []
        for found in NAME.finditer(line):
            if not (name := found[1]) or name in own:
                continue
            is_result = results is not None and found.start() < results.end()
            if name.startswith("^"):
                label = labels.get((depth if mask.startswith("^") else depth - 2, name))
                own.update({name: label} if label else {})
            elif name in visible and not is_result:
                own[name] = visible[name]
                operands.append((reading.meanings[own[name][0]], own[name][1], found[2]))
            elif is_result or mask.startswith("^") or mask.endswith("{"):
                own[name] = number, sum(place[0] == number for place in own.values())
                scopes.append((depth if is_result else depth + 2, name))
        visible.update(own)
        reading.names.append(own)
        reading.meanings.append(hash((mask, *operands)))
    return reading


def _equal_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int, int]]:
    """Where each begins on both sides, and its length. The last is empty, and at the ends."""
    if len(old) * len(new) <= _MAX_FOR_DIFFLIB:
        yield from SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return
    left = right = 0
    for gone, come in differences([*map(str, old)], [*map(str, new)]):
        yield left, right, gone.start - left
        left, right = gone.stop, come.stop
    yield left, right, len(old) - left
    yield len(old), len(new), 0


def _kind(mask: str) -> str:
    """What an op keeps when it is changed. A constant with another value is another op."""
    is_constant = mask.startswith("%") and "%" not in mask.partition("=")[2] and mask[-1] != "{"
    return mask if is_constant else op_name(mask)


def matched_lines(old: Reading, new: Reading) -> dict[int, int]:
    """From old line to new: first those that are the same or have moved, then those changed."""
    matches: dict[int, int] = {}
    taken: set[int] = set()

    def align(
        ours: range, theirs: range, keys: tuple[Sequence[Hashable], ...]
    ) -> list[tuple[range, range]]:
        left = [line for line in ours if line not in matches]
        right = [line for line in theirs if line not in taken]
        gaps, start, other = [], ours.start, theirs.start
        for i, j, length in _equal_runs([keys[0][n] for n in left], [keys[1][n] for n in right]):
            if length:
                gaps.append((range(start, left[i]), range(other, right[j])))
                matches.update(zip(left[i : i + length], right[j : j + length], strict=True))
                taken.update(right[j : j + length])
                start, other = left[i + length - 1] + 1, right[j + length - 1] + 1
        gaps.append((range(start, ours.stop), range(other, theirs.stop)))
        return [gap for gap in gaps if all(gap)]

    def match_moved(before: Sequence[Hashable], after: Sequence[Hashable]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for line, key in enumerate(after):
            if line not in taken and new.masks[line].startswith("%"):
                waiting[key].append(line)
        for line, key in enumerate(before):
            if line not in matches and waiting.get(key):
                matches[line] = waiting[key].popleft()
                taken.add(matches[line])

    gaps = align(range(len(old.masks)), range(len(new.masks)), (old.meanings, new.meanings))
    match_moved(old.meanings, new.meanings)
    gaps = [inner for gap in gaps for inner in align(*gap, (old.masks, new.masks))]
    match_moved(old.masks, new.masks)
    names = [*map(_kind, old.masks)], [*map(_kind, new.masks)]
    for gap in gaps:
        align(*gap, names)
    return matches


def renumbered(old: Sequence[str], new: Sequence[str]) -> list[str]:
    """The old lines, with each value and block that still exists under its new name."""
    if old == new:
        return list(old)
    before, after = read(old), read(new)
    matches = matched_lines(before, after)
    new_names = {place: name for names in after.names for name, place in names.items()}
    in_use = set(new_names.values())

    def renamed(line: str, number: int) -> str:
        def name(found: re.Match[str]) -> str:
            place = before.names[number].get(found[1])
            if place is None:
                return found[0]
            gone = f"{found[1][0]}old.{found[1][1:]}" if found[1] in in_use else found[1]
            text = new_names.get((matches.get(place[0], -1), place[1]), gone)
            return text + found[0][len(found[1]) :]

        text = NAME.sub(name, line)
        # A label's comment lists its predecessors by number.
        twin = new[matches[number]] if number in matches else ""
        is_label = before.masks[number].startswith("^")
        return twin if is_label and twin.split("  //")[0] == text.split("  //")[0] else text

    return [renamed(line, number) for number, line in enumerate(old)]
