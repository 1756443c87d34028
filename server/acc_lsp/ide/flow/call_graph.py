"""The calls that the device makes, from each compute construct and each routine."""

from collections.abc import Iterator
from typing import NamedTuple

from acc_lsp.analysis.calls import Site
from acc_lsp.analysis.device_symbols import comes_with_compiler
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.sides import where_called
from acc_lsp.dialect import traits as t
from acc_lsp.ide.flow.explanation import levels_of
from acc_lsp.syntax.tree import Op


class Edge(NamedTuple):
    caller: Op
    """A compute construct or a function."""
    callee: Op
    call: Op
    level: str | None
    """The finest of the loops around the call."""


def device_calls(functions: list[Op], index: Index) -> Iterator[Edge]:
    """Those that the functions make, and all that follow from them."""
    work, seen = list(functions), set(functions)
    for function in work:
        for site in index.calls.made_by(function):
            callee = site.callee
            if (
                callee
                and where_called(site, index).is_on_device
                and not comes_with_compiler(callee)
            ):
                yield _edge(site, function, callee, index)
                if callee not in seen:
                    seen.add(callee)
                    work.append(callee)


def _edge(site: Site, function: Op, callee: Op, index: Index) -> Edge:
    call = site.op
    loops = filter(None, (levels_of(owner, index) for owner in call.ancestors()))
    level = next((loop.levels[-1] for loop in loops if loop.levels), None)
    return Edge(enclosing(call, t.COMPUTE) or function, callee, call, level)
