"""Numbers the written ops through their locations, and turns such locations into the user's."""

import re
from typing import Final

from acc_lsp.syntax.parsed import ALIAS
from acc_lsp.syntax.tokens import STRING
from acc_lsp.toolchain.locations import trailing_locations
from acc_lsp.toolchain.mapping.written import Body, Node

_NUMBER: Final = re.compile(r'"acc-lsp":([0-9]++):0')
_ALIAS_USE: Final = re.compile(rf"{STRING}|#[\w$-]++(?![.<])")
_LOCATION_ALIAS: Final = re.compile(r"(#[\w$-]++)\s*+=\s*+(loc\s*+\(.*\))", re.DOTALL)
# An alias may double the text at each step.
_MAX_LENGTH: Final = 100_000
UNKNOWN: Final = "loc(unknown)"
OF_THE_INPUT: Final = "<stdin>"
"""In the location that LLVM gives to whatever has none."""


def _inside(location: str) -> str:
    return location[location.index("(") + 1 : -1]


class Origins:
    def __init__(self, root: Body, text: str) -> None:
        self.root = root
        self._text = text
        self._ops = [node for node in root.walk() if node.is_op]
        self._aliases: dict[str, str] = {}
        for node in root.nodes:
            if node.name == ALIAS and (found := _LOCATION_ALIAS.fullmatch(node.pieces[0])):
                self._aliases[found[1]] = self._expanded(_inside(found[2]))

    def numbered_text(self) -> str:
        pieces, done = [], 0
        for number, node in sorted(enumerate(self._ops), key=lambda entry: entry[1].end):
            start = node.end - len(node.location)
            pieces += self._text[done:start], f' loc("acc-lsp":{number}:0)'
            done = node.end
        return "".join([*pieces, self._text[done:]])

    def of(self, location: str) -> list[Node]:
        """The written ops that a printed location names. Of a call site, the callee is first."""
        numbers = map(int, _NUMBER.findall(location))
        return [self._ops[number] for number in numbers if number < len(self._ops)]

    def translated(self, location: str) -> str:
        """With a space before it. Empty if it comes from something that has no location."""
        origins = self.of(location)
        if not location or OF_THE_INPUT in location or not all(one.location for one in origins):
            return ""
        if origins and _NUMBER.fullmatch(_inside(location)):
            return f" {origins[0].location.strip()}"
        # Inside another location, LLVM does not take an alias that is defined further down.
        insides = (self._expanded(_inside(origin.location)) for origin in origins)
        return " " + _NUMBER.sub(lambda found: next(insides, found[0]), location.strip())

    def with_translated(self, piece: str) -> str:
        """For the locations of arguments."""
        pieces, done = [], 0
        for start, end in trailing_locations(piece):
            pieces += piece[done:start].rstrip(" "), self.translated(piece[start:end])
            done = end
        return "".join([*pieces, piece[done:]])

    def _expanded(self, inside: str) -> str:
        expanded = _ALIAS_USE.sub(lambda use: self._aliases.get(use[0], use[0]), inside)
        return expanded if len(expanded) < _MAX_LENGTH else inside
