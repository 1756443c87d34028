"""The hint on a call that the device reaches and whose callee has no routine."""

from collections.abc import Iterator
from functools import partial
from typing import Final

from acc_lsp.analysis.device_calls import Reach, functions_from, reaches
from acc_lsp.analysis.device_symbols import attribute_text, comes_with_compiler
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import has_body
from acc_lsp.checks.across_files import unmarked_definition
from acc_lsp.checks.placed import Diagnostic, Note, at_site
from acc_lsp.checks.rule import Fix, Rule, Severity, section_check
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.dialect.releases import Feature, has
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.rewrite.symbols import reference_to
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

_SHOWN_CALLS: Final = 4
_HOST: Final = """
func.func @host() {
  acc.parallel {
    func.call @work() : () -> ()
    acc.yield
  }
  return
}
"""

NEEDS_ROUTINE: Final = Rule(
    "needs-routine",
    Severity.HINT,
    "The device reaches a call of a function that has no `acc.routine`.",
    """Only routines are compiled for the device. `acc-implicit-routine` adds one later in the
    pipeline, so this is normal in flang's output. The fix does the same for this callee and for
    all that it calls.""",
    bad="func.func @work() {\n  return\n}" + _HOST,
    good="acc.routine @r func(@work) implicit\n"
    "func.func @work() attributes {acc.routine_info = #acc.routine_info<[@r]>} {\n  return\n}"
    + _HOST,
)


@section_check
def calls_need_routines(index: Index) -> Iterator[Diagnostic]:
    fixes: dict[Op, Fix] = {}
    for reach in reaches(index, NO_DEVICE):
        callee = reach.callee
        if not (comes_with_compiler(callee) or unmarked_definition(callee, index)):
            if callee not in fixes:
                from acc_lsp.passes.implicit_routine import title_for  # slow to import

                fixes[callee] = Fix(title_for(callee, index), partial(_marking, callee, index))
            yield _hint(_last_calls(reach), fixes[callee], index.release)


def _marking(callee: Op, index: Index, buffer: Buffer) -> list[TextEdit]:
    """Until the hint is made again after an edit, its callee may be gone."""
    from acc_lsp.passes.implicit_routine import mark

    if callee not in index.symbols.definitions[callee.symbol or ""]:
        return []
    try:
        return mark(functions_from([callee], index, NO_DEVICE), index, buffer)
    except RewriteError:
        return []


def _last_calls(reach: Reach) -> list[Reach]:
    path = [reach]
    while len(path) <= _SHOWN_CALLS and (previous := path[-1].previous):
        path.append(previous)
    return path[::-1]


def _hint(path: list[Reach], fix: Fix, release: str) -> Diagnostic:
    *before, (site, callee, start, _, depth) = path
    if isinstance(start, Op):
        origin = f"the routine {attribute_text(start, 'func_name')}"
        place = start.range(start.parsed.name_span)
    else:
        origin, corners, _ = start.call.construct or ("", start.call.place, None)
        place = start.placed(corners)
    skipped = [f"({depth - len(before)} more)"] if depth > len(before) else []
    steps = " -> ".join([origin, *skipped, *(reference_to(step.callee) for step in path)])
    notes = [Note(place, "the device's code begins here")]
    notes += [
        Note(step.site.range, f"it calls {reference_to(step.callee)} here") for step in before
    ]
    message = (
        f"{reference_to(callee)} needs an acc.routine: the device reaches this call by {steps}"
    )
    if has(release, Feature.ROUTINES_NEED_BODIES) and not has_body(callee):
        message += "; acc-implicit-routine refuses it, as it has no body"
    return at_site(NEEDS_ROUTINE, site, message, notes, [fix])
