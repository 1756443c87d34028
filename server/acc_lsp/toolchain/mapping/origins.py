"""Numbers the written ops through their locations, and reads those numbers in a print."""

import re
from typing import Final

from acc_lsp.toolchain.locations import trailing_locations
from acc_lsp.toolchain.mapping.written import NAME, Body, Node

_NUMBER: Final = re.compile(r'"acc-lsp":([0-9]++):0')


class Numbering:
    def __init__(self, root: Body, text: str) -> None:
        self.root = root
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
        self.text = text
        self._lines = numbered.rstrip("\n").split("\n")
        self._ops = numbering.ops
        self.is_sound = bool(numbered) and len(self._lines) == text.rstrip("\n").count("\n") + 1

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
