"""Keeps a variable private on the host, where a program could tell if it were not."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.model import op_model
from acc_lsp.passes.base import PassError
from acc_lsp.passes.lowering.accesses import (
    PRIVATIZING,
    REDUCTION,
    effects_of,
    has_fortran_attribute,
)
from acc_lsp.passes.lowering.fortran_arrays import keep_lower_bounds, save_and_restore
from acc_lsp.passes.lowering.implicit_scalars import seen_scalars
from acc_lsp.passes.lowering.sharing import Sharing
from acc_lsp.rewrite import standard
from acc_lsp.rewrite.builder import Builder, Inserter, New
from acc_lsp.rewrite.nodes import Body, SSAValue
from acc_lsp.syntax.parsed import LABEL
from acc_lsp.syntax.tree import Op, Region

_OPTIONAL: Final = "it is an optional argument, and may not be there to copy"
_ONE_THREAD: Final = (
    "acc.",
    "scf.for",
    "scf.if",
    "scf.while",
    "scf.execute_region",
    "fir.if",
    "fir.do_loop",
    "fir.iterate_while",
)
"""A stack slot can be made outside these once, instead of at each trip inside."""


def keep_private(builder: Builder, index: Index, chosen: list[Op]) -> None:
    sharing = Sharing(builder, index)
    clauses = [
        (entry, owner)
        for entry in chosen
        if entry.name in PRIVATIZING and entry.parsed.results
        for owner in index.users(entry)
        if owner.regions
    ]
    clauses.sort(key=lambda clause: clause[1].start)
    seen = [clause for clause in reversed(clauses) if sharing.is_seen(*clause)]
    declares = [op for op in chosen if op.name == "acc.declare_enter"]
    scalars = [
        (values, construct)
        for construct in chosen
        if construct.parsed.traits & t.COMPUTE
        for values in seen_scalars(builder, index, sharing, construct, declares)
    ]
    for entry, owner in reversed(seen):
        _privatize(builder, index, entry, owner)
    for values, construct in scalars:
        _copy_scalar(builder, index, values, construct)


def _copy_scalar(builder: Builder, index: Index, values: list[SSAValue], construct: Op) -> None:
    original, type_ = values[0], index.aliases.expand_type(values[0].type)
    refusal = f"cannot keep a scalar of the {construct.name} on line {construct.line + 1} private"
    if any(index.aliases.differ(value.type, type_) for value in values):
        raise PassError(f"{refusal}: it has several types")
    if any(map(_is_optional, values)):
        raise PassError(f"{refusal}: {_OPTIONAL}")
    attributes = {"in_type": types.element(type_) or ""}
    at = builder.before(_outermost(construct) or construct)
    slot = at.create("fir.alloca", {}, attributes, [New("private", type_)]).result
    standard.copy(builder.before(construct), original, slot, type_)
    builder.substitute(builder.node(construct).descendants(), dict.fromkeys(values, slot))


def _privatize(builder: Builder, index: Index, entry: Op, owner: Op) -> None:
    node = builder.node(entry)
    variable, bounds = node.operands["var"][0], node.operands.get("bounds", [])
    type_ = index.aliases.expand_type(variable.type)
    refusal = f"cannot keep the {entry.name} on line {entry.line + 1} private"
    if _is_optional(variable):
        raise PassError(f"{refusal}: {_OPTIONAL}")
    if entry.name != REDUCTION and type_.startswith("!fir.") and bounds:
        if save_and_restore(builder, owner, variable, type_, bounds):
            return
    regions = _recipe_regions(entry, index)
    if bounds or "initRegion" not in regions:
        why = "it is for a section" if bounds else "its recipe is missing, or has branches"
        raise PassError(f"{refusal}: {why}")
    before, after = builder.before(owner), builder.after(owner)
    yielded = _inline(before, regions["initRegion"], [variable], owner)
    copy = yielded[0] if yielded else variable
    if type_.startswith("!fir.") and index.aliases.differ(copy.type, type_):
        # flang's recipe for a member of an `equivalence` yields a `!fir.ref` for a `!fir.ptr`.
        copy = before.create("fir.convert", {"value": copy}, {}, [New("private", type_)]).result
    descriptor = keep_lower_bounds(before, variable, copy, type_) if yielded else None
    if "copyRegion" in regions:
        _inline(before, regions["copyRegion"], [variable, copy], owner)
    if "combinerRegion" in regions:
        _combine(after, regions["combinerRegion"], variable, copy, owner)
    if "destroyRegion" in regions:
        if descriptor and "!fir.ptr<" in type_:  # The region may have pointed it elsewhere.
            standard.store(after, descriptor, copy, type_)
        _inline(after, regions["destroyRegion"], [variable, copy], owner)
    builder.substitute(builder.node(owner).descendants(), {node.result: copy, variable: copy})


def _is_optional(variable: SSAValue) -> bool:
    return has_fortran_attribute(variable, "optional")


def _combine(at: Inserter, region: Region, variable: SSAValue, copy: SSAValue, owner: Op) -> None:
    """A combiner either updates its first argument, or gives the result in other memory."""
    for result in _inline(at, region, [variable, copy], owner):
        if result is not variable and types.is_pointer_like(variable.type):
            standard.copy(at, result, variable, variable.type)


def _recipe_regions(entry: Op, index: Index) -> dict[str, Region]:
    """Empty unless each is one block."""
    recipe = index.symbols.resolve_attribute(entry, "recipe")
    model = op_model(recipe.parsed) if recipe else None
    if recipe is None or model is None:
        return {}
    regions = {name: recipe.regions[number] for name, number in model.regions.items()}
    if any(op.name == LABEL for region in regions.values() for op in region.ops[1:]):
        return {}
    return {name: region for name, region in regions.items() if region.ops}


def _inline(at: Inserter, region: Region, arguments: list[SSAValue], owner: Op) -> list[SSAValue]:
    """Gives what the region yields."""
    body = at.inline(region, arguments)
    end = body.mirror.node(region.ops[-1])
    at.builder.erase(end)
    _hoist_slots(at.builder, body, owner)
    return end.uses


def _outermost(owner: Op) -> Op | None:
    """The op around it before which its stack slots can be made."""
    outermost = None
    for op in owner.ancestors():
        if (
            not op.name.startswith(_ONE_THREAD)
            or op.name == "scf.forall"
            or op.parsed.traits & t.ISOLATED
        ):
            break
        outermost = op
    return outermost


def _hoist_slots(builder: Builder, body: Body, owner: Op) -> None:
    outermost = _outermost(owner)
    for node in list(body.nodes()) if outermost else ():
        effects = effects_of(node.source) if node.source else None
        if outermost and effects and effects.allocates == "stack" and not node.uses:
            builder.before(outermost).move(node)
