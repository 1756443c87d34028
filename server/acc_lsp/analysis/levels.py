"""The clauses in force for a device type, and the parallelism levels that follow from them."""

from typing import Final

from acc_lsp.analysis.values import resolve
from acc_lsp.dialect.acc_attributes import DEVICE_TYPES
from acc_lsp.dialect.constraints import DEVICES
from acc_lsp.dialect.model import NO_DEVICE, AccOp, Entry
from acc_lsp.syntax.tree import Op

ANY_DEVICE: Final = "star"
LEVELS: Final = ("gang_dim3", "gang_dim2", "gang_dim1", "worker", "vector", "seq")
"""From coarse to fine."""
LEVEL_CLAUSES: Final = ("gang", "worker", "vector")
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


def named_devices(model: AccOp) -> list[str]:
    """`none`, and each other device type that one of the op's clauses names."""
    named = {entry.device for word in per_device_keywords(model) for entry in model.entries(word)}
    return [device for device in DEVICE_TYPES if device in named or device == NO_DEVICE]


def _by_precedence(model: AccOp, device: str) -> list[str]:
    """`star` stands for the device types that the op does not name."""
    if device == NO_DEVICE:
        return [NO_DEVICE]
    return [device if device in named_devices(model) else ANY_DEVICE, NO_DEVICE]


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
    given = in_force(model, (*LEVEL_CLAUSES, "seq"), device)
    if "gang" not in given:
        return next(iter(given), None)
    dimension = next((entry.value.integer for entry in given["gang"] if entry.value), 1)
    return f"gang_dim{dimension}" if dimension in (1, 2, 3) else None


def loop_levels(loop: Op, model: AccOp, device: str) -> list[str]:
    """From coarse to fine. A gang whose dimension is not a constant from 1 to 3 is just `gang`."""
    modes = in_force(model, MODE_CLAUSES, device)
    if "seq" in modes and modes["seq"][0].device != NO_DEVICE:
        return []
    levels = [level for level in LEVEL_CLAUSES if in_force(model, (level,), device)]
    if "gang" in levels:
        dimension: int | None = 1
        for entry in in_force(model, ("gang",), device)["gang"]:
            for use, role in zip(entry.uses, entry.roles, strict=False):
                if role == "Dim":
                    value = resolve(loop, use)
                    dimension = value.constant if value else None
        levels[0] = f"gang_dim{dimension}" if dimension in (1, 2, 3) else "gang"
    return levels
