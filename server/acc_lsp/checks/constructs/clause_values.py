"""Numbers that a clause cannot take."""

from functools import lru_cache
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import gang_arguments
from acc_lsp.analysis.origins import source_of_number
from acc_lsp.analysis.values import Value
from acc_lsp.checks.examples import ONE, construct, routine
from acc_lsp.checks.rule import Findings, Reads, Related, Rule, Severity, acc_check
from acc_lsp.checks.wording import on_device
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op

GANG_DIMENSION: Final = Rule(
    "gang-dim",
    Severity.WARNING,
    "A gang dimension is not a constant from 1 to 3.",
    "Gangs have three dimensions, and the compiler must know which one a loop or routine uses.",
    bad=routine("f", "gang(dim: 4 : i64)"),
    good=routine("f", "gang(dim: 3 : i64)"),
)
INVALID_COUNT: Final = Rule(
    "invalid-count",
    Severity.WARNING,
    "A loop's step is zero, or a count or size is not positive.",
    """This covers `collapse`, `tile`, `num_gangs`, `num_workers`, `vector_length` and the sizes of
    `gang`, `worker` and `vector`. For `tile` and `static`, -1 stands for `*`.""",
    bad="%0 = arith.constant 0 : i32\n" + construct("parallel num_gangs({%0 : i32})"),
    good=ONE + construct("parallel num_gangs({%1 : i32})"),
)

_COUNTS: Final = ("num_gangs", "num_workers", "vector_length", "gang", "worker", "vector", "tile")
_MAY_BE_STAR: Final = ("tile", "static")
_STAR: Final = -1
_FROM_1_TO_3: Final = "a gang dimension must be a constant from 1 to 3"


def _defined(value: Value) -> Related:
    return Related(value.op, value.definition.span, "defined here")


@lru_cache(maxsize=1024)
def _counts(model: AccOp) -> list[tuple[str, str, Use]]:
    """Each operand that counts something, after its keyword and its device type."""
    found = [("step", NO_DEVICE, use) for use in model.uses("step")]
    for keyword in _COUNTS:
        for entry in model.entries(keyword):
            words = [role.lower() for role in entry.roles] or [keyword] * len(entry.uses)
            pairs = zip(words, entry.uses, strict=False)
            found += [(word, entry.device, use) for word, use in pairs if word != "dim"]
    return found


@acc_check("loop", "parallel", "kernels", only_warns=True)
def counts_are_positive(op: Op, model: AccOp, index: Index) -> Findings:
    for word, device, use in _counts(model):
        value = source_of_number(op, use, index)
        count = value.constant if value else None
        if value is None or count is None or count > 0:
            continue
        if word == "step" and count == 0:
            yield INVALID_COUNT.at(op, use.span, "a `step` of 0 never ends", _defined(value))
        elif word != "step" and not (count == _STAR and word in _MAY_BE_STAR):
            message = f"`{word}` must be positive, but is {count}{on_device(device)}"
            yield INVALID_COUNT.at(op, use.span, message, _defined(value))


@acc_check("loop", reads=Reads.OWN_TEXT, only_warns=True)
def collapse_is_positive(op: Op, model: AccOp, _: Index) -> Findings:
    for entry in model.entries("collapse"):
        count = entry.value.integer if entry.value else None
        if count is not None and count < 1:
            message = f"`collapse` must be positive, but is {count}{on_device(entry.device)}"
            yield INVALID_COUNT.at(op, entry.span, message)


@acc_check("loop", when=lambda parsed: "gangOperandsArgType" in parsed.attributes, only_warns=True)
def loop_dimension_exists(op: Op, model: AccOp, index: Index) -> Findings:
    for entry in model.entries("gang"):
        for use in gang_arguments([entry], "Dim"):
            value = source_of_number(op, use, index)
            if value and (found := _bad_dimension(value)):
                message = f"{_FROM_1_TO_3}, but this is {found}{on_device(entry.device)}"
                yield GANG_DIMENSION.at(op, use.span, message, _defined(value))


def _bad_dimension(value: Value) -> str | None:
    if value.constant is not None:
        return None if value.constant in (1, 2, 3) else str(value.constant)
    parsed = value.op.parsed
    # An op that we do not know may be its dialect's constant.
    may_be_constant = parsed.traits & t.CONSTANT or parsed.broken or not parsed.traits & t.KNOWN
    return None if value.producer and may_be_constant else "not a constant"


@acc_check("routine", reads=Reads.OWN_TEXT, only_warns=True)
def routine_dimension_exists(op: Op, model: AccOp, _: Index) -> Findings:
    for entry in model.entries("gang"):
        if entry.value and entry.value.integer not in (1, 2, 3):
            found = f"{entry.value.value}{on_device(entry.device)}"
            yield GANG_DIMENSION.at(op, entry.span, f"{_FROM_1_TO_3}, but this is {found}")
