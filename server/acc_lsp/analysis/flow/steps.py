"""What a function does to its variables, as plain data. A site is the number of one of its ops."""

from enum import Enum, IntEnum
from typing import Final, NamedTuple

from acc_lsp.analysis.flow.numbers import Number, Sources
from acc_lsp.analysis.flow.parts import WHOLE, Part


class Home(Enum):
    LOCAL = "local"
    HEAP = "heap"
    ARGUMENT = "argument"
    GLOBAL = "global"
    PRIVATE = "private"
    """The copy that a `private`, `firstprivate` or `reduction` clause makes."""
    UNKNOWN = "unknown"


GLOBAL: Final = Home.GLOBAL
"""For where it is asked all the time: Python 3.11 is slow to find an enum's member."""
OWN_HOMES: Final = (Home.LOCAL, Home.HEAP, Home.PRIVATE)
"""Of the variables that a function makes itself."""


class Fact:
    """The bits of `Variable.facts`."""

    DECLARED = 1
    """A `declare` keeps it on the device."""
    POINTER = 2
    TARGET = 4
    """A pointer that we have not seen may point to it."""
    ALIASED = POINTER | TARGET
    DESCRIPTOR = 8
    """It is allocated apart from its declaration."""
    UNTRACKED = 16
    """A constant, or a variable that the host and the device do not each have a copy of."""
    FORTRAN = 32
    """No callee may keep its address, unless it is a target."""
    MAIN = 64
    """It is stored as a global, but only the main program can name it."""
    FOREIGN = 128
    """A global of a file that we do not see, which may have a `declare` for it."""


class Variable(NamedTuple):
    name: str
    """As the user knows it. The compiler's temporaries have none."""
    home: Home
    site: int
    key: int | str = 0
    """An argument's position, or a global's symbol."""
    facts: int = 0


class Place(NamedTuple):
    """`g%u(1:n)`, for an allocatable `u`, is the variable `g`, the path `u` and one span."""

    variable: int
    path: tuple[str, ...] = ()
    """The components that lead to memory that is allocated, and mapped, by itself. The name of
    a pointer ends in `*`."""
    part: Part = WHOLE


NOWHERE: Final = Place(0, (), Part((), None))
"""Memory whose variable we do not know. Variable 0 of each trace stands for it."""


class Mode(IntEnum):
    READ = 1
    WRITE = 2
    MAYBE = 3
    """It may read and write, on the side where it runs."""


READ, WRITE, MAYBE = Mode


class Access(NamedTuple):
    site: int
    place: Place
    mode: Mode
    value: Number | None = None
    """Of an integer scalar: the unknown that a read defines, or what a write stores."""
    is_uniform: bool = False
    """It writes a constant."""
    is_atomic: bool = False


class Allocate(NamedTuple):
    site: int
    place: Place
    lows: tuple[Number, ...] = ()


class Free(NamedTuple):
    site: int
    place: Place


class Forget(NamedTuple):
    """Anything may have happened to it."""

    site: int
    place: Place
    is_for_good: bool = False
    """Its address has gone where we do not follow."""


class Call(NamedTuple):
    site: int
    callee: str | None
    arguments: tuple[Place | Number | None, ...] = ()
    changes_device: bool = False


class Stop(NamedTuple):
    """A call that ends the program."""

    site: int


class ShareMemory(NamedTuple):
    """From here on, the device may be the host itself."""

    site: int


class Test(NamedTuple):
    """Whether a number is 0, or whether it is below 0."""

    number: Number
    is_equality: bool
    is_negated: bool = False

    def negated(self) -> "Test":
        return Test(self.number, self.is_equality, not self.is_negated)


class Branch(NamedTuple):
    test: Test
    then: "Steps"
    otherwise: "Steps" = ()


class Counter(NamedTuple):
    serial: int
    first: Number
    last: Number
    step: Number


class Parallelism(NamedTuple):
    levels: tuple[str, ...]
    is_combined: bool


class Scope(NamedTuple):
    """What a repeated piece of code makes anew, or changes, each time."""

    serials: range
    variables: range
    written: tuple[Place, ...]
    is_plain: bool
    """It has no directive, call or allocation."""
    is_unseen: bool
    """It is plain, and touches nothing that the function's callers can reach."""


class Loop(NamedTuple):
    site: int
    counter: Counter | None
    body: "Steps"
    scope: Scope
    parallelism: Parallelism | None = None


class Block(NamedTuple):
    steps: "Steps"
    successors: tuple[int, ...]
    test: Test | None
    """Holds on the way to the first of two successors."""
    leaves: bool
    """It ends the region. A block that stops the program neither leaves nor has successors."""


class Cycle(NamedTuple):
    """Blocks that can be reached from each other. All ways in lead to the first."""

    order: "tuple[int | Cycle, ...]"
    scope: Scope


class Graph(NamedTuple):
    site: int
    blocks: tuple[Block, ...]
    order: tuple[int | Cycle, ...]
    """Each comes before those that it leads to, but for the way back in a cycle."""
    scope: Scope


class Clause(NamedTuple):
    site: int
    place: Place
    word: str
    """As a directive spells it: `copy`, `present`, `update host`."""
    copies_in: bool = False
    copies_out: bool = False
    is_implicit: bool = False
    is_always: bool = False
    """It copies whatever the reference counts are."""
    is_zeroed: bool = False
    why: str = ""
    """What implies it."""


class Queue(NamedTuple):
    number: Number | None
    """None for a bare `async`."""


class Wait(NamedTuple):
    queues: tuple[Queue, ...] | None
    """None for all of them."""
    waiter: Queue | None = None
    """The queue that waits, if the host does not."""


class Enter(NamedTuple):
    clause: Clause
    is_structured: bool
    queue: Queue | None


class Exit(NamedTuple):
    clause: Clause
    is_structured: bool
    queue: Queue | None
    is_final: bool = False


class Update(NamedTuple):
    clause: Clause
    queue: Queue | None
    if_present: bool


class Private(NamedTuple):
    clause: Clause
    variable: int
    """The copy."""


class Compute(NamedTuple):
    site: int
    body: "Steps"
    queue: Queue | None
    privates: tuple[Private, ...]


Step = (
    Access
    | Allocate
    | Free
    | Forget
    | Call
    | Stop
    | ShareMemory
    | Branch
    | Loop
    | Graph
    | Wait
    | Enter
    | Exit
    | Update
    | Private
    | Compute
)
Steps = tuple[Step, ...]


class Dimension(NamedTuple):
    """An unknown that stands for what a descriptor says."""

    variable: int
    path: tuple[str, ...]
    number: int
    is_extent: bool
    """Or else the lower bound."""


class Trace(NamedTuple):
    steps: Steps
    variables: tuple[Variable, ...]
    parameters: tuple[tuple[int, int | None], ...]
    """For each argument, the unknown that stands for its value, and its variable if it has one."""
    dimensions: dict[int, Dimension]
    sources: Sources
    size: int
    end_site: int
    is_routine: bool
    is_main: bool
