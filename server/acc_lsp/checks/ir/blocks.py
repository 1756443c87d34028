"""MLIR's rules for block labels."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.ir.reading import SYNTAX
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, check
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tree import Op

_GOOD: Final = "func.func @f() {\n  cf.br ^done\n^done:\n  return\n}\n"

UNDEFINED: Final = Rule(
    "undefined-block",
    Severity.ERROR,
    "A branch names a block that it cannot go to.",
    "The block must be in the branch's own region, and must not be that region's first.",
    bad="func.func @f() {\n  cf.br ^done\n}\n",
    good=_GOOD,
)
REDEFINED: Final = Rule(
    "redefined-block",
    Severity.ERROR,
    "Two blocks of one region have the same label.",
    "Blocks of different regions may share one.",
    bad="func.func @f() {\n  cf.br ^done\n^done:\n  return\n^done:\n  return\n}\n",
    good=_GOOD,
)
ARGUMENTS: Final = Rule(
    "branch-mismatch",
    Severity.ERROR,
    "A `cf.br` or `cf.cond_br` does not pass the values that its target takes.",
    "It must give one value of the right type for each of the block's arguments.",
    bad="func.func @f() {\n  cf.br ^done\n^done(%n: i32):\n  return\n}\n",
    good=_GOOD,
)


@check(when=lambda parsed: parsed.successors and not parsed.broken)
def successors_exist(op: Op, index: Index) -> Findings:
    blocks = index.blocks(op.region)
    for number, span in enumerate(op.parsed.successors):
        name = op.text(span)
        label = blocks.by_name.get(name)
        if label is None:
            message = f"reference to an undefined block '{name}'"
            yield UNDEFINED.at(op, span, message, cause=(op.region, name))
        elif label is op.region.ops[0] and op.parent and not op.parent.parsed.arguments:
            related = Related(label, label.parsed.name_span, "the entry block")
            yield UNDEFINED.at(op, span, "entry block of region may not have predecessors", related)
        elif (label.parsed.arguments or op.parsed.uses) and op.name in ("cf.br", "cf.cond_br"):
            for problem in _argument_problems(op, number, label, index):
                related = Related(label, label.parsed.name_span, "the target")
                yield ARGUMENTS.at(op, span, problem, related)


def _argument_problems(op: Op, number: int, label: Op, index: Index) -> Iterator[str]:
    parsed, wanted = op.parsed, label.parsed.arguments
    if label.parsed.broken or (parsed.generic and op.name != "cf.br"):
        return
    start, end = [*parsed.successors, parsed.span][number : number + 2]
    given = [use for use in parsed.uses if parsed.generic or start.end <= use.span.start < end.end]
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
        yield SYNTAX.at(label, span, "expected operation name in quotes: a block needs a region")
    elif label.symbol == "^":
        yield SYNTAX.at(label, span, "invalid block name")
    elif first is not label:
        related = Related(first, first.parsed.name_span, "previously defined here")
        yield REDEFINED.at(label, span, f"redefinition of block '{label.symbol}'", related)
    elif owner.parsed.arguments and owner.regions[0].ops[:1] == [label]:
        yield SYNTAX.at(label, span, "invalid block name in region with named arguments")
