"""OpenACC's rules for data: reference counts, transfers and queues, and the faults against them."""

from collections.abc import Callable
from typing import Final

from acc_lsp.analysis.flow.costs import Costs
from acc_lsp.analysis.flow.frames import Memory
from acc_lsp.analysis.flow.numbers import below, difference
from acc_lsp.analysis.flow.parts import WHOLE, Part, are_apart, common, covers, overlap, without
from acc_lsp.analysis.flow.reports import Reports
from acc_lsp.analysis.flow.results import Kind, Notes
from acc_lsp.analysis.flow.state import (
    ABSENT,
    DECLARED,
    DEVICE,
    HOST,
    MAX_KEPT,
    UNKNOWN,
    Cause,
    Data,
    Guard,
    Pending,
    Side,
    Stale,
    Unit,
    can_both_hold,
)
from acc_lsp.analysis.flow.steps import (
    MAYBE,
    READ,
    WRITE,
    Clause,
    Exit,
    Fact,
    Home,
    Mode,
    Queue,
    Update,
)

_MAX_NOTES: Final = 4


Alike = Callable[[int, int], bool]
"""Whether the writes at two sites store the same values."""


class Device:
    def __init__(self, memory: Memory, alike: Alike, *, keeps_events: bool) -> None:
        self.memory = memory
        self._alike = alike
        self.costs = Costs()
        self.reports = Reports(memory, keeps_events=keeps_events)
        self._final_copies: set[int] = set()
        self._copying_entries: set[int] = set()

    def access(
        self,
        unit: Unit,
        part: Part,
        mode: Mode,
        side: Side,
        site: int,
        guard: Guard,
        queue: Queue | None = None,
    ) -> None:
        if mode is not READ:
            self._disturb_aliases(unit, site, has_moved=False)
        if unit.is_lost or not unit.name:
            return
        state = self.memory.state
        data = state.of(unit)
        if side is HOST:
            self.costs.log.append((unit, None, guard, part))
        elif self._is_reachable(unit, data, part, mode, site, guard):
            self.costs.device_access(unit, mode, part, guard)
        else:
            return
        if mode is not MAYBE and (queue or unit in state.pending):
            self._meet_queues(unit, side, part, site, guard, queue, is_write=mode is WRITE)
        if mode is READ:
            for stale in data.stale:
                is_met = stale.side is side and can_both_hold(stale.guard, guard)
                if is_met and overlap(stale.part, part) and not self._is_echo(unit, stale, part):
                    self.reports.stale_read(unit, data, stale, site, guard)
                    break
        elif data.stale or not data.is_absent:
            kept = _mended(data.stale, side, part)
            if mode is WRITE and not data.is_absent:
                kept = _with(kept, Stale(side.other, part, guard, Cause.WRITTEN, site))
            state.data[unit] = data.with_copies(kept, is_in_step=False)
        if mode is not READ:
            unit.last_writes[side is HOST] = site, part, guard
        if self.reports.events is not None:
            verb = {READ: "read", WRITE: "written", MAYBE: "perhaps written"}[mode]
            kind = "read" if mode is READ else "write"
            self.reports.event(unit, site, kind, side, f"{verb} on the {side.value}", queue=queue)

    def _is_echo(self, unit: Unit, stale: Stale, read: Part) -> bool:
        """Whether the side that seems stale has written the same values itself."""
        own = unit.last_writes[stale.side is HOST]
        if own is None or stale.cause is not Cause.WRITTEN:
            return False
        site, part, guard = own
        is_beside = can_both_hold(guard, stale.guard) and not are_apart(part, read)
        return is_beside and self._alike(site, stale.site)

    def write_private_copy(self, unit: Unit, part: Part, site: int, guard: Guard) -> None:
        if unit.name and not unit.is_lost:
            data = self.memory.state.of(unit)
            stale = _with(data.stale, Stale(HOST, part, guard, Cause.PRIVATIZED, site))
            self.memory.state.data[unit] = data._replace(stale=stale)
            self.reports.event(unit, site, "write", DEVICE, "only a private copy is written")

    def _is_reachable(
        self, unit: Unit, data: Data, part: Part, mode: Mode, site: int, guard: Guard
    ) -> bool:
        """Whether device code finds a copy there."""
        if data.is_present:
            if mode is MAYBE or data.entered is None or not _exceeds(part, data.part):
                return True
            message = f"the device uses elements of `{unit.name}` outside the mapped bounds"
            notes: Notes = ((data.entered, "only this section is mapped"),)
            self.reports.fault(Kind.BOUNDS, unit, site, message, notes, guard, data.entered)
        elif unit.parent and not data.is_exact:
            return True
        elif unit.parent and mode is not MAYBE and self.memory.state.of(unit.parent).is_present:
            entered = self.memory.state.of(unit.parent).entered
            message = (
                f"the device uses `{unit.name}`, which is not mapped: copying "
                f"`{unit.parent.name}` copies only the host's address of it"
            )
            notes = () if entered is None else ((entered, f"`{unit.parent.name}` is mapped here"),)
            self.reports.fault(Kind.COMPONENT, unit, site, message, notes, guard, None)
        self.reports.event(unit, site, "unknown", DEVICE, "used on the device, with no clause")
        self.forget(unit, site)
        return False

    def enter(
        self,
        unit: Unit,
        part: Part,
        clause: Clause,
        site: int,
        queue: Queue | None,
        *,
        is_structured: bool,
    ) -> None:
        data = self._mapping(unit, part, site)
        if data is None:
            return
        state, needs_presence = self.memory.state, clause.word == "present"
        if needs_presence and data.is_absent:
            self.reports.absence(unit, site, "`default(present)`" if clause.why else "`present`")
            state.data[unit] = Data(structured=1)
            self.reports.event(unit, site, "keep", DEVICE, "not present")
            return
        counted = data.counted(data.structured + is_structured, data.dynamic + (not is_structured))
        if data.is_present or needs_presence:
            state.data[unit] = counted
            if clause.is_always and clause.copies_in:
                self._transfer(unit, part, DEVICE, site, queue, is_certain=True)
            text = "found present" if needs_presence else "already present"
            text += "" if data.entered is None else ", entered on line {}"
            text += ", so nothing is copied in" if clause.copies_in and not clause.is_always else ""
            self.reports.event(unit, site, "keep", DEVICE, text, data.entered, queue)
            return
        stale = data.stale
        if data.is_exact or clause.is_zeroed:
            stale = tuple([one for one in stale if one.side is HOST])
        if data.is_exact and not (clause.copies_in or clause.is_zeroed):
            stale = (Stale(DEVICE, part, state.guard, Cause.CREATED, site), *stale)
        state.data[unit] = counted._replace(entered=site, part=part, stale=stale, is_in_step=False)
        if clause.copies_in:
            is_certain = data.is_exact or clause.is_always
            self._transfer(unit, part, DEVICE, site, queue, is_certain=is_certain)
            self._copying_entries.add(site)
        if is_structured and part.spans and (clause.copies_in or clause.copies_out):
            self._note_cost(unit, part, clause, is_certain=data.is_exact)
        text = "mapped and copied to the device" if clause.copies_in else "mapped, with no copy"
        text += "" if data.is_exact else ", unless it is already present"
        self.reports.event(
            unit, site, "to-device" if clause.copies_in else "map", DEVICE, text, None, queue
        )

    def _note_cost(self, unit: Unit, part: Part, clause: Clause, *, is_certain: bool) -> None:
        if self.reports.is_in_callee:
            return
        guard = self.memory.state.guard
        if not clause.is_implicit:
            self.costs.enter(unit, clause, part, guard)
        if is_certain or not clause.is_implicit:
            self.costs.log.append((unit, clause, guard, part))

    def exit(self, unit: Unit, part: Part, step: Exit, site: int, queue: Queue | None) -> None:
        data = self._mapping(unit, part, site)
        if data is None:
            return
        state, clause = self.memory.state, step.clause
        if data.is_absent:
            self.reports.event(unit, site, "keep", DEVICE, "not present, so nothing happens")
            return
        if step.is_structured:
            left = data.counted(max(0, data.structured - 1), data.dynamic)
        else:
            dynamic = 0 if step.is_final else max(0, data.dynamic - 1)
            left = data._replace(dynamic=dynamic, entered_if=None)
        state.data[unit] = left
        if left.is_present or clause.word == "present":
            if clause.word != "present":
                self._stay(unit, left, part, step, site, queue)
            return
        self.costs.leave(unit)
        # A variable that may have been present before is normal under an implicit clause.
        is_meant = data.is_exact or (
            data.is_present and not (clause.is_implicit or data.is_undercounted)
        )
        if clause.copies_out:
            is_certain = data.is_exact or clause.is_always
            own = queue if data.is_present else None
            self._transfer(unit, part, HOST, site, own, is_certain=is_certain, is_meant=is_meant)
        if data.is_exact or (is_meant and (clause.copies_out or not step.is_structured)):
            self._meet_queues(unit, DEVICE, data.part, site, state.guard, queue, is_write=True)
        note = site, f"`{clause.word}` ends here, and does not copy that back"
        stale = tuple(
            one if one.side is DEVICE or one.cause is not Cause.WRITTEN else _noted(one, note)
            for one in state.data[unit].stale
            if one.side is HOST or not data.is_exact
        )
        state.data[unit] = Data(
            is_exact=data.is_exact, stale=stale, is_undercounted=data.is_undercounted
        )
        text = "copied back and released" if clause.copies_out else "released, with no copy"
        text += "" if data.is_exact else ", unless it was present before"
        kind = "to-host" if clause.copies_out else "unmap"
        self.reports.event(
            unit, site, kind, HOST if clause.copies_out else DEVICE, text, None, queue
        )

    def _stay(
        self, unit: Unit, data: Data, part: Part, step: Exit, site: int, queue: Queue | None
    ) -> None:
        """An exit that only lowers a count."""
        clause = step.clause
        text = "still present" if data.entered is None else "already present, entered on line {}"
        if clause.copies_out and clause.is_always:
            self._transfer(unit, part, HOST, site, queue, is_certain=True)
        elif clause.copies_out:
            text += ", so nothing is copied back"
            stale = []
            for one in data.stale:
                if one.side is HOST and one.cause is Cause.WRITTEN and overlap(one.part, part):
                    if clause.is_implicit:
                        one = _noted(one, (site, "already present, so nothing is copied back"))
                    elif one.skipped is None:
                        notes = () if data.entered is None else ((data.entered, "entered here"),)
                        one = one._replace(skipped=site, path=(*one.path, *notes))
                stale.append(one)
            self.memory.state.data[unit] = data._replace(stale=tuple(stale))
            if not (step.is_structured or self.reports.is_in_callee):
                self._final_copies.add(site)
        self.reports.event(unit, site, "keep", DEVICE, text, data.entered, queue)

    def update(self, unit: Unit, part: Part, step: Update, site: int, queue: Queue | None) -> None:
        self._disturb_aliases(unit, site, has_moved=False)
        if unit.is_lost or not unit.name:
            return
        state, clause = self.memory.state, step.clause
        data, side = state.of(unit), HOST if clause.copies_out else DEVICE
        if data.is_absent:
            if not step.if_present:
                self.reports.absence(unit, site, "`update`")
                state.data[unit] = UNKNOWN
            self.reports.event(unit, site, "keep", side, "not present, so nothing is copied")
            return
        if not (data.is_present or step.if_present):
            state.data[unit] = data._replace(is_undercounted=True)  # It must be there, then.
        self.costs.disturb(unit)
        if not self.reports.is_in_callee:
            self.costs.update(unit, site, is_in_step=data.is_in_step)
            self.costs.log.append((unit, clause, state.guard, part))
        is_certain = data.is_present or not step.if_present
        self._transfer(unit, part, side, site, queue, is_certain=is_certain)
        self.reports.event(
            unit, site, f"to-{side.value}", side, f"copied to the {side.value}", None, queue
        )

    def _mapping(self, unit: Unit, part: Part, site: int) -> Data | None:
        """None where we do not follow it. We follow only one mapped section of a unit."""
        self._disturb_aliases(unit, site, has_moved=True)
        if unit.is_lost or not unit.name:
            return None
        data = self.memory.state.of(unit)
        is_same = part == data.part and part.spans is not None
        if data.is_present and not (
            is_same or (overlap(part, data.part) and len(part.fields) >= len(data.part.fields))
        ):
            self.forget(unit, site, is_for_good=True)
            return None
        return data

    def _transfer(
        self,
        unit: Unit,
        part: Part,
        target: Side,
        site: int,
        queue: Queue | None,
        *,
        is_certain: bool,
        is_meant: bool = False,
    ) -> None:
        state = self.memory.state
        data = state.of(unit)
        unit.last_writes[target is HOST] = None
        # To write a value over itself upsets no one who reads it.
        behind = [
            one.part for one in data.stale if one.side is target and one.cause is Cause.WRITTEN
        ]
        changed = [piece for one in behind if (piece := common(one, part))]
        is_unseen = data.entered is None or data.is_undercounted
        # Unless a caller had mapped it, the copies were made equal when it was entered.
        may_be_in_step = data.entered in self._copying_entries and not data.stale
        is_news = is_unseen or (target is DEVICE and not may_be_in_step)
        if is_certain and is_news and not (behind or data.is_in_step):
            changed.append(part)
        if is_certain or is_meant:
            self._meet_queues(unit, target.other, part, site, state.guard, queue, is_write=False)
            self._meet_queues(unit, target, part, site, state.guard, queue, is_write=False)
        for piece in changed if is_certain or is_meant or (target is HOST and queue) else ():
            self._meet_queues(unit, target, piece, site, state.guard, queue, is_write=True)
        stale = _mended(data.stale, target, part)
        for one in data.stale if is_certain else ():
            if one.side is not target and (piece := common(one.part, part)):
                cause = Cause.OVERWRITTEN if one.cause is Cause.WRITTEN else one.cause
                moved = one._replace(side=target, part=piece, cause=cause, skipped=None)
                moved = _noted(moved, (site, f"that copy goes to the {target.value} here"))
                if can_both_hold(one.guard, state.guard):
                    stale = _with(stale, moved._replace(guard=one.guard | state.guard))
        is_in_step = is_certain and (data.is_in_step or covers(part, data.part))
        state.data[unit] = data.with_copies(stale, is_in_step=is_in_step)
        if target is HOST:
            state.forget_values(unit, but_bounds=True)

    def _meet_queues(
        self,
        unit: Unit,
        side: Side,
        part: Part,
        site: int,
        guard: Guard,
        queue: Queue | None,
        *,
        is_write: bool,
    ) -> None:
        pending = self.memory.state.pending
        earlier = pending.get(unit, ())
        if not (earlier or queue):
            return
        for one in earlier:
            if (
                one.side is side
                and (is_write or one.is_write)
                and (queue is None or all(_differ(queue, other) for other in one.queues))
                and can_both_hold(one.guard, guard)
                and overlap(one.part, part)
            ):
                self.reports.overtaking(unit, one, site, guard, queue)
                # All that follows from the same missing `wait` is one fault.
                self.wait([one.queues[0]], queue)
                earlier = pending.get(unit, ())
                break
        if queue:
            new = Pending(side, part, guard, is_write, site, (queue,))
            earlier = (new, *[one for one in earlier if one != new][: MAX_KEPT - 1])
        if earlier:
            pending[unit] = earlier
        else:
            pending.pop(unit, None)

    def wait(self, queues: list[Queue] | None, waiter: Queue | None) -> None:
        pending = self.memory.state.pending
        for unit, earlier in list(pending.items()):
            kept = []
            for one in earlier:
                if queues and all(_differ(a, b) for a in queues for b in one.queues):
                    kept.append(one)
                elif waiter:
                    kept.append(one._replace(queues=tuple(dict.fromkeys((*one.queues, waiter)))))
            if kept:
                pending[unit] = tuple(kept)
            else:
                del pending[unit]

    def allocate(self, unit: Unit, site: int) -> None:
        state = self.memory.state
        for member in unit.family():
            state.data[member] = UNKNOWN
            state.pending.pop(member, None)
            state.forget_values(member)
        if not unit.facts & Fact.FOREIGN:
            state.data[unit] = DECLARED if unit.facts & Fact.DECLARED else ABSENT
        self.costs.log.append((unit, None, state.guard, None))
        self.reports.event(unit, site, "allocate", HOST, "allocated")

    def free(self, unit: Unit, site: int) -> None:
        state = self.memory.state
        data = state.of(unit)
        if unit.name and not unit.is_lost:
            self._meet_queues(unit, HOST, WHOLE, site, state.guard, None, is_write=True)
            if not unit.facts & (Fact.DECLARED | Fact.FOREIGN):
                self.reports.release(unit, data, site, "is freed")
        self.forget(unit, site, event="free")

    def finish(self, site: int) -> None:
        """At the end of a function that is not the main program."""
        state = self.memory.state
        for unit in list(state.data):
            data = state.of(unit)
            if unit.is_lost or not unit.name or (data is ABSENT and unit not in state.pending):
                continue
            if unit.home is Home.LOCAL and not unit.facts & (Fact.DESCRIPTOR | Fact.POINTER):
                self._meet_queues(unit, HOST, WHOLE, site, state.guard, None, is_write=True)
                self.reports.release(unit, data._replace(structured=0), site, "goes out of scope")
            elif unit.home is Home.ARGUMENT and not data.is_present:
                for stale in data.stale:
                    if stale.skipped in self._final_copies:
                        self.reports.skipped_copy(unit, stale, (), state.guard)

    def forget(
        self, unit: Unit, site: int, *, is_for_good: bool = False, event: str = "unknown"
    ) -> None:
        state = self.memory.state
        for member in list(unit.family()):
            self._forget_one(member, site, event)
            state.forget_values(member)
            member.is_lost |= is_for_good

    def _forget_one(self, unit: Unit, site: int, event: str = "unknown") -> None:
        state = self.memory.state
        before = state.of(unit)
        state.pending.pop(unit, None)
        self.costs.disturb(unit)
        self.costs.log.append((unit, None, state.guard, None))
        # Only the end of its own region releases a structured reference.
        is_held = before.structured and event == "unknown"
        state.data[unit] = UNKNOWN
        if is_held:
            held = before.structured, 0, False, before.entered, before.part
            state.data[unit] = Data(*held, is_undercounted=True)
        if self.reports.events is not None and (before != state.data[unit] or event != "unknown"):
            text = "freed" if event == "free" else "may be changed, mapped or copied here"
            self.reports.event(unit, site, event, HOST, text)

    def forget_shared(self, site: int, *, and_locals: bool) -> None:
        """After code that we cannot see."""
        state = self.memory.state
        for unit in list(state.data):
            if and_locals or unit.is_shared:
                self._forget_one(unit, site)
        state.values = {key: value for key, value in state.values.items() if not key[0].is_shared}
        state.pending.clear()
        state.is_start = False
        self.costs.log.append((None, None, state.guard, None))

    def _disturb_aliases(self, unit: Unit, site: int, *, has_moved: bool) -> None:
        """What is done through a pointer may be done to any pointer or target, and the reverse."""
        is_pointer = unit.facts & Fact.POINTER or unit.home is Home.UNKNOWN
        if not (is_pointer or unit.facts & Fact.ALIASED):
            return
        state = self.memory.state
        if is_pointer and has_moved:
            state.is_start = False
        for other, data in list(state.data.items()):
            if other is not unit and other.facts & (Fact.ALIASED if is_pointer else Fact.POINTER):
                self.costs.disturb(other)
                if has_moved:
                    self._forget_one(other, site)
                elif data.stale or data.is_in_step:
                    state.data[other] = data.with_copies((), is_in_step=False)


def _mended(stale: tuple[Stale, ...], side: Side, part: Part) -> tuple[Stale, ...]:
    """What is left once a part of one side's copy may have been written."""
    kept: list[Stale] = []
    for one in stale:
        if one.side is not side:
            kept.append(one)
        else:
            kept += [one._replace(part=piece) for piece in without(one.part, part)]
    return tuple(kept[:MAX_KEPT])


def _with(stale: tuple[Stale, ...], new: Stale) -> tuple[Stale, ...]:
    others = [
        one
        for one in stale
        if not (one.side is new.side and new.guard <= one.guard and covers(new.part, one.part))
    ]
    return (new, *others[: MAX_KEPT - 1])


def _noted(stale: Stale, note: tuple[int, str]) -> Stale:
    is_full = len(stale.path) >= _MAX_NOTES or note in stale.path
    return stale if is_full else stale._replace(path=(*stale.path, note))


def _exceeds(used: Part, mapped: Part) -> bool:
    if not (used.spans and mapped.spans) or used.fields != mapped.fields:
        return False
    return len(used.spans) == len(mapped.spans) and any(
        own.is_dense
        and not limit.is_full
        and (below(own.low, limit.low) or below(limit.high, own.high))
        for own, limit in zip(used.spans, mapped.spans, strict=True)
    )


def _differ(one: Queue, other: Queue) -> bool:
    """Whether that is certain. A bare `async` may have been set to any queue."""
    return bool(difference(one.number, other.number))
