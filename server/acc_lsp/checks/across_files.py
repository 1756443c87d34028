"""Rules about a device call of a function that another file of the program defines."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.device_calls import reaches
from acc_lsp.analysis.device_symbols import is_bound, is_valid_on_device
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import level_name, named_devices, routine_level
from acc_lsp.analysis.linking import Namesake
from acc_lsp.analysis.routines import routines_of
from acc_lsp.analysis.sides import where_called
from acc_lsp.checks.placed import Diagnostic, Note, at_site
from acc_lsp.checks.rule import Rule, Severity, section_check
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.rewrite.symbols import reference_to
from acc_lsp.syntax.tree import Op

NO_ROUTINE: Final = Rule(
    "definition-without-routine",
    Severity.WARNING,
    "The device calls a function whose definition, in another file, has no `acc.routine`.",
    """Each file is compiled alone, so the function gets no device code, and the program does not
    link. `acc-implicit-routine` marks only the declaration in the caller's file, which does not
    help. Put `!$acc routine` in the function itself. This needs `check --program`, or the setting
    `programs`.""",
    bad="",
    good="",
)
OTHER_LEVEL: Final = Rule(
    "definition-with-other-level",
    Severity.WARNING,
    "A routine has one level where the device calls it, and another in the file that defines it.",
    """The caller is compiled for the level that its own file declares, or for `seq` if that gives
    none, and so starts the routine with the wrong threads. This needs `check --program`, or the
    setting `programs`.""",
    bad="",
    good="",
)


def unmarked_definition(callee: Op, index: Index) -> Namesake | None:
    """The definition in another file, if that will have no device code."""
    found = index.program.definition(callee) if index.program else None
    if found is None or is_valid_on_device(found.op, found.index):
        return None
    if any(is_bound(routine, index, NO_DEVICE) for routine in routines_of(callee, index)):
        return None
    other = found.index

    def implicit() -> set[Op]:
        return {reach.callee for reach in reaches(other, NO_DEVICE)}

    is_marked = routines_of(found.op, other) or found.op in other.calls.derived(__name__, implicit)
    return None if is_marked else found


def _models(function: Op, index: Index) -> list[AccOp] | None:
    """Of its routines. None if one cannot be read, or sends the device to another function."""
    models = [index.model(routine) for routine in routines_of(function, index)]
    known = [model for model in models if model and not model.entries("bind")]
    return known if len(known) == len(models) else None


def _levels(models: list[AccOp], device: str) -> list[str]:
    return sorted({*filter(None, (routine_level(model, device) for model in models))}) or ["seq"]


def _disagreement(callee: Op, index: Index, found: Namesake) -> str | None:
    ours, theirs = _models(callee, index), _models(found.op, found.index)
    if ours is None or theirs is None:
        return None
    for device in dict.fromkeys(one for model in ours + theirs for one in named_devices(model)):
        here, there = _levels(ours, device), _levels(theirs, device)
        if not {*here} & {*there}:
            return (
                f"is called as a {level_name(here[0])} routine"
                f"{f' for {device}' * (device != NO_DEVICE)}, "
                f"but its definition at {found.place} is {level_name(there[0])}"
            )
    return None


def _fault(callee: Op, index: Index, found: Namesake) -> tuple[Rule, str] | None:
    if unmarked_definition(callee, index):
        return (
            NO_ROUTINE,
            f"is called on the device, but its definition at {found.place} has no acc.routine",
        )
    words = _disagreement(callee, index, found)
    return (OTHER_LEVEL, words) if words else None


@section_check
def device_calls_agree_with_definitions(index: Index) -> Iterator[Diagnostic]:
    if index.program is None:
        return
    faults: dict[Op, tuple[Rule, str] | None] = {}
    for site in index.calls.all():
        callee = site.callee
        if callee is None or not where_called(site, index).is_on_device:
            continue
        if callee not in faults:
            found = index.program.definition(callee)
            faults[callee] = _fault(callee, index, found) if found else None
        if fault := faults[callee]:
            note = Note(callee.range(callee.parsed.title_span), "this file only declares it")
            yield at_site(fault[0], site, f"{reference_to(callee)} {fault[1]}", [note])
