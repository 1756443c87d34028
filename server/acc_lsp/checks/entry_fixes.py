"""Fixes that give a construct the result of a data entry op, in place of the host's variable."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import entries_before
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect import traits as t
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.rewrite.mappings import Mapping, create_entry, create_exit, implies_var_type
from acc_lsp.rewrite.nodes import SSAValue
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op


class DataClause(NamedTuple):
    name: str
    entry: str
    exit: str | None = None


COPY: Final = DataClause("copy", "copyin", "copyout")
_OF_CONSTRUCTS: Final = (COPY, DataClause("present", "present", "delete"))
_CHOICES: Final = {
    **{f"acc.{name}": _OF_CONSTRUCTS for name in ("parallel", "serial", "kernels", "data")},
    "acc.enter_data": (DataClause("copyin", "copyin"), DataClause("create", "create")),
    "acc.update": (DataClause("update_device", "update_device"),),
    "acc.host_data": (DataClause("use_device", "use_device"),),
}


def surround(builder: Builder, op: Op, clause: DataClause, host: SSAValue) -> SSAValue:
    """Puts a clause's ops around a construct, and gives the new device pointer."""
    facts = {} if op.regions else {"structured": "false"}
    mapping = Mapping(host, f"acc_{clause.name}", facts, queued_like=builder.node(op))
    device = create_entry(builder.before(op), f"acc.{clause.entry}", mapping).result
    if clause.exit:
        create_exit(builder.after(op), f"acc.{clause.exit}", mapping, device)
    return device


def entry_fixes(op: Op, use: Use, index: Index) -> Iterator[Fix]:
    """For one of the `dataOperands`. An entry op that is there for it, but unused, is taken."""
    value, host, type_ = resolve(op, use), op.text(use.span), use.type or ""
    if value is None or value.op.parsed.traits & t.ACC:
        return
    if not implies_var_type(type_):
        return

    def using(clause: DataClause) -> Fix:
        def change(builder: Builder) -> None:
            for entry in entries_before(op, use, value, index):
                model = index.model(entry)
                is_waiting = all(
                    user.parsed.traits & t.DATA_EXIT and user.start > op.start
                    for user in index.users(entry)
                )
                if is_waiting and model and model.data_clause == f"acc_{clause.name}":
                    builder.set_use(op, use, builder.node(entry).result)
                    return
            builder.set_use(op, use, surround(builder, op, clause, builder.used(op, use)))

        return Fix(f"Map `{host}` with `{clause.name}`", rewriting(change, index))

    yield from map(using, _CHOICES.get(op.name, ()))
