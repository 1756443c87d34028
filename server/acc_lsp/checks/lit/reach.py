"""Where and in what words LLVM reports an error, and which it never gets to after another.

It parses the whole section first, and stops at the first mistake. Then it verifies the ops in order
and stops at the first that fails, except that it verifies each isolated op, such as a function,
on its own and after the ops around it. Dominance and symbols come last.
"""

import re
from typing import Final

from acc_lsp.analysis.regions import enclosing
from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.checks.rule import Phase
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.paragraphs import is_blank
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position

_OURS: Final[str] = Diagnostic._field_defaults["source"]
_FILE_LINE: Final = re.compile(r'"\s*+:\s*+[0-9]')
_MISSING_TOKEN: Final = re.compile(r"expected (?!'\w)")


def _is_the_parsers(error: Diagnostic) -> bool:
    return error.op is None or error.rule.phase < Phase.VERIFYING


def is_from_a_build(diagnostic: Diagnostic) -> bool:
    """Then LLVM did report it, on the line where it stands."""
    return diagnostic.source != _OURS


def llvm_line(diagnostic: Diagnostic, text: list[str]) -> int:
    """The parser points at a token, and the verifier at the op's name."""
    op, (line, column) = diagnostic.op, diagnostic.range.start
    if is_from_a_build(diagnostic):
        return line
    if op and not _is_the_parsers(diagnostic):
        is_wrapped = op.parsed.results and op.height
        return op.range(op.parsed.name_span).start.line if is_wrapped else op.line
    if _MISSING_TOKEN.match(diagnostic.message) and is_blank(text[line][:column]):
        # It takes the token to be missing from the end of the last line of code.
        return next((above for above in reversed(range(line)) if not is_blank(text[above])), line)
    return line


def _scopes(op: Op) -> list[Op | None]:
    """The isolated ops that are or hold an op, innermost first, and None for the section."""
    return [*(one for one in (op, *op.ancestors()) if one.parsed.traits & t.ISOLATED), None]


def is_reported_elsewhere(error: Diagnostic) -> bool:
    """The verifier points where an op's `loc(...)` does."""
    return bool(error.op and error.op.parsed.location) and not _is_the_parsers(error)


def may_have_no_line(error: Diagnostic) -> bool:
    op = error.op
    if not (op and op.parsed.location and is_reported_elsewhere(error)):
        return False
    return not _FILE_LINE.search(op.text(op.parsed.location))


def reported_together(errors: list[Diagnostic]) -> list[Diagnostic]:
    """Without those that LLVM surely cannot report in one run with the others."""
    if any(map(_is_the_parsers, errors)):
        fatal = next((error for error in errors if error.rule.phase is Phase.PARSING), None)
        parsers = [error for error in errors if _is_the_parsers(error)]
        return [error for error in parsers if not fatal or error.op in (fatal.op, None)]
    runs = [(error, _runs(error.op)) for error in errors if error.op]
    first = {own: error.op for error, (own, *_) in reversed(runs)}
    return [
        error
        for error, (own, *outer) in runs
        if first[own] is error.op and first.keys().isdisjoint(outer)
    ]


def _runs(op: Op) -> list[Op | None]:
    """As `_scopes`, but an op that we do not know counts too, since it may be isolated."""
    traits = ((one, one.parsed.traits) for one in (op, *op.ancestors()) if one.regions)
    return [*(one for one, has in traits if has & t.ISOLATED or not has & t.KNOWN), None]


class Stops:
    """The errors of one section at which LLVM is expected to stop. In doubt, it stops first."""

    def __init__(self, errors: list[Diagnostic]) -> None:
        parser_lines = [e.range.start.line for e in errors if e.rule.phase is Phase.PARSING]
        self._parser_line = min(parser_lines, default=None)
        self._places = {error.range for error in errors}
        self._fails_to_parse = any(map(_is_the_parsers, errors))
        self._first_in: dict[Op | None, Position] = {}
        self._failing: set[Op | None] = set()
        for error in errors:
            if error.op and not self._fails_to_parse:
                scopes = _scopes(error.op)
                self._failing.update(scopes)
                if error.rule.phase is Phase.VERIFYING:
                    start = error.op.start
                    self._first_in[scopes[0]] = min(start, self._first_in.get(scopes[0], start))

    def hide(self, error: Diagnostic) -> bool:
        op, phase = error.op, error.rule.phase
        if op is None:
            return False
        if _is_the_parsers(error):
            # The parser may give several errors for one mistake, all in one place.
            line = None if error.range in self._places else self._parser_line
            return line is not None and (phase > Phase.PARSING or line <= error.range.start.line)
        if self._fails_to_parse:
            return True
        own, *outer = _scopes(op)
        if phase is Phase.SYMBOLS:
            own = enclosing(op, t.SYMBOL_TABLE)
        if any(scope in self._first_in for scope in outer):
            return True
        if own not in self._failing:
            return False
        if phase > Phase.VERIFYING or op is own:
            return True
        return own in self._first_in and self._first_in[own] <= op.extent.end
