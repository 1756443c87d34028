"""Which ops a specializing pass takes away."""

from collections.abc import Callable, Iterable
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_label
from acc_lsp.analysis.values import resolve
from acc_lsp.dialect import traits as t
from acc_lsp.passes.lowering import atomics, loops
from acc_lsp.syntax.tree import Op

CAPTURE: Final = "acc.atomic.capture"
ON_DEVICE: Final = "acc.on_device"
DECLARE_EXIT: Final = "acc.declare_exit"


def _names(words: str) -> frozenset[str]:
    return frozenset(f"acc.{word}" for word in words.split())


PRIVATES: Final = _names("private firstprivate reduction cache")
MAPPINGS: Final = _names(
    "attach copyin create declare_device_resident declare_link deviceptr getdeviceptr nocreate "
    "present update_device use_device"
)
"""Like `PRIVATES`, they give way to their variable."""
CONSTRUCTS: Final = _names("parallel serial kernels data host_data kernel_environment declare")
"""They give way to their body."""
DIRECTIVES: Final = _names(
    "copyout delete detach update_host enter_data exit_data update declare_enter declare_exit "
    "init shutdown set wait"
)
"""They just go."""
WORK: Final = atomics.ATOMICS | {CAPTURE, loops.LOOP}
HOST_SIDE: Final = MAPPINGS | CONSTRUCTS | DIRECTIVES

Wanted = Callable[[Op], bool]


def can_go(op: Op, wanted: Wanted, index: Index) -> bool:
    """Whether an op that a pass wants to take away can be replaced, with all that needs it."""
    model = index.model(op) if wanted(op) else None
    if model is None:
        return False
    if op.name == loops.LOOP:
        return loops.can_lower(op, model, index)
    if op.name in atomics.ATOMICS:
        return atomics.can_lower(op, model)
    if op.regions:
        label = entry_label(op)
        return not (label and label.parsed.arguments)
    if op.name == ON_DEVICE:
        value = resolve(op, op.parsed.uses[0])
        return value is not None and value.constant is not None
    if op.name == DECLARE_EXIT:
        token = model.use("token")
        enter = resolve(op, token) if token else None
        return enter is None or wanted(enter.op)
    if op.parsed.traits & t.DATA_ENTRY:
        return all(can_go(user, wanted, index) for user in index.users(op) if _needs_entry(user))
    return True


def select(ops: Iterable[Op], wanted: Wanted, index: Index) -> list[Op]:
    return [op for op in ops if op.parsed.traits & t.ACC and can_go(op, wanted, index)]


def select_around(scope: Op, wanted: Wanted, index: Index) -> list[Op]:
    """An op with all that is in it, and the data ops that serve nothing else."""
    chosen = dict.fromkeys(op for op in (scope, *scope.descendants()) if wanted(op))
    values = (resolve(op, use) for op in list(chosen) for use in op.parsed.uses)
    entries = {
        value.op: None for value in values if value and value.op.parsed.traits & t.DATA_ENTRY
    }
    for entry in entries:
        users = index.users(entry)
        if wanted(entry) and all(user in chosen or not _needs_entry(user) for user in users):
            chosen[entry] = None
            chosen |= {user: None for user in users if user.parsed.traits & t.DATA_EXIT}
    return select(chosen, lambda op: op in chosen and wanted(op), index)


def _needs_entry(user: Op) -> bool:
    """Whether an acc op's operands must come from data entry ops."""
    return (
        user.name == loops.LOOP
        or user.name in CONSTRUCTS
        or (user.name in DIRECTIVES and not user.parsed.traits & t.DATA_EXIT)
    )
