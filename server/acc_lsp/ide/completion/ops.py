"""Offers the names of ops."""

from functools import cache

from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.registry import all_dialects
from acc_lsp.dialect.releases import ALL, AUTO, Feature, has
from acc_lsp.ide.completion.context import Context, Start
from acc_lsp.ide.completion.items import Item, ItemKind
from acc_lsp.ide.completion.snippets import OTHER_OPS, op_template
from acc_lsp.ide.descriptions import about_op
from acc_lsp.ide.notation import release_of, spec_for


def offered_releases(context: Context) -> frozenset[str]:
    """Unless the user chose one, a file may as well be for a later release of its spelling."""
    index = context.index
    if index.requested_release != AUTO:
        return frozenset({index.release})
    spelling = has(index.release, Feature.CLAUSES)
    later = ALL[ALL.index(index.release) :]
    return frozenset(one for one in later if has(one, Feature.CLAUSES) == spelling)


def op_items(context: Context, start: Start) -> list[Item]:
    rest = context.rest_of_line.strip()
    is_whole = not start.is_quoted and (not rest or rest.startswith(("//", "}")))
    releases = offered_releases(context)
    dialect, dot, _ = context.word.partition(".")
    items = _items(releases, has_results=start.has_results, is_whole=is_whole)
    return [item for item in items if not dot or item.label.startswith(dialect + dot)]


@cache
def _items(releases: frozenset[str], *, has_results: bool, is_whole: bool) -> list[Item]:
    items = []
    for name, specs in ACC_OPS.items():
        spec = spec_for(name, min(releases))
        is_known = any(releases.intersection(one.releases) for one in specs)
        if is_known and (spec.result or spec.any_results or not has_results):
            release = release_of(spec, min(releases))
            result = "%«result» = " if spec.result and not has_results else ""
            text = result + op_template(spec, release) if is_whole else ""
            items.append(Item(name, ItemKind.OP, "", about_op(spec, release), text, is_whole))
    for name in sorted(
        {*OTHER_OPS, *(n for table in all_dialects() for n in table.ops)} - {*ACC_OPS}
    ):
        text = OTHER_OPS.get(name, "") if is_whole else ""
        items.append(Item(name, ItemKind.OP, text=text, is_template=bool(text)))
    return items
