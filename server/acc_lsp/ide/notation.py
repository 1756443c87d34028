"""Writes down the syntax of acc ops, clauses and attributes, from the dialect table."""

from typing import Final

from acc_lsp.dialect.acc_attributes import ATTRIBUTES, Body, spell_attribute
from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.constraints import AttributeRule
from acc_lsp.dialect.schema import Clause, Form, OpSpec
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tokens import is_word

_WIDTH: Final = 76
_VALUES: Final = {
    Kind.BOOL: "true | false",
    Kind.INTEGER: "N",
    Kind.STRING: '"text"',
    Kind.SYMBOL: "@name",
    Kind.TYPE: "T",
    Kind.OTHER: "loc(...)",
}


def spec_for(name: str, release: str) -> OpSpec:
    """An op's row for a release, or its oldest if that release lacks the op."""
    return next((spec for spec in ACC_OPS[name] if release in spec.releases), ACC_OPS[name][0])


def release_of(spec: OpSpec, release: str) -> str:
    """The release in whose spelling to show an op."""
    return release if release in spec.releases else spec.releases[0]


def enum_of(rule: AttributeRule) -> str:
    """The name of the enum that a rule asks for, alone or in an array."""
    rule = rule.item or rule
    return rule.type.removeprefix("acc.") if rule.kind is Kind.DIALECT else ""


def attribute_syntax(name: str, release: str) -> str:
    spec = ATTRIBUTES[name]
    if not (spec.is_enum or spec.body is Body.FIELDS):
        return f"#acc.{name}{spec.shown}"
    inside = "field = value" if spec.body is Body.FIELDS else "case"
    repeats = spec.combines or spec.body in (Body.FIELDS, Body.CASE_LIST)
    return spell_attribute(name, inside + ", ..." * repeats, release)


def value_syntax(rule: AttributeRule, release: str) -> str:
    if rule.item:
        return f"[{value_syntax(rule.item, release)}, ...]"
    if rule.kind is Kind.DENSE_ARRAY:
        return f"array<{rule.type}: ...>"
    return attribute_syntax(enum_of(rule), release) if enum_of(rule) else _VALUES.get(rule.kind, "")


def inherent_syntax(name: str, rule: AttributeRule, release: str) -> str:
    return name if rule.kind is Kind.UNIT else f"{name} = {value_syntax(rule, release)}"


def clause_syntax(clause: Clause, release: str, keyword: str = "") -> str:
    shown = clause.form.value.strip()
    if clause.form is Form.OPERAND:
        shown = f"%{clause.operands}"
    elif clause.form is Form.BARE_ATTRIBUTE and enum_of(clause.rule):
        shown = "<case>"
    elif "value" in shown:
        shown = shown.replace("value", value_syntax(clause.rule, release))
    is_attached = shown[:1] in "([" and is_word(clause.keyword)
    return f"{keyword or clause.keyword}{'' if is_attached else ' '}{shown}".strip()


def op_syntax(spec: OpSpec, release: str) -> str:
    """What is in square brackets may be left out."""
    release = release_of(spec, release)
    results = "%r = " if spec.result else "[%r, ... =] " if spec.any_results else ""
    lines = [results + spec.name]
    for clause in spec.clauses:
        if release in clause.releases:
            text = clause_syntax(clause, release)
            text = text if clause.required else f"[{text}]"
            if len(lines[-1]) + len(text) >= _WIDTH:
                lines.append(" ")
            lines[-1] += text if text[0] == "," else f" {text}"
    return "\n".join(lines)
