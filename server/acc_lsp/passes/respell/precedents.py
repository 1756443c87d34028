"""Repeats a respelling on the ops that differ only in names, as a compiler's output has many."""

from typing import NamedTuple

from acc_lsp.rewrite.difference import narrowed
from acc_lsp.syntax.parsed import ParsedOp
from acc_lsp.syntax.template import Template, split_names, template_of
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


class _Precedent(NamedTuple):
    template: Template
    order: list[int]
    """Which of the old names goes in each hole."""


class Precedents:
    """Only for an op on one line of its own."""

    def __init__(self, buffer: Buffer) -> None:
        self._buffer = buffer
        self._known: dict[ParsedOp, _Precedent] = {}

    def edits(self, op: Op) -> list[TextEdit] | None:
        known = self._known.get(op.parsed)
        if known is None or not self._is_plain(op):
            return None
        names = [op.names[number] for number in known.order]
        text = known.template.fill(names, 0, len(known.template.text))
        return narrowed(self._buffer, op.extent, text)

    def learn(self, op: Op, edits: list[TextEdit]) -> None:
        """If its names are all different, and have only changed their places."""
        if len(edits) != 1 or not self._is_plain(op) or len(set(op.names)) < len(op.names):
            return
        ((start, end), text), line = edits[0], self._buffer.line(op.line)
        if start.line != end.line or "\n" in text or "\r" in text:
            return
        split = split_names(line[op.column : start.column] + text + line[end.column :])
        names = split[2::3]
        del split[2::3]
        # Generic form has the operands' types, which may differ where the old text lacks them.
        if sorted(names) == sorted(op.names) and f'"{op.name}"' not in "".join(split):
            order = list(map(op.names.index, names))
            self._known[op.parsed] = _Precedent(template_of(tuple(split)), order)

    def _is_plain(self, op: Op) -> bool:
        is_last = op.extent.end.column == len(self._buffer.line(op.line))
        return is_last and not (op.height or op.regions or op.parsed.generic)
