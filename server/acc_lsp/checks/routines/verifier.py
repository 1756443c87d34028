"""LLVM's verifier for `acc.routine`."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import LEVELS_OR_SEQ
from acc_lsp.checks.constructs.clause_fixes import remove_clauses
from acc_lsp.checks.constructs.clauses import CHECKED_DEVICES
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, acc_check
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.syntax.tree import Op


def routine_example(clauses: str) -> str:
    return (
        f"acc.routine @r func(@f) {clauses}\n"
        "func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@r]>}\n"
    )


LEVELS: Final = Rule(
    "conflicting-routine-levels",
    Severity.ERROR,
    "A routine has more than one of `gang`, `worker`, `vector` and `seq` for a device type.",
    "A level without a device type holds for all of them, so it leaves no room for another.",
    bad=routine_example("gang seq"),
    good=routine_example("gang"),
)


@acc_check("routine", reads=Reads.OWN_TEXT)
def one_level_a_device(op: Op, model: AccOp, _: Index) -> Findings:
    levels: dict[str, list[str]] = {device: [] for device in CHECKED_DEVICES}
    for level in sorted(LEVELS_OR_SEQ, key=model.place_of):
        for device in {entry.device for entry in model.entries(level)} & set(levels):
            levels[device].append(level)
    default = levels[NO_DEVICE]
    for device, own in levels.items():
        conflict = own if device == NO_DEVICE or len(default) != 1 else default + own
        if own and len(conflict) > 1:
            message = (
                "only one of `gang`, `worker`, `vector`, `seq` can be present at the same time"
            )
            message += "" if device == NO_DEVICE else f" for device_type `{device}`"
            related = Related(
                op, model.place_of(conflict[0]), f"the routine is `{conflict[0]}` here"
            )
            first_device = device if conflict is own else NO_DEVICE
            fixes = remove_clauses(op, model, conflict[1:2], device)
            fixes += remove_clauses(op, model, conflict[:1], first_device)
            yield LEVELS.at(op, model.place_of(conflict[1]), message, related, fixes=fixes)
