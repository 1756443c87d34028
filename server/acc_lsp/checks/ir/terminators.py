"""MLIR's rules for terminators and for the number of blocks."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_types
from acc_lsp.checks.ir.reading import OP_STRUCTURE
from acc_lsp.checks.rule import (
    Finding,
    Findings,
    Fix,
    Reads,
    Related,
    Rule,
    Severity,
    acc_check,
    check,
    op_error,
)
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import AccOp, model_of
from acc_lsp.dialect.other_ops import PARENTS, may_end_block
from acc_lsp.dialect.releases import V22
from acc_lsp.rewrite.layout import insert_after, insert_at, replace
from acc_lsp.syntax.parsed import LABEL, Span
from acc_lsp.syntax.tree import Op, Region
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

MISSING: Final = Rule(
    "missing-terminator",
    Severity.ERROR,
    "A block does not end with a terminator.",
    """`acc.parallel`, `acc.serial` and `acc.loop` end with `acc.yield`; `acc.kernels`, `acc.data`
    and `acc.host_data` with `acc.terminator`; a function with `return` or a branch.""",
    bad="acc.serial {\n  %0 = arith.constant 1 : i32\n}\n",
    good="acc.serial {\n  %0 = arith.constant 1 : i32\n  acc.yield\n}\n",
)
MISPLACED: Final = Rule(
    "misplaced-terminator",
    Severity.ERROR,
    "A terminator is not last in its block, or ends an op that it cannot end.",
    "Nothing can follow a terminator but a label or the end of the region.",
    bad="acc.kernels {\n  acc.yield\n}\n",
    good="acc.kernels {\n  acc.terminator\n}\n",
)

_PARENTS_IN_22: Final = 7
_YIELDING: Final = {name for name in PARENTS["acc.yield"] if not name.endswith(".recipe")}


def _plain_terminator(owner: Op, region: Region) -> str | None:
    """What ends a region that gives no values."""
    parsed, model = owner.parsed, model_of(owner.parsed)
    if owner.name == "func.func":
        return "func.return" if parsed.signature and not parsed.signature.results else None
    if model is None or parsed.result_types:
        return None
    if model.spec.regions[owner.regions.index(region)].keyword in ("init", "combiner"):
        return None
    return "acc.yield" if owner.name in _YIELDING else "acc.terminator"


def _add_end(owner: Op, last: Op | None) -> list[Fix]:
    region = last.region if last else owner.regions[0]
    name = _plain_terminator(owner, region)
    if name is None:
        return []
    text = f'"{name}"() : () -> ()' if owner.parsed.generic else name.removeprefix("func.")

    def edits(buffer: Buffer) -> list[TextEdit]:
        if last:
            return [insert_after(buffer, last, [f"  {text}" if last.name == LABEL else text])]
        brace = owner.parsed.regions[0].start + 1
        return [
            insert_at(owner, brace, f"{buffer.newline}{buffer.indentation(owner.line)}  {text}")
        ]

    # Before another block, a branch may have been meant.
    return [Fix(f"End the block with `{name}`", edits, not last or last.sibling(1) is None)]


def _swap(op: Op) -> list[Fix]:
    name = _plain_terminator(op.parent, op.region) if op.parent else None
    if name is None or op.parsed.uses:
        return []
    text = f'"{name}"' if op.parsed.generic else name
    return [Fix(f"Change to `{name}`", lambda _: [replace(op, op.parsed.name_span, text)], True)]


def _block_end(owner: Op, last: Op | None, place: Op) -> Iterator[Finding]:
    """`last` is the block's last node, and `place` the op or label being checked."""
    if last is None or last.name == LABEL:
        blamed = last or place
        message = "empty block: expect at least a terminator"
        yield MISSING.at(blamed, blamed.parsed.name_span, message, fixes=_add_end(owner, last))
    elif not (may_end_block(last.name, last.parsed.traits) or last.parsed.broken):
        before = last.sibling(-1)
        if before and before.parsed.traits & t.TERMINATOR:
            return  # The mistake is what follows the terminator, which is reported there.
        related = Related(owner, owner.parsed.name_span, "in a region of this op")
        message = f"block with no terminator, has '{last.name}' last"
        yield MISSING.at(last, last.parsed.name_span, message, related, fixes=_add_end(owner, last))


@check(when=lambda parsed: parsed.traits & t.NEEDS_TERMINATOR and not parsed.broken)
def last_block_is_terminated(op: Op, _: Index) -> Findings:
    for number, region in enumerate(op.regions):
        if region.ops or (number == 0 and op.parsed.arguments):
            yield from _block_end(op, region.ops[-1] if region.ops else None, op)


@check(LABEL, reads=Reads.ANCESTORS)
def earlier_block_is_terminated(label: Op, _: Index) -> Findings:
    owner, last = label.parent, label.sibling(-1)
    if owner and last and owner.parsed.traits & t.NEEDS_TERMINATOR and not label.parsed.broken:
        yield from _block_end(owner, last, label)


@check(
    when=lambda parsed: parsed.traits & t.TERMINATOR and not parsed.broken, reads=Reads.ANCESTORS
)
def terminator_is_in_place(op: Op, index: Index) -> Findings:
    span, owner, following = op.parsed.name_span, op.parent, op.sibling(1)
    parents = PARENTS.get(op.name, ())
    if op.name == "acc.yield" and index.release == V22:
        parents = parents[:_PARENTS_IN_22]
    if following and following.name != LABEL and not following.parsed.broken:
        if following.parsed.name[:1].isalpha():
            related = Related(following, following.parsed.name_span, "this follows it")
            message = op_error(op, "must be the last operation in the parent block")
            yield MISPLACED.at(op, span, message, related)
    elif parents and not (owner and (owner.name in PARENTS[op.name] or owner.parsed.broken)):
        wanted = f"to be one of '{', '.join(parents)}'" if len(parents) > 1 else f"'{parents[0]}'"
        yield MISPLACED.at(op, span, op_error(op, f"expects parent op {wanted}"), fixes=_swap(op))


@acc_check(when=lambda parsed: parsed.regions and not parsed.traits & t.NEEDS_TERMINATOR)
def single_block_region(op: Op, model: AccOp, index: Index) -> Findings:
    region, wanted = op.regions[0], model.spec.implicit_terminator
    brace = Span(op.parsed.regions[0].start, op.parsed.regions[0].start + 1)
    labels = index.blocks(region).starts
    if labels:
        message = op_error(op, "expects region #0 to have 0 or 1 blocks")
        yield OP_STRUCTURE.at(
            op, brace, message, Related(labels[0], labels[0].parsed.name_span, "a second block")
        )
    elif not region.ops:
        if op.parsed.generic and op.name != "acc.predicate_region":
            message = "region #0 ('region') failed to verify constraint: region with 1 blocks"
            yield OP_STRUCTURE.at(op, brace, op_error(op, message))
    elif wanted and (last := region.ops[-1]).name != wanted and not last.parsed.broken:
        if op.name not in PARENTS.get(last.name, (op.name,)):
            return  # It is reported on the terminator.
        # The custom form supplies the terminator, unless the block ends with another.
        if last.parsed.traits & t.TERMINATOR or op.parsed.generic:
            message = op_error(op, f"expects regions to end with '{wanted}', found '{last.name}'")
            if last.name == LABEL:
                message = op_error(op, "expects a non-empty block")
            implied = f"in custom textual format, the absence of terminator implies '{wanted}'"
            yield MISPLACED.at(
                op, op.parsed.name_span, message, Related(last, last.parsed.name_span, implied)
            )


@check("builtin.module", when=lambda parsed: parsed.regions and not parsed.broken)
def module_has_one_block(op: Op, index: Index) -> Findings:
    region, span = op.regions[0], op.parsed.name_span
    if index.blocks(region).starts:
        yield OP_STRUCTURE.at(op, span, op_error(op, "expects region #0 to have 0 or 1 blocks"))
    elif op.parsed.generic and not region.ops:
        message = "region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks"
        yield OP_STRUCTURE.at(op, span, op_error(op, message))
    elif entry_types(op, 0):
        yield OP_STRUCTURE.at(op, span, op_error(op, "region should have no arguments"))
