"""What the data-flow analysis knows of one function, in the user's terms."""

from typing import NamedTuple

from acc_lsp.analysis.flow.functions import flow_of
from acc_lsp.analysis.flow.reading import Reading
from acc_lsp.analysis.flow.results import Event
from acc_lsp.analysis.flow.state import Side, Unit
from acc_lsp.analysis.flow.steps import Clause, Home
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import MODE_CLAUSES, in_force, level_name, loop_levels, routine_level
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.routines import routines_of
from acc_lsp.analysis.sides import where_called
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.syntax.tree import Op


class Moment(NamedTuple):
    order: int
    """Among those of all the function's variables."""
    op: Op
    text: str
    event: Event
    fault: str | None
    """A rule's code."""
    other: Op | None
    """The op whose line the text gives."""


class Timeline(NamedTuple):
    name: str
    definition: Op
    argument: int | None
    """Its position, if it is one of the function's arguments or a component of one."""
    moments: list[Moment]


class Use(NamedTuple):
    """How a construct gets a variable."""

    name: str
    clause: str
    is_implicit: bool
    why: str
    effects: list[Moment]
    """What the clause does there, on entry and on exit."""


class LoopLevels(NamedTuple):
    op: Op
    levels: list[str]
    mode: str


class DeviceCall(NamedTuple):
    op: Op
    callee: str
    routine: str | None


class Explanation(NamedTuple):
    function: Op
    timelines: list[Timeline]
    constructs: dict[Op, list[Use]]
    loops: list[LoopLevels]
    calls: list[DeviceCall]


def explain(function: Op, index: Index, *, has_calls: bool = True) -> Explanation | None:
    """None where a mistake hides what the function does. Its calls need the whole call graph."""
    flow = flow_of(function, index, keeps_events=True)
    if flow is None:
        return None
    reading, (faults, events) = flow
    codes = {(fault.site, fault.variable): fault.kind.value for fault in reversed(faults)}
    timelines = _timelines(reading, events, codes)
    calls = [
        DeviceCall(
            site.op, site.call.path[-1], level_of(site.callee, index) if site.callee else None
        )
        for site in (index.calls.made_by(function) if has_calls else ())
        if where_called(site, index).is_on_device
    ]
    loops = [found for op in function.descendants() if (found := levels_of(op, index))]
    return Explanation(function, timelines, _constructs(reading, timelines, index), loops, calls)


def level_of(function: Op, index: Index) -> str | None:
    """That of its routine."""
    for routine in routines_of(function, index):
        if model := index.model(routine):
            return level_name(routine_level(model, NO_DEVICE) or "seq")
    return None


def levels_of(op: Op, index: Index) -> LoopLevels | None:
    model = index.model(op) if op.parsed.name == "acc.loop" else None
    if model is None:
        return None
    mode = next(iter(in_force(model, MODE_CLAUSES, NO_DEVICE)), "auto").rstrip("_")
    return LoopLevels(op, [level_name(one) for one in loop_levels(op, model, NO_DEVICE)], mode)


def _timelines(
    reading: Reading, events: list[tuple[Unit, Event]], codes: dict[tuple[int, str], str]
) -> list[Timeline]:
    """Of the variables that the device has to do with."""
    sites, variables = reading.sites, reading.trace.variables
    wanted = {
        unit for unit, event in events if event.side is Side.DEVICE or event.kind == "to-host"
    }
    found: dict[Unit, Timeline] = {}
    order, site = 0, None
    seen: set[tuple[Unit, int, str]] = set()
    for unit, event in events:
        if unit not in wanted or (unit, event.site, event.text) in seen:
            continue
        seen.add((unit, event.site, event.text))
        if unit not in found:
            key = variables[unit.made[1]].key if unit.home is Home.ARGUMENT else None
            found[unit] = Timeline(
                unit.name, sites[unit.site], key if isinstance(key, int) else None, []
            )
        moments = found[unit].moments
        # The events of one op line up, as far as each variable's own order allows.
        if event.site != site or (moments and moments[-1].order == order):
            order, site = order + 1, event.site
        text = event.text if event.other is None else event.text.format(sites[event.other].line + 1)
        code = codes.get((event.site, unit.name))
        other = None if event.other is None else sites[event.other]
        moments.append(Moment(order, sites[event.site], text, event, code, other))
    return list(found.values())


def _constructs(reading: Reading, timelines: list[Timeline], index: Index) -> dict[Op, list[Use]]:
    at: dict[Op, list[tuple[str, Moment]]] = {}
    for timeline in timelines:
        for moment in timeline.moments:
            at.setdefault(moment.op, []).append((timeline.name, moment))
    constructs = {
        op: [_use(clause, op, reading, at, index) for clause in clauses]
        for op, clauses in sorted(reading.clauses.items(), key=lambda item: item[0].start)
    }
    listed = {op: {use.name.partition("(")[0] for use in uses} for op, uses in constructs.items()}
    for op, moments in at.items():
        construct = enclosing(op, t.COMPUTE)
        for name, moment in moments:
            if (
                construct in listed
                and name not in listed[construct]
                and moment.event.side is Side.DEVICE
            ):
                listed[construct].add(name)
                why = "mapped elsewhere" if moment.event.is_mapped else "nothing here maps it"
                constructs[construct].append(Use(name, "none", True, why, []))
    return constructs


def _use(
    clause: Clause,
    construct: Op,
    reading: Reading,
    at: dict[Op, list[tuple[str, Moment]]],
    index: Index,
) -> Use:
    place, op = clause.place, reading.sites[clause.site]
    own = [reading.trace.variables[place.variable].name or "?", *place.path]
    unit = "%".join(own).replace("*", "")
    name = "%".join([unit, *place.part.fields])
    ops = [op]
    if op is not construct:
        given = op.parsed.attributes.get("name")
        name = (given and op.string(given.span)) or name
        ops += [user for user in index.users(op) if user.parsed.traits & t.DATA_EXIT]
    effects = [moment for one in ops for whose, moment in at.get(one, ()) if whose == unit]
    why = clause.why or ("the compiler has added it" if clause.is_implicit else "")
    if clause.is_implicit and clause.word == "private":
        why = "it is a loop's index"
    return Use(name, clause.word, clause.is_implicit, why, effects)
