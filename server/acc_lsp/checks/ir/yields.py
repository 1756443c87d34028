"""LLVM's checks of the values that leave an acc construct's region."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, acc_check, op_error
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.verifying import edge_message
from acc_lsp.syntax.parsed import Span, Use
from acc_lsp.syntax.tree import Op

_N: Final = "%n = arith.constant 1 : i32\n"

YIELD: Final = Rule(
    "yield-mismatch",
    Severity.ERROR,
    "The values that a region yields do not fit its op's results or its next iteration.",
    """`acc.parallel` and `acc.serial` have no results. Only an `unstructured` loop can have any,
    since another loop may run again, or not at all.""",
    bad=_N + "acc.serial {\n  acc.yield %n : i32\n}\n",
    good=_N + "acc.serial {\n  acc.yield\n}\n",
)


def _edge(owner: Op, source: str, target: str, problem: str, release: str) -> str:
    return op_error(owner, edge_message(owner.name, source, target, problem, release))


def _counts(given: int, needed: int) -> str:
    return f"region branch point has {given} operands, but region successor needs {needed} inputs"


def _repeats(op: Op, model: AccOp) -> bool:
    return op.name == "acc.loop" and "unstructured" not in model.attributes


@acc_check("loop", reads=Reads.OWN_TEXT)
def structured_loop_has_no_results(op: Op, model: AccOp, index: Index) -> Findings:
    results = op.parsed.result_types
    if results and _repeats(op, model):
        message = _edge(op, "parent", "parent", _counts(0, len(results)), index.release)
        yield YIELD.at(
            op, model.name_span, message, detail=": only an `unstructured` loop has results"
        )


@acc_check("parallel", "serial", "loop")
def yields_fit_results(op: Op, model: AccOp, index: Index) -> Findings:
    results, repeats = op.parsed.result_types or (), _repeats(op, model)
    if results and repeats:
        return
    region = op.regions[0]
    labels = index.blocks(region).starts if region in index.labels else []
    for end in [label.sibling(-1) for label in labels] + region.ops[-1:]:
        if end and end.name in ("acc.yield", "acc.terminator") and end.parsed.model:
            for span, problem in _mismatches(end.parsed.uses, results, index):
                source, target = f"Operation {end.name}", "Region #0" if repeats else "parent"
                related = Related(
                    end, span or end.parsed.name_span, "region branch point", is_llvms=True
                )
                yield YIELD.at(
                    op, model.name_span, _edge(op, source, target, problem, index.release), related
                )


def _mismatches(
    uses: list[Use], results: tuple[str, ...], index: Index
) -> Iterator[tuple[Span | None, str]]:
    if len(uses) != len(results):
        yield None, _counts(len(uses), len(results))
        return
    for number, (use, wanted) in enumerate(zip(uses, results, strict=True)):
        if index.aliases.differ(use.type, wanted):
            given = f"successor operand type #{number} '{use.type}'"
            yield use.span, f"{given} should match successor input type #{number} '{wanted}'"
