"""The entry and exit ops of one construct's implicit clauses, in LLVM's order."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from acc_lsp.analysis.implicit_data import Implicit, Reason, base_chain, variable_name
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.dialect import traits as t
from acc_lsp.passes.implicit_data.bounds import shape_bounds
from acc_lsp.passes.implicit_data.recipes import Recipes
from acc_lsp.rewrite.builder import Builder, Inserter
from acc_lsp.rewrite.mappings import Mapping, create_entry, create_exit
from acc_lsp.rewrite.nodes import Node, SSAValue
from acc_lsp.rewrite.symbols import quoted
from acc_lsp.syntax.tree import Op

_DATA: Final = "dataClauseOperands"
_OPS: Final = {
    "copy": ("acc.copyin", "acc.copyout", "acc_copy"),
    "reduction": ("acc.copyin", "acc.copyout", "acc_copy"),
    "present": ("acc.present", "acc.delete", "acc_present"),
    "no_create": ("acc.nocreate", "acc.delete", "acc_no_create"),
    "deviceptr": ("acc.deviceptr", "", ""),
    "firstprivate": ("acc.firstprivate", "", ""),
}
"""By clause: the entry op, the exit op, and the clause that the exit op names."""


class _Clause(NamedTuple):
    entry: Node | None
    bases: list[Value]
    """Its variable, and all that this is a part or a view of."""
    new: tuple[Implicit, Mapping] | None = None


def write_clauses(
    builder: Builder, index: Index, construct: Op, implied: list[Implicit], recipes: Recipes
) -> None:
    node = builder.edit(construct)
    operands = node.operands.setdefault(_DATA, [])
    clauses = [_written(value.definer, index) for value in operands]
    devices, order, made = {}, _Order(clauses), dict[Value | None, Mapping]()
    for one in implied:
        is_private = one.clause == "firstprivate"
        number = len(clauses) if is_private else order.place_of(one.value)
        part = clauses[number].entry if number < len(clauses) else None
        at = builder.before(part or construct)
        at.location = node.location
        recipe = recipes.firstprivate(construct, one.type) if is_private else ""
        entry, mapping = _create_entry(at, index, one, recipe, made.get(one.earlier))
        made[one.value] = mapping
        devices[mapping.host] = entry.result
        if is_private:
            node.operands.setdefault("firstprivateOperands", []).append(entry.result)
            continue
        order.insert(number, _Clause(entry, base_chain(one.value, index), (one, mapping)))
        operands.insert(number, entry.result)
    builder.substitute(node.descendants(), devices)
    _create_exits(builder, index, construct, clauses)


class _Order:
    """A whole is mapped before its parts."""

    def __init__(self, clauses: list[_Clause]) -> None:
        self._clauses = clauses
        self._bases = {base for clause in clauses for base in clause.bases}

    def place_of(self, value: Value) -> int:
        if value not in self._bases:
            return len(self._clauses)
        return next(number for number, one in enumerate(self._clauses) if value in one.bases)

    def insert(self, number: int, clause: _Clause) -> None:
        self._clauses.insert(number, clause)
        self._bases.update(clause.bases)


def _written(entry: Node | None, index: Index) -> _Clause:
    op = entry.source if entry else None
    value = resolve(op, op.parsed.uses[0]) if op and op.parsed.traits & t.DATA_ENTRY else None
    return _Clause(entry, base_chain(value, index) if value else [])


def _create_entry(
    at: Inserter, index: Index, one: Implicit, recipe: str, earlier: Mapping | None
) -> tuple[Node, Mapping]:
    builder, name = at.builder, variable_name(one.value, index)
    host = builder.value(one.value)
    host.type = host.type or one.type
    bounds: Sequence[SSAValue] = (
        builder.node(one.original).operands.get("bounds", []) if one.original else []
    )
    bounds = earlier.bounds if earlier else bounds
    if not bounds and one.clause != "deviceptr":
        bounds = shape_bounds(at, host, one.type)
    facts = {"implicit": "true", "name": quoted(name)}
    mapping = Mapping(host, f"acc_{one.clause}", facts, bounds)
    if recipe:
        facts = facts | {"recipe": recipe}
    elif one.reason is Reason.DEFAULT_PRESENT:
        facts = facts | {"acc.from_default": ""}
    suffix = "private" if recipe else "device"
    stem = f"{name if name.isidentifier() and name.isascii() else host.name.text}_{suffix}"
    return create_entry(at, _OPS[one.clause][0], mapping._replace(facts=facts), stem), mapping


def _create_exits(builder: Builder, index: Index, construct: Op, clauses: list[_Clause]) -> None:
    """In the reverse order of the entries, among the exit ops that are there."""
    at, last = builder.after(construct), None
    for clause in reversed(clauses):
        if clause.new is None:
            op = clause.entry.source if clause.entry else None
            users = index.users(op) if op else []
            last = next(
                (user for user in reversed(users) if user.parsed.traits & t.DATA_EXIT), None
            )
            continue
        if last and last.region is construct.region and last.start > construct.start:
            at, last = builder.after(last), None
            at.location = builder.node(construct).location
        (one, mapping), entry = clause.new, clause.entry
        _, name, exit_clause = _OPS[one.clause]
        if name and entry:
            create_exit(at, name, mapping._replace(clause=exit_clause), entry.result)
