"""Reductions that LLVM accepts and OpenACC does not."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import LEVELS_OR_SEQ, in_force, named_devices
from acc_lsp.analysis.origins import origin_of
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.checks.examples import ONE, construct, loop
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, acc_check
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.model import AccOp
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op

_SCALAR: Final = "memref<f32>"
_OPERANDS: Final = "reductionOperands"


def _recipe(operator: str) -> str:
    return (
        f"acc.reduction.recipe @{operator} : {_SCALAR} reduction_operator <{operator}> init {{\n"
        f"^bb0(%x: {_SCALAR}):\n  acc.yield %x : {_SCALAR}\n}} combiner {{\n"
        f"^bb0(%x: {_SCALAR}, %y: {_SCALAR}):\n  acc.yield %x : {_SCALAR}\n}}\n"
    )


def _reduction(name: str, variable: str, operator: str) -> str:
    operands = f"varPtr(%{variable} : {_SCALAR}) recipe(@{operator})"
    return f"%{name} = acc.reduction {operands} -> {_SCALAR}\n"


def _example(operator: str, clauses: str = "", inner: str = "") -> str:
    body = _reduction("t", "r", inner) + loop(f"vector reduction(%t : {_SCALAR})") if inner else ""
    return (
        "".join(map(_recipe, dict.fromkeys(filter(None, (operator, inner)))))
        + f"{ONE}%s = memref.alloc() : {_SCALAR}\n"
        + _reduction("r", "s", operator)
        + construct(f"parallel {clauses}reduction(%r : {_SCALAR})", body)
    )


GANG_REDUCTION: Final = Rule(
    "gang-reduction",
    Severity.WARNING,
    "A reduction across gangs stands where OpenACC forbids it.",
    """It may not be on a `gang` loop outside any compute construct, or under a `num_gangs` of
    several dimensions.""",
    bad=_example("add", "num_gangs({%1 : i32, %1 : i32}) "),
    good=_example("add", "num_gangs({%1 : i32}) "),
    in_tests=False,
)
OPERATOR: Final = Rule(
    "reduction-operator",
    Severity.WARNING,
    "A reduction's operator does not fit its variable, or differs from that of one around it.",
    """The bitwise operators take integers. Nested reductions of one variable must all have one
    operator.""",
    bad=_example("add", inner="mul"),
    good=_example("add", inner="add"),
    in_tests=False,
)

_BITWISE: Final = ("iand", "ior", "xor")


class _Reduction(NamedTuple):
    use: Use
    entry: Op
    variable: Value | None
    operator: str


def _reductions(op: Op, index: Index) -> Iterator[_Reduction]:
    model = index.model(op)
    for use in model.uses(_OPERANDS) if model else ():
        value = resolve(op, use)
        entry = value.op if value and value.op.name == "acc.reduction" else None
        if entry and entry.parsed.references and entry.parsed.uses:
            index.watchers.note(entry)
            recipe = index.symbols.resolve(entry, entry.parsed.references[0])
            given = recipe and recipe.parsed.attributes.get("reductionOperator")
            if given:
                yield _Reduction(use, entry, resolve(entry, entry.parsed.uses[0]), given.value)


@acc_check("parallel", "loop", reads=Reads.ANCESTORS, only_warns=True)
def gang_reductions_can_finish(op: Op, model: AccOp, index: Index) -> Findings:
    if not model.uses(_OPERANDS):
        return
    place, compute = model.place_of("reduction"), op
    if op.name == "acc.loop":
        if not any("gang" in in_force(model, LEVELS_OR_SEQ, one) for one in named_devices(model)):
            return
        around = enclosing(op, t.COMPUTE)
        if around is None:
            function = enclosing(op, t.FUNCTION)
            if function and "acc.routine_info" in function.parsed.attributes:
                yield GANG_REDUCTION.at(
                    op, place, "a `gang` loop in a routine cannot have a `reduction`"
                )
            return
        compute = around
    sizes = index.model(compute) if compute.name == "acc.parallel" else None
    if sizes and (compute is op or not sizes.uses(_OPERANDS)):
        if any(len(entry.uses) > 1 for entry in sizes.entries("num_gangs")):
            yield GANG_REDUCTION.at(
                op,
                place,
                "a `reduction` across gangs needs a `num_gangs` of one dimension",
                Related(compute, sizes.place_of("num_gangs"), "this has several"),
            )


@acc_check("parallel", "serial", "kernels", "loop", reads=Reads.ANCESTORS, only_warns=True)
def operators_fit(op: Op, model: AccOp, index: Index) -> Findings:
    if not model.uses(_OPERANDS):
        return
    outer = [one for owner in op.ancestors() for one in _reductions(owner, index)]
    for own in _reductions(op, index):
        element = types.parse(index.aliases.expand_type(own.use.type or "index"))
        while element.element:
            element = element.element
        if own.operator in _BITWISE and element.is_float:
            message = f"`{own.operator}` takes integers, but this reduces `{element}`"
            yield OPERATOR.at(op, own.use.span, message)
        path = origin_of(own.variable, index).path if outer else []
        nearest = next((one for one in outer if _is_same(own, one, path)), None)
        if nearest and nearest.operator != own.operator:
            yield OPERATOR.at(
                op,
                own.use.span,
                f"this reduces with `{own.operator}` inside a reduction with `{nearest.operator}`",
                Related(nearest.entry, nearest.entry.parsed.name_span, "the outer reduction"),
            )


def _is_same(inner: _Reduction, outer: _Reduction, path: list[Op]) -> bool:
    """`path` has the ops that made the inner one's variable."""
    if inner.variable and inner.variable == outer.variable:
        return True
    entries = [op for op in path if op.parsed.traits & t.DATA_ENTRY]
    return entries[:1] == [outer.entry] and inner.use.type == outer.use.type
