"""Ops and clauses that do not suit the construct around them."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import SIZE_CLAUSES, gang_arguments
from acc_lsp.analysis.regions import enclosing
from acc_lsp.checks.examples import ARRAY, ONE, construct, loop, on_arrays
from acc_lsp.checks.rule import Findings, Fix, Reads, Related, Rule, Severity, acc_check
from acc_lsp.checks.wording import at_op
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import AccOp
from acc_lsp.rewrite.changes import setting
from acc_lsp.syntax.parsed import ParsedOp
from acc_lsp.syntax.tree import Op

_UPDATE: Final = (
    f"%d = acc.update_device varPtr(%a : {ARRAY}) -> {ARRAY}\n"
    f"acc.update dataOperands(%d : {ARRAY})\n"
)

COMBINED: Final = Rule(
    "combined-mismatch",
    Severity.WARNING,
    "A loop and its compute construct disagree on being one combined construct.",
    """`parallel loop` becomes an `acc.parallel combined(loop)` whose outermost loop is
    `combined(parallel)`, and likewise for `serial` and `kernels`.""",
    bad=ONE + construct("kernels combined(loop)", loop("combined(parallel)")),
    good=ONE + construct("kernels combined(loop)", loop("combined(kernels)")),
)
DATA_IN_COMPUTE: Final = Rule(
    "data-directive-in-compute",
    Severity.WARNING,
    "A data directive is inside a compute region.",
    "`data`, `enter data`, `exit data`, `update` and `host_data` are for the host to run.",
    bad=on_arrays(construct("serial", _UPDATE)),
    good=on_arrays(_UPDATE, construct("serial")),
    in_tests=False,
)
SIZED_LEVEL: Final = Rule(
    "sized-level-outside-kernels",
    Severity.HINT,
    "A loop gives a size to `gang`, `worker` or `vector` outside `acc.kernels`.",
    "Elsewhere OpenACC takes the sizes from `num_gangs`, `num_workers` and `vector_length`.",
    bad=ONE + construct("parallel", loop("vector(%1 : i32)")),
    good=ONE + construct("parallel vector_length(%1 : i32)", loop("vector")),
)


def _is_combined(parsed: ParsedOp) -> bool:
    return "combined" in parsed.attributes


def _unmarking(op: Op) -> Fix:
    return Fix("Remove `combined`", setting(op, "combined", None))


def _marking(op: Op, kind: str, *, is_only_answer: bool = False) -> Fix:
    """`kind` is what `combined(...)` is to hold."""
    title, given = f"Mark `{op.name}` as `combined({kind})`", op.parsed.attributes.get("combined")
    value = "" if kind == "loop" else f"#acc.combined_constructs<{kind}_loop>"
    return Fix(title, setting(op, "combined", value), is_only_answer and given is not None)


@acc_check("loop", when=_is_combined, reads=Reads.ANCESTORS, only_warns=True)
def combined_loop_fits_construct(op: Op, model: AccOp, index: Index) -> Findings:
    kind, place = (
        model.attributes["combined"].value.removesuffix("_loop"),
        model.place_of("combined"),
    )
    stops = t.COMPUTE | t.ISOLATED | t.FUNCTION
    owner = next(
        (
            o
            for o in op.ancestors()
            if o.parsed.traits & stops or o.parsed.broken or o.name == op.name
        ),
        None,
    )
    if owner and owner.parsed.broken:
        return
    is_combined = f"this loop is combined with `acc.{kind}`, but"
    if owner is None or not owner.parsed.traits & t.COMPUTE:
        is_nested = owner and owner.name == op.name
        where = "is inside another loop" if is_nested else "is in no compute construct"
        related = [at_op(owner, "the enclosing loop")] if owner and is_nested else []
        yield COMBINED.at(op, place, f"{is_combined} {where}", *related, fixes=[_unmarking(op)])
        return
    outer = index.model(owner)
    if outer is None:
        return
    fits = owner.name == f"acc.{kind}" or (kind == "serial" and _was_serial(outer))
    related_owner = Related(owner, outer.place_of("combined"), "the enclosing construct")
    if not fits:
        its_kind = owner.name.removeprefix("acc.")
        is_marked = _is_combined(owner.parsed)
        fix = _marking(op, its_kind, is_only_answer=True) if is_marked else _unmarking(op)
        message = f"{is_combined} is inside `{owner.name}`"
        yield COMBINED.at(op, place, message, related_owner, fixes=[fix])
    elif not _is_combined(owner.parsed):
        message = f"{is_combined} that is not marked `combined(loop)`"
        fixes = [_marking(owner, "loop"), _unmarking(op)]
        yield COMBINED.at(op, place, message, related_owner, fixes=fixes)


def _was_serial(model: AccOp) -> bool:
    """`acc-legalize-serial` gives an `acc.parallel` with all three sizes, and leaves its loop."""
    return model.spec.name == "acc.parallel" and all(map(model.entries, SIZE_CLAUSES.values()))


@acc_check("parallel", "serial", "kernels", when=_is_combined, only_warns=True)
def combined_construct_has_its_loop(op: Op, model: AccOp, index: Index) -> Findings:
    """Silent where there is no `acc.loop`, as when passes have lowered it."""
    loops = [inner for inner in op.regions[0].ops if inner.name == "acc.loop"]
    if loops and not any(_is_combined(inner.parsed) or inner.parsed.broken for inner in loops):
        kind = op.name.removeprefix("acc.")
        first = index.model(loops[0])
        yield COMBINED.at(
            op,
            model.place_of("combined"),
            f"this construct is combined with its loop, but that is not marked `combined({kind})`",
            at_op(loops[0], "the loop"),
            fixes=[*([_marking(loops[0], kind)] if first else []), _unmarking(op)],
        )


@acc_check(
    "data", "enter_data", "exit_data", "update", "host_data", reads=Reads.ANCESTORS, only_warns=True
)
def data_directive_is_on_the_host(op: Op, model: AccOp, _: Index) -> Findings:
    owner = enclosing(op, t.COMPUTE | t.ISOLATED)
    if owner and (owner.parsed.traits & t.COMPUTE or owner.name == "acc.compute_region"):
        message = f"`{op.name}` cannot be inside a compute region"
        yield DATA_IN_COMPUTE.at(op, model.name_span, message, at_op(owner, "the compute region"))


def _sized_levels(model: AccOp) -> Iterator[str]:
    if gang_arguments(model.entries("gang"), "Num"):
        yield "gang"
    for level in ("worker", "vector"):
        if any(entry.uses for entry in model.entries(level)):
            yield level


def _has_level_operands(parsed: ParsedOp) -> bool:
    groups = ("gang", "workerNum", "vector")
    return any(f"{group}OperandsDeviceType" in parsed.attributes for group in groups)


@acc_check("loop", when=_has_level_operands, reads=Reads.ANCESTORS, only_warns=True)
def sizes_are_for_kernels(op: Op, model: AccOp, _: Index) -> Findings:
    owner = enclosing(op, t.COMPUTE | t.ISOLATED)
    if (owner and owner.name == "acc.kernels") or any(o.parsed.broken for o in op.ancestors()):
        return
    is_compute = owner and owner.parsed.traits & t.COMPUTE
    related = [at_op(owner, "the enclosing construct")] if owner and is_compute else []
    for level in _sized_levels(model):
        message = (
            f"`{level}` takes a size only inside `acc.kernels`; "
            f"`acc.parallel` has `{SIZE_CLAUSES[level]}` for it"
        )
        yield SIZED_LEVEL.at(op, model.place_of(level), message, *related)
