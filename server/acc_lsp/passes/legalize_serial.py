"""`acc-legalize-serial`: `acc.serial` becomes `acc.parallel` with one gang, worker and lane."""

from typing import Final

from acc_lsp.analysis.regions import enclosing
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.model import SEGMENT_SIZES_KEYS, AccOp
from acc_lsp.passes.base import (
    ANY_FUNCTION,
    Offer,
    Pass,
    Steps,
    Unit,
    body_around,
    function_around,
    readable_model,
)
from acc_lsp.rewrite.attributes import append_entry, keep_entries
from acc_lsp.rewrite.comments import keeping_comments
from acc_lsp.rewrite.generic import add_operands
from acc_lsp.rewrite.layout import insert_above, insert_at, merged, replace
from acc_lsp.rewrite.names import FreshNames
from acc_lsp.rewrite.writer import Writer
from acc_lsp.syntax.tree import Op, Region, in_text_order
from acc_lsp.text.positions import TextEdit

_SERIAL: Final = "acc.serial"
_PARALLEL: Final = "acc.parallel"
_SIZES: Final = ("numGangs", "numWorkers", "vectorLength")


def _edits(unit: Unit, scope: Op | None) -> Steps:
    edits: list[TextEdit] = []
    names: dict[Region, FreshNames] = {}
    for serial in [scope] if scope else in_text_order(_in_functions(unit)):
        home = body_around(serial, unit.index)
        if home not in names:
            names[home] = FreshNames(home)
        one, parsed = names[home].like("c1_i32"), serial.parsed
        model = readable_model(serial, unit.index)
        constant = Writer(parsed.generic).constant(one, 1, "i32")
        edits.append(insert_above(unit.buffer, serial, [constant]))
        edits.append(
            replace(serial, parsed.name_span, f'"{_PARALLEL}"' if parsed.generic else _PARALLEL)
        )
        edits += (_generic_sizes if parsed.generic else _custom_sizes)(serial, model, one)
        if parsed.dictionary:  # As in LLVM, what is not a clause does not pass to the new op.
            clauses = {*model.spec.attributes, *SEGMENT_SIZES_KEYS}
            edits += keep_entries(unit.buffer, serial, parsed.dictionary, clauses)
    yield keeping_comments(unit.buffer, merged(edits))


def _custom_sizes(serial: Op, model: AccOp, one: str) -> list[TextEdit]:
    body = serial.parsed.regions[0].start
    ends = [span.end for _, span in model.clauses if span.end <= body]
    sizes = f" num_gangs({{{one} : i32}}) num_workers({one} : i32) vector_length({one} : i32)"
    return [insert_at(serial, max([serial.parsed.name_span.end, *ends]), sizes)]


def _generic_sizes(serial: Op, model: AccOp, one: str) -> list[TextEdit]:
    parsed = serial.parsed
    parallel = AccOp(ACC_OPS[_PARALLEL][0], parsed)
    parallel.operands |= model.operands
    entries = [f"{size}DeviceType = [#acc.device_type<none>]" for size in _SIZES]
    entries.insert(1, "numGangsSegments = array<i32: 1>")
    holders = filter(None, (parsed.properties, parsed.dictionary))
    holder = next(one for one in holders if not one.entries.keys().isdisjoint(SEGMENT_SIZES_KEYS))
    edits = add_operands(serial, parallel, {size: [(one, "i32")] for size in _SIZES})
    return [*edits, append_entry(serial, holder, ", ".join(entries))]


def _in_functions(unit: Unit) -> list[Op]:
    return [op for op in unit.index.ops_named[_SERIAL] if function_around(op) and unit.covers(op)]


def _offer(_: Unit, op: Op) -> Offer | None:
    construct = op if op.parsed.traits & t.COMPUTE else enclosing(op, t.COMPUTE)
    if construct is None or construct.name != _SERIAL:
        return None
    return Offer("Turn this acc.serial into an acc.parallel", construct)


LEGALIZE_SERIAL: Final = Pass(
    "acc-legalize-serial",
    "Turn every acc.serial into an acc.parallel",
    _edits,
    lambda unit: map(function_around, unit.index.ops_named[_SERIAL]),
    _offer,
    lambda op: op.name == _SERIAL,
    runs_on=ANY_FUNCTION,
)
