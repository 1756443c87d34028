"""What an op does when it runs. The ops in its regions add their own effects."""

from typing import Final, NamedTuple


class Loop(NamedTuple):
    """The operand groups of a counted loop, with a value for each induction variable."""

    lower: str
    upper: str
    step: str
    inclusive: bool = False
    """The upper bound is the last value, and not the one after it."""
    carried: str = ""
    """The first values of what each iteration hands to the next."""


class Effects(NamedTuple):
    """A text names operand groups, with spaces between them, unless it says otherwise."""

    reads: str = ""
    writes: str = ""
    stored: str = ""
    """The value that it writes."""
    indices: str = ""
    """Which element it reads, writes or views."""
    allocates: str = ""
    """`stack` or `heap`, where its result is new memory."""
    frees: str = ""
    views: str = ""
    """Its result is the same memory as this operand."""
    part: bool = False
    """The view is of an element, a section or a component."""
    address_of: str = ""
    """The attribute that names the symbol whose address it gives."""
    calls: str = ""
    """The attribute that names the callee. An op that lacks it calls a value."""
    arguments: str = ""
    branches: tuple[str, ...] = ()
    """For each group of successors, what it passes: `group`, or `group/attribute of sizes`."""
    condition: str = ""
    """Decides which region or successor runs."""
    offloads: bool = False
    """Its region runs on the device."""
    loop: Loop | None = None


PURE: Final = Effects()
