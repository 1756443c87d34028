"""MLIR's rules for block labels."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.ir.reading import SYNTAX
from acc_lsp.checks.rule import Findings, Phase, Reads, Related, Rule, Severity, check
from acc_lsp.dialect.model import op_model
from acc_lsp.syntax.parsed import LABEL, Use
from acc_lsp.syntax.tree import Op

_GOOD: Final = "func.func @f() {\n  cf.br ^done\n^done:\n  return\n}\n"

UNDEFINED: Final = Rule(
    "undefined-block",
    Severity.ERROR,
    "A branch names a block that it cannot go to.",
    "The block must be in the branch's own region, and must not be that region's first.",
    bad="func.func @f() {\n  cf.br ^done\n}\n",
    good=_GOOD,
    phase=Phase.END_OF_PARSING,
    blocks_passes=True,
)
REDEFINED: Final = Rule(
    "redefined-block",
    Severity.ERROR,
    "Two blocks of one region have the same label.",
    "Blocks of different regions may share one.",
    bad="func.func @f() {\n  cf.br ^done\n^done:\n  return\n^done:\n  return\n}\n",
    good=_GOOD,
    phase=Phase.PARSING,
    blocks_passes=True,
)
ARGUMENTS: Final = Rule(
    "branch-mismatch",
    Severity.ERROR,
    "A branch does not pass the values that its target takes.",
    "It must give one value of the right type for each of the block's arguments.",
    bad="func.func @f() {\n  cf.br ^done\n^done(%n: i32):\n  return\n}\n",
    good=_GOOD,
)


@check(when=lambda parsed: parsed.successors and not parsed.broken)
def successors_exist(op: Op, index: Index) -> Findings:
    blocks, model = index.blocks(op.region), op_model(op.parsed)
    passed = model.successor_operands() if model and model.is_sound else []
    # The row's order is LLVM's, which the text need not follow.
    in_order = (
        [one for name in model.spec.successors for one in model.successors.get(name, ())]
        if model
        else op.parsed.successors
    )
    for number, span in enumerate(in_order):
        name = op.text(span)
        label = blocks.by_name.get(name)
        if label is None:
            message = "reference to an undefined block"
            yield UNDEFINED.at(op, span, message, cause=(op.region, name), detail=f" '{name}'")
        elif label is op.region.ops[0] and op.parent and not op.parent.parsed.arguments:
            related = Related(label, label.parsed.name_span, "the entry block")
            yield UNDEFINED.at(op, span, "entry block of region may not have predecessors", related)
        elif number < len(passed) and (label.parsed.arguments or passed[number]):
            for problem in _argument_problems(passed[number], number, label, index):
                related = Related(label, label.parsed.name_span, "the target")
                yield ARGUMENTS.at(op, span, problem, related)


def _argument_problems(given: list[Use], number: int, label: Op, index: Index) -> Iterator[str]:
    wanted = label.parsed.arguments
    if label.parsed.broken:
        return
    if len(given) != len(wanted):
        target = f"target block has {len(wanted)}"
        yield f"branch has {len(given)} operands for successor #{number}, but {target}"
        return
    for place, (use, argument) in enumerate(zip(given, wanted, strict=True)):
        if index.aliases.differ(use.type, argument.types[0]):
            yield f"type mismatch for bb argument #{place} of successor #{number}"


@check(LABEL, when=lambda parsed: not parsed.broken, reads=Reads.ANCESTORS)
def label_is_allowed(label: Op, index: Index) -> Findings:
    span, owner = label.parsed.name_span, label.parent
    first = index.blocks(label.region).by_name[label.symbol]
    if owner is None:
        yield SYNTAX.at(
            label, span, "expected operation name in quotes", detail=": a block needs a region"
        )
    elif label.symbol == "^":
        yield SYNTAX.at(label, span, "invalid block name")
    elif first is not label:
        related = Related(first, first.parsed.name_span, "previously defined here")
        yield REDEFINED.at(label, span, f"redefinition of block '{label.symbol}'", related)
    elif owner.parsed.arguments and label in [
        first
        for region in owner.regions[owner.parsed.argument_region :][:1]
        for first in region.ops[:1]
    ]:
        yield SYNTAX.at(label, span, "invalid block name in region with named arguments")
