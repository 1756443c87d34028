"""Places the faults that `analysis.flow` finds in a function, and words them for its source."""

from typing import TYPE_CHECKING

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.names import demangled, source_line
from acc_lsp.checks.flow import rules  # noqa: F401 - registers the rules
from acc_lsp.checks.rule import RULES, Finding, Findings, Related, function_check
from acc_lsp.dialect import traits as t
from acc_lsp.syntax.tree import Op

if TYPE_CHECKING:
    from acc_lsp.analysis.flow.results import Fault


@function_check
def data_is_where_it_is_used(function: Op, index: Index) -> Findings:
    from acc_lsp.analysis.flow.functions import flow_of  # A run for errors alone does without.

    flow = flow_of(function, index)
    if flow is None:
        return []
    return [_finding(fault, flow.reading.sites, index) for fault in flow.outcome.faults]


def _finding(fault: "Fault", sites: list[Op], index: Index) -> Finding:
    from acc_lsp.checks.flow.fixes import fixes_for

    op = sites[fault.site]
    notes = [
        Related(sites[site], sites[site].parsed.name_span, _placed(text, sites[site], index))
        for site, text in fault.notes
    ]
    message = _placed(fault.message, op, index)
    return RULES[fault.kind.value].at(
        op, op.parsed.name_span, message, *notes, fixes=fixes_for(fault, sites, index)
    )


def _placed(text: str, op: Op, index: Index) -> str:
    callee = (
        op.string(op.parsed.references[0])
        if op.parsed.traits & t.CALL and op.parsed.references
        else ""
    )
    places = [f"in `{demangled(callee)}`"] if callee and not callee.startswith("_Fortran") else []
    places += [source] if (source := source_line(op, index)) else []
    return f"{text} ({', '.join(places)})" if places else text
