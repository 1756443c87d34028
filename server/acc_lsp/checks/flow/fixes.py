"""The fixes for faults in the data flow. Each changes what the program does, so none is safe."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import always_precedes
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.tables.acc.attributes import spell_attribute
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.rewrite.mappings import create_entry, create_exit, mapping_of
from acc_lsp.syntax.tree import Op

if TYPE_CHECKING:
    from acc_lsp.analysis.flow.results import Fault

_OPS_OF_CLAUSE: Final = {
    "copy": ("acc.copyin", "acc.copyout"),
    "copyin": ("acc.copyin", "acc.delete"),
    "copyout": ("acc.create", "acc.copyout"),
    "create": ("acc.create", "acc.delete"),
}
_ALSO_COPYING: Final = {
    ("create", "in"): "copyin",
    ("copyout", "in"): "copy",
    ("create", "out"): "copyout",
    ("copyin", "out"): "copy",
}


def fixes_for(fault: "Fault", sites: list[Op], index: Index) -> Iterator[Fix]:
    remedy = fault.remedy
    if remedy is None:
        return
    op, cause = sites[remedy.site], sites[fault.notes[0][0]] if fault.notes else None
    if remedy.action == "wait" and cause:
        yield from _waiting(op, cause, index)
    elif not remedy.action.startswith("update"):
        yield from _changing(remedy.action, fault.variable, op, index)
    elif cause and remedy.entered is not None:
        yield from _updating(remedy.action, fault.variable, op, cause, sites[remedy.entered], index)


def _entry_of(op: Op) -> Op | None:
    """Of an entry op itself, or of an exit op."""
    if op.parsed.traits & t.DATA_EXIT:
        value = resolve(op, op.parsed.uses[0])
        op = value.op if value else op
    return op if op.parsed.traits & t.DATA_ENTRY else None


def _directive_of(entry: Op, index: Index) -> Op | None:
    users = index.users(entry)
    return next((op for op in users if not op.parsed.traits & (t.DATA_ENTRY | t.DATA_EXIT)), None)


def _statement(op: Op, inside: set[Op]) -> Op:
    """The outermost op around one, on the host, that is still inside some others."""
    op = enclosing(op, t.COMPUTE) or op
    while op.parent and op.parent not in inside and not op.parent.parsed.traits & t.FUNCTION:
        op = op.parent
    return op


def _first_op_of(statement: Op, index: Index) -> Op:
    """A directive begins with the data ops that stand directly above it."""
    first = statement
    while (above := first.sibling(-1)) and above.parsed.traits & t.DATA_ENTRY:
        if _directive_of(above, index) is not statement:
            break
        first = above
    return first


def _waiting(op: Op, pending: Op, index: Index) -> Iterator[Fix]:
    entry = _entry_of(op)
    directive = _directive_of(entry, index) if entry else None
    if op is not entry and directive and directive.name == "acc.data":
        ops = directive.regions[0].ops
        if index.blocks(directive.regions[0]).starts or not ops:
            return
        anchor = ops[-1]
    else:
        anchor = _first_op_of(_statement(entry or op, set(pending.ancestors())), index)
    edits = rewriting(lambda builder: builder.before(anchor).create("acc.wait"), index)
    yield Fix("Add a `wait`", edits, is_only_answer=True)


def _updating(
    action: str, name: str, op: Op, writer: Op, mapped: Op, index: Index
) -> Iterator[Fix]:
    entry = _entry_of(mapped)
    model = index.model(entry) if entry else None
    directive = _directive_of(entry, index) if entry else None
    if entry is None or model is None or directive is None:
        return
    is_after = bool(op.parsed.traits & t.DATA_EXIT)
    inside = {directive, *directive.ancestors(), *writer.ancestors()}
    anchor = op if is_after else _statement(op, inside)
    if anchor is directive or not always_precedes(entry, anchor, index):
        return

    def change(builder: Builder) -> None:
        at = builder.after(anchor) if is_after else builder.before(_first_op_of(anchor, index))
        mapping = mapping_of(builder.node(entry), model)
        facts = {key: text for key, text in mapping.facts.items() if key != "implicit"}
        mapping = mapping._replace(
            clause=f"acc_{action.replace(' ', '_')}",
            facts=facts | {"structured": "false"},
            modifiers=(),
            queued_like=None,
        )
        own = "acc.getdeviceptr" if action == "update host" else "acc.update_device"
        device = create_entry(at, own, mapping).result
        at.create("acc.update", {"dataClauseOperands": device})
        if action == "update host":
            create_exit(at, "acc.update_host", mapping, device)

    yield Fix(f"Add an `{action}` of `{name}`", rewriting(change, index), is_only_answer=True)


def _changing(action: str, name: str, op: Op, index: Index) -> Iterator[Fix]:
    """`action` is the new clause, or the direction in which the clause should also copy."""
    entry = _entry_of(op)
    model = index.model(entry) if entry and entry.name in ("acc.copyin", "acc.create") else None
    if (
        entry is None
        or model is None
        or any(one.value != "none" for one in model.items("modifiers"))
    ):
        return
    exits = [user for user in index.users(entry) if user.parsed.traits & t.DATA_EXIT]
    old = model.data_clause.removeprefix("acc_")
    new = _ALSO_COPYING.get((old, action), action)
    if old not in _OPS_OF_CLAUSE or new not in _OPS_OF_CLAUSE or (action == "out" and not exits):
        return
    entry_name, exit_name = _OPS_OF_CLAUSE[new]

    def change(builder: Builder) -> None:
        node = builder.edit(entry)
        mapping = mapping_of(node, model)._replace(clause=f"acc_{new}")
        node.name = entry_name
        node.attributes.pop("dataClause", None)
        if entry_name != f"acc.{new}":
            clause = spell_attribute("data_clause", mapping.clause, builder.release)
            node.attributes["dataClause"] = clause
        for user in exits:
            queued = mapping._replace(queued_like=builder.node(user))
            create_exit(builder.instead_of(user), exit_name, queued, node.result)

    title = f"Change the `{old}` of `{name}` to `{new}`"
    yield Fix(title, rewriting(change, index), is_only_answer=True)
