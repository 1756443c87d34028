"""`acc-implicit-data`: writes out the data clauses that compute constructs leave implied."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.implicit_data import Implicit, implicit_clauses
from acc_lsp.analysis.regions import enclosing
from acc_lsp.dialect import traits as t
from acc_lsp.passes.base import Offer, Option, Pass, Steps, Unit, by_function
from acc_lsp.passes.implicit_data.clauses import write_clauses
from acc_lsp.passes.implicit_data.recipes import Recipes
from acc_lsp.syntax.tree import Op

_CONSTRUCTS: Final = ("acc.parallel", "acc.serial", "acc.kernels")
_REDUCTION_COPY: Final = Option(
    "enable-implicit-reduction-copy",
    "true",
    "copy a scalar that only reductions use, and do not make it firstprivate",
    ("false", "true"),
)


def _constructs(unit: Unit) -> Iterator[Op]:
    return (op for name in _CONSTRUCTS for op in unit.index.each_named(name) if unit.covers(op))


def _implied(unit: Unit, construct: Op) -> list[Implicit]:
    reduction_copy = unit.options[_REDUCTION_COPY.name] == "true"
    return implicit_clauses(construct, unit.index, reduction_copy=reduction_copy)


def _edits(unit: Unit, scope: Op | None) -> Steps:
    recipes = Recipes(unit)
    for constructs in by_function([scope] if scope else _constructs(unit)):
        builder = unit.builder()
        # An inner construct goes first, so that the outer one maps what its clauses name.
        for construct in sorted(constructs, key=lambda op: op.extent.end):
            if implied := _implied(unit, construct):
                write_clauses(builder, unit.index, construct, implied, recipes)
        yield builder.commit()
    yield recipes.commit()


def _offer(unit: Unit, op: Op) -> Offer | None:
    construct = op if op.parsed.traits & t.COMPUTE else None
    if op.parsed.traits & t.ACC and "combined" in op.parsed.attributes:
        construct = construct or enclosing(op, t.COMPUTE)
    if construct is None or not _implied(unit, construct):
        return None
    return Offer("Write out the implicit data clauses", construct)


IMPLICIT_DATA: Final = Pass(
    "acc-implicit-data",
    "Write out the implicit data clauses of every compute construct",
    _edits,
    lambda unit: unit.search(__name__, _CONSTRUCTS, lambda op: _implied(unit, op)),
    _offer,
    lambda op: op.parsed.traits & (t.COMPUTE | t.DATA_ENTRY) or op.name == "acc.data",
    (_REDUCTION_COPY,),
)
