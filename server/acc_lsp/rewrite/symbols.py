"""Writes symbol names, and finds ones that are free."""

import re
from collections.abc import Container, Iterable, Mapping
from typing import TYPE_CHECKING, Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import ROUTINE, ROUTINE_INFO
from acc_lsp.syntax.attributes import BARE_NAME
from acc_lsp.syntax.tree import Op

if TYPE_CHECKING:
    from acc_lsp.rewrite.builder import Builder

_NEEDS_ESCAPE: Final = re.compile(r'["\\\x00-\x1f\x7f\udc80-\udcff]')


def quoted(name: str) -> str:
    return '"' + _NEEDS_ESCAPE.sub(lambda found: f"\\{ord(found[0]) & 0xFF:02X}", name) + '"'


def reference(name: str) -> str:
    return "@" + (name if BARE_NAME.fullmatch(name) else quoted(name))


def reference_to(op: Op) -> str:
    return reference(op.symbol or "")


def routine_info(routines: Iterable[str]) -> str:
    return f"#{ROUTINE_INFO}<[{', '.join(routines)}]>"


def add_routine(builder: "Builder", function: Op, name: str, clauses: Mapping[str, str]) -> None:
    attributes = {"func_name": reference_to(function), "sym_name": quoted(name), **clauses}
    builder.before(function).create(ROUTINE, attributes=dict(sorted(attributes.items())))


def is_taken(index: Index, name: str, also: Container[str] = ()) -> bool:
    """A name that a dangling reference uses is taken too: a new symbol would capture it."""
    return name in index.symbols.definitions or name in also or bool(index.symbols.referrers(name))
