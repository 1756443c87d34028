"""Finds a dialect's table by its name, and imports it on first use."""

import os
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import tables

if TYPE_CHECKING:
    from acc_lsp.dialect.schema import AttributeSpec, Dialect, OpSpec

# Not pkgutil, whose import takes longer than reading a small file.
DIALECT_NAMES: Final = frozenset(
    name.partition(".")[0]
    for name in os.listdir(tables.__path__[0])  # noqa: PTH208
    if name[0].isalpha()
)


@cache
def _load(name: str) -> "Dialect":
    table: Dialect = import_module(f"{tables.__name__}.{name}").DIALECT
    return table


def dialect_of(name: str) -> "Dialect | None":
    """The table for `fir`, or for a name in it such as `fir.load`."""
    prefix = name.partition(".")[0]
    return _load(prefix) if prefix in DIALECT_NAMES else None


def all_dialects() -> "list[Dialect]":
    """Imports every table, so it is not for the path of a plain check."""
    return [_load(name) for name in sorted(DIALECT_NAMES)]


def op_specs(name: str) -> "list[OpSpec]":
    """An op's rows, oldest first. It has several if it changed between releases."""
    table = dialect_of(name)
    return table.ops.get(name, []) if table else []


def op_spec(name: str, release: str = "") -> "OpSpec | None":
    """An op's row for a release, or its oldest if that release lacks the op."""
    specs = op_specs(name)
    return next((spec for spec in specs if release in spec.releases), specs[0] if specs else None)


def attribute_spec(name: str) -> "AttributeSpec | None":
    """For a name such as `acc.device_type`."""
    table = dialect_of(name)
    return table.attributes.get(name.partition(".")[2]) if table else None
