"""Edits that give a per-device clause one more device type, or take entries from it."""

from collections.abc import Collection
from typing import Final

from acc_lsp.dialect.acc_attributes import device_list
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.dialect.schema import Clause, Form
from acc_lsp.rewrite.attributes import add_attribute, append_entry, remove_attributes
from acc_lsp.rewrite.layout import insert_at, remove, replace
from acc_lsp.rewrite.lists import list_items
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

_DEFAULT_DEVICE: Final = f"#acc.device_type<{NO_DEVICE}>"


def has_aliased_list(op: Op, clause: Clause) -> bool:
    """An alias of a type or of one item is no obstacle to an edit, but one of a whole list is."""
    names = [*clause.attribute_rules(), *["gangOperandsArgType"] * (clause.form is Form.GANG)]
    lists = map(op.parsed.attributes.get, names)
    return any(value and value.kind is Kind.ALIAS for value in lists)


def can_remove(op: Op, model: AccOp, keyword: str, numbers: Collection[int]) -> bool:
    """Whether `remove_entries` can. It leaves alone the generic form's operands."""
    entries, clause = model.entries(keyword), model.spec.clause(keyword)
    if clause is None or max(numbers, default=len(entries)) >= len(entries):
        return False
    if has_aliased_list(op, clause):  # It can go, but not lose a part.
        return len(numbers) == len(entries) == len(model.items(clause.attribute))
    tables = filter(None, (op.parsed.dictionary, op.parsed.properties))
    if model.written(keyword) and any(clause.devices in table.entries for table in tables):
        return False  # The dictionary overrides the clause's device types.
    if keyword == "collapse" or model.written(keyword):
        return keyword != "bind"
    return not any(entries[number].uses or entries[number].value for number in numbers)


def remove_entries(
    buffer: Buffer, op: Op, model: AccOp, keyword: str, numbers: Collection[int]
) -> list[TextEdit]:
    """`numbers` count `model.entries(keyword)`. A clause that loses them all goes too."""
    clause, written = model.spec.clause(keyword), model.written(keyword)
    assert clause is not None
    if clause.form is Form.ATTRIBUTE or not written:
        names = [clause.attribute, clause.devices] if keyword == "collapse" else [clause.attribute]
        return _without_items(buffer, op, model, names, numbers)
    if len(numbers) == len(model.entries(keyword)):
        return [remove(buffer, op.range(written))]
    parts = list_items(op, written)
    bare = list_items(op, parts.pop(0)) if model.items(clause.attribute) else []
    kept = [op.text(part) for number, part in enumerate(parts, len(bare)) if number not in numbers]
    devices = [op.text(part) for number, part in enumerate(bare) if number not in numbers]
    if devices == [_DEFAULT_DEVICE] and not kept:
        return [replace(op, written, keyword)]
    listed = [f"[{', '.join(devices)}]"] if devices else []
    return [replace(op, written, f"{keyword}({', '.join(listed + kept)})")]


def add_default_device(op: Op, model: AccOp, name: str, *, as_clause: bool) -> TextEdit:
    """Adds the default device type to a loop's mode. `as_clause` asks for main's spelling."""
    parsed, given = op.parsed, model.attributes.get(name)
    if given and parsed.attributes[name].kind is Kind.ALIAS:
        devices = [item.value for item in given.items]
        return replace(op, given.span, device_list([*devices, NO_DEVICE]))
    if given and given.items:
        return insert_at(op, given.items[-1].span.end, f", {_DEFAULT_DEVICE}")
    if given:
        return replace(op, given.span, f"[{_DEFAULT_DEVICE}]")
    if as_clause and not parsed.generic:
        ends = [
            at.end for clause, at in model.clauses if clause.form is not Form.KEYWORD_DICTIONARY
        ]
        return insert_at(op, max(ends), f" {name}")
    entry = f"{name} = [{_DEFAULT_DEVICE}]"
    return (
        append_entry(op, parsed.properties, entry)
        if parsed.properties
        else add_attribute(op, entry)
    )


def _without_items(
    buffer: Buffer, op: Op, model: AccOp, names: list[str], numbers: Collection[int]
) -> list[TextEdit]:
    edits: list[TextEdit] = []
    emptied: list[str] = []
    for name in names:
        array = model.attributes[name]
        items = enumerate(array.items)
        if kept := [op.text(item.span) for number, item in items if number not in numbers]:
            edits.append(replace(op, array.span, f"[{', '.join(kept)}]"))
        else:
            emptied.append(name)
    return edits + remove_attributes(buffer, op, emptied)
