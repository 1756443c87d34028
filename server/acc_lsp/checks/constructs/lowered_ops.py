"""LLVM's verifiers for the ops that 23 and main add, as upstream's source shows them."""

from collections.abc import Callable, Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_types
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.rule import Findings, Reads, Rule, Severity, acc_check, op_error
from acc_lsp.dialect import types
from acc_lsp.dialect.constraints import NUMBER
from acc_lsp.dialect.model import AccOp
from acc_lsp.syntax.parsed import Span, Use
from acc_lsp.syntax.tree import Op

LOWERED_OP: Final = Rule(
    "lowered-op",
    Severity.ERROR,
    "An op of the lowering to GPU code breaks one of its rules.",
    """This covers `acc.compute_region`, `acc.predicate_region`, `acc.gpu_shared_memory`,
    `acc.map_info` and the `acc.reduction_*` ops.""",
    bad="acc.predicate_region {\n  acc.wait\n}\n",
    good="acc.compute_region {\n  acc.predicate_region {\n    acc.wait\n  }\n"
    '} {origin = "acc.serial"}\n',
)

_Problems = Iterator[tuple[Span, str]]
_Verifier = Callable[[Op, AccOp, Index], _Problems]
_DYNAMIC: Final = ("dynamic_shared_memory_scaling_bytes", "dynamic_shared_memory_fixed_bytes")


def _verifies(*names: str, reads: Reads = Reads.NEARBY) -> Callable[[_Verifier], None]:
    def register(verify: _Verifier) -> None:
        @acc_check(*names, reads=reads)
        def run(op: Op, model: AccOp, index: Index) -> Findings:
            for span, message in verify(op, model, index):
                yield LOWERED_OP.at(op, span, op_error(op, message))

    return register


def _yielded(op: Op) -> list[Use] | None:
    """None where the region ends with something that we cannot judge."""
    body = op.regions[0].ops
    if body and body[-1].name == "acc.yield":
        return None if body[-1].parsed.broken else body[-1].parsed.uses
    return []


@_verifies("compute_region")
def _compute_region(op: Op, model: AccOp, _: Index) -> _Problems:
    for use in model.uses("launchArgs"):
        value = resolve(op, use)
        if (
            value
            and not (value.producer and value.op.name == "acc.par_width")
            and not value.op.parsed.broken
        ):
            yield use.span, "launch arguments must be results of acc.par_width operations"
    wanted, found = len(model.uses("launchArgs") + model.uses("inputArgs")), entry_types(op, 0)
    if found is not None and len(found) != wanted:
        yield (
            model.name_span,
            f"expected {wanted} block arguments (launch + input), got {len(found)}",
        )


@_verifies("predicate_region", reads=Reads.ANCESTORS)
def _predicate_region(op: Op, model: AccOp, _: Index) -> _Problems:
    if not op.regions[0].ops:
        yield model.name_span, "region needs to have at least one block"
    if entry_types(op, 0):
        yield model.name_span, "region cannot have any arguments"
    if not any(
        owner.name == "acc.compute_region" or owner.parsed.broken for owner in op.ancestors()
    ):
        yield model.name_span, "must be nested within an acc.compute_region operation"


@_verifies("reduction_init")
def _reduction_init(op: Op, model: AccOp, index: Index) -> _Problems:
    yielded, result = _yielded(op), (op.parsed.result_types or (None,))[0]
    if index.aliases.differ(model.uses("var")[0].type, result):
        yield model.uses("var")[0].span, "failed to verify that all of {var, result} have same type"
    elif yielded is not None and len(yielded) != 1:
        yield model.name_span, "region must yield exactly one value (private storage)"
    elif yielded and index.aliases.differ(yielded[0].type, model.uses("var")[0].type):
        yield model.name_span, "yielded value type must match var type"


@_verifies("reduction_combine_region")
def _reduction_combine_region(op: Op, model: AccOp, _: Index) -> _Problems:
    if _yielded(op):
        yield model.name_span, "region must be terminated by acc.yield with no operands"


@_verifies("reduction_combine", "reduction_combine_region", reads=Reads.OWN_TEXT)
def _same_type_operands(op: Op, _: AccOp, index: Index) -> _Problems:
    first, second = op.parsed.uses
    if index.aliases.differ(first.type, second.type):
        yield second.span, "requires all operands to have the same type"


@_verifies("reduction_accumulate", "reduction_accumulate_array", reads=Reads.OWN_TEXT)
def _reduction_accumulate(_: Op, model: AccOp, index: Index) -> _Problems:
    value, destination = model.use("value"), model.uses("memref")[0]
    if value and not NUMBER.accepts(value.type or ""):
        return  # That is the mistake, and it is reported as such.
    if value and types.head(destination.type or "") == "!llvm.ptr":
        yield destination.span, "pointer-like destination must have an element type"
    elif value and index.aliases.differ(types.element(destination.type or ""), value.type):
        yield destination.span, "pointer-like element type must match value type"
    if not model.items("par_dims"):
        yield model.place_of("par_dims"), "par_dims must specify at least one parallel dimension"


@_verifies("gpu_shared_memory", reads=Reads.OWN_TEXT)
def _gpu_shared_memory(op: Op, model: AccOp, _: Index) -> _Problems:
    numbers = {name: value.integer or 0 for name, value in model.attributes.items()}
    for name in ("num_copies", "static_upper_bound_bytes"):
        if numbers[name] == 0:  # LLVM reads it as unsigned
            yield model.place_of(name), f"{name} must be positive"
    given = [name for name in _DYNAMIC if name in numbers]
    if len(given) == 1:
        yield (
            model.place_of(given[0]),
            f"{' and '.join(_DYNAMIC)} must both be present or both be absent",
        )
    for name in given:
        if numbers[name] < 0:
            yield model.place_of(name), f"{name} must be non-negative"
    result = (op.parsed.result_types or ("",))[0]
    if not op.parsed.aliases and "address_space<workgroup>" not in "".join(result.split()):
        yield model.name_span, "result memref must use #gpu.address_space<workgroup>"


@_verifies("map_info")
def _map_info(op: Op, model: AccOp, _: Index) -> _Problems:
    kinds = {item.value for item in model.items("descKind")} - {"none"}
    if model.uses("desc") and not kinds:
        yield model.place_of("desc"), "desc requires a descKind other than none"
    if model.uses("bounds") and "openacc" not in kinds:
        yield model.place_of("bounds"), "bounds require descKind openacc"
    for use in model.uses("size"):
        size = resolve(op, use)
        if size and (size.constant or 0) < -1:
            yield use.span, "size must be -1, 0, or a positive byte count"
