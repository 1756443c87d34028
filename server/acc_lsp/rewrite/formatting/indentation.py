"""How far each line is indented, from the brackets that are open at it."""

from typing import Final, NamedTuple

from acc_lsp.rewrite.formatting.line import CLOSER_OF, CLOSERS, Line

_NESTED: Final = 2
_CONTINUED: Final = 4


class UnreadableError(Exception):
    """The brackets do not pair, a string is not closed, or the text is not MLIR."""


class _Open(NamedTuple):
    bracket: str
    own: int
    """The indentation of a line that begins with its partner."""
    inner: int
    statement: int
    """The indentation of the statement that it is in."""
    holds_ops: bool = False


class Indenter:
    """Takes the lines of code in order."""

    def __init__(self, margin: int = 0) -> None:
        self._open = [_Open("", margin, margin, margin, holds_ops=True)]
        self._statement = margin
        self._angles = 0
        self._previous: Line | None = None

    @property
    def depth(self) -> int:
        return len(self._open) - 1

    @property
    def inner(self) -> int:
        """Where the next statement or item would begin."""
        return self._open[-1].inner

    @property
    def is_in_angles(self) -> bool:
        return self._angles > 0

    @property
    def is_among_ops(self) -> bool:
        return self._open[-1].holds_ops and not self._angles

    @property
    def open_names(self) -> list[str]:
        """The types and attributes, such as `#acc.declare<`, that the next line is inside."""
        return [one.bracket for one in self._open if one.bracket[:1] in ("#", "!")]

    def take(self, line: Line) -> int:
        """The line's indentation."""
        if not line.is_readable or not (self._previous or line.starts_statement):
            raise UnreadableError
        indent = self._indent(line)
        self._previous = line
        for number, bracket in enumerate(line.brackets, 1):
            if bracket in CLOSERS:
                self._close(bracket)
            elif bracket != "<" or self._open[-1].bracket.endswith("<"):
                self._push(
                    bracket, indent, ends_line=number == len(line.brackets) and line.last == bracket
                )
        return indent

    def _indent(self, line: Line) -> int:
        top, previous = self._open[-1], self._previous
        if line.first == CLOSER_OF.get(top.bracket, ">" if top.bracket else ""):
            return top.own
        is_statement = line.starts_statement and not (previous and previous.wants_more)
        if is_statement and top.bracket == "{" and not top.holds_ops:
            top = self._open[-1] = top._replace(holds_ops=True, inner=top.own + _NESTED)
        if not top.holds_ops:
            return top.inner
        if is_statement:
            self._statement = top.own if line.first[0] == "^" else top.inner
        elif not _opens_another_region(line, previous):
            return max(self._statement + _CONTINUED, top.inner)
        return self._statement

    def _push(self, bracket: str, indent: int, *, ends_line: bool) -> None:
        statement = self._statement
        self._angles += bracket.endswith("<")
        if bracket == "{" and ends_line:
            is_in_list = not self._open[-1].holds_ops and indent == self._open[-1].inner
            own = indent if is_in_list else statement
            self._open.append(_Open(bracket, own, own + _NESTED, statement))
        elif bracket == "{":
            self._open.append(_Open(bracket, statement, statement + _CONTINUED, statement))
        elif ends_line:
            step = _CONTINUED if bracket == "(" else _NESTED
            self._open.append(_Open(bracket, indent, indent + step, statement))
        else:
            inner = max(indent, statement + _CONTINUED)
            self._open.append(_Open(bracket, indent, inner, statement))

    def _close(self, bracket: str) -> None:
        if bracket == ">" and not self._open[-1].bracket.endswith("<"):
            return  # of a `<{...}>`, or a comparison
        top = self._open[-1]
        if not top.bracket or CLOSER_OF.get(top.bracket, ">") != bracket:
            raise UnreadableError
        self._angles -= bracket == ">"
        self._statement = self._open.pop().statement


def _opens_another_region(line: Line, previous: Line | None) -> bool:
    """Such as `else {` or `case 1 {`, which stand under the op that they belong to."""
    follows_region = previous is not None and previous.last == "}"
    return line.last == "{" and (follows_region or line.first in ("{", "case", "default"))
