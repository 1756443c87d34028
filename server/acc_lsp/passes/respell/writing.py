"""Writes an inherent attribute as a clause, or as an entry of a dictionary."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.acc_attributes import device_list, spell_attribute
from acc_lsp.dialect.model import NO_DEVICE
from acc_lsp.dialect.schema import Clause, Form
from acc_lsp.passes.respell.source import Source
from acc_lsp.syntax.parsed import Attribute, Kind

_UNIT_FORMS: Final = (Form.FLAG, Form.VALUE_OR_BARE, Form.VALUES_OR_BARE)
DEVICE_LIST_FORMS: Final = (
    Form.DEVICES,
    Form.DEVICE_VALUES_OR_BARE,
    Form.WAIT,
    Form.GANG,
    Form.ROUTINE_GANG,
)


def cases_of(source: Source, value: Attribute) -> list[str]:
    """A case in quotes is a name of the op, and no part of its template."""
    return [item.value or source.op.string(item.span) for item in value.items]


def clause_text(source: Source, clause: Clause, value: Attribute) -> str | None:
    """None if the clause has no way to say it. Aliases in `value` are expanded."""
    keyword, form = clause.keyword, clause.form
    if form is Form.ATTRIBUTE:
        return f"{keyword}({value_text(source, value)})"
    if form is Form.BRACKETED_ATTRIBUTE:
        return f"[{value_text(source, value)}]"
    if not clause.rule.accepts(value):
        return None
    if form in _UNIT_FORMS:
        return keyword
    if form is Form.CASES:
        return f"{keyword}({', '.join(cases_of(source, value))})"
    if form in (Form.COMBINED_LOOP, Form.COMBINED_KIND):
        return f"{keyword}({value.value.removesuffix('_loop') or 'loop'})"
    if form in DEVICE_LIST_FORMS and value.items:
        devices = cases_of(source, value)
        return keyword if devices == [NO_DEVICE] else f"{keyword}({device_list(devices)})"
    return None


def entry_text(source: Source, name: str, value: Attribute) -> str:
    return name if value.kind is Kind.UNIT else f"{name} = {value_text(source, value)}"


def value_text(source: Source, value: Attribute) -> str:
    """In full, also where a clause left out the attribute's name or its whole value."""
    written = source.text(value.span)
    if value.kind is Kind.ARRAY and value.items and c.DEVICES.accepts(value):
        is_whole = written.startswith(("[", "#")) and not written.startswith(f"#{c.DEVICE.type}")
        return written if is_whole else device_list(cases_of(source, value))
    if value.kind is not Kind.DIALECT or written.startswith("#"):
        return written
    name, cases = value.type.removeprefix("acc."), ",".join(cases_of(source, value))
    return spell_attribute(name, cases, source.target)
