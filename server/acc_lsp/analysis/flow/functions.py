"""Runs the analysis on one function of a section."""

from functools import partial
from typing import NamedTuple

from acc_lsp.analysis.flow.machine import Callee, Outcome, run
from acc_lsp.analysis.flow.reading import Reading, read, trace_of
from acc_lsp.analysis.flow.steps import Trace
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.linking import PROGRAM
from acc_lsp.analysis.regions import has_body
from acc_lsp.syntax.tree import Op


class Flow(NamedTuple):
    reading: Reading
    outcome: Outcome


def flow_of(function: Op, index: Index, *, keeps_events: bool = False) -> Flow | None:
    """None where a mistake in the function hides what it does."""
    reading = read(function, index) if index.bodies.all else index.facts.of(read, function)
    if reading is None:
        return None
    callees = partial(_callee, function, index, index)

    def alike(first: int, second: int) -> bool:
        from acc_lsp.analysis.flow.likeness import are_alike  # only for what looks like a fault

        return are_alike(reading.sites[first], reading.sites[second], index)

    return Flow(reading, run(reading.trace, callees, alike, keeps_events=keeps_events))


def _summary(function: Op, index: Index) -> Trace | None:
    if index.bodies.all:
        return index.facts.of(trace_of, function)
    reading = index.facts.of(read, function)  # A small section keeps its trees, so once is enough.
    return reading.trace if reading else None


def _callee(caller: Op, index: Index, home: Index, name: str) -> Callee | None:
    """`home` is that of the function being analysed, whose program has the other files."""
    function = index.symbols.named(caller, name)
    if function and not has_body(function):
        home.watchers.note(PROGRAM)
        if found := home.program and home.program.definition(function):
            function, index = found.op, found.index
    trace = _summary(function, index) if function else None
    return (trace, partial(_callee, function, index, home)) if function and trace else None
