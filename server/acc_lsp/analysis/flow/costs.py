"""Transfers that are never needed, or that a loop repeats for nothing."""

from collections.abc import Iterator

from acc_lsp.analysis.flow.parts import Part, covers
from acc_lsp.analysis.flow.results import Fault, Kind, Remedy
from acc_lsp.analysis.flow.state import Guard, Unit
from acc_lsp.analysis.flow.steps import READ, WRITE, Clause, Mode


class _Stay:
    """What the device does with the variable of one structured clause, on any path."""

    def __init__(self, clause: Clause, unit: Unit, part: Part, guard: Guard) -> None:
        self.clause, self.unit, self.part, self.guard = clause, unit, part, guard
        self.is_read = self.is_written = self.needs_input = False
        self.has_kernel = self.is_unclear = False
        self.is_overwritten = False
        """In the current run of its region."""


class Costs:
    def __init__(self) -> None:
        self._stays: dict[int, _Stay] = {}
        self._open: dict[Unit, _Stay] = {}
        self._updates: dict[int, tuple[Unit, bool]] = {}
        self.log: list[tuple[Unit | None, Clause | None, Guard, Part | None]] = []
        """The transfers and, with no clause, what the host touches. No unit stands for any."""

    def enter(self, unit: Unit, clause: Clause, part: Part, guard: Guard) -> None:
        stay = self._stays.setdefault(clause.site, _Stay(clause, unit, part, guard))
        stay.part, stay.guard, stay.is_overwritten = part, guard, False
        self._open[unit] = stay

    def leave(self, unit: Unit) -> None:
        if stay := self._open.pop(unit, None):
            stay.needs_input |= not stay.is_overwritten

    def launch(self) -> None:
        for stay in self._open.values():
            stay.has_kernel = True

    def device_access(self, unit: Unit, mode: Mode, part: Part, guard: Guard) -> None:
        if stay := self._open.get(unit):
            stay.is_read |= mode is not WRITE
            stay.is_written |= mode is not READ
            if mode is not WRITE:
                stay.needs_input |= not stay.is_overwritten
            elif guard <= stay.guard and covers(part, stay.part):
                stay.is_overwritten = True

    def disturb(self, unit: Unit) -> None:
        if stay := self._open.get(unit):
            stay.is_unclear = True

    def update(self, unit: Unit, site: int, *, is_in_step: bool) -> None:
        self._updates[site] = unit, is_in_step and self._updates.get(site, (unit, True))[1]

    def needless(self) -> Iterator[Fault]:
        for site, (unit, is_in_step) in self._updates.items():
            if is_in_step and not unit.is_lost:
                message = f"`{unit.name}` has not changed since it was last copied"
                yield Fault(Kind.NEEDLESS, site, unit.name, message)
        still_open = {stay.clause.site for stay in self._open.values()}
        for site, stay in self._stays.items():
            if stay.has_kernel and not (stay.is_unclear or stay.unit.is_lost or site in still_open):
                yield from _needless(stay)

    def repeated(self, first: int, start: int, loop: int, guard: Guard) -> Iterator[Fault]:
        """Of an iteration whose log begins at `start`, and that ends under `guard`.

        The log of the loop's first iteration begins at `first`.
        """
        earlier = {(clause.site, part) for _, clause, _, part in self.log[first:start] if clause}
        log = self.log[start:]
        touched = {unit for unit, clause, _, _ in log if clause is None}
        for unit, clause, own, part in log:
            if not (unit and clause and part):
                continue
            # A section that moves with the loop is not copied twice.
            is_same = _is_known(part) and (clause.site, part) in earlier
            if not (is_same or part.has_all_elements):
                continue
            is_reached = None in touched and unit.is_shared
            if own <= guard and not (unit in touched or is_reached):
                message = (
                    f"`{unit.name}` is copied in each iteration of a loop in which the host does "
                    "not touch it"
                )
                notes = ((loop, "map it once, around this loop"),)
                yield Fault(Kind.REPEATED, clause.site, unit.name, message, notes)


def _is_known(part: Part) -> bool:
    return part.spans is not None and all(None not in span[:2] for span in part.spans)


def _needless(stay: _Stay) -> Iterator[Fault]:
    clause, name = stay.clause, stay.unit.name
    better = None
    if not (stay.is_read or stay.is_written):
        message = f"the device does not use `{name}`, so `{clause.word}` copies it for nothing"
    elif clause.copies_out and clause.copies_in and not stay.is_written:
        message, better = f"the device only reads `{name}`, so `copyin` is enough", "copyin"
    elif clause.copies_in and not stay.needs_input:
        better = "copyout" if clause.copies_out else "create"
        message = f"the device overwrites all of `{name}` first, so `{better}` is enough"
    else:
        return
    remedy = Remedy(better, clause.site) if better else None
    yield Fault(Kind.NEEDLESS, clause.site, name, message, remedy=remedy)
