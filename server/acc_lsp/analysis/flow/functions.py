"""Runs the analysis on one function of a section."""

from functools import partial
from typing import NamedTuple

from acc_lsp.analysis.flow.machine import Callee, Outcome, run
from acc_lsp.analysis.flow.reading import Reading, read, trace_of
from acc_lsp.analysis.flow.results import Fault
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.linking import PROGRAM
from acc_lsp.analysis.regions import has_body
from acc_lsp.syntax.tree import Op


class Flow(NamedTuple):
    reading: Reading
    outcome: Outcome


def flow_of(function: Op, index: Index) -> Flow | None:
    """With each variable's events. None where a mistake in the function hides what it does."""
    reading = read(function, index)
    if reading is None:
        return None
    callees = partial(_callee, function, index, index)
    return Flow(reading, run(reading.trace, callees, keeps_events=True))


def faults_of(function: Op, index: Index) -> tuple[list[Fault], list[Op]]:
    """With the ops that their sites stand for."""
    # Only a small section can afford to keep each trace for the function's callers.
    reading = read(function, index) if index.bodies.all else None
    trace = reading and reading.trace if index.bodies.all else index.facts.of(trace_of, function)
    faults = run(trace, partial(_callee, function, index, index)).faults if trace else []
    reading = reading or (read(function, index) if faults else None)
    return faults, reading.sites if reading else []


def _callee(caller: Op, index: Index, home: Index, name: str) -> Callee | None:
    """`home` is that of the function being analysed, whose program has the other files."""
    function = index.symbols.named(caller, name)
    if function and not has_body(function):
        home.watchers.note(PROGRAM)
        if found := home.program and home.program.definition(function):
            function, index = found.op, found.index
    trace = index.facts.of(trace_of, function) if function else None
    return (trace, partial(_callee, function, index, home)) if function and trace else None
