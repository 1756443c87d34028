"""The ops and symbols that a pattern names, and what they stand for in the test's input."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.ide.lit.names import directive_on, is_on
from acc_lsp.lit.marks import columns
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.tokens import STRING
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range

SYMBOL: Final = re.compile(rf"@(?:[A-Za-z_][\w$.]*+|{STRING})")
OP_NAME: Final = re.compile(r"(?<![\w#!%@^.$])[a-z_]\w*+(?:\.\w++)++")
_MAX_DISTANCE: Final = 2000
"""In lines, from a pattern to the label above it."""


class Target(NamedTuple):
    range: Range
    """In the pattern."""
    name: str
    is_symbol: bool
    op: Op | None
    """The symbol's definition, or the nearest op of that name."""

    @property
    def destination(self) -> Range | None:
        op = self.op
        if op is None:
            return None
        return op.range(
            op.parsed.symbol if self.is_symbol and op.parsed.symbol else op.parsed.name_span
        )


def symbol_name(written: str) -> str:
    return unquote(written[1:]) if written[1] == '"' else written[1:]


def target_at(document: Document, position: Position) -> Target | None:
    line = position.line
    directive = directive_on(document, line)
    if directive is None:
        return None
    text, index = directive.pattern.plain_text(directive.line), document.section_at(line).index
    for found in SYMBOL.finditer(text):
        if is_on(extent := columns(line, *found.span()), position):
            name = symbol_name(found[0])
            return Target(extent, name, True, _nearest(_definitions(document, line, name), line))
    for found in OP_NAME.finditer(text):
        if is_on(extent := columns(line, *found.span()), position):
            ops = list(index.ops_named[found[0]])
            function = _labelled_above(document, line)
            inside = [op for op in ops if op is function or function in [*op.ancestors()]]
            return Target(extent, found[0], False, _nearest(inside if function else ops, line))
    return None


def _definitions(document: Document, line: int, name: str) -> list[Op]:
    return list(document.section_at(line).index.symbols.definitions[name])


def _nearest(ops: Iterable[Op], line: int) -> Op | None:
    return min(ops, key=lambda op: abs(op.line - line), default=None)


def _labelled_above(document: Document, line: int) -> Op | None:
    """The function that a directive is about."""
    first = max(document.section_at(line).first, line - _MAX_DISTANCE)
    for number in range(line, first - 1, -1):
        directive = directive_on(document, number)
        if directive and directive.kind == "LABEL":
            found = SYMBOL.search(directive.text)
            return found and _nearest(_definitions(document, line, symbol_name(found[0])), number)
    return None
