"""MLIR's rules for terminators and for the number of blocks."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_types
from acc_lsp.checks.ir.reading import OP_STRUCTURE, is_borrowed
from acc_lsp.checks.rule import (
    Finding,
    Findings,
    Fix,
    Reads,
    Related,
    Rule,
    Severity,
    check,
    op_error,
)
from acc_lsp.dialect import registry
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.constraints import ANY_REGION, RegionRule
from acc_lsp.dialect.model import OpModel, model_of, op_model
from acc_lsp.dialect.releases import ALL, NEWEST
from acc_lsp.dialect.schema import Group
from acc_lsp.dialect.unknown_ops import may_end_block
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.rewrite.layout import replace
from acc_lsp.syntax.parsed import LABEL, ParsedOp, Span
from acc_lsp.syntax.tree import Op, Region

MISSING: Final = Rule(
    "missing-terminator",
    Severity.ERROR,
    "A block does not end with a terminator.",
    """`acc.parallel`, `acc.serial` and `acc.loop` end with `acc.yield`; `acc.kernels`, `acc.data`
    and `acc.host_data` with `acc.terminator`; a function with `return` or a branch.""",
    bad="acc.serial {\n  %0 = arith.constant 1 : i32\n}\n",
    good="acc.serial {\n  %0 = arith.constant 1 : i32\n  acc.yield\n}\n",
    blocks_passes=True,
)
MISPLACED: Final = Rule(
    "misplaced-terminator",
    Severity.ERROR,
    "A terminator is not last in its block, or ends an op that it cannot end.",
    "Nothing can follow a terminator but a label or the end of the region.",
    bad="acc.kernels {\n  acc.yield\n}\n",
    good="acc.kernels {\n  acc.terminator\n}\n",
    blocks_passes=True,
)


@lru_cache(maxsize=4096)
def _parents(name: str, release: str) -> tuple[str, ...]:
    spec = registry.op_spec(name, release)
    return spec.parents(release) if spec else ()


@lru_cache(maxsize=4096)
def _may_end(name: str, owner: str) -> bool:
    """In any release: one that lacks the owner says so itself."""
    return not _parents(name, NEWEST) or any(owner in _parents(name, one) for one in ALL)


def _plain_terminator(owner: Op, region: Region) -> str | None:
    """What ends a region that gives no values."""
    parsed, model = owner.parsed, model_of(owner.parsed)
    if owner.name == "func.func":
        return "func.return" if parsed.signature and not parsed.signature.results else None
    if model is None or parsed.result_types:
        return None
    if model.spec.regions[owner.regions.index(region)].keyword in ("init", "combiner"):
        return None
    is_recipe = owner.name.endswith(".recipe")
    return "acc.yield" if _may_end("acc.yield", owner.name) and not is_recipe else "acc.terminator"


def _add_end(owner: Op, last: Op | None) -> list[Fix]:
    region = last.region if last else owner.regions[0]
    name = _plain_terminator(owner, region)
    if name is None:
        return []

    def change(builder: Builder) -> None:
        at = builder.after(last) if last else builder.inside(owner)
        at.is_generic, at.location = owner.parsed.generic, ""
        at.create(name)

    edits = rewriting(change)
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
        yield MISSING.at(
            last,
            last.parsed.name_span,
            "block with no terminator",
            related,
            fixes=_add_end(owner, last),
            detail=f", has '{last.name}' last",
        )


@check(when=lambda parsed: parsed.traits & t.NEEDS_TERMINATOR and not parsed.broken)
def last_block_is_terminated(op: Op, _: Index) -> Findings:
    for number, region in enumerate(op.regions):
        if region.ops:
            if not region.ops[-1].parsed.traits & t.TERMINATOR:
                yield from _block_end(op, region.ops[-1], op)
        elif number == 0 and op.parsed.arguments:
            yield from _block_end(op, None, op)


@check(LABEL, reads=Reads.ANCESTORS)
def earlier_block_is_terminated(label: Op, _: Index) -> Findings:
    owner, last = label.parent, label.sibling(-1)
    if owner and last and owner.parsed.traits & t.NEEDS_TERMINATOR and not label.parsed.broken:
        yield from _block_end(owner, last, label)


@check(
    when=lambda parsed: parsed.traits & t.TERMINATOR and not parsed.broken, reads=Reads.ANCESTORS
)
def terminator_is_in_place(op: Op, index: Index) -> Findings:
    span, following = op.parsed.name_span, op.sibling(1)
    if following and following.name != LABEL and not following.parsed.broken:
        if following.parsed.name[:1].isalpha():
            related = Related(following, following.parsed.name_span, "this follows it")
            message = op_error(op, "must be the last operation in the parent block")
            yield MISPLACED.at(op, span, message, related)
    else:
        yield from _wrong_parent(op, index, MISPLACED)


def _wrong_parent(op: Op, index: Index, rule: Rule) -> Iterator[Finding]:
    owner = op.parent
    if owner and (owner.parsed.broken or _may_end(op.parsed.name, owner.parsed.name)):
        return
    parents = _parents(op.name, index.release)
    if parents and not is_borrowed(op):
        wanted = f"to be one of '{', '.join(parents)}'" if len(parents) > 1 else f"'{parents[0]}'"
        message = op_error(op, f"expects parent op {wanted}")
        fixes = _swap(op) if op.parsed.traits & t.TERMINATOR else []
        yield rule.at(op, op.parsed.name_span, message, fixes=fixes)


def _needs_parent(parsed: ParsedOp) -> bool:
    is_plain = parsed.traits & t.KNOWN and not parsed.traits & t.TERMINATOR and not parsed.broken
    return bool(is_plain and _parents(parsed.name, NEWEST))


@check(when=_needs_parent, reads=Reads.ANCESTORS)
def op_is_in_its_parent(op: Op, index: Index) -> Findings:
    return _wrong_parent(op, index, OP_STRUCTURE)


def _block_count(
    op: Op, place: int, number: int, group: Group[RegionRule], index: Index
) -> Iterator[Finding]:
    """`place` counts the regions that are written, and `number` those of the row."""
    traits, region, start = op.parsed.traits, op.regions[place], op.parsed.regions[place].start
    later = index.blocks(region).starts if region in index.labels else []
    # The custom form supplies the one block, unless that needs a terminator written out.
    is_single = traits & (t.SINGLE_BLOCK | t.NEEDS_TERMINATOR) == t.SINGLE_BLOCK
    is_implied = (is_single and not op.parsed.generic) or (
        op.parsed.arguments and place == op.parsed.argument_region
    )
    count = len(later) + bool(region.ops or is_implied)
    if later and traits & t.SINGLE_BLOCK:
        message = op_error(op, f"expects region #{number} to have 0 or 1 blocks")
        related = Related(later[0], later[0].parsed.name_span, "a second block")
        yield OP_STRUCTURE.at(op, Span(start, start + 1), message, related)
    elif count < group.rule.least or (group.rule.most is not None and count > group.rule.most):
        problem = f"('{group.name}') failed to verify constraint: {group.rule.summary}"
        yield OP_STRUCTURE.at(
            op, Span(start, start + 1), op_error(op, f"region #{number} {problem}")
        )
    elif traits & t.NO_REGION_ARGUMENTS and entry_types(op, place):
        which = f"region #{number}" if len(op.regions) > 1 else "region"
        message = op_error(op, f"{which} should have no arguments")
        yield OP_STRUCTURE.at(op, op.parsed.name_span, message)


def _implicit_end(op: Op, last: Op, wanted: str) -> Iterator[Finding]:
    if last.name == wanted or last.parsed.broken:
        return
    is_terminator = last.parsed.traits & t.TERMINATOR
    if is_terminator and op.parsed.traits & t.ANY_TERMINATOR:
        return
    if is_terminator and not _may_end(last.name, op.name):
        return  # It is reported on the terminator.
    # The custom form supplies the terminator, unless the block ends with another.
    if is_terminator or op.parsed.generic:
        message = op_error(op, f"expects regions to end with '{wanted}', found '{last.name}'")
        if last.name == LABEL:
            message = op_error(op, "expects a non-empty block")
        implied = f"in custom textual format, the absence of terminator implies '{wanted}'"
        note = Related(op, op.parsed.name_span, implied, is_llvms=last.name != LABEL)
        end = Related(last, last.parsed.name_span, "the region ends here")
        yield MISPLACED.at(op, op.parsed.name_span, message, note, end)


def region_findings(op: Op, model: OpModel, index: Index) -> Iterator[Finding]:
    """What a row says of the blocks, the arguments and the last op of each region."""
    spec, number = model.spec, 0
    for group in spec.region_groups.values():
        places = model.region_lists.get(group.name, ())
        for place in places:
            region = op.regions[place]
            if found := list(_block_count(op, place, number, group, index)):
                yield from found
            elif spec.implicit_terminator and region.ops:
                yield from _implicit_end(op, region.ops[-1], spec.implicit_terminator)
            number += 1
        number += not places and group.arity != "*"


def _constrains_regions(parsed: ParsedOp) -> bool:
    model = op_model(parsed) if parsed.regions else None
    rules = (group.rule for group in model.spec.region_groups.values()) if model else ()
    has_trait = parsed.traits & (t.SINGLE_BLOCK | t.NO_REGION_ARGUMENTS)
    return bool(model and (has_trait or any(rule is not ANY_REGION for rule in rules)))


@check(when=_constrains_regions)
def regions_fit_row(op: Op, index: Index) -> Findings:
    model = op_model(op.parsed)
    return region_findings(op, model, index) if model else ()
