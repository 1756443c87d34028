"""Puts faults, and the events of a timeline, into words."""

from typing import NamedTuple

from acc_lsp.analysis.flow.frames import Memory
from acc_lsp.analysis.flow.results import Event, Fault, Kind, Notes, Remedy
from acc_lsp.analysis.flow.state import (
    ABSENT,
    HOST,
    Cause,
    Data,
    Guard,
    Pending,
    Side,
    Stale,
    Unit,
    can_both_hold,
)
from acc_lsp.analysis.flow.steps import Queue


class Candidate(NamedTuple):
    fault: Fault
    guard: Guard
    cause: object
    """Only the first fault of each cause is reported."""


class Reports:
    def __init__(self, memory: Memory, *, keeps_events: bool) -> None:
        self.memory = memory
        self.candidates: list[Candidate] = []
        self.events: list[tuple[Unit, Event]] | None = [] if keeps_events else None
        self.is_in_callee = False

    def fault(
        self,
        kind: Kind,
        unit: Unit,
        site: int,
        message: str,
        notes: Notes,
        guard: Guard,
        cause: int | None,
        remedy: Remedy | None = None,
    ) -> None:
        # A fault whose cause is in the same call is the callee's, and is found there.
        if cause != site or not self.is_in_callee:
            fault = Fault(kind, site, unit.name, message, notes, remedy)
            self.candidates.append(Candidate(fault, guard, (kind, unit, cause)))

    def stale_read(self, unit: Unit, data: Data, stale: Stale, site: int, guard: Guard) -> None:
        name, side, other = unit.name, stale.side.value, stale.side.other.value
        if stale.skipped is not None:
            self.skipped_copy(unit, stale, ((site, "the host reads the old value"),), guard)
            return
        remedy, cause = None, stale.site
        if stale.cause is Cause.CREATED:
            kind, first = Kind.UNWRITTEN, "mapped here, with no copy"
            message = f"the device reads its copy of `{name}`, which was never written"
            if stale.side is HOST:
                message = f"the host reads `{name}` as copied from a device that never wrote it"
            elif data.is_present:
                remedy = Remedy("in", stale.site)
        elif stale.cause is Cause.PRIVATIZED:
            kind, first = Kind.LOST_WRITE, "this writes only a private copy"
            message = (
                f"the {side} reads the old value of `{name}`: a construct wrote it, but there it "
                "was implicitly `firstprivate`"
            )
        elif stale.cause is Cause.OVERWRITTEN:
            kind, first = Kind.STALE, f"the {side} writes it here, and the other copy stays old"
            message = f"the {side} reads `{name}` after an older copy has replaced its value"
        else:
            kind, first = Kind.STALE, f"the {other} writes it here"
            message = f"the {side} reads a stale `{name}`: the {other} has a newer value"
            if not data.is_present:
                remedy = Remedy("out", stale.path[-1][0]) if stale.path else None
            elif all(one.side is stale.side for one in data.stale):
                remedy = Remedy(f"update {side}", site, data.entered)
        notes = (stale.site, first), *stale.path
        self.fault(kind, unit, site, message, notes, guard | stale.guard, cause, remedy)

    def skipped_copy(self, unit: Unit, stale: Stale, last: Notes, guard: Guard) -> None:
        assert stale.skipped is not None
        message = (
            f"`{unit.name}` is not copied back: it stays present, so only its count is lowered"
        )
        notes = (stale.site, "the device writes it here"), *stale.path, *last
        cause = stale.site if self.is_in_callee else None
        remedy = Remedy("update host", stale.skipped, stale.skipped)
        self.fault(Kind.SKIPPED, unit, stale.skipped, message, notes, guard, cause, remedy)

    def absence(self, unit: Unit, site: int, what: str) -> None:
        message = f"{what} needs `{unit.name}` on the device, but it is not mapped"
        notes: Notes = ((unit.site, "declared here"),)
        parent = self.memory.state.of(unit.parent) if unit.parent else ABSENT
        if unit.parent and parent.is_present and parent.entered is not None:
            notes = ((parent.entered, f"this maps only `{unit.parent.name}` itself"),)
        self.fault(Kind.ABSENT, unit, site, message, notes, self.memory.state.guard, None)

    def release(self, unit: Unit, data: Data, site: int, verb: str) -> None:
        guard, other = self.memory.state.guard, data.entered_if
        is_mapped = data.is_present or (other is not None and can_both_hold(guard, other))
        if is_mapped and data.entered is not None:
            message = f"`{unit.name}` {verb} while it is still mapped"
            notes = ((data.entered, "mapped here"),)
            self.fault(Kind.FREED, unit, site, message, notes, guard, data.entered)

    def overtaking(
        self, unit: Unit, pending: Pending, site: int, guard: Guard, queue: Queue | None
    ) -> None:
        own = _queue_name(pending.queues[0])
        verb = "write" if pending.is_write else "read"
        user = f" on {_queue_name(queue)}" if queue else ""
        message = f"`{unit.name}` is used{user} with no `wait`, while {own} may still {verb} it"
        notes = ((pending.site, f"this runs on {own}"),)
        remedy = Remedy("wait", site)
        guard |= pending.guard
        self.fault(Kind.NO_WAIT, unit, site, message, notes, guard, pending.site, remedy)

    def event(
        self,
        unit: Unit,
        site: int,
        kind: str,
        side: Side,
        text: str,
        other: int | None = None,
        queue: Queue | None = None,
    ) -> None:
        if self.events is None or not unit.name:
            return
        data = self.memory.state.of(unit)
        is_mapped = True if data.is_present else False if data.is_absent else None
        behind = {stale.side for stale in data.stale}
        latest = "both" if data.is_in_step else "host" if data.is_absent else None
        if behind:
            latest = behind.pop().other.value if len(behind) == 1 else None
        label = queue and _queue_label(queue)
        self.events.append((unit, Event(site, kind, side, text, other, is_mapped, latest, label)))


def _queue_label(queue: Queue) -> str:
    return (
        "default"
        if queue.number is None
        else str(queue.number)
        if isinstance(queue.number, int)
        else "?"
    )


def _queue_name(queue: Queue) -> str:
    label = _queue_label(queue)
    return {"default": "the default queue", "?": "an async queue"}.get(label, f"queue {label}")
