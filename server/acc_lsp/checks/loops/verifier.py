"""LLVM's verifier for `acc.loop`."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import LEVEL_CLAUSES, MODE_CLAUSES
from acc_lsp.analysis.regions import enclosing
from acc_lsp.checks.constructs.clause_fixes import add_mode, drop_seq, remove_clauses, remove_repeat
from acc_lsp.checks.constructs.clauses import SEGMENT_COUNT, loses_bare
from acc_lsp.checks.rule import (
    Finding,
    Findings,
    Reads,
    Related,
    Rule,
    Severity,
    acc_check,
    op_error,
)
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.syntax.tree import Op


def loop_example(clauses: str, attributes: str) -> str:
    """`$` in either stands for `#acc.device_type`."""
    return (
        (
            "%1 = arith.constant 1 : i32\n"
            f"acc.loop {clauses} control(%i : i32) = (%1 : i32) to (%1 : i32) step (%1 : i32) {{\n"
            "  acc.yield\n"
            f"}} attributes {{{attributes}}}\n"
        )
        .replace("$", "#acc.device_type")
        .replace("loop  ", "loop ")
    )


INDEPENDENT: Final = "independent = [$<none>]"

SEQ_WITH_PARALLELISM: Final = Rule(
    "seq-with-parallelism",
    Severity.ERROR,
    "A loop is `seq` and also `gang`, `worker` or `vector` for one device type.",
    "`seq` asks for one thread to run the iterations in order, so they cannot also be shared out.",
    bad=loop_example("gang", "seq = [$<none>]"),
    good=loop_example("gang", INDEPENDENT),
)
DUPLICATE_DEVICE_TYPE: Final = Rule(
    "duplicate-device-type",
    Severity.ERROR,
    "One clause of a loop names a device type twice.",
    "A value with no device type counts as `none`.",
    bad=loop_example("gang([$<nvidia>, $<nvidia>])", INDEPENDENT),
    good=loop_example("gang([$<nvidia>, $<radeon>])", INDEPENDENT),
)
CONFLICTING_MODES: Final = Rule(
    "conflicting-loop-modes",
    Severity.ERROR,
    "A loop has more than one of `auto`, `independent` and `seq` for one device type.",
    "Each says something different about whether the iterations may run in parallel.",
    bad=loop_example("", f"{INDEPENDENT}, seq = [$<none>]"),
    good=loop_example("", f"{INDEPENDENT}, seq = [$<host>]"),
)
MISSING_MODE: Final = Rule(
    "missing-loop-mode",
    Severity.ERROR,
    "A loop has none of `auto`, `independent` and `seq` for the default device type.",
    "The front end must settle the mode, even where the source leaves it out.",
    bad=loop_example("", "seq = [$<host>]"),
    good=loop_example("", f"{INDEPENDENT}, seq = [$<host>]"),
)
LOOP_BODY: Final = Rule(
    "loop-body",
    Severity.ERROR,
    "A loop's body does not fit its kind.",
    """A loop without induction variables must hold as many nested loops as it collapses, unless it
    is `unstructured`. An unstructured loop has no induction variables.""",
    bad="acc.loop {\n  acc.yield\n} attributes {seq = [#acc.device_type<none>]}\n",
    good="acc.loop {\n  acc.yield\n} attributes {seq = [#acc.device_type<none>], unstructured}\n",
)

NO_MODE_MESSAGE: Final = "at least one of auto, independent, seq must be present"
_WITHOUT_DUPLICATES: Final = {
    "collapseDeviceType": "collapse",
    "gang": "gang",
    "worker": "worker",
    "workerNumOperandsDeviceType": "worker",
    "vector": "vector",
    "vectorOperandsDeviceType": "vector",
}
"""Each attribute, with its clause."""


@acc_check("loop", reads=Reads.OWN_TEXT)
def counts_agree(op: Op, model: AccOp, _: Index) -> Findings:
    count, place = len(model.uses("upperbound")), model.place_of("control")
    for group, plural in (("step", "steps"), ("lowerbound", "lowerbounds")):
        if len(model.uses(group)) != count:
            message = f"number of upperbounds expected to be the same as number of {plural}"
            yield SEGMENT_COUNT.at(op, place, message, cause=(op, "bounds"))
    attributes = model.attributes
    if (
        count
        and "inclusiveUpperbound" in attributes
        and len(model.items("inclusiveUpperbound")) != count
    ):
        message = "inclusiveUpperbound size is expected to be the same as upperbound size"
        yield SEGMENT_COUNT.at(op, model.place_of("inclusiveUpperbound"), message)
    problem = None
    if "collapse" in attributes and "collapseDeviceType" not in attributes:
        problem = "collapse device_type attr must be define when collapse attr is present"
    elif "collapse" in attributes and len(model.items("collapse")) != len(
        model.items("collapseDeviceType")
    ):
        problem = "collapse attribute count must match collapse device_type count"
    if problem:
        yield SEGMENT_COUNT.at(op, model.place_of("collapse"), op_error(op, problem))
    operands = len(model.uses("gangOperands"))
    if operands and len(model.items("gangOperandsArgType")) != operands:
        problem = "count must match gangOperands count"
        if "gangOperandsArgType" not in attributes:
            problem = "must be defined when gang operands are present"
        message = op_error(op, f"gangOperandsArgType attribute {problem}")
        yield SEGMENT_COUNT.at(op, model.place_of("gang"), message)


@acc_check("loop", reads=Reads.OWN_TEXT)
def device_types_are_distinct(op: Op, model: AccOp, index: Index) -> Findings:
    for name, keyword in _WITHOUT_DUPLICATES.items():
        items = () if name == keyword and loses_bare(model, name, index) else model.items(name)
        # A clause's bare entries come first.
        skipped = 0 if keyword in (name, "collapse") else len(model.items(keyword))
        firsts: dict[str, int] = {}
        for number, item in enumerate(items):
            first = firsts.setdefault(item.value, number)
            if first != number:
                message = f"duplicate device_type `{item.value}` found in {name} attribute"
                yield DUPLICATE_DEVICE_TYPE.at(
                    op,
                    item.span,
                    op_error(op, message),
                    Related(op, items[first].span, "first named here"),
                    fixes=remove_repeat(op, model, keyword, skipped + first, skipped + number),
                    cause=(op, name, item.value),
                )


@acc_check("loop", reads=Reads.OWN_TEXT)
def one_mode_a_device(op: Op, model: AccOp, index: Index) -> Findings:
    first_modes: dict[str, str] = {}
    given = [(mode, entry) for mode in MODE_CLAUSES for entry in model.entries(mode)]
    for mode, entry in given:
        if entry.device in first_modes:
            first = first_modes[entry.device]
            message = "only one of auto, independent, seq can be present at the same time"
            related = Related(
                op, model.place_of(first), f"`{entry.device}` is also `{first.rstrip('_')}`"
            )
            if first == mode:
                devices = [one.device for one in model.entries(mode)]
                kept = devices.index(entry.device)
                fixes = remove_repeat(op, model, mode, kept, devices.index(entry.device, kept + 1))
            else:
                fixes = [
                    *remove_clauses(op, model, [mode], entry.device),
                    *remove_clauses(op, model, [first], entry.device),
                ]
            yield CONFLICTING_MODES.at(
                op, model.place_of(mode), message, related, fixes=fixes, cause=(op, mode)
            )
        first_modes.setdefault(entry.device, mode)
    if NO_DEVICE not in first_modes:
        yield MISSING_MODE.at(
            op, model.name_span, NO_MODE_MESSAGE, fixes=add_mode(op, model, index)
        )


@acc_check("loop", reads=Reads.OWN_TEXT)
def seq_excludes_levels(op: Op, model: AccOp, index: Index) -> Findings:
    for device in dict.fromkeys(entry.device for entry in model.entries("seq")):
        levels = [
            level
            for level in LEVEL_CLAUSES
            if any(
                entry.device == device and (entry.uses or not loses_bare(model, level, index))
                for entry in model.entries(level)
            )
        ]
        if levels:
            which = "" if device == NO_DEVICE else f" (device type `{device}`)"
            yield SEQ_WITH_PARALLELISM.at(
                op,
                model.place_of(levels[0]),
                "gang, worker or vector cannot appear with seq",
                Related(op, model.place_of("seq"), "the loop is `seq` here"),
                *(
                    Related(op, model.place_of(level), f"`{level}` conflicts too")
                    for level in levels[1:]
                ),
                fixes=drop_seq(op, model, device, index)
                + remove_clauses(op, model, levels, device),
                detail=which,
            )


@acc_check("loop")
def body_fits_loop(op: Op, model: AccOp, _: Index) -> Findings:
    # LLVM goes by the bounds, whatever arguments the block has.
    has_variables = any(map(model.uses, ("lowerbound", "upperbound", "step")))
    if not op.regions[0].ops and not op.parsed.arguments:
        yield LOOP_BODY.at(op, model.name_span, "expected non-empty body.")
    elif "unstructured" in model.attributes:
        if has_variables:
            message = "unstructured acc.loop must not have induction variables"
            yield LOOP_BODY.at(op, model.place_of("unstructured"), message)
    elif not has_variables:
        yield from _contained_loops(op, model)


def _contained_loops(op: Op, model: AccOp) -> Iterator[Finding]:
    counts = {
        entry.device: (entry.value.integer or 0) % 2**64  # LLVM reads it as unsigned
        for entry in model.entries("collapse")
        if entry.value
    }
    wanted = max([counts.get(NO_DEVICE, 1), *counts.values()])
    outer = op
    for inner in op.descendants():
        traits = inner.parsed.traits
        if traits & t.LOOP:
            if enclosing(inner, t.LOOP) is not outer:
                related = Related(
                    inner, inner.parsed.name_span, "this loop is not inside the one before it"
                )
                message = "found sibling loops inside container-like acc.loop"
                yield LOOP_BODY.at(op, model.name_span, message, related)
                return
            wanted, outer = wanted - 1, inner
        elif inner.regions and not traits & t.KNOWN:
            return  # It may be a loop.
        if wanted == 0:
            return
    message = "failed to find enough loop-like operations inside container-like acc.loop"
    yield LOOP_BODY.at(op, model.name_span, message)
