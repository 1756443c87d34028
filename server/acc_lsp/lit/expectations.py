"""`expected-error` comments and their kin, and the lines at which they aim."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Final, NamedTuple

from acc_lsp.lit.marks import columns
from acc_lsp.text.positions import Position, TextEdit, insertion

_EXPECTED: Final = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *+"
    r"(?:@([+-][0-9]{1,9}|above|below|unknown))? *+\{\{"
)


class Expectation(NamedTuple):
    start: int
    end: int
    kind: str
    is_pattern: bool
    place: str
    """What follows the `@`, if there is one."""
    place_start: int
    text: str


def read_expectation(line: str) -> Expectation | None:
    line = line.rstrip()
    found = _EXPECTED.search(line) if line.endswith("}}") else None
    if not found:
        return None
    kind, is_pattern, place, text = found[1], bool(found[2]), found[3] or "", line[found.end() : -2]
    return Expectation(found.start(), len(line), kind, is_pattern, place, found.start(3), text)


class Aimed(NamedTuple):
    line: int
    mark: Expectation
    target: int | None
    """The line on which it expects something. None for `@unknown`."""

    @property
    def home(self) -> int:
        """A line of the section that it speaks of, which need not be its own."""
        return self.line if self.target is None else self.target


def aim(lines: list[int], marks: list[Expectation]) -> list[Aimed]:
    """`@above` and `@below` pass over other lines that hold an expectation."""
    above: list[int] = []
    for number, line in enumerate(lines):
        above.append(above[-1] if number and lines[number - 1] == line - 1 else line - 1)
    below = {start: line + 1 for start, line in zip(above, lines, strict=True)}
    aimed: list[Aimed] = []
    for line, mark, start in zip(lines, marks, above, strict=True):
        if mark.place.isalpha():
            target = {"above": start, "below": below[start]}.get(mark.place)
        else:
            target = line + int(mark.place or 0)
        aimed.append(Aimed(line, mark, target))
    return sorted(aimed, key=lambda one: one.home)


def error_lines(lines: Sequence[str], first: int, stop: int) -> set[int]:
    """The lines on which a comment from line `first` to `stop` expects an error."""
    numbered = enumerate(lines[first:stop], first)
    marks = {
        n: mark for n, line in numbered if "expected-" in line and (mark := read_expectation(line))
    }
    aimed = aim([*marks], [*marks.values()])
    return {one.target for one in aimed if one.mark.kind == "error" and one.target is not None}


def with_offset(line: int, mark: Expectation, offset: int) -> TextEdit:
    if mark.place:
        extent = columns(line, mark.place_start, mark.place_start + len(mark.place))
        return TextEdit(extent, f"{offset:+}")
    keyword = f"expected-{mark.kind}{'-re' * mark.is_pattern}"
    return insertion(Position(line, mark.start + len(keyword)), f"@{offset:+}")


def kept_on_target(
    marks: Iterable[tuple[int, Expectation]], moved: Callable[[int], int]
) -> list[TextEdit]:
    """Corrects the offsets for an edit after which each line has the number that `moved` gives."""
    offsets = (
        (line, mark, int(mark.place)) for line, mark in marks if mark.place[:1] in ("+", "-")
    )
    return [
        with_offset(line, mark, new)
        for line, mark, old in offsets
        if (new := moved(line + old) - moved(line)) != old
    ]
