"""What is certain at one point of a function, and what stays certain where two paths meet."""

from collections.abc import Iterator
from enum import Enum
from typing import Final, NamedTuple, TypeVar

from acc_lsp.analysis.flow.numbers import Number
from acc_lsp.analysis.flow.parts import WHOLE, Part
from acc_lsp.analysis.flow.steps import GLOBAL, OWN_HOMES, Fact, Queue, Variable
from acc_lsp.text.records import record

Condition = tuple[Number, bool, bool]
"""A `Test`'s number and `is_equality`, and whether it held."""
Guard = frozenset[Condition]
"""The conditions under which a point is reached."""
ALWAYS: Final[Guard] = frozenset()


def can_both_hold(one: Guard, other: Guard) -> bool:
    """Whether that is certain, given that each branch of the program can be taken."""
    return one <= other or other <= one


class Side(Enum):
    HOST = "host"
    DEVICE = "device"

    @property
    def other(self) -> "Side":
        return Side.DEVICE if self is Side.HOST else Side.HOST


HOST, DEVICE = Side


class Unit:
    """Memory that is mapped as one: a variable, or what one of its components points to."""

    __slots__ = (
        "children",
        "facts",
        "home",
        "is_lost",
        "keys",
        "last_writes",
        "made",
        "name",
        "parent",
        "site",
        "written_under",
    )

    def __init__(self, variable: Variable, made: tuple[int, int], site: int) -> None:
        self.name = variable.name
        self.home = variable.home
        self.facts = variable.facts
        self.made = made
        """The numbers of its frame and of its variable there."""
        self.site = site
        self.parent: Unit | None = None
        self.children: dict[tuple[str, ...], Unit] = {}
        self.keys: set[object] = set()
        """Under which `State.values` may have something of it."""
        self.written_under = ALWAYS
        """The conditions of any write of a number that we knew."""
        self.last_writes: list[tuple[int, Part, Guard] | None] = [None, None]
        """The site, part and guard of the device's and the host's, until a transfer there."""
        self.is_lost = bool(variable.facts & Fact.UNTRACKED)

    @property
    def is_shared(self) -> bool:
        """Whether code that was not handed it may reach it."""
        is_outer = self.home not in OWN_HOMES and not self.facts & Fact.MAIN
        return is_outer or bool(self.facts & Fact.POINTER)

    def child(self, path: tuple[str, ...]) -> "Unit":
        if self.parent:
            own = next(key for key, unit in self.parent.children.items() if unit is self)
            return self.parent.child(own + path)
        found = self.children.get(path)
        if found is None:
            name = "%".join([self.name, *path]).replace("*", "") if self.name else ""
            facts = self.facts & ~(Fact.DECLARED | Fact.FOREIGN) | Fact.DESCRIPTOR
            facts |= Fact.POINTER if any(step.endswith("*") for step in path) else 0
            found = self.children[path] = Unit(Variable(name, self.home, 0), self.made, self.site)
            found.facts, found.parent, found.is_lost = facts, self, self.is_lost
        return found

    def family(self) -> Iterator["Unit"]:
        """Itself, and all that may be reached from it."""
        if self.parent is None:
            yield self
            yield from self.children.values()
            return
        own = next(key for key, unit in self.parent.children.items() if unit is self)
        yield from (unit for key, unit in self.parent.children.items() if key[: len(own)] == own)


class Cause(Enum):
    WRITTEN = "written"
    """The other side has written it since."""
    CREATED = "created"
    """It was never written."""
    PRIVATIZED = "privatized"
    """The device wrote a copy that it had not been told to make."""
    OVERWRITTEN = "overwritten"
    """A transfer has replaced it by an older value."""


class Stale(NamedTuple):
    """A part of one side's copy that does not hold the variable's value."""

    side: Side
    part: Part
    guard: Guard
    cause: Cause
    site: int
    path: tuple[tuple[int, str], ...] = ()
    """What has happened to it since, for the notes."""
    skipped: int | None = None
    """An explicit copy-out that the reference count kept from mending it."""


class Data(NamedTuple):
    structured: int = 0
    dynamic: int = 0
    is_exact: bool = False
    """Otherwise the counts are lower limits."""
    entered: int | None = None
    """Where the mapping began, as far as we have seen."""
    part: Part = WHOLE
    stale: tuple[Stale, ...] = ()
    is_in_step: bool = False
    """The two copies are equal."""
    entered_if: Guard | None = None
    """Conditions under which `entered` has mapped it for good, though other paths have not."""
    is_undercounted: bool = False
    """There is reason to expect more references than we count, beyond what callers may hold."""

    def counted(self, structured: int, dynamic: int) -> "Data":
        return record(Data, (structured, dynamic, *self[2:]))

    def with_copies(self, stale: tuple[Stale, ...], *, is_in_step: bool) -> "Data":
        return record(Data, (*self[:5], stale, is_in_step, *self[7:]))

    @property
    def is_present(self) -> bool:
        return bool(self.structured or self.dynamic)

    @property
    def is_absent(self) -> bool:
        return self.is_exact and not (self.structured or self.dynamic)


ABSENT: Final = Data(is_exact=True)
UNKNOWN: Final = Data()
DECLARED: Final = Data(structured=1)


class Pending(NamedTuple):
    """An access by async work that nothing has waited for."""

    side: Side
    part: Part
    guard: Guard
    is_write: bool
    site: int
    queues: tuple[Queue, ...]
    """Its own, and then those that wait for it."""


Guarded = TypeVar("Guarded", Stale, Pending)
_MAX_UNITS: Final = 512
MAX_KEPT: Final = 8
"""Of one unit's stale parts or pending accesses. To drop one only loses a finding."""


class Entry(NamedTuple):
    """How a loop or a callee was entered."""

    guard: Guard
    older: set[Guard | None]
    """The guards of all that had arisen by then."""


class State:
    __slots__ = ("data", "guard", "is_start", "pending", "values")

    def __init__(self, *, is_start: bool) -> None:
        self.data: dict[Unit, Data] = {}
        self.pending: dict[Unit, tuple[Pending, ...]] = {}
        self.values: dict[tuple[Unit, object], Number] = {}
        """Of scalars, by their fields, and of descriptors, by dimension."""
        self.guard = ALWAYS
        self.is_start = is_start
        """We have seen all that the program has done so far."""

    def copy(self) -> "State":
        other = State(is_start=self.is_start)
        other.data, other.pending = self.data.copy(), self.pending.copy()
        other.values, other.guard = self.values.copy(), self.guard
        return other

    def of(self, unit: Unit) -> Data:
        found = self.data.get(unit)
        if found is not None:
            return found
        facts = unit.facts
        if facts & (Fact.DESCRIPTOR | Fact.POINTER | Fact.FOREIGN):
            return UNKNOWN
        if unit.home is not GLOBAL:
            return ABSENT if unit.home in OWN_HOMES else UNKNOWN
        if facts & Fact.DECLARED:
            return DECLARED
        return ABSENT if self.is_start or facts & Fact.MAIN else UNKNOWN

    def prune(self) -> None:
        """Gives up the oldest variables, as each branch, loop and call costs time for each."""
        if len(self.data) > _MAX_UNITS:
            for unit in list(self.data)[: -_MAX_UNITS // 2]:
                unit.is_lost = True
                del self.data[unit]
                self.pending.pop(unit, None)
        if len(self.values) > 4 * _MAX_UNITS:
            self.values = dict(list(self.values.items())[-_MAX_UNITS:])

    def entry(self) -> Entry:
        older: set[Guard | None] = {one.guard for own in self.pending.values() for one in own}
        for data in self.data.values():
            older.add(data.entered_if)
            for one in data.stale:
                older.add(one.guard)
        return Entry(self.guard, older | {None, self.guard})

    def settle(self, entry: Entry) -> None:
        """Leaves a loop or a callee. Of what arose there, it keeps what did so on every path."""
        reached, (guard, older) = self.guard, entry

        def kept(own: tuple[Guarded, ...]) -> tuple[Guarded, ...]:
            return tuple(
                one if one.guard in older else one._replace(guard=one.guard & guard)
                for one in own
                if one.guard in older or one.guard <= reached
            )

        for unit, data in self.data.items():
            if data.entered_if not in older:
                data = self.data[unit] = data._replace(entered_if=None)
            if data.stale and any(one.guard not in older for one in data.stale):
                self.data[unit] = data._replace(stale=kept(data.stale))
        self.pending = {unit: kept(own) for unit, own in self.pending.items()}
        self.guard = guard

    def forget_values(self, unit: Unit, *, but_bounds: bool = False) -> None:
        for key in unit.keys:
            if not (but_bounds and isinstance(key, int)):
                self.values.pop((unit, key), None)


def joined(left: State | None, right: State | None) -> State | None:
    """None is a point that is not reached. It may change `left`."""
    if left is None or right is None:
        return left or right
    guards = left.guard, right.guard
    data = left.data
    if data != right.data or left.is_start != right.is_start:
        for unit in dict.fromkeys([*data, *right.data]):
            one, other = left.of(unit), right.of(unit)
            data[unit] = one if one is other else _joined_data(one, other, guards)
    if left.pending != right.pending:
        for unit in dict.fromkeys([*left.pending, *right.pending]):
            pair = left.pending.get(unit, ()), right.pending.get(unit, ())
            left.pending[unit] = _surviving(*pair, guards)
    if left.values != right.values:
        values = right.values
        left.values = {key: value for key, value in left.values.items() if values.get(key) == value}
    left.guard &= right.guard
    left.is_start &= right.is_start
    return left


def _joined_data(left: Data, right: Data, guards: tuple[Guard, Guard]) -> Data:
    stale = _surviving(left.stale, right.stale, guards)
    if left.is_present and right.is_present and left.part != right.part:
        left = left._replace(part=Part((), None))
    entered_if = left.entered_if if left.entered_if == right.entered_if else None
    for one, other, guard in ((left, right, guards[0]), (right, left, guards[1])):
        if one.dynamic and other.is_absent and one.entered_if is None:
            entered_if, left = guard, left._replace(entered=one.entered)
    return Data(
        min(left.structured, right.structured),
        min(left.dynamic, right.dynamic),
        left[:3] == right[:3] and left.is_exact,
        left.entered,
        left.part,
        stale,
        left.is_in_step and right.is_in_step,
        entered_if,
        left[:2] != right[:2] or left.is_undercounted or right.is_undercounted,
    )


def _surviving(
    left: tuple[Guarded, ...], right: tuple[Guarded, ...], guards: tuple[Guard, Guard]
) -> tuple[Guarded, ...]:
    """What one path lacks was either mended there, or arose under a condition that fails there."""
    kept = [one for one in left if _is_among(one, right) or _excludes(guards[1], one.guard)]
    kept += [one for one in right if not _is_among(one, left) and _excludes(guards[0], one.guard)]
    return tuple(kept[:MAX_KEPT])


def _is_among(one: Guarded, others: tuple[Guarded, ...]) -> bool:
    if isinstance(one, Stale):
        return any(one[:5] == other[:5] for other in others)
    return one in others


def _excludes(path: Guard, guard: Guard) -> bool:
    return any((number, kind, not held) in path for number, kind, held in guard)
