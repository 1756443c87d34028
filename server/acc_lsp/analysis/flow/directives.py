"""Turns acc ops into steps. A data op takes effect as part of the directive that uses it."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import TYPE_CHECKING, Final, NamedTuple

from acc_lsp.analysis.flow.numbers import Number, add
from acc_lsp.analysis.flow.references import Reference, subscripted
from acc_lsp.analysis.flow.steps import (
    NOWHERE,
    READ,
    WRITE,
    Branch,
    Call,
    Clause,
    Compute,
    Enter,
    Exit,
    Fact,
    Parallelism,
    Place,
    Private,
    Queue,
    ShareMemory,
    Step,
    Test,
    Update,
    Wait,
)
from acc_lsp.analysis.implicit_data import Implicit, Reason, implicit_clauses
from acc_lsp.analysis.levels import SIZE_CLAUSES, clause_of, loop_levels
from acc_lsp.analysis.origins import meaning
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.meanings import Meaning
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op
from acc_lsp.text.records import record

if TYPE_CHECKING:
    from acc_lsp.analysis.flow.reading import Reader

_DATA: Final = "dataClauseOperands"
_MAPPING: Final = ("acc.copyin", "acc.create", "acc.present", "acc.declare_device_resident")
_NOT_COPIED: Final = ("acc.deviceptr", "acc.use_device", "acc.declare_link")
"""The host's name for the variable is, or gives, an address on the device."""
_WORDS: Final = {"update_self": "update host", "declare_device_resident": "device_resident"}
_HOST_TYPE: Final = re.compile(r"<\s*(?:host|multicore)\s*>")
_REDUCED: Final = "a `reduction` on a compute construct implies it"


class _Bounds(NamedTuple):
    low: Number
    high: Number


class _Context(NamedTuple):
    """What a directive's other clauses mean for its data ops."""

    test: Test | None
    queue: Queue | None
    is_structured: bool
    is_final: bool
    if_present: bool


class _Entry:
    def __init__(
        self, op: Op, reference: Reference | None, section: Reference | None, clause: Clause
    ) -> None:
        self.op, self.reference, self.clause = op, reference, clause
        self.section = section
        """The reference with the clause's bounds."""
        self.context: _Context | None = None
        self.has_twin = False
        """Its directive names the variable twice, and one of the clauses copies it back."""


@lru_cache(maxsize=1024)
def _clause_of(model: AccOp) -> Clause:
    """With no site or place yet."""
    name = model.spec.name
    written = model.data_clause.removeprefix("acc_")
    modifiers = {item.value for item in model.items("modifiers")}
    word = written.removesuffix("_zero").removesuffix("_readonly")
    word = _WORDS.get(word) or word.replace("update_", "update ")
    own_always = "alwaysout" if model.spec.traits & t.DATA_EXIT else "alwaysin"
    return Clause(
        0,
        NOWHERE,
        "copy" if word == "reduction" and name != "acc.reduction" else word,
        copies_in=name in ("acc.copyin", "acc.update_device", "acc.firstprivate"),
        copies_out=word in ("copy", "copyout", "reduction", "update host"),
        is_implicit=model.flag("implicit"),
        is_always=not modifiers.isdisjoint(("always", own_always)),
        is_zeroed="zero" in modifiers or written.endswith("_zero"),
        why=_REDUCED if word == "reduction" and name == "acc.copyin" else "",
    )


def _names_host(op: Op, model: AccOp) -> bool:
    given = model.attributes.get("device_type") or model.attributes.get("device_types")
    return given is not None and _HOST_TYPE.search(op.text(given.span)) is not None


class Directives:
    def __init__(self, reader: "Reader") -> None:
        self.clauses: dict[Op, list[Clause]] = {}
        self._reader = reader
        self._values = reader.values
        self._entries: dict[str, _Entry] = {}
        self._visible: list[Place] = []
        """What the enclosing constructs name."""
        self._declares: list[Op] = []
        self._construct: Op | None = None
        self._single: set[str] = set()
        """The levels of which it has only one."""
        self._is_in_vector = False

    def read(self, op: Op, _: Meaning) -> object:
        """Gives what its result stands for."""
        name, traits = op.parsed.name, op.parsed.traits
        if traits & t.TERMINATOR and not op.parsed.uses:
            return None
        model = self._reader.index.model(op)
        if model and traits & t.DATA_ENTRY:
            return self._entry(op, model)
        if model and name == "acc.bounds":
            return self._bounds(op, model)
        if model and traits & t.DATA_EXIT:
            self._exit(op, model)
        elif model and traits & t.COMPUTE and op.regions:
            self._compute(op, model)
        elif model and name == "acc.loop" and op.regions:
            self._loop(op, model)
        elif model and name.startswith("acc.atomic."):
            self._atomic(op, model)
        elif model and name in ("acc.set", "acc.shutdown", "acc.init"):
            if name != "acc.shutdown" and _names_host(op, model):
                self._emit([ShareMemory(self._reader.site(op))], None)
            elif name == "acc.shutdown" or (name == "acc.set" and not model.uses("defaultAsync")):
                self._emit([Call(self._reader.site(op), None, changes_device=True)], None)
        elif model and name in _DIRECTIVES:
            self._directive(op, model)
        elif op.parsed.uses or op.regions:
            self._reader.lose(op, op.parsed.uses)
            self._reader.unknown(op)
        return None

    def _emit(self, steps: list[Step], test: Test | None) -> None:
        self._reader.weight += 1
        if test and steps:
            steps = [Branch(test, tuple(steps))]
        self._reader.steps += steps

    def _bounds(self, op: Op, model: AccOp) -> _Bounds | None:
        low, high, extent = (
            self._values.number(op, use) if (use := model.use(name)) else None
            for name in ("lowerbound", "upperbound", "extent")
        )
        if high is None and extent is not None:
            high = add(add(low or 0, extent), -1)
        return None if high is None else _Bounds(low or 0, high)

    def _section(self, op: Op, model: AccOp, reference: Reference | None) -> Reference | None:
        given = [self._values.of(op, use) for use in model.uses("bounds")]
        if reference and given:
            triplets = [[one.low, one.high, 1] for one in given if type(one) is _Bounds]
            # The first bounds are those of the innermost dimension, which a memref has last.
            is_reversed = not meaning(op, self._reader.index).result.first
            reference = subscripted(reference, triplets[::-1] if is_reversed else triplets, 0)
        return reference

    def _entry(self, op: Op, model: AccOp) -> Reference | None:
        reference = self._values.reference(op, model.uses("var")[0])
        if reference and (given := model.attributes.get("name")):
            self._reader.variables.name(reference, op, given.span)
        if op.parsed.results:
            section = self._section(op, model, reference)
            clause = self._clause(op, model, self._values.place(section))
            self._entries[op.names[op.parsed.results[0].hole]] = _Entry(
                op, reference, section, clause
            )
        return reference

    def _clause(self, op: Op, model: AccOp, place: Place) -> Clause:
        return record(Clause, (self._reader.site(op), place, *_clause_of(model)[2:]))

    def _entries_of(self, op: Op, uses: list[Use]) -> list[tuple[str, _Entry]]:
        found = []
        for use in uses:
            name = op.names[use.hole]
            entry, held = self._entries.get(name), self._values.table.get(name)
            if entry and entry.reference is held:
                found.append((name, entry))
            else:
                self._reader.lose(op, [use])
        return found

    def _context(self, op: Op, model: AccOp) -> tuple[_Context, list[Step]]:
        """With the steps of its `wait`."""
        values, steps = self._values, list[Step]()
        condition, queue = model.use("ifCond"), None
        test = values.test(op, condition) if condition else None
        if model.uses("selfCond") or "selfAttr" in model.attributes:
            test = Test(values.fresh(), is_equality=True)
        asyncs = model.entries("async")
        if [entry.device for entry in asyncs] == [NO_DEVICE]:
            queue = Queue(values.number(op, asyncs[0].uses[0]) if asyncs[0].uses else None)
        waited = [entry.uses[bool(entry.roles) :] for entry in model.entries("wait")]
        if op.name == "acc.wait":
            waited = [tuple(model.uses("waitOperands"))]
        if asyncs and not queue:
            steps.append(Wait(None))  # Whether it is async depends on the device.
        elif waited:
            queues = tuple([Queue(values.number(op, use)) for uses in waited for use in uses])
            steps.append(Wait(queues if all(waited) else None, queue))
        is_structured = op.name not in ("acc.enter_data", "acc.exit_data")
        flags = model.flag("finalize"), model.flag("ifPresent")
        return _Context(test, queue, is_structured, *flags), steps

    def _enter(self, op: Op, model: AccOp, context: _Context) -> tuple[list[Step], list[Clause]]:
        entries = [entry for _, entry in self._entries_of(op, model.uses(_DATA))]
        copied = {one.clause.place[:2]: one for one in entries if one.clause.copies_out}
        steps: list[Step] = []
        # One variable in two clauses is copied as either of them says.
        for entry in sorted(entries, key=lambda one: not one.clause.copies_in):
            entry.context, name = context, entry.op.name
            twin = copied.get(entry.clause.place[:2])
            if (
                twin
                and twin is not entry
                and twin.clause.place.part.fields == entry.clause.place.part.fields
            ):
                entry.has_twin = twin.has_twin = True
            if name in _NOT_COPIED and entry.reference:
                self._reader.forget(entry.op, entry.reference, is_for_good=True)
            elif name == "acc.update_device":
                steps.append(Update(entry.clause, context.queue, context.if_present))
            elif name in _MAPPING and op.name != "acc.declare_exit":
                steps.append(Enter(entry.clause, context.is_structured, context.queue))
        return steps, [entry.clause for entry in entries]

    def _directive(self, op: Op, model: AccOp) -> None:
        context, waits = self._context(op, model)
        steps, clauses = self._enter(op, model, context)
        # Compilers differ on whether a false `if` also skips a `wait` clause.
        self._emit(waits, context.test if op.name == "acc.wait" else None)
        self._emit(steps, context.test)
        if op.name == "acc.declare_enter":
            self._declares.append(op)
        if clauses and op.name != "acc.declare_exit":
            self.clauses[op] = clauses
        if op.regions:
            known = len(self._visible)
            self._visible += [clause.place for clause in clauses]
            self._reader.inline(op.regions[0])
            del self._visible[known:]

    def _exit(self, op: Op, model: AccOp) -> None:
        entry = next((one for _, one in self._entries_of(op, model.uses("accVar"))), None)
        if (
            entry is None
            or entry.op.name in ("acc.nocreate", "acc.attach")
            or op.name == "acc.detach"
        ):
            return
        context, place = entry.context, entry.clause.place
        if context is None and op.name == "acc.update_host":
            context = _Context(None, None, is_structured=False, is_final=False, if_present=True)
        if context is None:
            if entry.reference:
                self._reader.forget(op, entry.reference, is_for_good=False)
            return
        own, site = _clause_of(model), self._reader.site(op)
        is_update = op.name == "acc.update_host"
        like = entry.clause if entry.op.name in _MAPPING and not is_update else own
        has_twin = entry.has_twin and not is_update
        copies_out, is_implicit = has_twin or op.name != "acc.delete", has_twin or like.is_implicit
        clause = Clause(site, place, like.word, own.copies_in, copies_out, is_implicit, *own[6:])
        if is_update:
            self._emit([Update(clause, context.queue, context.if_present)], context.test)
            return
        step = Exit(clause, context.is_structured, context.queue, context.is_final)
        self._emit([step], context.test)

    def _privatize(self, op: Op, model: AccOp) -> tuple[list[Private], list[Reference]]:
        """Makes the copies that its clauses ask for. Also gives the variables of its reductions."""
        privates, reduced, values = [], [], self._values
        uses = model.uses("privateOperands firstprivateOperands reductionOperands")
        for name, entry in self._entries_of(op, uses):
            if entry.reference:
                is_reduced = entry.op.name == "acc.reduction"
                reduced += [entry.section] if is_reduced and entry.section else []
                values.table[name] = self._copy(entry.op, entry.reference, is_named=not is_reduced)
                privates.append(Private(entry.clause, values.table[name].variable))
        return privates, reduced

    def _copy(self, op: Op, reference: Reference, *, is_named: bool = True) -> Reference:
        """Nothing is reported of one that has no name."""
        values = self._values
        name = "%".join(
            [values.variables[reference.variable].name, *reference.path, *reference.fields]
        )
        copy = self._reader.variables.copy_of(op, reference, name if is_named else "")
        is_whole = reference.spans is not None and len(reference.open) == len(reference.spans)
        if is_whole and not (reference.path or reference.fields):
            values.copies[reference.variable] = copy.variable
        return copy

    def _reduce(self, op: Op, reduced: list[Reference]) -> None:
        for reference in reduced:
            for mode in (READ, WRITE):
                self._reader.access(op, reference, mode, is_atomic=True)

    def _compute(self, op: Op, model: AccOp) -> None:
        reader, values = self._reader, self._values
        context, waits = self._context(op, model)
        entering, clauses = self._enter(op, model, context)
        copies, site = values.copies.copy(), reader.site(op)
        found = [
            (one, values.reference(one.user, one.use))
            for one in implicit_clauses(op, reader.index, declares=self._declares)
        ]
        places = [values.place(reference) for _, reference in found]
        privates, reduced = self._privatize(op, model)
        named = {clause.place[:2] for clause in clauses}
        own = {private.clause.place[:2] for private in privates}
        implied = [
            Clause(site, private.clause.place, "copy", True, True, is_implicit=True, why=_REDUCED)
            for private in privates
            if private.clause.word == "reduction" and private.clause.place[:2] not in named
        ]
        outside: dict[str, object] = {}
        for (one, reference), place in zip(found, places, strict=True):
            if reference is None or (place[:2] in own and reference.variable in values.copies):
                continue
            clause = self._implied(one, place, site, named)
            if clause.word == "firstprivate":
                name = one.user.names[one.use.hole]
                outside.setdefault(name, values.table[name])
                is_sure = not values.variables[reference.variable].facts & Fact.FOREIGN
                values.table[name] = copy = self._copy(op, reference, is_named=is_sure)
                privates.append(Private(clause, copy.variable))
            elif clause.word == "deviceptr":
                reader.forget(op, reference, is_for_good=True)
            elif one.reason is not Reason.VISIBLE or not (one.earlier or place[:2] in named):
                implied.append(clause)
        self.clauses[op] = [*clauses, *implied, *(private.clause for private in privates)]
        implied = [clause for clause in implied if clause.word != "no_create"]

        def body() -> None:
            reader.inline(op.regions[0])
            values.copies = copies
            self._reduce(op, reduced)

        outer, self._construct = self._construct, op
        self._single = {
            level for level, size in SIZE_CLAUSES.items() if self._is_one(op, model, size)
        }
        steps = reader.nested(body)
        self._construct = outer
        values.table.update(outside)
        on_device = (
            *entering,
            *(Enter(clause, True, context.queue) for clause in implied),
            Compute(site, steps, context.queue, tuple(privates)),
            *(Exit(clause, True, context.queue) for clause in implied),
        )
        self._emit(waits, None)
        self._emit([Branch(context.test, on_device, steps)] if context.test else [*on_device], None)

    def _implied(self, one: Implicit, place: Place, site: int, named: Container[object]) -> Clause:
        word, reason = one.clause, one.reason
        is_declared = self._values.variables[place.variable].facts & Fact.DECLARED
        # LLVM overlooks some visible clauses, and would hide their variables behind a copy.
        if word == "firstprivate" and (
            is_declared
            or place[:2] in named
            or any(place[:2] == other[:2] for other in self._visible)
        ):
            word, reason = "present", Reason.VISIBLE
        copies = word in ("copy", "reduction")
        return Clause(
            site,
            place,
            "copy" if copies else word,
            copies_in=copies or word == "firstprivate",
            copies_out=copies,
            is_implicit=True,
            why=reason.value,
        )

    def _is_one(self, op: Op, model: AccOp, keyword: str) -> bool:
        entries = model.entries(keyword)
        return bool(entries) and any(
            all(self._values.of(op, use) == 1 for use in entry.uses) for entry in entries
        )

    def _loop(self, op: Op, model: AccOp) -> None:
        reader, values = self._reader, self._values
        lower, upper, step = map(model.uses, ("lowerbound", "upperbound", "step"))
        flags = [
            item.value == "true" or bool(item.integer)
            for item in model.items("inclusiveUpperbound")
        ]
        counters = reader.counters(op, lower, upper, step, flags or [False] * len(lower))
        levels = tuple(map(clause_of, loop_levels(op, model, NO_DEVICE)))
        parallelism = None
        if counters and self._is_parallel(model, levels):
            parallelism = Parallelism(levels, "combined" in model.attributes)
        copies, was_in_vector, reduced = values.copies.copy(), self._is_in_vector, []

        def body() -> None:
            privates, own = self._privatize(op, model)
            reduced.extend(own)
            reader.steps += privates
            if privates:
                self.clauses[op] = [private.clause for private in privates]
            reader.inline(op.regions[0])

        self._is_in_vector |= "vector" in levels
        reader.loop(op, counters, body, parallelism)
        values.copies, self._is_in_vector = copies, was_in_vector
        self._reduce(op, reduced)

    def _is_parallel(self, model: AccOp, levels: tuple[str, ...]) -> bool:
        if model.entries("seq") or model.entries("auto_") or not model.entries("independent"):
            return False
        if self._construct is None:
            return bool(levels)
        if self._construct.name == "acc.serial":
            return False
        if levels:
            return not self._single.issuperset(levels)
        return not (self._single or self._is_in_vector)

    def _atomic(self, op: Op, model: AccOp) -> None:
        reader, values = self._reader, self._values
        for region in op.regions:
            if op.name == "acc.atomic.update":
                owner, arguments = reader.arguments(op)
                values.table.update({owner.names[one.hole]: None for one in arguments})
            reader.inline(region)
        for use in model.uses("x"):
            if op.name != "acc.atomic.write":
                reader.access(op, values.reference(op, use), READ, is_atomic=True)
            if op.name != "acc.atomic.read":
                reader.access(op, values.reference(op, use), WRITE, is_atomic=True)
        for use in model.uses("v"):
            reader.access(op, values.reference(op, use), WRITE)


_DIRECTIVES: Final = frozenset(
    f"acc.{name}"
    for name in (
        *("data", "host_data", "declare", "declare_enter", "declare_exit"),
        *("enter_data", "exit_data", "update", "wait"),
    )
)
