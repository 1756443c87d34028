"""What one particular op amounts to, as Markdown: its clauses, its data, or its family."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import (
    ANY_DEVICE,
    LEVEL_CLAUSES,
    LEVELS_OR_SEQ,
    MODE_CLAUSES,
    in_force,
    level_name,
    named_devices,
    per_device_keywords,
    routine_level,
)
from acc_lsp.analysis.routines import ROUTINE
from acc_lsp.analysis.values import resolve
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import NO_DEVICE, AccOp, Entry
from acc_lsp.dialect.tables.acc.attributes import WRITTEN_CLAUSES
from acc_lsp.ide.families import Copy, families_in
from acc_lsp.ide.flow.hovers import about_construct, about_data_op
from acc_lsp.ide.markdown import bullets, code, paragraphs, table
from acc_lsp.rewrite.symbols import reference
from acc_lsp.syntax.parsed import Kind, Use
from acc_lsp.syntax.tree import Op

_LISTED: Final = 20
_DATA: Final = "dataClauseOperands"
_VARIABLES: Final = (_DATA, "privateOperands", "firstprivateOperands", "reductionOperands")


def summary(op: Op, index: Index) -> str:
    if op.parsed.symbol and (op.name == ROUTINE or op.parsed.traits & t.FUNCTION):
        return _family(op, index)
    model = index.model(op)
    if model is None:
        return ""
    if op.parsed.traits & (t.DATA_ENTRY | t.DATA_EXIT):
        return paragraphs(_data(op, model, index), about_data_op(op, index))
    variables = about_construct(op, index) if op.regions or model.uses(_DATA) else ""
    clauses = _clause_table(op, model, index, lists_variables=not variables) if op.regions else ""
    return paragraphs(clauses, variables)


def on_line(op: Op) -> str:
    return f"{code(reference(op.symbol) if op.symbol else op.name)} on line {op.line + 1}"


def _device_head(device: str, model: AccOp) -> str:
    if device == NO_DEVICE:
        return "otherwise" if len(named_devices(model)) > 1 else "any device"
    return "others (`*`)" if device == ANY_DEVICE else f"`{device}`"


def _devices(model: AccOp) -> list[str]:
    """From the most particular to the least."""
    return sorted(named_devices(model), key=lambda one: (one == NO_DEVICE, one == ANY_DEVICE))


def _clauses_in_force(model: AccOp, device: str) -> dict[str, list[Entry]]:
    """By keyword. A device's own level or mode replaces all the default ones."""
    found: dict[str, list[Entry]] = {}
    for keyword in per_device_keywords(model):
        rivals: tuple[str, ...] = MODE_CLAUSES if keyword in MODE_CLAUSES else (keyword,)
        rivals = LEVELS_OR_SEQ if keyword in LEVEL_CLAUSES else rivals
        if entries := in_force(model, rivals, device).get(keyword):
            found[keyword] = entries
    return found


def _clause_table(op: Op, model: AccOp, index: Index, *, lists_variables: bool) -> str:
    devices = _devices(model)
    columns = [_clauses_in_force(model, device) for device in devices]
    rows = [
        [code(keyword.rstrip("_")), *(_cell(op, column.get(keyword, [])) for column in columns)]
        for keyword in per_device_keywords(model)
        if any(keyword in column for column in columns)
    ]
    for clause in model.spec.clauses:
        uses = model.uses(clause.operands)
        if clause.operands in _VARIABLES and not lists_variables:
            continue
        if uses and not clause.devices and clause.keyword not in ("", "control"):
            written: dict[str, list[str]] = {}
            for use in uses:
                keyword, variable = _as_written(op, use, index)
                written.setdefault(keyword or clause.keyword, []).append(variable)
            for keyword, variables in written.items():
                rows.append([code(keyword), *[code(", ".join(variables))] * len(devices)])
    for name, keyword in (("defaultAttr", "default"), ("selfAttr", "self")):
        if given := model.attributes.get(name):
            rows.append(
                [code(keyword), *[code(given.value) if given.value else "✓"] * len(devices)]
            )
    heads = ["", *(_device_head(device, model) for device in devices)]
    return paragraphs("Clauses in force:", table(heads, rows)) if rows else ""


def _as_written(op: Op, use: Use, index: Index) -> tuple[str, str]:
    """The directive's clause and variable, such as `copy` and `a`, if a data op gives the value."""
    entry = _entry_of(op, use)
    model = index.model(entry) if entry else None
    if not entry or not model:
        return "", op.text(use.span)
    variable = _variable_name(entry, model) or op.text(use.span)
    return WRITTEN_CLAUSES[model.data_clause][0], variable + " (implicit)" * model.flag("implicit")


def _entry_of(op: Op, use: Use) -> Op | None:
    value = resolve(op, use)
    return value.producer if value and value.op.parsed.traits & t.DATA_ENTRY else None


def _variable_name(op: Op, model: AccOp) -> str:
    name = model.attributes.get("name")
    return op.string(name.span) if name and name.kind is Kind.STRING else ""


def _cell(op: Op, entries: list[Entry]) -> str:
    parts = []
    for entry in entries:
        parts += [entry.value.value] if entry.value else []
        for number, use in enumerate(entry.uses):
            value = resolve(op, use)
            constant = value.constant if value else None
            role = f"{entry.roles[number].lower()}: " if number < len(entry.roles) else ""
            parts.append(role + op.text(use.span) + ("" if constant is None else f" = {constant}"))
    return code(", ".join(parts)) if parts else "✓" if entries else ""


def _data(op: Op, model: AccOp, index: Index) -> str:
    if op.parsed.traits & t.DATA_ENTRY:
        partners = [user for user in index.users(op) if user.parsed.traits & t.DATA_EXIT]
        label, described = "Exit", [(op, model)]
    else:
        entry = _entry_of(op, model.uses("accVar")[0])
        entry_model = index.model(entry) if entry else None
        partners, label = [entry] if entry else [], "Entry"
        described = [(op, model), *([(entry, entry_model)] if entry and entry_model else [])]
    spelling, effect = WRITTEN_CLAUSES[model.data_clause]
    notes = [item.value for item in model.items("modifiers") if item.value != "none"]
    notes += ["implicit"] * model.flag("implicit")
    noted = f" ({', '.join(notes)})" if notes else ""
    facts = [f"Clause: `{spelling}`{noted}, which {effect}"]
    names = [name for owner, one in described if (name := _variable_name(owner, one))]
    variables = [owner.text(var.span) for owner, one in described if (var := one.use("var"))]
    if variable := names[:1] + variables[:1]:
        facts.append(f"Variable: {', in '.join(map(code, variable))}")
    if var_type := next(filter(None, (one.var_type for _, one in described)), None):
        facts.append(f"`varType`: {code(var_type)}")
    if partners:
        facts.append(f"{label}: {', '.join(map(on_line, partners[:_LISTED]))}")
    elif label == "Exit" and not model.flag("structured", default=True):
        facts.append("Exit: none here, since its lifetime is not that of a region")
    return bullets(facts)


def _family(member: Op, index: Index) -> str:
    original, routines, copies = families_in(index).family_of(member)
    if not routines and not copies:
        return ""
    if original:
        title = f"Original: {on_line(original)}"
    elif copies:
        title = f"Original: {code(reference(copies[0].original_name))}, which is not here"
    else:
        title = ""
    rows = [row for routine in routines[:_LISTED] for row in _routine_rows(routine, index, copies)]
    unlinked = [copy for copy in copies[:_LISTED] if copy.routine not in routines]
    rows += [
        [f"{code(copy.routine_name)}, not found", "", "", _copies([copy])] for copy in unlinked
    ]
    heads = ["Routine", "Device type", "Level", "Specialized copy"][: 4 if copies else 3]
    return paragraphs(title, table(heads, (row[: len(heads)] for row in rows)))


def _routine_rows(routine: Op, index: Index, copies: list[Copy]) -> list[list[str]]:
    model = index.model(routine)
    own = _copies([copy for copy in copies if copy.routine is routine])
    rows = [
        ["", _device_head(device, model), _level(routine, model, device), ""]
        for device in (_devices(model) if model else ())
        if model
    ] or [["", "", "", ""]]
    rows[0][0], rows[0][3] = on_line(routine), own
    return rows


def _level(routine: Op, model: AccOp, device: str) -> str:
    level = routine_level(model, device)
    targets = [entry.value for entry in in_force(model, ("bind",), device).get("bind", [])]
    bound = [f"bound to {code(routine.text(target.span))}" for target in targets if target]
    flags = [flag for flag in ("nohost", "implicit") if model.flag(flag)]
    return ", ".join([level_name(level) if level else "none given", *bound, *flags])


def _copies(copies: list[Copy]) -> str:
    return ", ".join(f"{on_line(c.function)} ({level_name(c.level)})" for c in copies[:_LISTED])
