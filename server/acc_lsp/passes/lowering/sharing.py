"""Whether a program could tell, if a private variable were its original."""

from bisect import bisect_left
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.passes.lowering.accesses import (
    REDUCTION,
    Access,
    Accesses,
    Mode,
    effects_of,
    has_fortran_attribute,
)
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.nodes import Node, SSAValue
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.positions import Position, Range

_ALWAYS: Final = Range(Position(0, 0), Position(1 << 62, 0))
_EXTREMES: Final = "arith.cmpi arith.cmpf arith.select"
_STEPS: Final = {
    operator: frozenset(f"{names} fir.convert hlfir.no_reassoc fir.no_reassoc acc.yield".split())
    for operators, names in {
        "add": "arith.addi arith.addf arith.subi arith.subf fir.addc fir.subc complex.add",
        "mul": "arith.muli arith.mulf fir.mulc complex.mul",
        "max maximumf maxnumf": f"arith.maxsi arith.maxui arith.maximumf arith.maxnumf {_EXTREMES}",
        "min minimumf minnumf": f"arith.minsi arith.minui arith.minimumf arith.minnumf {_EXTREMES}",
        "iand land": "arith.andi",
        "ior lor": "arith.ori",
        "xor": "arith.xori",
        "eqv neqv": "arith.cmpi arith.xori",
    }.items()
    for operator in operators.split()
}
"""By a reduction's operator, the ops on the way from the old value to the new one."""


class _Variable(NamedTuple):
    accesses: list[Access]
    live: list[Range]
    """Where what it holds may still be read, in order and apart."""


class Sharing:
    """Must be asked about inner clauses before outer ones."""

    def __init__(self, builder: Builder, index: Index) -> None:
        self._builder = builder
        self._index = index
        self._accesses = Accesses(builder, index)
        self._variables: dict[SSAValue, _Variable] = {}
        self._shared: set[Op] = set()

    def is_seen(self, entry: Op, owner: Op) -> bool:
        """`owner` is the construct or loop that has the entry op in a clause."""
        node = self._builder.node(entry)
        original = node.operands["var"][0]
        inside = self._accesses.of(node.result, self._shared) + self._inside(original, owner)
        if entry.name == REDUCTION:
            is_seen = not self._only_accumulates(entry, inside)
        else:
            is_seen = self._is_write_seen(original, owner, inside)
        if not is_seen:
            self._shared.add(entry)
        return is_seen

    def is_seen_without_clause(self, original: SSAValue, construct: Op) -> bool:
        """For a scalar that is firstprivate by default."""
        return self._is_write_seen(original, construct, self._inside(original, construct))

    def root(self, value: SSAValue) -> SSAValue:
        return self._accesses.root(value)[0]

    def _inside(self, original: SSAValue, owner: Op) -> list[Access]:
        accesses = self._variable(original).accesses
        first, stop = (
            bisect_left(accesses, at, key=lambda one: one.op.start) for at in owner.extent
        )
        return accesses[first:stop]

    def _is_write_seen(self, original: SSAValue, owner: Op, inside: list[Access]) -> bool:
        if inside and has_fortran_attribute(original, "target"):
            return True  # The region may write the original through a pointer.
        ranges, start = self._variable(original).live, owner.start
        following = bisect_left(ranges, start, key=lambda live: live.end)
        is_live = any(live.start <= start for live in ranges[following : following + 1])
        return is_live and any(Mode.WRITES in access.mode for access in inside)

    def _variable(self, value: SSAValue) -> _Variable:
        root, is_local = self._accesses.root(value)
        if root not in self._variables:
            accesses = self._accesses.of(root)
            is_hidden = is_local and not any(Mode.KEEPS in access.mode for access in accesses)
            home = root.definer.source.region if root.definer and root.definer.source else None
            live = self._live_ranges(accesses, home) if is_hidden else [_ALWAYS]
            self._variables[root] = _Variable(accesses, live)
        return self._variables[root]

    def _live_ranges(self, accesses: list[Access], home: Region | None) -> list[Range]:
        """From the store that each read is sure to see, to the read or the end of its loops."""
        stores: dict[Region, Op] = {}
        ranges = []
        for op, mode in accesses:
            if Mode.READS in mode:
                ranges.append(self._live_range(op, stores, home))
            if Mode.WHOLE in mode:
                stores[op.region] = op
        joined: list[Range] = []
        for start, end in sorted(ranges):
            if joined and start <= joined[-1].end:
                joined[-1] = Range(joined[-1].start, max(end, joined[-1].end))
            else:
                joined.append(Range(start, end))
        return joined

    def _live_range(self, read: Op, stores: dict[Region, Op], home: Region | None) -> Range:
        end = read.start
        for op in (read, *read.ancestors()):
            if op is not read and (op.parsed.traits & t.LOOP or not _runs_once(op)):
                end = op.extent.end
            region, store = op.region, stores.get(op.region)
            blocks = self._index.blocks(region)
            if store and blocks.number(store) == blocks.number(op):
                return Range(store.start, end)
            if blocks.starts:
                return _ALWAYS
            if region is home:
                break
        return Range(_ALWAYS.start, end)

    def _only_accumulates(self, entry: Op, inside: list[Access]) -> bool:
        """Then one thread gets the same result if it starts from the variable's own value."""
        steps = _STEPS.get(self._operator(entry), frozenset())
        partial: list[SSAValue] = []
        stores: set[Node] = set()
        for op, mode in inside:
            node, effects = self._builder.node(op), effects_of(op)
            if op.name == REDUCTION and self._operator(op) == self._operator(entry):
                continue
            if op.name == "acc.atomic.update":
                partial += node.regions[0].arguments
            elif mode == Mode.READS and node.results:
                descriptors = set(self._accesses.views(node))
                partial += [value for value in node.results if value not in descriptors]
            elif Mode.READS not in mode and effects and effects.stored:
                stores.add(node)
            else:
                return False
        return self._flows_only_into(partial, steps, stores)

    def _flows_only_into(
        self, values: list[SSAValue], steps: frozenset[str], stores: set[Node]
    ) -> bool:
        reached: set[Node] = set()
        for value in values:
            for user in self._builder.users(value):
                is_subtracted = "sub" in user.name and value is user.uses[-1]
                if is_subtracted or not (user in stores or user.name in steps):
                    return False
                if user not in reached:
                    reached.add(user)
                    values += user.results
        return stores <= reached

    def _operator(self, entry: Op) -> str:
        recipe = self._index.symbols.resolve_attribute(entry, "recipe")
        model = self._index.model(recipe) if recipe else None
        given = model.attributes.get("reductionOperator") if model else None
        return given.value if given else ""


def _runs_once(op: Op) -> bool:
    """Whether its regions run at most once each time that it does."""
    effects = effects_of(op)
    return bool(op.parsed.traits & t.ACC or (effects and effects.condition and not effects.loop))
