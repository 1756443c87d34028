"""The clauses in force for a device type, and the parallelism levels that follow from them."""

from functools import lru_cache
from typing import Final

from acc_lsp.analysis.values import resolve
from acc_lsp.dialect.constraints import DEVICES
from acc_lsp.dialect.model import NO_DEVICE, AccOp, Entry
from acc_lsp.dialect.tables.acc.attributes import DEVICE_TYPES
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op

ANY_DEVICE: Final = "star"
LEVELS: Final = ("gang_dim3", "gang_dim2", "gang_dim1", "worker", "vector", "seq")
"""From coarse to fine."""
LEVEL_CLAUSES: Final = ("gang", "worker", "vector")
SIZE_CLAUSES: Final = {"gang": "num_gangs", "worker": "num_workers", "vector": "vector_length"}
"""The clause of a compute construct that sizes each level."""
LEVELS_OR_SEQ: Final = (*LEVEL_CLAUSES, "seq")
"""The clauses that replace each other between device types."""
MODE_CLAUSES: Final = ("auto_", "independent", "seq")


def per_device_keywords(model: AccOp) -> list[str]:
    """The clauses of an op that can differ between device types."""
    clauses = model.spec.clauses
    listed = {clause.devices for clause in clauses}
    return [
        clause.keyword
        for clause in clauses
        if clause.devices or (clause.rule is DEVICES and clause.attribute not in listed)
    ]


@lru_cache(maxsize=1024)
def named_devices(model: AccOp) -> list[str]:
    """`none`, and each other device type that one of the op's clauses names."""
    named = {entry.device for word in per_device_keywords(model) for entry in model.entries(word)}
    return [device for device in DEVICE_TYPES if device in named or device == NO_DEVICE]


def _by_precedence(model: AccOp, device: str) -> list[str]:
    """`star` stands for the device types that the op does not name."""
    if device == NO_DEVICE:
        return [NO_DEVICE]
    return [device if device in named_devices(model) else ANY_DEVICE, NO_DEVICE]


@lru_cache(maxsize=4096)
def in_force(model: AccOp, keywords: tuple[str, ...], device: str) -> dict[str, list[Entry]]:
    """Of clauses that replace each other, the device's own if it has any, else the default ones."""
    for candidate in _by_precedence(model, device):
        found = {
            keyword: entries
            for keyword in keywords
            if (entries := [entry for entry in model.entries(keyword) if entry.device == candidate])
        }
        if found:
            return found
    return {}


def routine_level(model: AccOp, device: str) -> str | None:
    """None where the routine gives no level, or a gang dimension that does not exist."""
    given = in_force(model, LEVELS_OR_SEQ, device)
    if "gang" not in given:
        return next(iter(given), None)
    dimension = next((entry.value.integer for entry in given["gang"] if entry.value), 1)
    return f"gang_dim{dimension}" if dimension in (1, 2, 3) else None


def gang_arguments(entries: list[Entry], role: str) -> list[Use]:
    """The `Num`, `Dim` or `Static` values of a loop's `gang`."""
    pairs = (pair for entry in entries for pair in zip(entry.uses, entry.roles, strict=False))
    return [use for use, its_role in pairs if its_role == role]


def loop_levels(loop: Op, model: AccOp, device: str) -> list[str]:
    """From coarse to fine. A gang whose dimension is not a constant from 1 to 3 is just `gang`.

    As in LLVM's lowering, a device's own levels, or its own `seq`, replace all the default ones.
    """
    given = in_force(model, LEVELS_OR_SEQ, device)
    levels: list[str] = [level for level in LEVEL_CLAUSES if level in given]
    if "gang" in given:
        dimension: int | None = 1
        for use in gang_arguments(given["gang"], "Dim")[:1]:
            value = resolve(loop, use)
            dimension = value.constant if value else None
        levels[0] = f"gang_dim{dimension}" if dimension in (1, 2, 3) else "gang"
    return levels


def is_coarser(level: str, other: str, *, or_same: bool = False) -> bool:
    """Whether that is certain, which between a plain `gang` and any other gang it is not."""
    finest = LEVELS.index("gang_dim1" if level == "gang" else level)
    coarsest = LEVELS.index("gang_dim3" if other == "gang" else other)
    return finest < coarsest + or_same


def clause_of(level: str) -> str:
    return level.partition("_")[0]


def level_name(level: str) -> str:
    """As a directive would say it."""
    clause, _, dimension = level.partition("_dim")
    return clause if dimension in ("", "1") else f"{clause}(dim: {dimension})"
