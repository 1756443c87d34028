"""What the user calls the things that flang has named, and where they are in the user's source."""

import re
from pathlib import PureWindowsPath
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.sources import source_of
from acc_lsp.syntax.tree import Op

_MANGLED: Final = re.compile(r"_Q(?:[MSFB][a-z0-9_$.]*)*(?:EC?|P)([a-z0-9_$.]+)")


def demangled(symbol: str) -> str:
    """`u` for `_QMgridFstepEu`. Any other name stays as it is."""
    found = _MANGLED.fullmatch(symbol)
    return found[1] if found else symbol


def function_name(function: Op) -> str:
    symbol, given = function.symbol or "", function.parsed.attributes.get("fir.bindc_name")
    return (
        function.string(given.span).lower() if given and symbol == "_QQmain" else demangled(symbol)
    )


def source_line(op: Op, index: Index) -> str | None:
    """`main.f90:14`, if the op's location names a file."""
    source = source_of(op, index)
    # A Windows path knows both separators.
    return f"{PureWindowsPath(source.path).name}:{source.line}" if source else None
