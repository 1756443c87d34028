"""Writes down the syntax of ops, clauses and attributes, from their rows."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from acc_lsp.dialect import registry
from acc_lsp.dialect.constraints import AttributeRule
from acc_lsp.dialect.schema import Body, Clause, Form, OpSpec, Step
from acc_lsp.dialect.spacing import Spacing
from acc_lsp.syntax.parsed import Kind
from acc_lsp.syntax.tokens import is_word

_WIDTH: Final = 76
_VALUES: Final = {
    Kind.BOOL: "true | false",
    Kind.INTEGER: "N",
    Kind.FLOAT: "X",
    Kind.STRING: '"text"',
    Kind.SYMBOL: "@name",
    Kind.TYPE: "T",
    Kind.ARRAY: "[...]",
    Kind.DICTIONARY: "{...}",
}


class Notation(NamedTuple):
    text: str
    """What is in square brackets, with a space before them, may be left out."""
    places: list[tuple[Clause, int, int]]
    """Where each element of the row's syntax is in the text, punctuation aside."""


def spec_for(name: str, release: str) -> OpSpec:
    """The row of an op that has one, for a release; or its oldest if that release lacks the op."""
    specs = registry.op_specs(name)
    return next((spec for spec in specs if release in spec.releases and spec.is_read), specs[0])


def release_of(spec: OpSpec, release: str) -> str:
    """The release in whose spelling to show an op."""
    return release if release in spec.releases else spec.releases[0]


def attribute_syntax(name: str, release: str) -> str:
    """For a name such as `acc.device_type`."""
    spec = registry.attribute_spec(name)
    if spec is None or not (spec.is_enum or spec.body is Body.FIELDS):
        return f"#{name}{spec.shown if spec else '<...>'}"
    inside = "field = value" if spec.body is Body.FIELDS else "case"
    if spec.combines or spec.body in (Body.FIELDS, Body.CASE_LIST):
        inside += " | ..." if "|" in spec.separator else ", ..."
    return spec.spell(name, inside, release)


def value_syntax(rule: AttributeRule, release: str) -> str:
    if rule.item:
        return f"[{value_syntax(rule.item, release)}, ...]"
    if rule.kind is Kind.DENSE_ARRAY:
        return f"array<{rule.type}: ...>"
    if rule.kind is Kind.DIALECT and rule.type:
        return attribute_syntax(rule.type, release)
    return "loc(...)" if rule.type == "loc" else _VALUES.get(rule.kind, "value")


def inherent_syntax(name: str, rule: AttributeRule, release: str) -> str:
    return name if rule.kind is Kind.UNIT else f"{name} = {value_syntax(rule, release)}"


def _bare_value(clause: Clause, release: str) -> str:
    rule = clause.rule
    spec = registry.attribute_spec(rule.type) if rule.kind is Kind.DIALECT else None
    if rule.cases or (spec and spec.body is Body.SPACED_CASE and not clause.is_qualified):
        return clause.attribute
    if spec and spec.is_enum and not clause.is_qualified:
        return "<case, ...>" if spec.combines else "<case>"
    return "[N, ...]" if rule.kind is Kind.DENSE_ARRAY else value_syntax(rule, release)


def _shown(spec: OpSpec, clause: Clause, release: str) -> str:
    """What follows the keyword."""
    form, name = clause.form, clause.operands
    groups = spec.results if form is Form.RESULT_TYPE else spec.operands | spec.successors
    is_list = groups[name].arity == "*" if name in groups else not (name or clause.keyword)
    more = ", ..." if is_list else ""
    if form is Form.OPERAND:
        listed = [spec.operands[name]] if name else spec.operands.values()
        return ", ".join(f"%{one.name}{', ...' if one.arity == '*' else ''}" for one in listed)
    if form is Form.SUCCESSOR:
        return f"^{name}{more}"
    if form in (Form.OPERAND_TYPE, Form.RESULT_TYPE):
        is_only = not any(one.form is Form.OPERAND_TYPE for one in spec.clauses)
        return ("U" if form is Form.RESULT_TYPE and (clause.keyword or not is_only) else "T") + more
    if form is Form.BARE_ATTRIBUTE:
        return _bare_value(clause, release)
    if clause.hook:
        return clause.hook.shown
    return str(form.value).strip().replace("value", value_syntax(clause.rule, release))


class _Writer(Spacing):
    def __init__(self, spec: OpSpec, release: str) -> None:
        super().__init__()
        self._spec = spec
        self._release = release

    def steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            for clause in step if isinstance(step, list) else [step]:
                self.element(clause)

    def element(self, clause: Clause) -> None:
        if self._release not in clause.releases:
            return
        if clause.required:
            self.clause(clause)
        elif clause.otherwise:
            other = _Writer(self._spec, self._release)
            other.steps(clause.otherwise)
            self.write(f"{clause_syntax(self._spec, clause, self._release)} |{other.text}")
        else:
            self.glue(" ")
            self.write(f"[{clause_syntax(self._spec, clause, self._release)}]")

    def clause(self, clause: Clause, keyword: str = "") -> None:
        if clause.keyword:
            self.literal(keyword or clause.keyword)
        if clause.form is Form.GROUP:
            self.steps(clause.body)
        elif clause.form in (Form.SPACE, Form.NO_SPACE):
            self.glue(" " if clause.form is Form.SPACE else "")
        elif shown := _shown(self._spec, clause, self._release):
            if shown[0] in "([" and is_word(clause.keyword):
                self.glue()
            self.write(shown)

    @property
    def text(self) -> str:
        return "".join(self.texts)


def clause_syntax(spec: OpSpec, clause: Clause, release: str, keyword: str = "") -> str:
    writer = _Writer(spec, release)
    writer.clause(clause, keyword)
    return writer.text.strip()


def notation(spec: OpSpec, release: str, width: int = _WIDTH) -> Notation:
    """Lines are broken between elements, so that they stay within `width`."""
    release = release_of(spec, release)
    is_optional = any(group.arity != "1" for group in spec.results.values())
    results = "[%r, ... =] " if is_optional else f"%r:{len(spec.results)} = " * bool(spec.results)
    text = ("%r = " if spec.result else results) + spec.name + ("" if spec.is_read else " ...")
    writer, places = _Writer(spec, release), []
    for clause in spec.clauses:
        done = len(writer.texts)
        writer.element(clause)
        piece = "".join(writer.texts[done:])
        if piece[:1] == " " and len(text.rpartition("\n")[2]) + len(piece) > width:
            text += "\n "
        text += piece
        if piece and not (clause.form is Form.KEYWORD and not is_word(clause.keyword)):
            places.append((clause, len(text) - len(piece.lstrip()), len(text)))
    return Notation(text, places)
