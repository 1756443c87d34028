"""Numbers the written ops through their locations, and reads those numbers in a print."""

import re
from itertools import pairwise
from typing import Final

from acc_lsp.toolchain.locations import trailing_locations
from acc_lsp.toolchain.mapping.written import NAME, Body, Node

_NUMBER: Final = re.compile(r'"acc-lsp":([0-9]++):0')
_INSIDE_MEMBER: Final = ("   ", "  ^")
_END_OF_MEMBER: Final = re.compile(r"  \}[^{]*+$")


class Numbering:
    def __init__(self, root: Body, text: str) -> None:
        self.root = root
        self.source = text
        self.ops = sorted((node for node in root.walk() if node.is_op), key=lambda op: op.end)
        pieces, done = list[str](), 0
        for number, node in enumerate(self.ops):
            pieces += text[done : node.end - len(node.location)], f' loc("acc-lsp":{number}:0)'
            done = node.end
        self.text = "".join([*pieces, text[done:]])


class Print:
    """What the build printed for the user's text, and line by line for the numbered text.

    A pass may look at locations, so only the first is trusted for anything but origins.
    """

    def __init__(self, text: str, numbered: str, numbering: Numbering) -> None:
        self._plain = text.rstrip("\n").split("\n")
        self._lines = numbered.rstrip("\n").split("\n")
        self._ops = numbering.ops
        self.is_sound = bool(numbered) and len(self._lines) == len(self._plain)

    @property
    def text(self) -> str:
        return "\n".join([*self._plain, ""])

    def _members(self) -> dict[tuple[str, ...], range]:
        """The ops of the top module that have one region, by their text: the lines inside it."""
        outer = [n for n, line in enumerate(self._plain) if not line.startswith(_INSIDE_MEMBER)]
        return {
            (*self._plain[first : last + 1], self._lines[last]): range(first + 1, last)
            for first, last in pairwise(outer)
            if last > first + 1
            and self._plain[first].endswith("{")
            and not self._plain[first].startswith("  }")
            and _END_OF_MEMBER.match(self._plain[last])
        }

    def _without(self, extents: list[range]) -> tuple[list[str], list[str]]:
        dropped = {number for extent in extents for number in extent}
        plain, numbered = (
            [line for number, line in enumerate(lines) if number not in dropped]
            for lines in (self._plain, self._lines)
        )
        return plain, numbered

    def drop_shared_bodies(self, before: "Print") -> None:
        """Saves reading, in both prints, the functions that a pass neither changed nor copied."""
        ours, theirs = self._members(), before._members()
        shared = [key for key in ours if key in theirs]
        rest = self._without([ours[key] for key in shared])[1]
        needed = set(_NUMBER.findall("\n".join(rest)))

        def is_needed(inside: range) -> bool:
            lines = before._lines[inside.start : inside.stop]
            return not needed.isdisjoint(_NUMBER.findall("\n".join(lines)))

        shared = [key for key in shared if not is_needed(theirs[key])]
        self._plain, self._lines = self._without([ours[key] for key in shared])
        before._plain, before._lines = before._without([theirs[key] for key in shared])

    def origins(self, node: Node) -> list[Node]:
        """The written ops that a printed one comes from. Of a call site, the callee is first."""
        line = self._lines[node.last_line]
        numbers = map(int, _NUMBER.findall(line, line.rfind(" loc(")))
        return [self._ops[number] for number in numbers if number < len(self._ops)]

    def argument_locations(self, node: Node) -> list[str]:
        """In order, for those arguments of its first region that are printed with one."""
        stop = node.line + node.pieces[0].count("\n") + 1
        text = "\n".join(self._lines[node.line : stop])
        found, done = [], 0
        for start, end in trailing_locations(text):
            if any(name[1] for name in NAME.finditer(text, done, start)):
                found.append(text[start:end])
            done = end
        return found
