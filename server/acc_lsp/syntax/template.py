"""Text with its names taken out.

Compiler output repeats itself once value, block and symbol names, plain strings and source
locations are gone. All reading happens on what is left, so that it can be remembered.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Final, NamedTuple

# Gives [text, sigil, name, text, sigil, name, ..., text]. A string is a name only if it cannot be
# an op's name or a key, and holds nothing that changes how the text around it is read.
split_names: Final = re.compile(
    r"""(%|@|\^|\#loc|":|")
    ( (?<=[%^]) (?:[0-9]++|[a-zA-Z0-9_$.-]*+)
    | (?<=[ (]") [a-zA-Z0-9_$.]*+ (?:/(?!/)[a-zA-Z0-9_$.]*+)*+ (?="(?!\s*+(?:[(=]|//)))
    | (?<=@) [a-zA-Z0-9_$.]*+
    | (?<=c) [0-9]*+
    | (?<=":) [0-9]++:[0-9]++
    )""",
    re.VERBOSE | re.ASCII,
).split


class Template(NamedTuple):
    text: str
    holes: tuple[int, ...]
    """The offsets in `text` at which names were taken out."""

    def holes_before(self, offset: int) -> int:
        return bisect_right(self.holes, offset)

    def cut(self, start: int, end: int) -> "Template":
        if start == 0 and end == len(self.text):
            return self
        inside = self.holes[self.holes_before(start) : self.holes_before(end)]
        return Template(self.text[start:end], tuple([hole - start for hole in inside]))

    def fill(self, names: list[str], start: int, end: int) -> str:
        """The real text between two offsets."""
        first, stop = bisect_right(self.holes, start), bisect_right(self.holes, end)
        if stop == first + 1:
            hole = self.holes[first]
            return f"{self.text[start:hole]}{names[first]}{self.text[hole:end]}"
        pieces: list[str] = []
        for index in range(first, stop):
            hole = self.holes[index]
            pieces += self.text[start:hole], names[index]
            start = hole
        pieces.append(self.text[start:end])
        return "".join(pieces)


def template_of(key: tuple[str, ...]) -> Template:
    """From [text, sigil, text, ..., text]."""
    return Template("".join(key), tuple(accumulate(map(len, key)))[1::2])


def concatenate(templates: Sequence[Template]) -> Template:
    holes: list[int] = []
    length = 0
    for template in templates:
        holes += [length + hole for hole in template.holes]
        length += len(template.text)
    return Template("".join([template.text for template in templates]), tuple(holes))
