"""Where LLVM reports an error, and which errors it never gets to once it has met another.

It parses the whole chunk first, and stops at the first mistake. Then it verifies the ops in order
and stops at the first that fails, except that it verifies each isolated op, such as a function,
on its own and after the ops around it. Dominance and symbols come last.
"""

from typing import Final

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position

_WHILE_PARSING: Final = frozenset(
    {"syntax", "unknown-name", "wrong-spelling", "not-in-release", "old-spelling", "limit"}
    | {"undefined-alias", "redefined-alias", "redefined-block", "redefined-value"}
    | {"value-type-mismatch"}
)
_AFTER_PARSING: Final = frozenset({"undefined-value", "undefined-block"})
_VERIFIED_LAST: Final = frozenset(
    {"use-before-definition", "isolated-region", "duplicate-symbol", "call-mismatch"}
)


def _is_the_parsers(error: Diagnostic) -> bool:
    code = error.rule.code
    return error.op is None or code in _WHILE_PARSING or code in _AFTER_PARSING


def llvm_line(diagnostic: Diagnostic) -> int:
    """The parser points at a token, and the verifier at the op's name."""
    op = diagnostic.op
    if op is None or _is_the_parsers(diagnostic):
        return diagnostic.range.start.line
    return op.range(op.shape.name_span).start.line if op.shape.results and op.height else op.line


def _scopes(op: Op) -> list[Op | None]:
    """The isolated ops that are or hold an op, innermost first, and None for the chunk."""
    return [*(one for one in (op, *op.ancestors()) if one.shape.traits & t.ISOLATED), None]


class Stops:
    """The errors of one chunk at which LLVM is expected to stop. In doubt, it stops first."""

    def __init__(self, errors: list[Diagnostic]) -> None:
        parser_lines = [e.range.start.line for e in errors if e.rule.code in _WHILE_PARSING]
        self._parser_line = min(parser_lines, default=None)
        self._fails_to_parse = any(map(_is_the_parsers, errors))
        self._first_in: dict[Op | None, Position] = {}
        self._failing: set[Op | None] = set()
        for error in errors:
            if error.op and not self._fails_to_parse:
                scopes = _scopes(error.op)
                self._failing.update(scopes)
                if error.rule.code not in _VERIFIED_LAST:
                    start = error.op.start
                    self._first_in[scopes[0]] = min(start, self._first_in.get(scopes[0], start))

    def hide(self, error: Diagnostic) -> bool:
        op, code = error.op, error.rule.code
        if op is None:
            return False
        if _is_the_parsers(error):
            line = self._parser_line
            return line is not None and (code in _AFTER_PARSING or line <= error.range.start.line)
        if self._fails_to_parse:
            return True
        own, *outer = _scopes(op)
        if any(scope in self._first_in for scope in outer):
            return True
        if own not in self._failing:
            return False
        if code in _VERIFIED_LAST or op is own:
            return True
        return own in self._first_in and self._first_in[own] <= op.extent.end
