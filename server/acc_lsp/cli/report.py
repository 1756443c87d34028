"""One file's findings, as plain data that can leave a worker process."""

from typing import Final, NamedTuple

from acc_lsp.checks.automatic import automatic_fix
from acc_lsp.checks.review import Review
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Range

OURS: Final = "acc-lsp"
_EXCERPT_LENGTH: Final = 160
_EXCERPT_LEAD: Final = 60
_CUT: Final = "..."


class Place(NamedTuple):
    """Lines and columns count from 1, in characters. The end is past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int
    excerpt: tuple[str, str, str]
    """Of its first line: what comes before it, its own text, and what follows."""


class Item(NamedTuple):
    place: Place
    severity: str
    code: str
    message: str
    related: list[tuple[Place, str]]
    fix: str | None
    """The title of the fix that `--fix` applies."""
    source: str = OURS
    """The program that found it."""


class Report(NamedTuple):
    path: str
    items: list[Item]
    failure: str | None = None
    """Why the file could not be checked or fixed."""


def _place(buffer: Buffer, extent: Range) -> Place:
    start, end = extent
    line = buffer.lines[start.line]
    first = 0
    if len(line) > _EXCERPT_LENGTH and start.column > _EXCERPT_LEAD + len(_CUT):
        first = start.column - _EXCERPT_LEAD
    stop = first + _EXCERPT_LENGTH
    own_stop = min(end.column, stop) if end.line == start.line else stop
    before = _CUT * bool(first) + line[first : start.column]
    after = line[own_stop:stop].rstrip() + _CUT * bool(line[stop : stop + 3].strip("\r\n"))
    excerpt = before, line[start.column : own_stop].rstrip("\r\n"), after
    return Place(start.line + 1, start.column + 1, end.line + 1, end.column + 1, excerpt)


def items_of(review: Review, *, unsafe_fixes: bool) -> list[Item]:
    buffer, diagnostics = review.document.buffer, review.diagnostics()
    fixes: dict[tuple[Range, str], str] = {}
    if any(automatic_fix(found.fixes, unsafe=unsafe_fixes) for found in diagnostics):
        from acc_lsp.checks.fixing import Subject, fixable

        fixes = fixable(Subject.of(review), unsafe=unsafe_fixes)
    return [
        Item(
            _place(buffer, found.range),
            found.rule.severity.word,
            found.rule.code,
            found.message,
            [(_place(buffer, note.range), note.message) for note in found.related],
            fixes.get((found.range, found.rule.code)),
            found.source,
        )
        for found in diagnostics
    ]
