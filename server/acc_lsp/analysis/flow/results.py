"""What running a trace gives: faults, and for those who ask, each variable's events."""

from enum import Enum
from typing import NamedTuple

from acc_lsp.analysis.flow.state import Side

Notes = tuple[tuple[int, str], ...]


class Kind(Enum):
    """The values are the rules' codes."""

    STALE = "stale-read"
    UNWRITTEN = "uninitialized-read"
    LOST_WRITE = "lost-private-write"
    SKIPPED = "skipped-copyout"
    ABSENT = "not-present"
    COMPONENT = "unmapped-component"
    BOUNDS = "outside-mapped-bounds"
    FREED = "freed-while-mapped"
    NO_WAIT = "missing-wait"
    RACE = "loop-race"
    DEPENDENCE = "loop-dependence"
    GLOBAL = "undeclared-global"
    NEEDLESS = "needless-transfer"
    REPEATED = "transfer-in-loop"


class Remedy(NamedTuple):
    action: str
    """A directive that is missing at `site`: `update host`, `update device` or `wait`. Or the
    clause that the one there should be, or `in` or `out` if it should also copy that way."""
    site: int
    entered: int | None = None
    """Where the variable of an `update` was mapped."""


class Fault(NamedTuple):
    kind: Kind
    site: int
    variable: str
    message: str
    notes: Notes = ()
    remedy: Remedy | None = None


class Event(NamedTuple):
    site: int
    kind: str
    """`map`, `unmap`, `keep`, `to-device`, `to-host`, `read`, `write`, `allocate`, `free` or
    `unknown`."""
    side: Side
    text: str
    """A `{}` stands for the line of `other`."""
    other: int | None
    is_mapped: bool | None
    latest: str | None
    queue: str | None
