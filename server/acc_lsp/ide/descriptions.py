"""Describes what the tables hold in Markdown, for hover, completion and the reference page."""

from acc_lsp.dialect import registry
from acc_lsp.dialect.guide import Role, Word
from acc_lsp.dialect.releases import ALL, FINAL, title
from acc_lsp.dialect.schema import Body, Clause, OpSpec, all_clauses, flowed
from acc_lsp.dialect.tables.acc.attributes import MARKERS
from acc_lsp.dialect.tables.acc.words import INNER_WORDS
from acc_lsp.dialect.types import TypeSpec
from acc_lsp.ide.markdown import block, bullets, code, paragraphs
from acc_lsp.ide.notation import attribute_syntax, clause_syntax, inherent_syntax, notation


def availability(releases: tuple[str, ...]) -> str:
    if set(releases) == set(ALL):
        return ""
    if releases[-1] != ALL[-1]:
        return f"Up to {title(releases[-1])}."
    return f"{'Since' if releases[0] in FINAL else 'Only on'} {title(releases[0])}."


def op_text(spec: OpSpec) -> str:
    return f"{spec.about} {availability(spec.dialect.op_names[spec.name])}".strip()


def about_op(spec: OpSpec, release: str, particulars: str = "") -> str:
    syntax = block(notation(spec, release).text) if spec.is_read else ""
    return paragraphs(f"**{spec.name}**: {op_text(spec)}", particulars, syntax)


def clause_text(spec: OpSpec, clause: Clause, keyword: str = "") -> str:
    """The text of its keyword, or else of what it holds."""
    held = (one.attribute or one.operands for one in (clause, *clause.anchors))
    return next(filter(None, map(spec.meaning, (keyword or clause.keyword, *held))), "")


def about_clause(spec: OpSpec, keyword: str, release: str) -> str:
    for clause in all_clauses(spec.syntax):
        if keyword in (clause.keyword, clause.other_keyword):
            syntax = clause_syntax(spec, clause, release, keyword)
            return paragraphs(block(syntax), clause_text(spec, clause, keyword))
    return paragraphs(code(keyword), spec.meaning(keyword))


def inner_word_text(spec: OpSpec | None, word: str) -> str:
    own = INNER_WORDS.get(word) if spec is None or spec.dialect.name == "acc" else None
    return flowed(own) if own else spec.meaning(word) if spec else ""


def inherent_text(spec: OpSpec, name: str) -> str:
    """An attribute that only stores a clause is described through that."""
    if not spec.clause(name) and spec.meaning(name):
        return spec.meaning(name)
    for clause in (one for one in spec.clauses if one.keyword):
        if name in (one.attribute for one in (clause, *clause.anchors)):
            bare = f"`{clause.keyword}` with no operand. " if clause.operands else ""
            return bare + clause_text(spec, clause)
        if name == clause.devices:
            return f"The device type of each entry of `{clause.keyword}`."
        if name == clause.segments:
            return f"How many operands each group of `{clause.keyword}` has."
    return ""


def about_inherent(spec: OpSpec, name: str, release: str) -> str:
    rule = spec.attributes.get(name)
    if rule:
        return paragraphs(block(inherent_syntax(name, rule, release)), inherent_text(spec, name))
    return paragraphs(
        block(name),
        "How many of the operands belong to each of the op's operand groups.",
        "In order: " + ", ".join(map(code, spec.operands)) + ".",
    )


def about_marker(key: str, release: str) -> str:
    held = MARKERS[key].attribute
    syntax = f"{key} = {attribute_syntax(f'acc.{held}', release)}" if held else key
    return paragraphs(block(syntax), flowed(MARKERS[key].text))


def case_text(attribute: str, case: str) -> str:
    spec = registry.attribute_spec(attribute)
    return flowed(spec.meanings.get(case, "")) if spec else ""


def about_attribute(name: str, release: str) -> str:
    """For a name such as `acc.device_type`."""
    spec = registry.attribute_spec(name)
    if spec is None:
        return ""
    if spec.body is Body.FIELDS:
        cases = bullets(f"`{case}`: {case_text(name, case)}" for case in spec.cases)
    else:
        cases = "Cases: " + ", ".join(map(code, spec.cases)) + "." if spec.cases else ""
    meaning = f"{flowed(spec.about)} {availability(spec.releases)}".strip()
    return paragraphs(block(attribute_syntax(name, release)), meaning, cases)


def type_text(spec: TypeSpec) -> str:
    return f"{flowed(spec.about)} {availability(spec.releases)}".strip()


def about_type(name: str) -> str:
    """For a name such as `!fir.ref`."""
    dialect = registry.dialect_of(name[1:])
    spec = dialect.types.get(name.partition(".")[2]) if dialect else None
    return paragraphs(block(name), type_text(spec)) if spec else ""


def about_word(word: Word, spec: OpSpec | None, release: str, particulars: str = "") -> str:
    """`spec` is the row of the op that has the word. `particulars` go with the op's name."""
    role, name = word.role, word.name
    if role is Role.CASE:
        owner = f"#{word.attribute}" if "." in word.attribute else word.attribute
        own = spec.meaning(word.attribute) if spec else ""
        return paragraphs(f"`{name}` in `{owner}`", case_text(word.attribute, name) or own)
    if role is Role.TYPE:
        return about_type(name)
    if role is Role.ATTRIBUTE:
        return about_attribute(name, release)
    if role is Role.MARKER:
        return about_marker(name, release)
    if role is Role.INNER_WORD or spec is None:
        return paragraphs(code(name), inner_word_text(spec, name))
    if role is Role.OP:
        return about_op(spec, release, particulars)
    return (about_clause if role is Role.CLAUSE else about_inherent)(spec, name, release)
