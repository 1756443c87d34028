"""Turns a function into its trace."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final, NamedTuple

from acc_lsp.analysis.blocks import Blocks
from acc_lsp.analysis.flow import runtime
from acc_lsp.analysis.flow.arithmetic import EVALUATORS, fixed_value
from acc_lsp.analysis.flow.cycles import Order, ordered
from acc_lsp.analysis.flow.directives import Directives
from acc_lsp.analysis.flow.liveness import needed_ops
from acc_lsp.analysis.flow.numbers import Number, Sum, add
from acc_lsp.analysis.flow.references import FIXED, Reference, Results, Shape, Values, facts_of
from acc_lsp.analysis.flow.runtime import Action
from acc_lsp.analysis.flow.steps import (
    MAYBE,
    OWN_HOMES,
    READ,
    WRITE,
    Access,
    Allocate,
    Block,
    Branch,
    Call,
    Clause,
    Counter,
    Cycle,
    Fact,
    Forget,
    Free,
    Graph,
    Home,
    Loop,
    Mode,
    Parallelism,
    Place,
    Scope,
    ShareMemory,
    Step,
    Steps,
    Stop,
    Test,
    Trace,
    Variable,
)
from acc_lsp.analysis.flow.variables import Variables
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import meaning
from acc_lsp.analysis.regions import entry_label
from acc_lsp.analysis.routines import ROUTINE_INFO, SPECIALIZED
from acc_lsp.dialect.meanings import Meaning, Role, layout_of
from acc_lsp.syntax.parsed import LABEL, Definition, Use
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.records import record

_MAX_DEPTH: Final = 40
_MAIN: Final = "_QQmain"
_MODES: Final = {Action.READ: READ, Action.WRITE: WRITE, Action.MAYBE: MAYBE}


_Handler = Callable[[Any, Op, Meaning], object]
_Plan = tuple[_Handler | None, int, Meaning, int | None, object]
"""For the ops of a template: what reads them, which part of the reader that is a method of, where
the name of their result is if nothing else needs doing, and their value if nothing reads them."""


class Reading(NamedTuple):
    trace: Trace
    sites: list[Op]
    clauses: dict[Op, list[Clause]]
    """Of each construct and loop, written or implied."""


class _UnreadableError(Exception):
    pass


class _Mark(NamedTuple):
    serial: int
    variables: int
    written: int
    weight: int
    shared_uses: int


def read(function: Op, index: Index) -> Reading | None:
    """None for a function with a mistake that hides what it does, or with tangled loops."""
    reader = Reader(function, index)
    try:
        return reader.function()
    except _UnreadableError:
        return None
    finally:
        vars(reader).clear()  # Its parts point back at it, and the collector is paused.


def trace_of(function: Op, index: Index) -> Trace | None:
    """A function's summary for its callers."""
    reading = read(function, index)
    return reading.trace if reading else None


class Reader:
    def __init__(self, function: Op, index: Index) -> None:
        self.index = index
        self.values = Values()
        self.sites = [function]
        self.steps: list[Step] = []
        self.weight = 0
        """How many directives, calls and allocations there have been."""
        attributes = function.parsed.attributes
        self.is_routine = ROUTINE_INFO in attributes or SPECIALIZED in attributes
        self._function = function
        self._table = self.values.table
        self.variables = Variables(self)
        self.directives = Directives(self)
        self._parts = self, self.values, self.variables, self.directives
        self._written: list[Place] = []
        self._shared_uses = 0
        """How often it has touched what a caller may reach."""
        self._depth = 0
        self._size = 0

    def function(self) -> Reading:
        function, values, parameters = self._function, self.values, []
        if function.parsed.broken or not function.regions:
            raise _UnreadableError
        owner, arguments = self.arguments(function)
        has_aliases = owner.parsed.uses_aliases
        for position, argument in enumerate(arguments):
            name = owner.names[argument.hole]
            type_ = "".join(argument.types)
            layout = layout_of(self.index.aliases.expand_type(type_) if has_aliases else type_)
            parameters.append((values.serial, len(values.variables) if layout.is_address else None))
            self._table[name] = values.fresh()
            if layout.is_address:
                variable = Variable(f"%{name}", Home.ARGUMENT, 0, position, facts_of(layout))
                self._table[name] = values.typed(values.new(variable), layout)
        body, is_main, variables = function.regions[0], function.symbol == _MAIN, values.variables
        # The main program's own procedures may use what it only declares.
        steps = self.region(body, None if is_main else needed_ops(body, self.index))
        if is_main and not self.variables.hands_out_procedures:
            variables = [
                one._replace(facts=one.facts | Fact.MAIN)
                if str(one.key).startswith("_QFE")
                else one
                for one in variables
            ]
        ends = (op for op in reversed(function.regions[0].ops) if not op.parsed.successors)
        trace = Trace(
            steps,
            tuple(variables),
            tuple(parameters),
            {number.terms[0][0]: key for key, number in values.dimensions.items()},
            values.sources,
            self._size,
            self.site(next(ends, function)),
            self.is_routine,
            is_main,
        )
        return Reading(trace, self.sites, self.directives.clauses)

    def site(self, op: Op) -> int:
        if self.sites[-1] is not op:
            self.sites.append(op)
        return len(self.sites) - 1

    def arguments(self, op: Op) -> tuple[Op, list[Definition]]:
        """Those of an op's first region, and the op or label that names them."""
        owner = (op.regions and entry_label(op)) or op
        return owner, owner.parsed.arguments

    def nested(self, read: Callable[[], object]) -> Steps:
        """The steps that something adds, in a list of their own."""
        outer, self.steps = self.steps, []
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise _UnreadableError
        read()
        self._depth -= 1
        steps, self.steps = tuple(self.steps), outer
        self._size += len(steps)
        return steps

    def region(self, region: Region, ops: list[Op] | None = None) -> Steps:
        return self.nested(lambda: self.inline(region, ops))

    def inline(self, region: Region, ops: list[Op] | None = None) -> None:
        """All of a region's ops, or these of them."""
        ops = region.ops if ops is None else ops
        first = 1 if ops and region.ops[0].parsed.name == LABEL else 0
        if len(self.index.labels.get(region, ())) > first:
            self._graph(region, ops)
        else:
            self._ops(ops[first:] if first else ops)

    def _ops(self, ops: Iterable[Op]) -> None:
        table, owners = self._table, self._parts
        for op in ops:
            parsed = op.parsed
            handler, owner, own, hole, fixed = parsed.plans.get("flow") or self._plan(op)
            value = handler(owners[owner], op, own) if handler else fixed
            if hole is not None:
                table[op.names[hole]] = value
                continue
            if own.escaping:
                self.lose(op, own.escaping)
            for result in parsed.results:
                is_one = type(value) is Reference or result.count == 1 or type(value) is Results
                table[op.names[result.hole]] = value if is_one else Results([None] * result.count)
                if type(value) is Results:
                    value = Results(value[result.count :])

    def _plan(self, op: Op) -> _Plan:
        parsed, own = op.parsed, meaning(op, self.index)
        if parsed.broken:
            raise _UnreadableError
        results = parsed.results
        is_simple = len(results) == 1 and results[0].count == 1 and not own.escaping
        handler, owner = _HANDLERS.get(own.role, (None, 0))
        plan = handler, owner, own, results[0].hole if is_simple else None, fixed_value(own)
        if not parsed.uses_aliases:
            parsed.plans["flow"] = plan
        return plan

    def lose(self, op: Op, uses: Iterable[Use]) -> None:
        for use in uses:
            if reference := self.values.reference(op, use):
                self.forget(op, reference, is_for_good=True)

    def forget(self, op: Op, reference: Reference, *, is_for_good: bool) -> None:
        self._shared_uses += 1
        if self.values.variables[reference.variable].name or is_for_good:
            self.steps.append(Forget(self.site(op), self.values.place(reference), is_for_good))

    def mark(self) -> _Mark:
        serial, variables = self.values.serial, len(self.values.variables)
        return _Mark(serial, variables, len(self._written), self.weight, self._shared_uses)

    def scope(self, mark: _Mark) -> Scope:
        return Scope(
            range(mark.serial, self.values.serial),
            range(mark.variables, len(self.values.variables)),
            tuple(dict.fromkeys(self._written[mark.written :])),
            self.weight == mark.weight,
            (self.weight, self._shared_uses) == mark[-2:],
        )

    def _graph(self, region: Region, ops: list[Op]) -> None:
        blocks = self.index.blocks(region)
        order = ordered(blocks, _MAX_DEPTH - self._depth)
        if order is None:
            raise _UnreadableError
        contents: list[list[Op]] = [[] for _ in blocks.successors]
        starts, number = set(blocks.starts), 0
        for op in ops:
            number += op in starts
            if op is not region.ops[0] or op.name != LABEL:
                contents[number].append(op)
        made, start = [Block((), (), None, leaves=False)] * len(contents), self.mark()

        def read_block(number: int) -> None:
            made[number] = self._block(contents[number], blocks)

        walked = self._in_order(order, read_block)
        self.steps.append(
            Graph(self.site(region.owner or self._function), tuple(made), walked, self.scope(start))
        )

    def _in_order(self, order: Order, read_block: Callable[[int], None]) -> tuple[int | Cycle, ...]:
        walked: list[int | Cycle] = []
        for item in order:
            if isinstance(item, int):
                read_block(item)
                walked.append(item)
            else:
                start = self.mark()
                walked.append(Cycle(self._in_order(item, read_block), self.scope(start)))
        return tuple(walked)

    def _block(self, ops: list[Op], blocks: Blocks) -> Block:
        steps = self.nested(lambda: self._ops(ops))
        if not ops or any(op.parsed.successors for op in ops[:-1]):
            raise _UnreadableError
        end, own = ops[-1], meaning(ops[-1], self.index)
        labels = [blocks.by_name.get(end.text(span)) for span in end.parsed.successors]
        if not all(labels):
            raise _UnreadableError
        use = own.model.use(own.effects.condition) if own.model else None
        test = self.values.test(end, use) if use and use.type == "i1" else None
        successors = tuple([blocks.number(label) for label in labels if label])
        return Block(steps, successors, test, not labels and own.role is not Role.STOP)

    def _label(self, op: Op, _: Meaning) -> None:
        for argument in op.parsed.arguments:
            self._table[op.names[argument.hole]] = None

    def access(
        self,
        op: Op,
        reference: Reference | None,
        mode: Mode,
        value: object = None,
        *,
        is_atomic: bool = False,
    ) -> None:
        """`value` is what it writes. Of a read, the unknown that it defines."""
        if reference is None and mode is READ:
            return
        place = self.values.place(reference)
        _, home, _, _, facts = self.values.variables[place.variable]
        if facts & Fact.UNTRACKED:
            return
        if home not in OWN_HOMES or facts & Fact.ALIASED or place.path:
            self._shared_uses += 1
        if mode is not READ and not place.part.spans:
            self._written.append(place)
        number = value if type(value) is int or type(value) is Sum else None
        fields = self.site(op), place, mode, number, value is FIXED, is_atomic
        self.steps.append(record(Access, fields))

    def _load(self, op: Op, own: Meaning) -> object:
        values = self.values
        reference = values.reference(op, own.operands[0])
        if reference is None or own.result.is_box:
            return reference  # A descriptor stands for its data.
        if own.selection.subscripts or own.selection.is_vague:
            reference = values.selected(op, reference, own.selection)
        result = values.fresh() if own.result.is_integer and reference.spans == () else None
        self.access(op, reference, READ, result)
        return result

    def _access(self, op: Op, own: Meaning) -> None:
        values, selection = self.values, own.selection
        is_atomic = own.effects.reads == own.effects.writes
        for use, is_write, stored in own.accesses:
            reference = values.reference(op, use)
            if reference and (selection.subscripts or selection.is_vague):
                reference = values.selected(op, reference, selection)
            if is_write:
                value = values.of(op, stored) if stored else None
                value = values.computed_from([value]) if type(value) is Test else value
                self.access(op, reference, WRITE, value, is_atomic=is_atomic)
            elif reference:
                self.access(op, reference, READ, is_atomic=is_atomic)

    def _use(self, op: Op, own: Meaning) -> None:
        for use in own.operands:
            if reference := self.values.reference(op, use):
                self.access(op, reference.vague(), MAYBE)

    def _free(self, op: Op, own: Meaning) -> None:
        assert own.model is not None
        for use in own.model.uses(own.effects.frees):
            reference = self.values.reference(op, use)
            if reference and self.values.variables[reference.variable].name:
                self.weight += 1
                self.steps.append(Free(self.site(op), self.values.place(reference)))

    def _call(self, op: Op, own: Meaning) -> None:
        assert own.model is not None
        given, references = own.model.attributes.get(own.effects.calls), op.parsed.references
        text = op.text(given.span) if given and references else ""
        name = op.string(references[0]) if text.startswith("@") and "::" not in text else None
        uses = own.model.uses(own.effects.arguments) if name else own.operands
        given_values = [self.values.of(op, use) for use in uses]
        if name and runtime.stops(name):
            self.steps.append(Stop(self.site(op)))
            return
        if name and runtime.may_choose_host(name):
            self._shared_uses += 1
            self.steps.append(ShareMemory(self.site(op)))
        if name and (runtime.is_runtime(name) or self._is_library(op, name)):
            self._runtime_call(op, runtime.actions_of(name), given_values)
            return
        arguments: list[Place | Number | None] = []
        for value in given_values:
            if type(value) is Reference:
                arguments.append(place := self.values.place(value))
                self._written.append(place)
            else:
                arguments.append(value if type(value) in (int, Sum) else None)
        self.weight += 1
        changes_device = runtime.changes_device(name or "")
        self.steps.append(Call(self.site(op), name, tuple(arguments), changes_device))

    def _is_library(self, op: Op, name: str) -> bool:
        callee = self.index.symbols.named(op, name)
        return callee is not None and "fir.runtime" in callee.parsed.attributes

    def _runtime_call(self, op: Op, actions: tuple[Action, ...], arguments: list[object]) -> None:
        pairs = [
            (actions[position] if position < len(actions) else Action.MAYBE, value)
            for position, value in enumerate(arguments)
            if type(value) is Reference
        ]
        for action, reference in sorted(pairs, key=lambda pair: pair[0] is not Action.READ):
            place = self.values.place(reference)
            if action in _MODES:
                self.access(op, reference, _MODES[action])
            elif action is not Action.NOTHING:
                self.weight += 1
                if action is Action.ALLOCATE:
                    self.steps.append(Allocate(self.site(op), place))
                elif action is Action.FREE:
                    self.steps.append(Free(self.site(op), place))
                else:
                    self.forget(op, reference, is_for_good=action is Action.KEEP)

    def _if(self, op: Op, own: Meaning) -> None:
        assert own.model is not None
        test = self.values.test(op, own.model.uses(own.effects.condition)[0])
        bodies = [self.region(region) for region in op.regions]
        if any(bodies):
            self.steps.append(Branch(test, *bodies))

    def counters(
        self, op: Op, lower: list[Use], upper: list[Use], step: list[Use], inclusive: list[bool]
    ) -> list[Counter]:
        """With no unknowns yet: `loop` gives them those."""
        counters = []
        for *uses, is_inclusive in zip(lower, upper, step, inclusive, strict=False):
            first, last, stride = self.values.numbers(op, uses)
            if not is_inclusive:
                last = add(last, 1 if isinstance(stride, int) and stride < 0 else -1)
            counters.append(Counter(0, first, last, stride))
        return counters

    def loop(
        self,
        op: Op,
        counters: list[Counter],
        body: Callable[[], object],
        parallelism: Parallelism | None = None,
    ) -> None:
        mark, (owner, arguments), site = self.mark(), self.arguments(op), self.site(op)
        for position, argument in enumerate(arguments):
            self._table[owner.names[argument.hole]] = None
            if position < len(counters):
                counters[position] = Counter(self.values.serial, *counters[position][1:])
                self._table[owner.names[argument.hole]] = self.values.fresh()
        steps = self.nested(body)
        scope = self.scope(mark)
        for counter in reversed(counters):
            # An inner loop of a nest must not drop the counters of the outer ones.
            own = Scope(range(counter.serial + 1, scope.serials.stop), *scope[1:])
            steps = (Loop(site, counter, steps, own, parallelism),)
        self.steps += steps if counters else [Loop(site, None, steps, scope)]

    def _loop(self, op: Op, own: Meaning) -> None:
        model, rows = own.model, own.effects.loop
        assert model is not None
        assert rows is not None
        lower, upper, step = model.uses(rows.lower), model.uses(rows.upper), model.uses(rows.step)
        counters = self.counters(op, lower, upper, step, [rows.inclusive] * len(lower))
        owner, arguments = self.arguments(op)
        if not op.regions or len(arguments) < len(counters):
            raise _UnreadableError
        firsts = [self.values.number(op, use) for use in model.uses(rows.carried)[:1]]

        def body() -> None:
            # flang carries the DO variable beside the counter, and stores it first of all.
            first = next((inner for inner in op.regions[0].ops if inner.name != LABEL), None)
            is_carried = op.name == "fir.do_loop" and first and first.name == "fir.store"
            if is_carried and len(arguments) == 2 and firsts == [counters[0].first]:
                counter, variable = (owner.names[argument.hole] for argument in arguments)
                self._table[variable] = self._table[counter]
            self.inline(op.regions[0])

        self.loop(op, counters, body)
        self._regions(op, own, op.regions[1:])

    def _elemental(self, op: Op, own: Meaning) -> None:
        shape = self.values.of(op, own.operands[0])
        extents = shape.extents or () if type(shape) is Shape else ()
        if len(extents) != len(self.arguments(op)[1]):
            extents = ()
        counters = [Counter(0, 1, extent, 1) for extent in extents]
        self.loop(op, counters, lambda: self.inline(op.regions[0]))

    def _regions(self, op: Op, _: Meaning, regions: Iterable[Region] | None = None) -> None:
        regions = list(op.regions if regions is None else regions)

        def body() -> None:
            for region in regions:
                if region.ops and region.ops[0].name == LABEL:
                    self._label(region.ops[0], Meaning(Role.LABEL))
                test = Test(self.values.fresh(), is_equality=True)
                self.steps.append(Branch(test, self.region(region)))

        if regions:
            self.loop(op, [], body)

    def unknown(self, op: Op, _: Meaning | None = None) -> None:
        """It may do anything to the variables that its regions name, or call anything."""
        inside = list(op.descendants())
        for inner in inside:
            self.lose(inner, inner.parsed.uses)
        if op.parsed.references or inside:
            self.weight += 1
            self.steps.append(Call(self.site(op), None))


_OWN: Final[dict[Role, _Handler]] = {
    Role.UNKNOWN: Reader.unknown,
    Role.LABEL: Reader._label,
    Role.LOAD: Reader._load,
    Role.ACCESS: Reader._access,
    Role.USE: Reader._use,
    Role.FREE: Reader._free,
    Role.CALL: Reader._call,
    Role.IF: Reader._if,
    Role.LOOP: Reader._loop,
    Role.ELEMENTAL: Reader._elemental,
    Role.REGIONS: Reader._regions,
}
_OF_VARIABLES: Final[dict[Role, _Handler]] = {
    Role.ALLOCATION: Variables.allocation,
    Role.TEMPORARY: Variables.temporary,
    Role.GLOBAL: Variables.global_,
    Role.DECLARATION: Variables.declaration,
    Role.VIEW: Variables.view,
    Role.DESCRIPTION: Variables.description,
}
_BY_OWNER: Final[tuple[Mapping[Role, _Handler], ...]] = (
    _OWN,
    EVALUATORS,
    _OF_VARIABLES,
    {Role.ACC: Directives.read},
)
_HANDLERS: Final[dict[Role, tuple[_Handler | None, int]]] = {
    role: (handler, owner)
    for owner, handlers in enumerate(_BY_OWNER)
    for role, handler in handlers.items()
}
