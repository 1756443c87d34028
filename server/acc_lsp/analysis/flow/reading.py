"""Turns a function into its trace."""

import re
from collections.abc import Callable, Iterable
from typing import Final, NamedTuple

from acc_lsp.analysis.flow import runtime
from acc_lsp.analysis.flow.cycles import Order, ordered
from acc_lsp.analysis.flow.directives import Directives
from acc_lsp.analysis.flow.numbers import Number, Sum, add
from acc_lsp.analysis.flow.references import Reference, Results, Shape, Special, Values, facts_of
from acc_lsp.analysis.flow.runtime import Action
from acc_lsp.analysis.flow.steps import (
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
    Step,
    Steps,
    Test,
    Trace,
    Variable,
)
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.linking import PROGRAM, is_definition
from acc_lsp.analysis.names import demangled
from acc_lsp.analysis.origins import meaning
from acc_lsp.analysis.regions import entry_label
from acc_lsp.analysis.routines import ROUTINE_INFO, SPECIALIZED
from acc_lsp.dialect.meanings import Meaning, Role, layout_of
from acc_lsp.syntax.parsed import LABEL, Definition, Use
from acc_lsp.syntax.tree import Op, Region

_MAX_DEPTH: Final = 40
_MAIN: Final = "_QQmain"
_WORDS: Final = re.compile(r"\w+")
_FACT_OF_WORD: Final = {
    "pointer": Fact.POINTER,
    "target": Fact.TARGET,
    **dict.fromkeys(("parameter", "cray_pointer", "cray_pointee"), Fact.UNTRACKED),
    **dict.fromkeys(("acc_declare_link", "acc_declare_device_resident"), Fact.UNTRACKED),
    "acc_deviceptr": Fact.UNTRACKED,
}
_MODES: Final = {Action.READ: Mode.READ, Action.WRITE: Mode.WRITE, Action.MAYBE: Mode.MAYBE}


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


def read(function: Op, index: Index) -> Reading | None:
    """None for a function with a mistake that hides what it does, or with tangled loops."""
    try:
        return Reader(function, index).function()
    except _UnreadableError:
        return None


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
        self._directives = Directives(self)
        self._written: list[Place] = []
        self._globals: dict[str, Reference] = {}
        self._named: set[int] = set()
        self._scratch: dict[str, Reference | None] = {}
        """The descriptors that flang makes to pass a box, by name, with what each last held."""
        self._depth = 0
        self._size = 0
        self._hands_out_procedures = False

    def function(self) -> Reading:
        function, values, parameters = self._function, self.values, []
        if function.parsed.broken or not function.regions:
            raise _UnreadableError
        owner, arguments = self.arguments(function)
        for position, argument in enumerate(arguments):
            name = owner.names[argument.hole]
            layout = layout_of(self.index.aliases.expand_type("".join(argument.types)))
            parameters.append(values.serial)
            self._table[name] = values.fresh()
            if layout.is_address:
                variable = Variable(f"%{name}", Home.ARGUMENT, 0, position, facts_of(layout))
                self._table[name] = values.typed(values.new(variable), layout)
        steps = self.region(function.regions[0])
        is_main, variables = function.symbol == _MAIN, values.variables
        if is_main and not self._hands_out_procedures:
            variables = [
                one._replace(facts=one.facts | Fact.MAIN)
                if str(one.key).startswith("_QFE")
                else one
                for one in variables
            ]
        last = [op for op in function.regions[0].ops if not op.parsed.successors][-1:]
        trace = Trace(
            steps,
            tuple(variables),
            tuple(parameters),
            {number.terms[0][0]: key for key, number in values.dimensions.items()},
            self._size,
            self.site(last[0] if last else function),
            self.is_routine,
            is_main,
        )
        return Reading(trace, self.sites, self._directives.clauses)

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

    def region(self, region: Region) -> Steps:
        return self.nested(lambda: self.inline(region))

    def inline(self, region: Region) -> None:
        ops = region.ops
        first = 1 if ops and ops[0].parsed.name == LABEL else 0
        if len(self.index.labels[region]) > first:
            self._graph(region)
        else:
            self._ops(ops[first:] if first else ops)

    def _ops(self, ops: Iterable[Op]) -> None:
        table, index = self._table, self.index
        for op in ops:
            parsed = op.parsed
            if parsed.broken:
                raise _UnreadableError
            own = parsed.plans.get("meaning") or meaning(op, index)
            handler = _HANDLERS.get(own.role)
            value = handler(self, op, own) if handler else None
            if own.escaping:
                self.lose(op, own.escaping)
            for result in parsed.results:
                is_one = result.count == 1 or type(value) in (Reference, Results)
                table[op.names[result.hole]] = value if is_one else Results([None] * result.count)
                if type(value) is Results:
                    value = Results(value[result.count :]) if len(parsed.results) > 1 else value

    def lose(self, op: Op, uses: Iterable[Use]) -> None:
        for use in uses:
            if reference := self.values.reference(op, use):
                self.forget(op, reference, is_for_good=True)

    def forget(self, op: Op, reference: Reference, *, is_for_good: bool) -> None:
        if self.values.variables[reference.variable].name or is_for_good:
            self.steps.append(Forget(self.site(op), self.values.place(reference), is_for_good))

    def mark(self) -> _Mark:
        return _Mark(
            self.values.serial, len(self.values.variables), len(self._written), self.weight
        )

    def scope(self, mark: _Mark) -> Scope:
        return Scope(
            range(mark.serial, self.values.serial),
            range(mark.variables, len(self.values.variables)),
            tuple(dict.fromkeys(self._written[mark.written :])),
            self.weight == mark.weight,
        )

    def _graph(self, region: Region) -> None:
        blocks = self.index.blocks(region)
        order = ordered(blocks, _MAX_DEPTH - self._depth)
        if order is None:
            raise _UnreadableError
        contents: list[list[Op]] = [[] for _ in blocks.successors]
        starts, number = set(blocks.starts), 0
        for op in region.ops:
            number += op in starts
            if op is not region.ops[0] or op.name != LABEL:
                contents[number].append(op)
        made = [Block((), (), None, leaves=False)] * len(contents)

        def block(ops: list[Op]) -> Block:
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

        def walk(items: Order) -> tuple[int | Cycle, ...]:
            walked: list[int | Cycle] = []
            for item in items:
                if isinstance(item, int):
                    made[item] = block(contents[item])
                    walked.append(item)
                else:
                    start = self.mark()
                    walked.append(Cycle(walk(item), self.scope(start)))
            return tuple(walked)

        start = self.mark()
        walked = walk(order)
        self.steps.append(
            Graph(self.site(region.owner or self._function), tuple(made), walked, self.scope(start))
        )

    def _label(self, op: Op, _: Meaning) -> None:
        for argument in op.parsed.arguments:
            self._table[op.names[argument.hole]] = None

    def _constant(self, _: Op, own: Meaning) -> object:
        return Special.FIXED if own.detail is None else own.detail

    def _null(self, _: Op, __: Meaning) -> object:
        return Special.NULL

    def _sum(self, op: Op, own: Meaning) -> Number:
        left, right = own.operands
        number = self.values.number
        return add(number(op, left), number(op, right), -1 if own.detail == -1 else 1)

    def _product(self, op: Op, own: Meaning) -> Number | None:
        left, right = (self.values.number(op, use) for use in own.operands)
        factor, other = (left, right) if isinstance(left, int) else (right, left)
        return add(0, other, factor) if isinstance(factor, int) and abs(factor) < 1 << 32 else None

    def _comparison(self, op: Op, own: Meaning) -> Test | None:
        left, right = (self.values.number(op, use) for use in own.operands)
        if own.detail in ("sgt", "sle"):
            left, right = right, left
        if own.detail not in ("eq", "ne", "slt", "sge", "sgt", "sle"):
            return None
        is_negated = own.detail in ("ne", "sge", "sle")
        return Test(add(left, right, -1), own.detail in ("eq", "ne"), is_negated)

    def _negation(self, op: Op, own: Meaning) -> Test | None:
        left, right = own.operands
        is_not = right.type == "i1" and self.values.of(op, right) in (1, -1)
        return self.values.test(op, left).negated() if is_not else None

    def _choice(self, op: Op, own: Meaning) -> object:
        test, chosen, other = (self.values.of(op, use) for use in own.operands)
        if type(test) is not Test or type(chosen) not in (int, Sum) or test[1:] != (False, False):
            return None
        if isinstance(test.number, int):
            return chosen if test.number < 0 else other if type(other) in (int, Sum) else None
        # flang keeps an extent from being negative, and we follow no empty array.
        return chosen if other == 0 and add(test.number, chosen) == 0 else None

    def _cast(self, op: Op, own: Meaning) -> object:
        value = self.values.of(op, own.operands[0])
        if type(value) is Reference:
            if own.result.is_descriptor:
                return value
            is_scalar = own.result.is_address and not (own.result.shape or own.result.is_box)
            if is_scalar and value.open:
                return value.vague()
            return self.values.typed(value, own.result)
        if value is Special.NULL or not own.result.is_integer:
            return (
                value if type(value) is Special else Special.FIXED if type(value) is int else None
            )
        if value is None and layout_of(own.operands[0].type or "").is_integer:
            return self.values.number(op, own.operands[0])
        return None if value is Special.FIXED else value

    def _shape(self, op: Op, own: Meaning) -> Shape:
        numbers = tuple([self.values.number(op, use) for use in own.operands])
        if own.detail == "shape_shift":
            return Shape(numbers[::2], numbers[1::2])
        return Shape(numbers, None) if own.detail == "shift" else Shape(None, numbers)

    def _bounds(self, op: Op, own: Meaning) -> Results:
        reference, number = (self.values.of(op, use) for use in own.operands)
        if (
            type(reference) is Reference
            and type(number) is int
            and 0 <= number < len(reference.open)
        ):
            low, high, _, _ = (reference.spans or ())[reference.open[number]]
            if low is not None and high is not None:
                return Results([reference.lows[number], add(add(high, low, -1), 1), None])
        return Results([None] * 3)

    def _extent(self, op: Op, own: Meaning) -> object:
        return self._bounds(op, own)[1]

    def _allocation(self, op: Op, own: Meaning) -> Reference | None:
        values, attributes, layout = self.values, op.parsed.attributes, own.result
        own_name = f"%{op.names[op.parsed.results[0].hole]}" if op.parsed.results else ""
        name = "" if op.name.startswith("fir.") else own_name
        if given := attributes.get("acc.var_name"):
            name = op.text(given.span).partition('"')[2].rpartition('"')[0]
        elif given := attributes.get("bindc_name"):
            name = _users_name(op.string(given.span))
        if layout.is_descriptor and not name:
            self._scratch[own_name[1:]] = None
        else:
            self._scratch.pop(own_name[1:], None)
        home = Home.HEAP if own.effects.allocates == "heap" else Home.LOCAL
        reference = values.new(Variable(name, home, self.site(op), 0, facts_of(layout)))
        if (
            layout.is_descriptor
            or not layout.shape
            or layout.shape.count(None) != len(own.operands)
        ):
            return values.typed(reference, layout)
        sizes = iter([values.number(op, use) for use in own.operands])
        extents = tuple([next(sizes) if size is None else size for size in layout.shape])
        return values.shaped(reference, Shape(None, extents), layout.first)

    def _temporary(self, op: Op, own: Meaning) -> Reference | None:
        reference = self.values.new(Variable("", Home.LOCAL, self.site(op), 0, Fact.FORTRAN))
        value = self.values.of(op, own.operands[0])
        if type(value) in (int, Sum):
            self.access(op, reference, Mode.WRITE, value)
        return self.values.typed(reference, own.result)

    def _global(self, op: Op, own: Meaning) -> Reference | None:
        references = op.parsed.references
        self._hands_out_procedures |= not own.result.is_address
        if not (references and own.result.is_address):
            return None
        symbol = op.string(references[0])
        reference = self._globals.get(symbol)
        if reference is None:
            defined = None if symbol.startswith("_QQ") else self.index.symbols.named(op, symbol)
            facts = facts_of(own.result) | (
                self._global_facts(defined) if defined else Fact.UNTRACKED
            )
            variable = Variable(_users_name(symbol), Home.GLOBAL, self.site(op), symbol, facts)
            reference = self._globals[symbol] = self.values.new(variable)
        return self.values.typed(reference, own.result)

    def _global_facts(self, op: Op) -> int:
        """flang puts `acc.declare` only on the definition."""
        facts, index = _facts_in(op), self.index
        if is_definition(op) or facts & Fact.DECLARED:
            return facts
        index.watchers.note(PROGRAM)
        found = index.program and index.program.definition(op)
        return facts | (_facts_in(found.op) if found else Fact.FOREIGN)

    def _declaration(self, op: Op, own: Meaning) -> Reference | None:
        values, given = self.values, op.parsed.attributes.get("uniq_name")
        reference = values.reference(op, own.operands[0])
        if reference is None or reference.variable not in self._named:
            unique = op.string(given.span) if given else ""
            name = _users_name(unique) if unique.startswith("_Q") else ""
            facts = _facts_in(op) | Fact.FORTRAN
            if reference is None:
                facts |= facts_of(own.result)
                reference = values.new(Variable(name, Home.UNKNOWN, self.site(op), 0, facts))
            elif own.model and own.model.uses("storage"):
                reference = self._overlaid(op, own, reference, name, facts)
            elif name and not (reference.fields or reference.path):
                values.change(reference, name, facts)
                variable = values.variables[reference.variable]
                values.variables[reference.variable] = variable._replace(site=self.site(op))
            self._named.add(reference.variable)
        return self._seen_as(op, own, reference)

    def name(self, reference: Reference, name: str) -> None:
        """Gives a variable that we know only as a value the name that a clause has for it."""
        if self.values.variables[reference.variable].name.startswith("%") and not reference.fields:
            self.values.change(reference, name.partition("(")[0].partition("[")[0])

    def copy_of(self, op: Op, reference: Reference, name: str) -> Reference:
        """A private copy."""
        facts = self.values.variables[reference.variable].facts & Fact.UNTRACKED
        copy = self.values.new(Variable(name, Home.PRIVATE, self.site(op), 0, facts | Fact.FORTRAN))
        self._named.add(copy.variable)
        if not reference.open:
            return copy if reference.spans is not None else copy.vague()
        return Reference(copy.variable, (), (), *reference[3:])

    def _overlaid(self, op: Op, own: Meaning, block: Reference, name: str, facts: int) -> Reference:
        """A member of a common block, or a name in an equivalence."""
        whole, offset = (
            self.values.variables[block.variable],
            op.parsed.attributes.get("storage_offset"),
        )
        is_equivalence = (own.operands[0].type or "").startswith("!fir.ptr")
        facts |= whole.facts & Fact.DECLARED | Fact.TARGET | facts_of(own.result)
        facts |= Fact.UNTRACKED if is_equivalence or whole.facts & Fact.UNTRACKED else 0
        self.values.change(block, facts=Fact.POINTER)
        facts |= 0 if facts & Fact.DECLARED else Fact.FOREIGN
        key = f"{whole.key}+{offset.integer if offset else 0}"
        home = Home.UNKNOWN if is_equivalence else whole.home
        return self.values.new(Variable(name, home, self.site(op), key, facts))

    def _view(self, op: Op, own: Meaning) -> object:
        value = self.values.of(op, own.operands[0])
        if type(value) is Reference:
            return self._seen_as(op, own, value)
        return value if value is Special.NULL else None

    def _seen_as(self, op: Op, own: Meaning, base: Reference) -> Reference | None:
        reference = self.values.typed(self.values.selected(op, base, own.selection), own.result)
        if reference is None:
            self.forget(op, base, is_for_good=True)
        return reference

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
        if reference is None and mode is Mode.READ:
            return
        place = self.values.place(reference)
        if self.values.variables[place.variable].facts & Fact.UNTRACKED:
            return
        if mode is not Mode.READ and not place.part.spans:
            self._written.append(place)
        number = value if type(value) is int or type(value) is Sum else None
        is_uniform = value is Special.FIXED
        self.steps.append(Access(self.site(op), place, mode, number, is_uniform, is_atomic))

    def _load(self, op: Op, own: Meaning) -> object:
        values = self.values
        reference = values.reference(op, own.operands[0])
        if reference is None or own.result.is_box:
            return reference  # A descriptor stands for its data.
        if own.selection.subscripts or own.selection.is_vague:
            reference = values.selected(op, reference, own.selection)
        result = values.fresh() if own.result.is_integer and reference.spans == () else None
        self.access(op, reference, Mode.READ, result)
        return result

    def _access(self, op: Op, own: Meaning) -> None:
        values, model, effects, selection = self.values, own.model, own.effects, own.selection
        assert model is not None
        stored, is_atomic = model.use(effects.stored), effects.reads == effects.writes
        for mode, groups in ((Mode.READ, effects.reads), (Mode.WRITE, effects.writes)):
            for use in model.uses(groups):
                reference = values.reference(op, use)
                if reference and (selection.subscripts or selection.is_vague):
                    reference = values.selected(op, reference, selection)
                value = values.of(op, stored) if stored and mode is Mode.WRITE else None
                self.access(op, reference, mode, value, is_atomic=is_atomic)

    def _description(self, op: Op, own: Meaning) -> None:
        values, use = self.values, own.operands[1]
        value, descriptor = values.of(op, own.operands[0]), values.reference(op, use)
        name = op.names[use.hole]
        target = value if type(value) is Reference else None
        if name in self._scratch:
            # With two stores, we cannot tell which of them a later use sees.
            earlier, self._scratch[name] = self._scratch[name], target
            if earlier and target and earlier.variable != target.variable:
                self.forget(op, earlier, is_for_good=True)
                self.forget(op, target, is_for_good=True)
            self._table[name] = target or descriptor
            return
        held = values.variables[target.variable] if target else None
        if descriptor and target and held and held.home is Home.HEAP and not held.name:
            self.weight += 1
            place = values.place(
                target._replace(variable=descriptor.variable, path=descriptor.path)
            )
            self.steps.append(Allocate(self.site(op), place, target.lows))
            return
        if target:
            self.forget(op, target, is_for_good=True)
        if descriptor and (value is not Special.NULL or layout_of(use.type or "").is_pointer):
            self.weight += 1
            self.forget(op, descriptor, is_for_good=False)

    def _use(self, op: Op, own: Meaning) -> None:
        for use in own.operands:
            if reference := self.values.reference(op, use):
                self.access(op, reference.vague(), Mode.MAYBE)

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
            first, last, stride = (self.values.number(op, use) for use in uses)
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
                counters[position] = counters[position]._replace(serial=self.values.serial)
                self._table[owner.names[argument.hole]] = self.values.fresh()
        steps = self.nested(body)
        scope = self.scope(mark)
        for counter in reversed(counters):
            # An inner loop of a nest must not drop the counters of the outer ones.
            own = scope._replace(serials=range(counter.serial + 1, scope.serials.stop))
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

    def _acc(self, op: Op, _: Meaning) -> object:
        return self._directives.read(op)


def _users_name(symbol: str) -> str:
    """Empty for what flang has made up."""
    name = demangled(symbol)
    return "" if name.startswith((".", "_QQ")) else name


def _facts_in(op: Op) -> int:
    """What the attributes of a global or a declaration say."""
    attributes, facts = op.parsed.attributes, 0
    for key in ("fortran_attrs", "acc.declare"):
        if given := attributes.get(key):
            for word in _WORDS.findall(op.text(given.span)):
                facts |= _FACT_OF_WORD.get(word, 0)
    facts |= Fact.DECLARED if "acc.declare" in attributes else 0
    facts |= Fact.TARGET if "target" in attributes else 0
    if op.parsed.broken or "constant" in attributes or "data_attr" in attributes:
        facts |= Fact.UNTRACKED
    return facts


_HANDLERS: Final[dict[Role, Callable[[Reader, Op, Meaning], object]]] = {
    Role.UNKNOWN: Reader.unknown,
    Role.LABEL: Reader._label,
    Role.CONSTANT: Reader._constant,
    Role.NULL: Reader._null,
    Role.SUM: Reader._sum,
    Role.PRODUCT: Reader._product,
    Role.COMPARISON: Reader._comparison,
    Role.NEGATION: Reader._negation,
    Role.CHOICE: Reader._choice,
    Role.CAST: Reader._cast,
    Role.SHAPE: Reader._shape,
    Role.BOUNDS: Reader._bounds,
    Role.EXTENT: Reader._extent,
    Role.ALLOCATION: Reader._allocation,
    Role.TEMPORARY: Reader._temporary,
    Role.GLOBAL: Reader._global,
    Role.DECLARATION: Reader._declaration,
    Role.VIEW: Reader._view,
    Role.LOAD: Reader._load,
    Role.DESCRIPTION: Reader._description,
    Role.ACCESS: Reader._access,
    Role.USE: Reader._use,
    Role.FREE: Reader._free,
    Role.CALL: Reader._call,
    Role.IF: Reader._if,
    Role.LOOP: Reader._loop,
    Role.ELEMENTAL: Reader._elemental,
    Role.REGIONS: Reader._regions,
    Role.ACC: Reader._acc,
}
