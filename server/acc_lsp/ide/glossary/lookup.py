"""Finds the text for a row of the dialect table. Each function gives "" where there is none."""

from acc_lsp.dialect.releases import ALL, MAIN
from acc_lsp.dialect.schema import OpSpec
from acc_lsp.ide.glossary.attributes import ATTRIBUTES, CASES, MARKERS
from acc_lsp.ide.glossary.clauses import CLAUSES, INHERENT, INNER_WORDS
from acc_lsp.ide.glossary.ops import OPS, TYPES


def _flowed(text: str | None) -> str:
    return " ".join((text or "").split())


def op_text(name: str) -> str:
    return _flowed(OPS.get(name))


def type_text(name: str) -> str:
    return _flowed(TYPES.get(name))


def clause_text(spec: OpSpec, keyword: str) -> str:
    own = f"{spec.name.removeprefix('acc.')}.{keyword}"
    return _flowed(CLAUSES.get(own) or CLAUSES.get(keyword))


def inner_word_text(word: str) -> str:
    return _flowed(INNER_WORDS.get(word))


def inherent_text(spec: OpSpec, name: str) -> str:
    if name in INHERENT:
        return _flowed(INHERENT[name])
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
    return _flowed(MARKERS[key].text if key in MARKERS else None)


def attribute_text(name: str) -> str:
    return _flowed(ATTRIBUTES.get(name))


def case_text(attribute: str, case: str) -> str:
    return _flowed(CASES.get(attribute, {}).get(case))


def availability(releases: tuple[str, ...]) -> str:
    if set(releases) == set(ALL):
        return ""
    return "Only on LLVM main." if releases[0] == MAIN else f"Since LLVM {releases[0]}."
