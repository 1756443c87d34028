"""Fixes that give a construct the result of a data entry op, in place of the host's variable."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import entries_before
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.rule import Fix
from acc_lsp.dialect import traits as t
from acc_lsp.rewrite.clauses import is_editable
from acc_lsp.rewrite.data_ops import Mapping, data_op, device_name, implies_var_type
from acc_lsp.rewrite.layout import insert_above, insert_after, replace
from acc_lsp.rewrite.parts import written_type
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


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


def map_around(
    buffer: Buffer, op: Op, index: Index, clause: DataClause, host: str, type_: str
) -> tuple[str, list[TextEdit]]:
    """The new device pointer's name, and the edits that put a clause's ops around a construct."""
    model = index.model(op)
    assert model is not None
    facts = () if op.regions else (("structured", "false"),)
    mapping = Mapping(host, device_name(op, host), type_, f"acc_{clause.name}", facts=facts)
    return mapping.device, [
        insert(buffer, op, [data_op(f"acc.{name}", mapping, op, model, index.release)])
        for insert, name in ((insert_above, clause.entry), (insert_after, clause.exit))
        if name
    ]


def entry_fixes(op: Op, use: Use, index: Index) -> Iterator[Fix]:
    """For one of the `dataOperands`. An entry op that is there for it, but unused, is taken."""
    value, host, type_ = resolve(op, use), op.text(use.span), written_type(op, use.type or "")
    if value is None or value.op.parsed.traits & t.ACC or not is_editable(op):
        return
    if not implies_var_type(type_):
        return

    def using(clause: DataClause) -> Fix:
        def edits(buffer: Buffer) -> list[TextEdit]:
            for entry in entries_before(op, use, value, index):
                model = index.model(entry)
                is_waiting = all(
                    user.parsed.traits & t.DATA_EXIT and user.start > op.start
                    for user in index.users(entry)
                )
                if is_waiting and model and model.data_clause == f"acc_{clause.name}":
                    return [replace(op, use.span, entry.text(entry.parsed.results[0].span))]
            device, around = map_around(buffer, op, index, clause, host, type_)
            return [*around, replace(op, use.span, device)]

        return Fix(f"Map `{host}` with `{clause.name}`", edits)

    yield from map(using, _CHOICES.get(op.name, ()))
