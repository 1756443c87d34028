"""What a pass is."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.dialect.tables.acc.attributes import DEVICE_TYPES
from acc_lsp.lit.script import Script
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.syntax.parsed import NOT_OPS
from acc_lsp.syntax.tree import Op, in_text_order
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

Options = Mapping[str, str]
Steps = Iterator[list[TextEdit]]
"""A pass's edits, a few at a time, so that the server can pause between them."""

MODULE: Final = "builtin.module"
ANY_OP: Final = "any"
ANY_FUNCTION: Final = "any function"


class PassError(Exception):
    """Says why a pass does not run, for the user."""


class Option(NamedTuple):
    name: str
    default: str
    help: str
    choices: tuple[str, ...] = ()
    pattern: str = ""
    """What a value must match, where the choices cannot be listed."""

    def check(self, value: str) -> None:
        if value not in self.choices and not (self.pattern and re.fullmatch(self.pattern, value)):
            allowed = f"one of {', '.join(self.choices)}" if self.choices else self.help
            raise PassError(f"`{self.name}` must be {allowed}, not {value!r}")


DEVICE_TYPE: Final = Option(
    "device-type", NO_DEVICE, "the device type whose clauses apply", DEVICE_TYPES
)


class Comments(NamedTuple):
    """Where a section's lit directives are, and how the file's `RUN` lines read them."""

    script: Script
    first: int
    stop: int


class Unit:
    """What a pass runs on: one section, with a value for each of its options."""

    def __init__(
        self,
        index: Index,
        buffer: Buffer,
        options: Options,
        anchors: tuple[str, ...] = (),
        comments: Comments | None = None,
    ) -> None:
        self.index = index
        self.buffer = buffer
        self.options = options
        self.comments = comments
        """Only when a pass runs on the whole file."""
        self.notes: list[str] = []
        """What the pass left undone, for the user."""
        self.anchors = anchors

    def builder(self) -> Builder:
        return Builder.following(self.index, self.buffer)

    def search(
        self, key: str, names: Collection[str], test: Callable[[Op], object]
    ) -> Iterator[object]:
        """For `Pass.changes`: has a true item if the test holds of an op with one of the names.

        A long text keeps the answer for each function, so the test must look no further.
        """
        bodies, question = self.index.bodies, (key, *self.options.items())
        yield from (test(op) for op in bodies.outside(self.index.root) if op.parsed.name in names)
        unread = (
            {body for name in names for body in bodies.with_op_named(name)} if bodies.all else ()
        )
        for body in [body for body in bodies.all if body.is_read or body in unread]:
            ops = (op for op in body.walk() if op.parsed.name in names)
            yield bodies.answer(body, question, partial(any, map(test, ops)))

    def covers(self, op: Op) -> bool:
        """Whether an op is in one that the pipeline's anchors lead to from the top module."""
        if not self.anchors:
            return True
        path = [one for one in (op, *op.ancestors()) if one is not self._top_module][::-1]
        return len(path) >= len(self.anchors) and all(map(_is_anchor, self.anchors, path))

    @cached_property
    def _top_module(self) -> Op | None:
        """MLIR puts a module around anything but a single module."""
        ops = [op for op in self.index.root.ops if op.name not in NOT_OPS]
        return ops[0] if len(ops) == 1 and ops[0].name == MODULE else None


def _is_anchor(anchor: str, op: Op) -> bool:
    if anchor == ANY_FUNCTION:
        return bool(op.parsed.traits & t.FUNCTION)
    return anchor in (op.name, ANY_OP)


class Offer(NamedTuple):
    """What a pass would do for the thing under the cursor."""

    title: str
    scope: Op
    reaches: Callable[[], list[Op]] = list
    """The symbols that it reads or changes, besides the one around `scope`."""


class Pass(NamedTuple):
    name: str
    title: str
    rewrite: Callable[[Unit, Op | None], Steps]
    """For an offer's scope, or with None for the whole section. May raise `PassError`."""
    changes: Callable[[Unit], Iterable[object]]
    """Has a true item if there would be any edit for the whole section. It builds none.

    Each item is quick to get, so that the server can pause between them.
    """
    offer: Callable[[Unit, Op], Offer | None]
    """Runs at each move of the cursor."""
    relies_on: Callable[[Op], object]
    """The ops on which even a verifier's error makes the pass unsafe."""
    options: tuple[Option, ...] = ()
    variants: tuple[tuple[str, Options], ...] = ()
    """Other options that the editor offers as actions of their own, each with its title."""
    is_spelling: bool = False
    """It changes no IR, so it is for the whole file, also one whose errors are on purpose."""
    runs_on: str = MODULE
    """In a pipeline: a module, or `ANY_FUNCTION`."""

    def steps(self, unit: Unit, scope: Op | None) -> Steps:
        try:
            yield from self.rewrite(unit, scope)
        except RewriteError as error:
            raise PassError(str(error)) from None

    def edits(self, unit: Unit, scope: Op | None) -> list[TextEdit]:
        return [edit for step in self.steps(unit, scope) for edit in step]

    def with_defaults(self, given: Options, device_type: str = NO_DEVICE) -> Options:
        """Checks the given options. `device_type` is the one in the user's settings."""
        known = {option.name: option for option in self.options}
        for name, value in given.items():
            if name not in known:
                others = f"its options are {', '.join(known)}" if known else "it has none"
                raise PassError(f"{self.name} has no option {name!r}; {others}")
            known[name].check(value)
        given = {DEVICE_TYPE.name: device_type, **given}
        return {name: given.get(name, option.default) for name, option in known.items()}


def by_function(ops: Iterable[Op]) -> list[list[Op]]:
    """In the order of the text. One builder can take each list, and the pass can pause between."""
    groups: dict[Op | None, list[Op]] = {}
    for op in in_text_order(ops):
        outermost = [one for one in (op, *op.ancestors()) if one.parsed.traits & t.FUNCTION][-1:]
        groups.setdefault(next(iter(outermost), None), []).append(op)
    return list(groups.values())
