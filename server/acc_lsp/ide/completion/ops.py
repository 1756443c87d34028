"""Offers the names of ops."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Final

from acc_lsp.dialect.grammar import SHORT_NAMES
from acc_lsp.dialect.registry import DIALECT_NAMES, dialect_of, op_spec
from acc_lsp.dialect.releases import ALL, AUTO, Feature, has
from acc_lsp.ide.completion.context import Context, Start
from acc_lsp.ide.completion.items import LIMIT, Item, ItemKind
from acc_lsp.ide.completion.snippets import op_snippet
from acc_lsp.ide.descriptions import about_op
from acc_lsp.ide.notation import release_of, spec_for

_USUAL: Final = ("module", "return", "func.func", "func.call", "arith.constant")
"""Offered before anything is typed."""


def offered_releases(context: Context) -> frozenset[str]:
    """Unless the user chose one, a file may as well be for a later release of its spelling."""
    index = context.index
    if index.requested_release != AUTO:
        return frozenset({index.release})
    spelling = has(index.release, Feature.CLAUSES)
    later = ALL[ALL.index(index.release) :]
    return frozenset(one for one in later if has(one, Feature.CLAUSES) == spelling)


def op_items(context: Context, start: Start) -> list[Item]:
    """One dialect's after its dot. Before that acc's, the dialects, and names with the word."""
    rest = context.rest_of_line.strip()
    is_whole = not start.is_quoted and (not rest or rest.startswith(("//", "}")))
    releases = offered_releases(context)
    prefix, dot, _ = context.word.partition(".")
    names = _names(prefix if dot else "acc", releases)
    if not dot:
        names = [*names, *_USUAL, *islice(_containing(prefix, releases), LIMIT)]
    items = (
        _item(name, releases, has_results=start.has_results, is_whole=is_whole)
        for name in dict.fromkeys(names)
    )
    dialects = [Item(f"{name}.", ItemKind.DIALECT) for name in sorted(DIALECT_NAMES) if not dot]
    return [*filter(None, items), *dialects]


@cache
def _names(dialect: str, releases: frozenset[str]) -> list[str]:
    table = dialect_of(dialect)
    having = table.op_names.items() if table else ()
    return [name for name, its_releases in having if not releases.isdisjoint(its_releases)]


def _containing(word: str, releases: frozenset[str]) -> Iterator[str]:
    """A shorter word would match too much to be worth loading every table."""
    for dialect in sorted(DIALECT_NAMES) if len(word) > 2 and not "acc".startswith(word) else ():
        yield from (name for name in _names(dialect, releases) if word in name)


@cache
def _item(name: str, releases: frozenset[str], *, has_results: bool, is_whole: bool) -> Item | None:
    full_name, oldest = SHORT_NAMES.get(name, name), min(releases, key=ALL.index)
    if not op_spec(full_name):
        return Item(name, ItemKind.OP)
    spec = spec_for(full_name, oldest)
    if has_results and spec.is_described and not spec.results:
        return None
    release = release_of(spec, oldest)
    text = ""
    if is_whole and spec.is_read:
        result = "%«result» = " if spec.result and not has_results else ""
        text = result + name + op_snippet(spec, release).removeprefix(full_name).removeprefix(name)
    return Item(name, ItemKind.OP, "", about_op(spec, release), text, bool(text))
