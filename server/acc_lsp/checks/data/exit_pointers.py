"""Ops that are given the host's pointer, or another variable, in place of the mapped one."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import entries_before, meaning, origin_of
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.checks.examples import COPYIN, COPYOUT, KERNEL, PAIRED, on_arrays
from acc_lsp.checks.rule import Findings, Fix, Related, Rule, Severity, acc_check
from acc_lsp.checks.wording import replacing
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.meanings import Role
from acc_lsp.dialect.model import AccOp
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.rewrite.mappings import Mapping, create_entry, create_exit, implies_var_type
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op

HOST_POINTER: Final = Rule(
    "host-pointer",
    Severity.WARNING,
    "An op that needs the result of a data entry op is given the variable itself.",
    """An exit op and `acc.exit_data` take the device pointer, from the entry op or from
    `acc.getdeviceptr`. LLVM verifies neither, nor the private clauses of `acc.kernels`.""",
    bad=on_arrays(COPYOUT.replace("%d", "%a")),
    good=PAIRED,
)
OTHER_VARIABLE: Final = Rule(
    "exit-for-other-variable",
    Severity.WARNING,
    "An exit op copies one variable's device data to another variable.",
    "The runtime finds the device data by the host address, so the two must belong together.",
    bad=on_arrays(COPYIN, KERNEL, COPYOUT.replace("%a", "%b")),
    good=PAIRED,
)

_EXITS: Final = ("copyout", "delete", "detach", "update_host")
_UNVERIFIED: Final = {
    **dict.fromkeys(_EXITS, ("accVar",)),
    "exit_data": ("dataClauseOperands",),
    "kernel_environment": ("dataClauseOperands",),
    "kernels": ("privateOperands", "firstprivateOperands", "reductionOperands"),
    "loop": ("cacheOperands",),
}


def _is_on_host(value: Value, index: Index) -> bool:
    if value.op.parsed.traits & t.ACC:
        return False
    variable, path = origin_of(value, index)
    # A device pointer may have been stored where a load reads.
    return variable is not None and all(
        not op.parsed.traits & t.ACC and meaning(op, index).role is not Role.LOAD for op in path
    )


@acc_check(*_UNVERIFIED, only_warns=True)
def operands_are_mapped(op: Op, model: AccOp, index: Index) -> Findings:
    for group in _UNVERIFIED[op.name.removeprefix("acc.")]:
        for use in model.uses(group):
            value = resolve(op, use)
            if value and _is_on_host(value, index):
                can_look_up = op.parsed.traits & t.DATA_EXIT or op.name == "acc.exit_data"
                yield HOST_POINTER.at(
                    op,
                    use.span,
                    f"`{op.text(use.span)}` is the host's variable, but `{op.name}` needs "
                    "the result of a data entry op",
                    Related(value.op, value.definition.span, "defined here"),
                    fixes=_mapping(op, model, use, value, index) if can_look_up else (),
                )


def _mapping(op: Op, model: AccOp, use: Use, value: Value, index: Index) -> Iterator[Fix]:
    host, type_ = op.text(use.span), use.type or ""
    given = model.attributes.get("varType")
    var_type = given.value if given and given.value else None
    is_directive = op.name == "acc.exit_data"

    def change(builder: Builder) -> None:
        if not is_directive and (entry := _open_entry(op, use, value, index)):
            builder.set_use(op, use, builder.node(entry).result)
            return
        mapping = Mapping(
            builder.used(op, use),
            "acc_delete" if is_directive else model.data_clause,
            {"structured": "false"} | ({"varType": var_type} if var_type else {}),
            [builder.used(op, bounds) for bounds in model.uses("bounds")],
            queued_like=builder.node(op),
        )
        device = create_entry(builder.before(op), "acc.getdeviceptr", mapping).result
        builder.set_use(op, use, device)
        if is_directive:
            create_exit(builder.after(op), "acc.delete", mapping, device)

    if var_type or implies_var_type(type_):
        yield Fix(f"Use the device pointer of `{host}`", rewriting(change, index))


def _open_entry(op: Op, use: Use, value: Value, index: Index) -> Op | None:
    """The last entry op for a variable that is visible at an op, and that nothing ends."""
    for entry in entries_before(op, use, value, index):
        is_ended = any(user.parsed.traits & t.DATA_EXIT for user in index.users(entry))
        if not (is_ended or entry.name.endswith(("private", "reduction", "cache", "use_device"))):
            return entry
    return None


@acc_check("copyout", "update_host", only_warns=True)
def data_returns_to_its_variable(op: Op, model: AccOp, index: Index) -> Findings:
    device, target = resolve(op, model.uses("accVar")[0]), model.uses("var")[0]
    is_entry = device and device.op.parsed.traits & t.DATA_ENTRY
    entry = index.model(device.op) if device and is_entry else None
    if device is None or entry is None:
        return
    source = entry.uses("var")[0]
    values = resolve(device.op, source), resolve(op, target)
    if values[0] == values[1]:
        return
    variables = {origin_of(value, index).variable for value in values}
    if values[1] == device or (len(variables) == 2 and None not in variables):
        name = device.op.text(source.span)
        yield OTHER_VARIABLE.at(
            op,
            target.span,
            f"this copies the device data of `{name}` to `{op.text(target.span)}`",
            Related(device.op, source.span, "the variable that was mapped"),
            fixes=[replacing(op, target.span, name)] if source.type == target.type else [],
        )
