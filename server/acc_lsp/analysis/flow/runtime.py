"""What the routines of flang's runtime do to their arguments. None of them touches the device."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import Final


class Action(Enum):
    NOTHING = auto()
    READ = auto()
    WRITE = auto()
    MAYBE = auto()
    ALLOCATE = auto()
    FREE = auto()
    FORGET = auto()
    KEEP = auto()
    """It keeps the address."""


_ACTIONS: Final = (
    (r"ioOutput(?!Namelist)", (Action.NOTHING, Action.READ)),
    (r"ioInput(?!Namelist)", (Action.NOTHING, Action.WRITE)),
    (r"Assign(?:Temporary)?$", (Action.WRITE, Action.READ)),
    (r"RandomNumber$", (Action.WRITE,)),
    (r"(?:Sum|Product|Maxval|Minval)(?:Real|Integer)|Norm2_", (Action.READ,)),
    (r"DotProduct", (Action.READ, Action.READ)),
    (r"(?:Allocatable|Pointer)Allocate$", (Action.ALLOCATE,)),
    (r"(?:Allocatable|Pointer)Deallocate", (Action.FREE,)),
    (r"(?:Allocatable|Pointer)Set|PointerIsAssociated|Size|[LU]bound", (Action.NOTHING,) * 2),
    (r"PointerAssociate", (Action.FORGET, Action.KEEP)),
    (r"Allocatable|Pointer|MoveAlloc|Destroy|Initialize", (Action.FORGET,) * 2),
)
_PREFIX: Final = "_Fortran"
_STOPS: Final = frozenset(("_FortranAExit", "_FortranAAbort", "exit", "_exit", "_Exit", "abort"))
_DEVICE_CHANGE: Final = re.compile(r"acc_(?:set_device|shutdown)")


def is_runtime(name: str) -> bool:
    return name.startswith((_PREFIX, "llvm."))


@lru_cache(maxsize=1024)
def actions_of(name: str) -> tuple[Action, ...]:
    """For the first arguments. It may read and write any others."""
    own = name[len(_PREFIX) + 1 :]
    return next((actions for pattern, actions in _ACTIONS if re.match(pattern, own)), ())


def stops(name: str) -> bool:
    """Unlike at STOP, flang puts no `fir.unreachable` after these."""
    return name in _STOPS


def may_choose_host(name: str) -> bool:
    """Which number stands for the host differs between compilers."""
    return "acc_set_device_type" in name


def changes_device(name: str) -> bool:
    """Whether an OpenACC routine leaves the device on which the data was mapped."""
    return _DEVICE_CHANGE.search(name) is not None
