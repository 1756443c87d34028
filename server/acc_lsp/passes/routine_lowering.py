"""`acc-routine-lowering`: a copy of each routine's function, with its body in a compute region."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Final

from acc_lsp.analysis.device_symbols import is_bound
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.analysis.symbols import path_spans
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import AUTO, Feature, has, since
from acc_lsp.passes.base import DEVICE_TYPE, Offer, Pass, PassError, Steps, Unit
from acc_lsp.passes.specialize_routines import (
    bound_names,
    level_of,
    routines_at,
    specialized_copy,
    wanting_copies,
)
from acc_lsp.rewrite.builder import Builder, Inserter, New
from acc_lsp.rewrite.nodes import Mirror, Node
from acc_lsp.rewrite.symbols import is_taken, reference, reference_to
from acc_lsp.syntax.parsed import LABEL, NOT_OPS
from acc_lsp.syntax.tree import Op, Region, in_text_order

_FUNCTION: Final = "func.func"
_RETURN: Final = "func.return"
_DIMENSIONS: Final = {
    "gang_dim3": "block_z",
    "gang_dim2": "block_y",
    "gang_dim1": "block_x",
    "worker": "thread_y",
    "vector": "thread_x",
    "seq": "sequential",
}


def _wanted(unit: Unit, routines: Iterable[Op]) -> Iterator[tuple[Op, Op]]:
    """The ops that it writes came with LLVM 23."""
    if unit.index.requested_release in (AUTO, *since("23")):
        yield from (pair for pair in wanting_copies(unit, routines) if pair[1].name == _FUNCTION)


def _edits(unit: Unit, scope: Op | None) -> Steps:
    index = unit.index
    routines = in_text_order(routines_at(unit, scope))
    _refuse_faults(unit, routines)
    builder = unit.builder()
    builder.release = index.release if index.release in since("23") else "23"
    taken, numbers = bound_names(unit), dict[Region, Iterator[int]]()
    ends: dict[Region, Inserter] = {}
    copies: dict[Op, list[Mirror]] = {}
    device_only: dict[Op, str] = {}
    for routine, function in _wanted(unit, routines):
        module = routine.region
        if module not in ends:
            last = next(op for op in reversed(module.ops) if op.name not in NOT_OPS)
            ends[module], numbers[module] = builder.after(last), count()
        names = (f"{function.symbol}_{number}" for number in numbers[module])
        name = next(name for name in names if not is_taken(index, name, taken))
        taken.add(name)
        ends[module].move(routine)
        builder.retarget(routine, routine.parsed.attributes["func_name"].span, reference(name))
        level = level_of(unit, routine)
        copy = specialized_copy(ends[module], function, routine, level, name)
        _wrap_body(builder, copy, _DIMENSIONS[level])
        copies.setdefault(function, []).append(copy.mirror)
        if "nohost" in routine.parsed.attributes and not has(
            builder.release, Feature.KEEPS_NOHOST_FUNCTIONS
        ):
            device_only.setdefault(function, name)
    for function, name in device_only.items():
        _replace_function(builder, index, function, name, copies)
    yield builder.commit()


def _refuse_faults(unit: Unit, routines: list[Op]) -> None:
    index = unit.index
    if routines and index.requested_release not in (AUTO, *since("23")):
        raise PassError(f"LLVM {index.release} has no acc.compute_region; use --llvm 23 or main")
    for routine in routines:
        is_lost = index.symbols.resolve_attribute(routine, "func_name") is None
        if is_lost and not is_bound(routine, index, unit.options[DEVICE_TYPE.name]):
            line = routine.line + 1
            raise PassError(f"line {line}: acc routine function not found in symbol table")


def _wrap_body(builder: Builder, function: Node, dimension: str) -> None:
    """The arguments of the region get the names of the function's, so the body stays as it is."""
    body = function.regions[0]
    assert body.source
    returns = [node for node in body.nodes() if node.name == _RETURN]
    inner = list(body.arguments)
    outer = [builder.renew(body.label or function, value, "_in") for value in inner]
    has_branches = any(op.name == LABEL for op in body.source.ops[1:])
    at, old = builder.empty(body)
    result_types = [value.type for value in returns[0].uses] if returns else []
    results = [New("result", result_types[0], tuple(result_types[1:]))] if result_types else []
    kind = {"par_dim": f"#acc.par_dim<{dimension}>"}
    width = at.create("acc.par_width", {}, kind, [New("width", "index")]).result
    region = at.create(
        "acc.compute_region",
        {"launchArgs": width, "inputArgs": outer},
        {"origin": f'"{ROUTINE}"'},
        results,
        [[New("launched", "index"), *inner]],
    )
    inside = builder.inside(region)
    if has_branches:
        blocks = inside.create("scf.execute_region", results=results, regions=[[]])
        builder.inside(blocks).splice(old)
        inside.create("acc.yield", {"operands": blocks.results})
    else:
        inside.splice(old)
    name, group = ("scf.yield", "results") if has_branches else ("acc.yield", "operands")
    for end in returns:
        builder.instead_of(end).create(name, {group: end.uses})
    at.create(_RETURN, {"operands": region.results})


def _replace_function(
    builder: Builder, index: Index, function: Op, name: str, copies: dict[Op, list[Mirror]]
) -> None:
    """LLVM 23 lets the copy of a `nohost` routine take the place of the original."""
    builder.erase(function, keeps_comments=False)
    for user in index.symbols.referring(function):
        mirrors = [mirror for one in user.ancestors() for mirror in copies.get(one, ())]
        for node in (builder.node(user), *(mirror.node(user) for mirror in mirrors)):
            for span in user.parsed.references:
                if index.symbols.resolve(user, span) is function and span not in node.retargeted:
                    builder.retarget(node, path_spans(user, span)[-1], reference(name))


def _offer(unit: Unit, op: Op) -> Offer | None:
    if op.name != ROUTINE and not op.parsed.traits & t.FUNCTION:
        return None
    found = list(_wanted(unit, routines_at(unit, op)))
    if not found:
        return None
    title = f"Lower {reference_to(found[0][1])} to a compute region for the device"
    return Offer(title, op, lambda: [one for pair in found for one in pair])


ROUTINE_LOWERING: Final = Pass(
    "acc-routine-lowering",
    "Lower every routine to a device copy with a compute region",
    _edits,
    lambda unit: (any(_wanted(unit, [routine])) for routine in routines_at(unit, None)),
    _offer,
    lambda op: op.name == ROUTINE,
    (DEVICE_TYPE,),
)
