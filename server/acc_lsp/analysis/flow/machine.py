"""Runs a trace: its branches, loops and calls.

A loop with no directive, and all device code, is run once, for its footprint. Any other loop is
run twice: as its first iteration, and as any later one. A callee's trace is run in the caller's
state.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Final, NamedTuple

from acc_lsp.analysis.flow.device import Alike, Device
from acc_lsp.analysis.flow.footprints import Sweep, Touch, widened
from acc_lsp.analysis.flow.frames import Frame, Located, Memory, bound_key
from acc_lsp.analysis.flow.numbers import Number, add, difference, newest
from acc_lsp.analysis.flow.parts import Part
from acc_lsp.analysis.flow.races import races
from acc_lsp.analysis.flow.reports import Candidate
from acc_lsp.analysis.flow.results import Event, Fault, Kind
from acc_lsp.analysis.flow.state import ALWAYS, DEVICE, HOST, Condition, Guard, State, Unit, joined
from acc_lsp.analysis.flow.steps import (
    MAYBE,
    OWN_HOMES,
    READ,
    WRITE,
    Access,
    Allocate,
    Branch,
    Call,
    Compute,
    Cycle,
    Enter,
    Exit,
    Fact,
    Forget,
    Free,
    Graph,
    Home,
    Loop,
    Place,
    Private,
    Queue,
    Scope,
    ShareMemory,
    Steps,
    Stop,
    Test,
    Trace,
    Update,
    Wait,
)
from acc_lsp.text.records import record

Callee = tuple[Trace, "Callees"]
Callees = Callable[[str], Callee | None]
"""Finds a function by name, with the way to find the functions that it calls."""

_MAX_CALL_DEPTH: Final = 6
_CALLEE_STEPS: Final = 20_000
"""Past so many steps in its callees, a function's further calls count as unknown."""
_STEPS_PER_STEP: Final = 64
"""Nested loops double the work at each level. Past this, the rest of a function is left."""
_MAX_NESTING: Final = 100
_MAX_CHECKED: Final = 256
"""Each parallel loop looks at all of them."""
_COSTS: Final = (Kind.NEEDLESS, Kind.REPEATED)
_NEEDS_NO_DECLARE: Final = Fact.DECLARED | Fact.UNTRACKED | Fact.FOREIGN
_ANY: Final = Part((), None)


class Outcome(NamedTuple):
    faults: list[Fault]
    events: list[tuple[Unit, Event]]


class _GivenUpError(Exception):
    """The rest of the function is not followed."""


def run(trace: Trace, callees: Callees, alike: Alike, *, keeps_events: bool = False) -> Outcome:
    machine = _Machine(trace, callees, alike, keeps_events=keeps_events)
    return Outcome(machine.faults(), machine.device.reports.events or [])


class _Machine:
    def __init__(self, trace: Trace, callees: Callees, alike: Alike, *, keeps_events: bool) -> None:
        self.memory = Memory(State(is_start=trace.is_main))
        self.device = Device(self.memory, alike, keeps_events=keeps_events)
        self.frame = Frame(trace, self.memory)
        self._callees = callees
        self._calls: list[str] = []
        self._fuel = _STEPS_PER_STEP * trace.size + 4 * _CALLEE_STEPS
        self._callee_fuel = _CALLEE_STEPS
        self._nesting = 0
        self._settled = 0
        """How many candidates came before the statement of the function that is being run."""
        self._touches: list[Touch] | None = None
        """Where accesses go while a footprint is being taken."""
        self._unsteady: set[Unit] = set()
        """What the loops of that footprint write."""
        self._is_on_device = False
        self._implied: set[Unit] = set()
        self._checked: set[Condition] = set()
        """What has held wherever the program did not stop, and is in no guard."""
        self._found: list[Fault] = []
        """Those that hold whatever the path."""
        self._globals: dict[Unit, Fault] = {}

    def faults(self) -> list[Fault]:
        trace, device = self.frame.trace, self.device
        if trace.is_main:
            for number in range(len(trace.variables)):
                self.frame.unit(number)  # so that a callee's view of a global does not come first
        try:
            if trace.is_routine:
                self._is_on_device, self._touches = True, []
                self.frame.needs_declares = True
                # No construct says what a routine's own scalars are, such as an inner DO's index.
                self._implied = {
                    self.frame.unit(number)
                    for number, variable in enumerate(trace.variables)
                    if variable.home is Home.LOCAL
                }
                self._steps(trace.steps)
            elif self._steps(trace.steps) and not trace.is_main:
                device.finish(trace.end_site)
        except _GivenUpError:
            del device.reports.candidates[self._settled :]
        else:
            self._found += device.costs.needless()
        by_cause = {
            candidate.cause: candidate.fault for candidate in reversed(device.reports.candidates)
        }
        faults = [*reversed(by_cause.values()), *self._found, *self._globals.values()]
        # What a transfer costs may change once the variable's faults are mended.
        wrong = {fault.variable for fault in faults if fault.kind not in _COSTS}
        faults = [one for one in faults if one.kind not in _COSTS or one.variable not in wrong]
        return list({fault[:3]: fault for fault in reversed(faults)}.values())[::-1]

    def _steps(self, steps: Steps) -> bool:
        """Whether their end is reached. If not, the state means nothing."""
        self._fuel -= len(steps)
        self._nesting += 1
        if self._fuel < 0 or self._nesting > _MAX_NESTING:
            raise _GivenUpError
        is_reached = True
        for step in steps:
            if type(step) is Access:
                self._access(step)
                continue
            self.memory.state.prune()
            if self._nesting == 1:
                self._settled = len(self.device.reports.candidates)
            if _RUNNERS[type(step)](self, step) is False:
                is_reached = False
                break
        self._nesting -= 1
        return is_reached

    def _from(self, state: State, steps: Steps) -> State | None:
        self.memory.state = state
        return self.memory.state if self._steps(steps) else None

    def _continue_with(self, state: State | None) -> bool:
        self.memory.state = state or self.memory.state
        return state is not None

    def _access(self, step: Access) -> None:
        frame, memory = self.frame, self.memory
        own_site, place, mode, value, is_uniform, is_atomic = step
        (unit, part), site, source = frame.locate(place), frame.site(own_site), 0
        if mode is READ:
            if value is not None and part.spans == ():
                held = memory.value(unit, part.fields, may_vary=unit in self._unsteady)
                frame.numbers[newest(value)] = held
        else:
            if unit.children and self._touches is None and not part.fields:
                for child in unit.children.values():  # An assignment allocates them anew.
                    self.device.forget(child, site)
            value = None if value is None else frame.evaluate(value)
            source = 0 if is_uniform else memory.serial if value is None else newest(value)
            if value is not None and part.spans == ():
                memory.store(unit, part.fields, value)
                if not memory.state.guard <= unit.written_under:
                    unit.written_under |= memory.state.guard
            elif unit.keys:
                memory.state.forget_values(unit, but_bounds=True)
        guard = memory.state.guard
        if self._touches is None:
            self.device.access(unit, part, mode, HOST, site, guard)
        elif unit.name or unit.home is Home.UNKNOWN:
            self._touches.append(record(Touch, (unit, mode, part, guard, is_atomic, source, site)))
            if mode is not READ:
                self._unsteady.add(unit)
            if frame.needs_declares and frame.trace.variables[place.variable].home is Home.GLOBAL:
                self._check_declared(unit.parent or unit, site)

    def _check_declared(self, unit: Unit, site: int) -> None:
        if not unit.facts & _NEEDS_NO_DECLARE:
            message = f"device code uses the global `{unit.name}`, which has no `declare`"
            notes = ((unit.site, "named here"),) if unit.site != site else ()
            self._globals.setdefault(unit, Fault(Kind.GLOBAL, site, unit.name, message, notes))

    def _allocate(self, step: Allocate) -> None:
        unit, part = self.frame.locate(step.place)
        lows = [self.frame.evaluate(low) for low in step.lows]
        self.device.allocate(unit, self.frame.site(step.site))
        for number, (low, span) in enumerate(zip(lows, part.spans or (), strict=False)):
            self.memory.store(unit, bound_key(number, is_extent=False), low)
            if span.extent is not None:
                self.memory.store(unit, bound_key(number, is_extent=True), span.extent)

    def _free(self, step: Free) -> None:
        self.device.free(self.frame.locate(step.place).unit, self.frame.site(step.site))

    def _forget(self, step: Forget) -> None:
        unit = self.frame.locate(step.place).unit
        is_for_good = step.is_for_good or self._touches is not None
        self.device.forget(unit, self.frame.site(step.site), is_for_good=is_for_good)

    def _stop(self, _: Stop) -> bool:
        return False

    def _share_memory(self, _: ShareMemory) -> None:
        raise _GivenUpError

    def _outcomes(self, test: Test | None) -> tuple[State | None, State | None]:
        """The state on each side of a test, or None for a side that cannot be taken."""
        state = self.memory.state
        number = self.frame.evaluate(test.number) if test else self.memory.fresh()
        is_equality, is_negated = test[1:] if test else (True, False)
        holding, failing = (number, is_equality, True), (number, is_equality, False)
        known = True if holding in state.guard else False if failing in state.guard else None
        if isinstance(number, int):
            known = number == 0 if is_equality else number < 0
        if known is not None:
            return (state, None) if known != is_negated else (None, state)
        other = state.copy()
        state.guard, other.guard = state.guard | {holding}, state.guard | {failing}
        return (other, state) if is_negated else (state, other)

    def _branch(self, step: Branch) -> bool:
        then, otherwise = self._outcomes(step.test)
        then = then and self._from(then, step.then)
        otherwise = otherwise and self._from(otherwise, step.otherwise)
        return self._continue_with(joined(then, otherwise))

    def _vary(self, scope: Scope) -> None:
        """Drops what is known of the numbers that an iteration changes."""
        numbers = self.frame.numbers
        for serial in numbers.keys() & scope.serials:
            del numbers[serial]
        for place in scope.written:
            unit = self.frame.locate(place).unit
            if unit.keys:
                self.memory.state.forget_values(unit, but_bounds=True)
            if self._touches is not None:
                self._unsteady.add(unit)

    def _loop(self, step: Loop) -> bool:
        frame, counter = self.frame, step.counter
        sweep = Sweep(self.memory.serial)
        if counter:
            first, last, stride = map(frame.evaluate, counter[1:])
            gap, stride = difference(last, first), stride if isinstance(stride, int) else 0
            trips = gap // stride + 1 if gap is not None and stride else None
            if trips is not None:
                if trips <= 0:
                    return True
                last = add(first, stride * (trips - 1))
            sweep = Sweep(self.memory.serial, first, last, stride or None, trips)
        if sweep.trips != 1 and (self._touches is not None or step.scope.is_plain):
            self._sweep(step, sweep)
            return True

        def iterate(*, is_first: bool) -> State | None:
            if counter:
                known = sweep.first if is_first else None
                frame.numbers[counter.serial] = self.memory.fresh() if known is None else known
            return self._from(self.memory.state, step.body)

        if sweep.trips == 1:
            return self._continue_with(iterate(is_first=True))
        return self._continue_with(self._twice(iterate, step.scope, step.site))

    def _sweep(self, step: Loop, sweep: Sweep) -> None:
        if step.scope.is_unseen and self.frame.call_site is not None:
            self._vary(step.scope)
            return
        counter = self.memory.fresh()

        def body() -> None:
            if step.counter:
                self.frame.numbers[step.counter.serial] = counter
            self._steps(step.body)

        self._footprint(body, step.scope, sweep, step)

    def _footprint(
        self, body: Callable[[], None], scope: Scope, sweep: Sweep, loop: Loop | None = None
    ) -> None:
        frame, outer, guard = self.frame, self._touches, self.memory.state.guard
        self._touches = touches = list[Touch]()
        self._vary(scope)
        body()
        self._vary(scope)
        self.memory.state.guard = guard
        own = frame.number, scope.variables.start
        touches = [one for one in touches if one.unit.made < own or one.unit.home not in OWN_HOMES]
        if loop and loop.parallelism and self._is_on_device and frame.call_site is None:
            limits = partial(sweep.may_be_cut_short, self.memory.sources)
            if not any(map(limits, self._checked)):
                sure = [
                    one._replace(mode=MAYBE) if any(map(limits, one.guard)) else one
                    for one in touches
                ]
                self._found += races(sure, sweep, loop.site, loop.parallelism, self._implied)
        touches = widened(touches, sweep)
        self._touches = outer
        if outer is not None:
            outer += touches
            return
        self._unsteady.clear()
        for touch in touches:
            self.device.access(touch.unit, touch.part, touch.mode, HOST, touch.site, touch.guard)

    def _twice(self, iterate: Callable[..., State | None], scope: Scope, site: int) -> State | None:
        """Gives the state after the later iteration, or None if the loop does not come round."""
        device, guard = self.device, self.memory.state.guard
        start, entry = len(device.reports.candidates), self.memory.state.entry()
        begun = len(device.costs.log)
        first = iterate(is_first=True)
        if first is None:
            return None
        sure, doubtful = self._split(start, first.guard)
        first.settle(entry)
        counts = first.data.copy()
        self.memory.state = first
        self._vary(scope)
        first.values = {key: value for key, value in first.values.items() if _is_steady(key)}
        logged, events, device.reports.events = len(device.costs.log), device.reports.events, None
        later = iterate(is_first=False)
        device.reports.events = events
        later_sure, later_doubtful = self._split(start, later.guard if later else guard)
        # A branch may be closed to just the iteration in which it would be at fault.
        twice = {(one.fault.site, one.fault.variable) for one in later_doubtful + later_sure}
        confirmed = [one for one in doubtful if (one.fault.site, one.fault.variable) in twice]
        device.reports.candidates += [
            one._replace(guard=guard) for one in sure + later_sure
        ] + confirmed
        if later:
            if self.frame.call_site is None:
                self._found += device.costs.repeated(begun, logged, site, later.guard)
            later.settle(entry)
            for unit, data in later.data.items():
                before = counts.get(unit, data)
                if before[:3] != data[:3]:  # Each further iteration changes them again.
                    least = before.dynamic if before.dynamic <= data.dynamic else 0
                    later.data[unit] = data._replace(
                        dynamic=least, is_exact=False, is_undercounted=True
                    )
            self.memory.state = later
            self._vary(scope)
        return later

    def _split(self, start: int, guard: Guard) -> tuple[list[Candidate], list[Candidate]]:
        """Takes the latest candidates: those on every path to a guard, and the others."""
        taken = self.device.reports.candidates[start:]
        del self.device.reports.candidates[start:]
        return (
            [one for one in taken if one.guard <= guard],
            [one for one in taken if not one.guard <= guard],
        )

    def _graph(self, step: Graph) -> bool:
        if self._touches is None:
            waiting: dict[int, State | None] = {0: self.memory.state}
            self._blocks(step, step.order, waiting)
            return self._continue_with(waiting.get(-1))

        def body() -> None:
            guard = self.memory.state.guard
            for number, block in enumerate(step.blocks):
                if number:
                    self._vary(step.scope._replace(serials=range(0)))
                    self.memory.state.guard = guard | {(self.memory.fresh(), True, True)}
                self._steps(block.steps)

        # What its blocks allocate lives on after them.
        scope = step.scope._replace(variables=range(len(self.frame.trace.variables), 0))
        self._footprint(body, scope, Sweep(self.memory.serial))
        return True

    def _blocks(
        self, graph: Graph, order: Iterable[int | Cycle], waiting: dict[int, State | None]
    ) -> None:
        """`waiting` has the state at the start of blocks to come, and under -1 after the graph."""
        for item in order:
            if isinstance(item, Cycle):
                self._cycle(graph, item, waiting)
                continue
            state, block = waiting.pop(item, None), graph.blocks[item]
            if state is None or (state := self._from(state, block.steps)) is None:
                continue
            # To check for an error and stop sets no condition on what follows.
            targets = [
                one
                for one in block.successors
                if graph.blocks[one].successors or graph.blocks[one].leaves
            ] or list(block.successors)
            states: list[State | None] = [state]
            if len(targets) == len(block.successors) == 2:
                states = list(self._outcomes(block.test))
            elif block.test and len(block.successors) == 2:
                number, is_equality, is_negated = block.test
                holds = (targets[0] == block.successors[0]) != is_negated
                if len(self._checked) < _MAX_CHECKED:
                    self._checked.add((self.frame.evaluate(number), is_equality, holds))
            else:
                for _ in targets[1:]:
                    self.memory.state = states.pop() or state
                    states += self._outcomes(None)
            for target, own in zip([-1] if block.leaves else targets, states, strict=False):
                waiting[target] = joined(waiting.get(target), own)

    def _cycle(self, graph: Graph, cycle: Cycle, waiting: dict[int, State | None]) -> None:
        header = cycle.order[0]
        assert isinstance(header, int)
        state = waiting.pop(header, None)
        if state is None:
            return
        guard, entry, exits = state.guard, state.entry(), dict[int, State]()

        def iterate(*, is_first: bool) -> State | None:  # noqa: ARG001
            inside: dict[int, State | None] = {header: self.memory.state}
            self._blocks(graph, cycle.order, inside)
            exits.update({key: one for key, one in inside.items() if one and key != header})
            return inside.get(header)

        self.memory.state = state
        later = self._twice(iterate, cycle.scope, graph.site)
        for target, own in exits.items():
            own.settle(entry)
            # Any number of whole iterations may come before the one that leaves.
            left = joined(own, later) or own
            if len(exits) > 1:
                left.guard = guard | {(self.memory.fresh(), True, True)}
            waiting[target] = joined(waiting.get(target), left)

    def _call(self, step: Call) -> bool:
        frame, site = self.frame, self.frame.site(step.site)
        arguments = [
            frame.locate(one)
            if isinstance(one, Place)
            else None
            if one is None
            else frame.evaluate(one)
            for one in step.arguments
        ]
        is_followed = len(self._calls) < _MAX_CALL_DEPTH and step.callee not in self._calls
        found = self._callees(step.callee) if step.callee else None
        is_followed &= found is not None and not found[0].is_main
        if found and step.callee and is_followed and found[0].size <= self._callee_fuel:
            self._callee_fuel -= found[0].size
            return self._follow(step.callee, found, arguments, site)
        for one in arguments:
            if not isinstance(one, Located):
                continue
            if self._touches is None:
                is_kept = not one.unit.facts & Fact.FORTRAN or one.unit.facts & Fact.TARGET
                self.device.forget(one.unit, site, is_for_good=bool(is_kept))
                continue
            self.memory.state.forget_values(one.unit, but_bounds=True)
            for unit in one.unit.family():
                part = one.part._replace(spans=None) if unit is one.unit else _ANY
                self._touches.append(Touch(unit, MAYBE, part, ALWAYS, False, 0, site))
        if self._touches is None:
            if step.changes_device or found:
                # One of the main program's own procedures can reach its variables.
                for unit in self.memory.globals.values():
                    self.device.forget(unit, site)
                    unit.facts &= ~Fact.MAIN
            self.device.forget_shared(site, and_locals=step.changes_device)
        elif not self.frame.trace.is_routine:
            for unit in self.memory.globals.values():
                if unit.facts & (Fact.DECLARED | Fact.FOREIGN):
                    self._touches.append(Touch(unit, MAYBE, _ANY, ALWAYS, False, 0, site))
        return True

    def _follow(
        self, name: str, callee: Callee, arguments: list[Located | Number | None], site: int
    ) -> bool:
        trace, device = callee[0], self.device
        frame = Frame(trace, self.memory, site)
        # A callee that is a routine is checked by itself.
        frame.needs_declares = self._is_on_device and not trace.is_routine
        frame.pass_in(arguments)
        before = self.frame, self._callees, device.reports.is_in_callee
        guard, start, touched = (
            self.memory.state.guard,
            len(device.reports.candidates),
            len(self._touches or ()),
        )
        self.frame, self._callees, device.reports.is_in_callee = frame, callee[1], True
        self._calls.append(name)
        entry = self.memory.state.entry()
        returns = self._steps(trace.steps)
        self._calls.pop()
        self.frame, self._callees, device.reports.is_in_callee = before
        # This caller may never take a branch that the callee has for others.
        state = self.memory.state
        sure, _ = self._split(start, state.guard if returns else guard)
        device.reports.candidates += [one._replace(guard=guard) for one in sure]
        if self._touches is not None:
            self._touches[touched:] = [
                one if one.guard <= guard else one._replace(mode=MAYBE, guard=guard)
                for one in self._touches[touched:]
            ]
        state.settle(entry)
        return returns

    def _queue(self, queue: Queue | None) -> Queue | None:
        queue = self.frame.queue(queue)
        if queue and isinstance(queue.number, int) and queue.number < 0:
            # Which of these means "not async" differs between compilers.
            self.device.wait(None, None)
            return None
        return queue

    def _wait(self, step: Wait) -> None:
        queues = [queue for one in step.queues or () if (queue := self._queue(one))]
        self.device.wait(queues or None, self._queue(step.waiter))

    def _enter(self, step: Enter) -> None:
        if self._touches is None:
            clause, site = step.clause, self.frame.site(step.clause.site)
            unit, part = self.frame.locate(clause.place)
            queue = self._queue(step.queue)
            self.device.enter(unit, part, clause, site, queue, is_structured=step.is_structured)
            if clause.is_implicit and clause.copies_in and not part.spans:
                self._implied.add(unit)

    def _exit(self, step: Exit) -> None:
        if self._touches is None:
            unit, part = self.frame.locate(step.clause.place)
            site = self.frame.site(step.clause.site)
            self.device.exit(unit, part, step, site, self._queue(step.queue))

    def _update(self, step: Update) -> None:
        if self._touches is None:
            unit, part = self.frame.locate(step.clause.place)
            site = self.frame.site(step.clause.site)
            self.device.update(unit, part, step, site, self._queue(step.queue))

    def _private(self, step: Private) -> None:
        copy = self.frame.unit(step.variable)
        self.memory.state.forget_values(copy)
        if step.clause.copies_in:
            unit, part = self.frame.locate(step.clause.place)
            if part.spans == ():
                value = self.memory.value(unit, part.fields, may_vary=unit in self._unsteady)
                self.memory.store(copy, part.fields, value)
        else:
            self._unsteady.add(copy)  # Each copy begins with any value.
        if step.clause.is_implicit:
            self._implied.add(copy)

    def _compute(self, step: Compute) -> None:
        if self._touches is not None:
            self._steps(step.body)
            return
        frame, device, state = self.frame, self.device, self.memory.state
        queue, guard = self._queue(step.queue), state.guard
        originals = {}
        for private in step.privates:
            self._private(private)
            originals[frame.unit(private.variable)] = private.clause
        self._is_on_device, self._touches = True, []
        self._steps(step.body)
        touches, state = self._touches, self.memory.state
        self._is_on_device, self._touches, state.guard = False, None, guard
        for unit in self._unsteady:
            state.forget_values(unit, but_bounds=True)
        self._unsteady.clear()
        self._implied.clear()
        if touches:
            device.costs.launch()
        used: set[Unit] = set()
        for unit, mode, part, own, is_reduction, _, site in touches:
            if unit.home is not Home.PRIVATE:
                device.access(unit, part, mode, DEVICE, site, own, queue)
            elif (clause := originals.get(unit)) and clause.copies_in:
                original, whole = frame.locate(clause.place)
                part = part if part.spans else whole
                if mode is READ and unit not in used:
                    device.access(original, part, mode, HOST, site, own)
                elif mode is WRITE and clause.is_implicit and not is_reduction:
                    device.write_private_copy(original, part, site, own)
                used.add(unit)


def _is_steady(key: tuple[Unit, object]) -> bool:
    """A callee may change a global in a branch that the first iteration did not take."""
    return key[0].home is not Home.GLOBAL or isinstance(key[1], int)


_RUNNERS: Final[dict[type, Callable[[_Machine, Any], bool | None]]] = {
    Allocate: _Machine._allocate,
    Free: _Machine._free,
    Forget: _Machine._forget,
    Call: _Machine._call,
    Stop: _Machine._stop,
    ShareMemory: _Machine._share_memory,
    Branch: _Machine._branch,
    Loop: _Machine._loop,
    Graph: _Machine._graph,
    Wait: _Machine._wait,
    Enter: _Machine._enter,
    Exit: _Machine._exit,
    Update: _Machine._update,
    Private: _Machine._private,
    Compute: _Machine._compute,
}
