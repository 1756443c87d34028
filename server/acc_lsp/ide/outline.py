"""The outline of a document, and the search for symbols by name."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import level_name, routine_level
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.dialect import traits as t
from acc_lsp.ide.families import as_copy
from acc_lsp.ide.hints import loop_schedule
from acc_lsp.ide.markdown import shortened
from acc_lsp.ide.places import defines_symbol
from acc_lsp.rewrite.symbols import reference
from acc_lsp.syntax.tree import Op

_NAME_LENGTH: Final = 200


class Category(Enum):
    MODULE = auto()
    FUNCTION = auto()
    ROUTINE = auto()
    RECIPE = auto()
    GLOBAL = auto()
    CONSTRUCT = auto()
    LOOP = auto()


def category_of(op: Op) -> Category:
    traits = op.parsed.traits
    if traits & t.FUNCTION:
        return Category.FUNCTION
    if traits & t.SYMBOL_TABLE:
        return Category.MODULE
    if not traits & t.ACC:
        return Category.GLOBAL
    if op.name == ROUTINE:
        return Category.ROUTINE
    if op.parsed.symbol:
        return Category.RECIPE if op.name.endswith(".recipe") else Category.FUNCTION
    return Category.LOOP if traits & t.LOOP else Category.CONSTRUCT


def title_of(op: Op) -> str:
    name = op.symbol
    return shortened(op.name if name is None else reference(name), _NAME_LENGTH)


def is_heading(op: Op) -> bool:
    return defines_symbol(op) or bool(op.regions and op.parsed.traits & (t.ACC | t.SYMBOL_TABLE))


def detail_of(op: Op, index: Index, device: str) -> str:
    if op.parsed.traits & t.FUNCTION and (copy := as_copy(op, index)):
        return copy.description
    model = index.model(op) if op.name in (ROUTINE, "acc.loop") else None
    if model and op.name == ROUTINE:
        level = routine_level(model, device)
        function = op.text(model.attributes["func_name"].span)
        return f"{level_name(level or '')} routine of {function}".lstrip()
    if model:
        return " ".join(word for words in loop_schedule(op, model, device) for word in words)
    return op.name if op.parsed.symbol else ""


def symbols_matching(document: Document, query: str) -> Iterator[Op | None]:
    """Those whose name has the query's characters in order, in either case."""
    wanted = map(re.escape, query.strip().removeprefix("@").lower())
    matches = re.compile("".join(f"[^{one}]*+{one}" for one in wanted)).match
    for section in document.sections:
        definitions = section.index.symbols.definitions
        for name in definitions:
            yield from definitions[name] if matches(name.lower()) else [None]
