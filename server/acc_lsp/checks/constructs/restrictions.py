"""Sizes and loop counts that LLVM accepts and OpenACC does not."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import SIZE_CLAUSES, gang_arguments
from acc_lsp.analysis.origins import meaning
from acc_lsp.analysis.regions import enclosing
from acc_lsp.checks.examples import ONE, construct, loop
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, acc_check
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.meanings import Role
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.syntax.tree import Op

KERNELS_SIZE: Final = Rule(
    "kernels-size",
    Severity.WARNING,
    "`acc.kernels` and a loop in it both size one level, or its `num_gangs` has several values.",
    """In `kernels`, a loop may size a level only if the construct does not. Only `parallel` has
    gangs in several dimensions.""",
    bad=ONE + construct("kernels num_gangs({%1 : i32})", loop("gang({num=%1 : i32})")),
    good=ONE + construct("kernels", loop("gang({num=%1 : i32})")),
    in_tests=False,
)
TOO_FEW_LOOPS: Final = Rule(
    "too-few-loops",
    Severity.WARNING,
    "`collapse` or `tile` counts more loops than there are.",
    "The loops are the op's own induction variables, and those of the loops nested in it.",
    bad=ONE + construct("parallel", loop("tile({%1 : i32, %1 : i32})")),
    good=ONE + construct("parallel", loop("tile({%1 : i32})")),
    in_tests=False,
)


@acc_check("kernels", reads=Reads.OWN_TEXT, only_warns=True)
def kernels_has_one_gang_dimension(op: Op, model: AccOp, _: Index) -> Findings:
    for entry in model.entries("num_gangs"):
        if len(entry.uses) > 1:
            yield KERNELS_SIZE.at(
                op, entry.uses[1].span, "`kernels` takes one value in `num_gangs`"
            )


@acc_check("loop", reads=Reads.ANCESTORS, only_warns=True)
def levels_are_sized_once(op: Op, model: AccOp, index: Index) -> Findings:
    compute = enclosing(op, t.COMPUTE)
    sizes = index.model(compute) if compute and compute.name == "acc.kernels" else None
    if compute is None or sizes is None:
        return
    for level, size in SIZE_CLAUSES.items():
        devices = {entry.device for entry in sizes.entries(size)}
        for entry in model.entries(level) if devices else ():
            uses = gang_arguments([entry], "Num") if level == "gang" else entry.uses
            if uses and (
                entry.device == NO_DEVICE or not devices.isdisjoint((entry.device, NO_DEVICE))
            ):
                yield KERNELS_SIZE.at(
                    op,
                    uses[0].span,
                    f"this `{level}` has a size, but its `kernels` already has `{size}`",
                    Related(compute, sizes.place_of(size), "given here"),
                )


@acc_check("loop", only_warns=True)
def there_are_enough_loops(op: Op, model: AccOp, index: Index) -> Findings:
    own = len(model.uses("lowerbound"))
    counts = [
        ("collapse", entry.value.integer or 0) for entry in model.entries("collapse") if entry.value
    ]
    counts += [("tile", len(entry.uses)) for entry in model.entries("tile")]
    for keyword, count in counts:
        # An op with no induction variable holds its loops in any form.
        if 0 < own < count and not any(_may_loop(inner, index) for inner in op.descendants()):
            there = "is only 1" if own == 1 else f"are only {own}"
            message = f"`{keyword}` needs {count} nested loops, but there {there}"
            yield TOO_FEW_LOOPS.at(op, model.place_of(keyword), message)


def _may_loop(op: Op, index: Index) -> bool:
    is_branch = bool(op.parsed.successors)
    return (
        is_branch or op.parsed.broken or bool(op.regions and meaning(op, index).role is not Role.IF)
    )
