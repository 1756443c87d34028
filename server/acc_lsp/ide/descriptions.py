"""Describes a row of the dialect table in Markdown, for hover and completion."""

from acc_lsp.dialect.acc_attributes import ATTRIBUTES, MARKERS, TYPES, Body
from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.schema import OpSpec
from acc_lsp.ide.glossary import lookup
from acc_lsp.ide.markdown import block, bullets, code, paragraphs
from acc_lsp.ide.notation import (
    attribute_syntax,
    clause_syntax,
    inherent_syntax,
    op_syntax,
)


def about_op(spec: OpSpec, release: str, particulars: str = "") -> str:
    releases = tuple(release for one in ACC_OPS[spec.name] for release in one.releases)
    meaning = f"**{spec.name}**: {lookup.op_text(spec.name)} {lookup.availability(releases)}"
    return paragraphs(meaning.strip(), particulars, block(op_syntax(spec, release)))


def about_clause(spec: OpSpec, keyword: str, release: str) -> str:
    clause = spec.clause(keyword)
    syntax = block(clause_syntax(clause, release, keyword)) if clause else ""
    return paragraphs(syntax, lookup.clause_text(spec, keyword))


def about_inherent(spec: OpSpec, name: str, release: str) -> str:
    rule = spec.attributes.get(name)
    syntax = block(inherent_syntax(name, rule, release) if rule else name)
    groups = "" if rule else "In order: " + ", ".join(map(code, spec.operands)) + "."
    return paragraphs(syntax, lookup.inherent_text(spec, name), groups)


def about_marker(key: str, release: str) -> str:
    held = MARKERS[key].attribute
    syntax = f"{key} = {attribute_syntax(held, release)}" if held else key
    return paragraphs(block(syntax), lookup.marker_text(key))


def about_attribute(name: str, release: str) -> str:
    spec = ATTRIBUTES[name]
    meaning = f"{lookup.attribute_text(name)} {lookup.availability(spec.releases)}".strip()
    if spec.body is Body.FIELDS:
        cases = bullets(f"`{case}`: {lookup.case_text(name, case)}" for case in spec.cases)
    else:
        cases = "Cases: " + ", ".join(map(code, spec.cases)) + "." if spec.cases else ""
    return paragraphs(block(attribute_syntax(name, release)), meaning, cases)


def about_type(name: str) -> str:
    meaning = f"{lookup.type_text(name)} {lookup.availability(TYPES[name])}"
    return paragraphs(block(name), meaning.strip())
