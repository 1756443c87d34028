"""`acc-legalize-serial`: `acc.serial` becomes `acc.parallel` with one gang, worker and lane."""

from typing import Final

from acc_lsp.analysis.regions import enclosing, function_around
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.dialect.registry import op_specs
from acc_lsp.dialect.tables.acc.attributes import device_list
from acc_lsp.passes.base import ANY_FUNCTION, Offer, Pass, Steps, Unit, by_function
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Builder
from acc_lsp.syntax.tree import Op

_SERIAL: Final = "acc.serial"


def _edits(unit: Unit, scope: Op | None) -> Steps:
    for serials in by_function([scope] if scope else _in_functions(unit)):
        builder = unit.builder()
        for serial in serials:
            _legalize(builder, serial)
        yield builder.commit()


def _legalize(builder: Builder, serial: Op) -> None:
    one = standard.constant(builder.before(serial), 1, "i32")
    node, inherent = builder.edit(serial), op_specs(_SERIAL)[0].attributes
    node.name = "acc.parallel"
    # As in LLVM, what is not a clause does not pass to the new op.
    node.attributes = {name: text for name, text in node.attributes.items() if name in inherent}
    node.attributes["numGangsSegments"] = "array<i32: 1>"
    for size in ("numGangs", "numWorkers", "vectorLength"):
        node.operands[size] = [one]
        node.attributes[f"{size}DeviceType"] = device_list([NO_DEVICE])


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
    lambda unit: unit.search(_SERIAL, [_SERIAL], function_around),
    _offer,
    lambda op: op.name == _SERIAL,
    runs_on=ANY_FUNCTION,
)
