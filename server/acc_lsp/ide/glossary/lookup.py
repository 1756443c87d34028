"""Finds the text for a row of the dialect table. Each function gives "" where there is none."""

from acc_lsp.dialect import registry
from acc_lsp.dialect.acc_attributes import ATTRIBUTES, MARKERS
from acc_lsp.dialect.schema import OpSpec, flowed
from acc_lsp.ide import descriptions
from acc_lsp.ide.descriptions import inherent_text

__all__ = ["inherent_text"]


def op_text(name: str) -> str:
    spec = registry.op_spec(name)
    return spec.about if spec else ""


def type_text(name: str) -> str:
    return descriptions.about_type(name)


def clause_text(spec: OpSpec, keyword: str) -> str:
    return spec.meaning(keyword)


def inner_word_text(word: str) -> str:
    return descriptions.inner_word_text(None, word)


def marker_text(key: str) -> str:
    return flowed(MARKERS[key].text) if key in MARKERS else ""


def attribute_text(name: str) -> str:
    return flowed(ATTRIBUTES[name].about) if name in ATTRIBUTES else ""


def case_text(attribute: str, case: str) -> str:
    return descriptions.case_text(attribute if "." in attribute else f"acc.{attribute}", case)
