"""The hint on a call that the device reaches and whose callee has no routine."""

from typing import Final
from weakref import WeakKeyDictionary, ref

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.checks.rule import Finding, Findings, Fix, Related, Rule, Severity, section_check
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.passes.device_calls import Reach, functions_from, reaches
from acc_lsp.passes.device_symbols import attribute_text, comes_with_compiler
from acc_lsp.passes.implicit_routine import mark, title_for
from acc_lsp.rewrite.symbols import reference_to
from acc_lsp.syntax.parsed import Span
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

_earlier: Final[WeakKeyDictionary[Index, dict[tuple[object, ...], Finding]]] = WeakKeyDictionary()
"""A hint whose path is unchanged stays the same object, so it is not placed or encoded again."""


@section_check
def calls_need_routines(index: Index) -> Findings:
    earlier, now = _earlier.get(index, {}), {}
    for reach in reaches(index, NO_DEVICE):
        if not comes_with_compiler(reach.callee):
            path = _last_calls(reach)
            title = title_for(reach.callee, index)
            key = (reach.origin, reach.callee, reach.depth, title, *[step.call for step in path])
            now[key] = earlier.get(key) or _hint(path, title, index)
    _earlier[index] = now
    return now.values()


def _last_calls(reach: Reach) -> list[Reach]:
    path = [reach]
    while len(path) <= _SHOWN_CALLS and (previous := path[-1].previous):
        path.append(previous)
    return path[::-1]


def _hint(path: list[Reach], title: str, index: Index) -> Finding:
    *before, (call, callee, origin, _, depth) = path
    is_routine = origin.name == ROUTINE
    start = f"the routine {attribute_text(origin, 'func_name')}" if is_routine else origin.name
    skipped = [f"({depth - len(before)} more)"] if depth > len(before) else []
    steps = " -> ".join([start, *skipped, *(reference_to(step.callee) for step in path)])
    related = [Related(origin, origin.parsed.name_span, "the device's code begins here")]
    related += [
        Related(step.call, _callee_span(step.call), f"it calls {reference_to(step.callee)} here")
        for step in before
    ]

    weak_index = ref(index)  # or `_earlier` would keep its own key alive

    def edits(buffer: Buffer) -> list[TextEdit]:
        alive = weak_index()
        return mark(functions_from([callee], alive, NO_DEVICE), alive, buffer) if alive else []

    message = (
        f"{reference_to(callee)} needs an acc.routine: the device reaches this call by {steps}"
    )
    return NEEDS_ROUTINE.at(call, _callee_span(call), message, *related, fixes=[Fix(title, edits)])


def _callee_span(call: Op) -> Span:
    return call.parsed.attributes["callee"].span
