"""Tells a clause that is newer than our table from a mistake.

Some tables are complete only for the oldest releases. There, an op that reads well but for a few
words that we have never seen may be right for the user's build.
"""

from collections.abc import Callable
from typing import Final

from acc_lsp.dialect import registry
from acc_lsp.dialect.releases import ALL, FINAL
from acc_lsp.dialect.schema import all_clauses
from acc_lsp.dialect.typos import nearly
from acc_lsp.syntax.cursor import Cursor, ReadError
from acc_lsp.syntax.parsed import ParsedOp
from acc_lsp.syntax.template import Template
from acc_lsp.syntax.tokens import is_type, is_word

_MOST_CLAUSES: Final = 4
_TYPO: Final = 0.75


def releases_that_may_read(
    broken: ParsedOp, read: Callable[[Template], ParsedOp]
) -> tuple[str, ...]:
    dialect = registry.dialect_of(broken.name)
    if broken.generic or not dialect or dialect.complete_in == FINAL:
        return ()
    for _ in range(_MOST_CLAUSES):
        template = _without_unknown_clause(broken)
        if template is None:
            break
        broken = read(template)
        if not broken.broken:
            return tuple(release for release in ALL if release not in dialect.complete_in)
    return ()


def _without_unknown_clause(broken: ParsedOp) -> Template | None:
    """With spaces for the `word`, `word(...)` or `word<...>` at which reading stopped."""
    problem, (text, holes) = broken.problems[0], broken.template
    cursor = Cursor(ParsedOp(broken.template))
    if problem.replacement or problem.span.start not in cursor.starts:
        return None
    first = cursor.starts.index(problem.span.start)
    cursor.seek(first)
    word = cursor.take()
    begins_line = not text[: problem.span.start].rpartition("\n")[2].strip()
    if not is_word(word) or is_type(word) or begins_line or cursor.texts.count(word) > 1:
        return None
    keywords = {
        one.keyword for spec in registry.op_specs(broken.name) for one in all_clauses(spec.syntax)
    }
    if word in keywords or nearly(word, keywords, _TYPO):
        return None
    try:
        if cursor.token == "(" and cursor.starts[first + 1] == problem.span.start + len(word):
            cursor.skip_group()
        elif cursor.token == "<":
            while cursor.take() not in (">", ""):
                pass
    except ReadError:
        return None
    start, end = cursor.since(first)
    return Template(text[:start] + " " * (end - start) + text[end:], holes)
