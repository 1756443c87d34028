"""Finds the text for a row of the dialect table. Each function gives "" where there is none."""

from acc_lsp.dialect import registry
from acc_lsp.dialect.acc_attributes import ATTRIBUTES, MARKERS
from acc_lsp.dialect.acc_words import INNER_WORDS
from acc_lsp.dialect.releases import ALL, FINAL, title
from acc_lsp.dialect.schema import OpSpec, flowed


def op_text(name: str) -> str:
    spec = registry.op_spec(name)
    return spec.about if spec else ""


def type_text(name: str) -> str:
    dialect = registry.dialect_of(name[1:])
    spec = dialect.types.get(name.partition(".")[2]) if dialect else None
    return flowed(spec.about) if spec else ""


def clause_text(spec: OpSpec, keyword: str) -> str:
    return spec.meaning(keyword)


def inner_word_text(word: str) -> str:
    return flowed(INNER_WORDS.get(word, ""))


def inherent_text(spec: OpSpec, name: str) -> str:
    if not spec.clause(name) and spec.meaning(name):
        return spec.meaning(name)
    for clause in (one for one in spec.clauses if one.keyword):
        if name == clause.attribute:
            bare = f"`{clause.keyword}` with no operand. " if clause.operands else ""
            return bare + clause_text(spec, clause.keyword)
        if name == clause.devices:
            return f"The device type of each entry of `{clause.keyword}`."
        if name == clause.segments:
            return f"How many operands each group of `{clause.keyword}` has."
    return ""


def marker_text(key: str) -> str:
    return flowed(MARKERS[key].text) if key in MARKERS else ""


def attribute_text(name: str) -> str:
    return flowed(ATTRIBUTES[name].about) if name in ATTRIBUTES else ""


def case_text(attribute: str, case: str) -> str:
    return flowed(ATTRIBUTES[attribute].meanings.get(case, "")) if attribute in ATTRIBUTES else ""


def availability(releases: tuple[str, ...]) -> str:
    if set(releases) == set(ALL):
        return ""
    return f"{'Since' if releases[0] in FINAL else 'Only on'} {title(releases[0])}."
