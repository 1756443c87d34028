"""The symbols that an op's text names, and what each of those names means."""

from collections.abc import Iterator, Mapping
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import ROUTINE, ROUTINE_INFO, SPECIALIZED
from acc_lsp.analysis.symbols import path_spans
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import model_of
from acc_lsp.syntax.parsed import ALIAS, Attribute, Kind, Span
from acc_lsp.syntax.tree import Op, in_text_order

_AS_WRITTEN: Final[Mapping[str, str]] = {}


def symbol_uses(
    op: Op, index: Index, instead: Mapping[str, str] = _AS_WRITTEN
) -> Iterator[tuple[Span, Op | None]]:
    """Each part of each reference, and each string that names a function, with what it names.

    A name in an alias means something at each op that uses the alias, so it may come with several
    meanings. `instead` asks what would be named if some of the names were others.
    """
    paths = _paths(op, index)
    origins = _users_of_alias(op, index) if paths and op.name == ALIAS else [op]
    for spans in paths:
        names = [instead.get(name, name) for name in map(op.string, spans)]
        is_link = op.text(spans[0])[0] == '"' or _is_in_link(op, spans[0])
        meanings = [_follow(origin, names, index, is_link=is_link) for origin in origins]
        for span, targets in zip(spans, zip(*meanings, strict=True), strict=True):
            found = dict.fromkeys(filter(None, targets))
            yield from ((span, target) for target in found or [None])


def ops_naming(name: str, index: Index) -> list[Op]:
    """Those whose text has a symbol of this name, from any table, in the order of the text."""
    aliases = [alias for named in index.aliases.definitions.values() for alias in named]
    unindexed = [
        op
        for op in (*index.ops_named[ROUTINE], *specialized_copies(index), *aliases)
        if any(name in map(op.string, path) for path in _paths(op, index))
    ]
    return in_text_order([*index.symbols.referrers(name), *unindexed])


def _paths(op: Op, index: Index) -> list[list[Span]]:
    references = [path_spans(op, reference) for reference in op.parsed.references]
    return references + [[string] for string in _strings_naming_symbols(op, index)]


def specialized_copies(index: Index) -> list[Op]:
    definitions = index.symbols.definitions
    named = (op for name in definitions for op in definitions[name])
    return [op for op in named if SPECIALIZED in op.parsed.attributes]


def _follow(origin: Op, names: list[str], index: Index, *, is_link: bool) -> list[Op | None]:
    symbols = index.symbols
    is_table = origin.parsed.traits & t.SYMBOL_TABLE and origin.regions
    found = symbols.in_table(origin.regions[0], names[0]) if is_table else None
    found = found or symbols.named(origin, names[0])
    if is_link and found in (None, origin):
        found = symbols.outside_gpu_module(origin, names[0]) or found
    targets = [found]
    for name in names[1:]:
        found = symbols.in_table(found.regions[0], name) if found and found.regions else None
        targets.append(found)
    return targets


def _users_of_alias(alias: Op, index: Index) -> list[Op]:
    """Also through other aliases. An alias that no op uses speaks for the file's modules."""
    users_by_name: dict[str, list[Op]] = {}
    for op in index.root.walk():
        for span in op.parsed.aliases:
            users_by_name.setdefault(op.text(span), []).append(op)
    reached = [alias]
    for op in reached:
        if op.name == ALIAS:
            reached += users_by_name.pop(op.symbol or "", ())
    modules = [op for op in index.root.ops if op.parsed.traits & t.SYMBOL_TABLE]
    return [op for op in reached if op.name != ALIAS] or [alias, *modules]


def _links(op: Op) -> list[Attribute]:
    """The values in its text that link a function to routines."""
    keys = ("value",) if op.name == ALIAS else (ROUTINE_INFO, SPECIALIZED)
    values = filter(None, map(op.parsed.attributes.get, keys))
    return [value for value in values if value.type in (ROUTINE_INFO, SPECIALIZED)]


def _is_in_link(op: Op, span: Span) -> bool:
    return any(item.span == span for link in _links(op) for item in link.items)


def _strings_naming_symbols(op: Op, index: Index) -> list[Span]:
    """The original's name in `specialized_routine`, and the strings in `bind(...)`."""
    strings = [link.items[-1] for link in _links(op) if link.type == SPECIALIZED and link.items]
    if model := model_of(op.parsed):
        strings += model.items("bindStrName")
    elif op.name == ALIAS and (value := op.parsed.attributes.get("value")):
        if value.kind in (Kind.STRING, Kind.ARRAY) and op.symbol in _aliases_in_binds(index):
            strings += [value, *value.items]
    return [string.span for string in strings if string.kind is Kind.STRING]


def _aliases_in_binds(index: Index) -> set[str]:
    names: set[str] = set()
    for routine in index.ops_named[ROUTINE]:
        model = model_of(routine.parsed) if routine.parsed.aliases else None
        if model and (bind := model.place_of("bind")):
            inside = (one for one in routine.parsed.aliases if bind.start < one.start < bind.end)
            names.update(map(routine.text, inside))
    return names
