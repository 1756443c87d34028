"""The text that completes an op, a clause or an attribute, with `«blanks»` to fill in."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.acc_attributes import ATTRIBUTES, Body, spell_attribute
from acc_lsp.dialect.constraints import AttributeRule
from acc_lsp.dialect.registry import attribute_spec
from acc_lsp.dialect.releases import Feature, has
from acc_lsp.dialect.schema import Clause, Form, OpSpec
from acc_lsp.ide.examples import clause_example, op_example
from acc_lsp.ide.notation import enum_of
from acc_lsp.syntax.parsed import Kind

_TYPES: Final = {
    c.INTEGER: "«i32»",
    c.NUMBER: "«f32»",
    c.PRIVATE_HANDLE: "!acc.private_type<«memref<f32>»>",
    c.MEMREF: "memref<«8xf32», #gpu.address_space<workgroup>>",
}
_VARIABLE: Final = "«memref<f32>»"
_CONTROL: Final = "(%«i» : «i32») = (%«lower» : «i32») to (%«upper» : «i32») step (%«step» : «i32»)"
_FORMS: Final = {
    Form.VALUE: "({value} : {type})",
    Form.VALUES: "({value} : {type})",
    Form.VARIABLE: "({value} : {type})",
    Form.DEVICE_VALUES: "({value} : {type})",
    Form.DEVICE_GROUPS: "({{{value} : {type}}})",
    Form.UNTYPED_VALUE: "({value})",
    Form.UNTYPED_VALUES: "({value})",
    Form.BIND: "(@«other»)",
    Form.ATTRIBUTE: "({attribute})",
    Form.CASES: "({case})",
    Form.COMBINED_LOOP: "(loop)",
    Form.COMBINED_KIND: "(«parallel»)",
    Form.CONTROL: _CONTROL,
    Form.CAPTURES: "(%«inner» = {value})",
    Form.OPERAND: " {value}",
    Form.OPERAND_TYPE: " {type}",
    Form.FUNCTION_TYPE: " ({inputs}) -> {result}",
    Form.RESULT_TYPE: " {result}",
    Form.BARE_ATTRIBUTE: " {bare}",
    Form.NAME: " @«name»",
    Form.REGION: " {{\n\t{body}\n}}",
}
"""A clause of any other form is complete with its keyword."""
_VALUES: Final = {
    Kind.BOOL: "«true»",
    Kind.INTEGER: "«1»",
    Kind.STRING: '"«text»"',
    Kind.SYMBOL: "@«symbol»",
    Kind.TYPE: "«f32»",
    Kind.OTHER: "loc(«unknown»)",
}
_USUAL_CASES: Final = {"reduction_operator": "add", "par_dim": "thread_x", "par_dims": "thread_x"}
_ATTRIBUTE_BODIES: Final = {
    "routine_info": "<[@«routine»]>",
    "specialized_routine": '<@«routine», <«seq»>, "«original»">',
    "declare": "<dataClause = «acc_create»>",
    "declare_action": "<«postAlloc» = @«function»>",
    "var_name": '<"«name»">',
}

_WITH_DATA: Final = "data host_data enter_data exit_data update declare_enter declare_exit"
_NEEDED: Final = {
    **{f"acc.{name}": ("dataOperands",) for name in _WITH_DATA.split()},
    **{f"acc.{name}": ("recipe",) for name in ("private", "firstprivate", "reduction")},
    "acc.bounds": ("lowerbound", "upperbound"),
    "acc.loop": ("control", "independent"),
    "acc.routine": ("seq",),
    "acc.set": ("device_num",),
}
"""What the syntax leaves optional, though the op does not verify or means little without it."""
_YIELD: Final = "«»\n\tacc.yield"
_ALLOCATE: Final = f"%«copy» = memref.alloca() : {_VARIABLE}\n\tacc.yield %«copy» : {_VARIABLE}"
_BODIES: Final = {
    "acc.parallel": _YIELD,
    "acc.serial": _YIELD,
    "acc.loop": _YIELD,
    "acc.kernel_environment": "«»",
    "acc.predicate_region": "«»",
    "acc.compute_region": _YIELD,
    "acc.reduction_combine_region": _YIELD,
    "acc.reduction_init": _ALLOCATE,
    "acc.atomic.capture": f"acc.atomic.read %«v» = %«x» : {_VARIABLE}, {_VARIABLE}, «f32»\n"
    f"\tacc.atomic.write %«x» = %«expr» : {_VARIABLE}, «f32»",
}
_PAIR: Final = f"^bb0(%first: {_VARIABLE}, %second: {_VARIABLE}):\n\t"
_BLOCKS: Final = {
    "initRegion": f"^bb0(%original: {_VARIABLE}):\n\t{_ALLOCATE}",
    "copyRegion": f"{_PAIR}acc.terminator",
    "destroyRegion": f"{_PAIR}acc.terminator",
    "combinerRegion": f"{_PAIR}acc.yield %first : {_VARIABLE}",
    "acc.atomic.update": "^bb0(%«old»: «f32»):\n\t«»\n\tacc.yield %«old» : «f32»",
}
"""Regions that begin with a label, by their own name or their op's."""


def _case(name: str) -> str:
    return f"«{_USUAL_CASES.get(name) or ATTRIBUTES[name].cases[0]}»"


def loop_bounds_snippet(word: str) -> str:
    """The rest of an `acc.loop`'s bounds, from `to` or `step` on."""
    return _CONTROL[_CONTROL.index(f" {word} ") + 1 :]


def attribute_snippet(name: str, release: str) -> str:
    """For a name such as `acc.device_type`."""
    dialect, _, short = name.partition(".")
    if dialect == "acc":
        return _acc_attribute(short, release)
    spec = attribute_spec(name)
    if spec and spec.is_enum:
        return spec.spell(name, f"«{spec.cases[0]}»", release)
    return f"#{name}<«»>" if spec and spec.shown else f"#{name}"


def _acc_attribute(name: str, release: str) -> str:
    if name in _ATTRIBUTE_BODIES or ATTRIBUTES[name].body is Body.UNCHECKED:
        return f"#acc.{name}{_ATTRIBUTE_BODIES.get(name, '')}"
    return spell_attribute(name, _case(name), release)


def value_snippet(rule: AttributeRule, release: str) -> str:
    if rule.item:
        return f"[{value_snippet(rule.item, release)}]"
    if rule.kind is Kind.DENSE_ARRAY:
        return f"array<{rule.type}: {'«true»' if rule is c.FLAGS else '«1»'}>"
    if rule.kind is Kind.DIALECT and rule.type:
        return attribute_snippet(rule.type, release)
    return (
        _VALUES.get(rule.kind, "«»") if rule.type == "loc" or rule.kind is not Kind.OTHER else "«»"
    )


def entry_snippet(name: str, rule: AttributeRule, release: str) -> str:
    return name if rule.kind is Kind.UNIT else f"{name} = {value_snippet(rule, release)}"


def _type(spec: OpSpec, rule: c.TypeRule | None) -> str:
    if rule is c.ANY_TYPE and spec.name == "acc.atomic.write":
        return _TYPES[c.NUMBER]
    return (rule.implied or _TYPES.get(rule, _VARIABLE)) if rule else ""


def _bare(clause: Clause, release: str) -> str:
    if enum_of(clause.rule):
        return f"<{_case(enum_of(clause.rule))}>"
    if clause.attribute == "type":
        return _VARIABLE
    return value_snippet(clause.rule, release)


def clause_snippet(spec: OpSpec, clause: Clause, release: str) -> str:
    if not spec.traits & t.ACC:
        return clause_example(spec, clause, release)
    group = spec.operands.get(clause.operands)
    has_value = clause.form in (Form.ATTRIBUTE, Form.BARE_ATTRIBUTE)
    value = value_snippet(clause.rule, release) if has_value else ""
    form = _FORMS.get(clause.form, "")
    if block := _BLOCKS.get(clause.operands) or _BLOCKS.get(spec.name):
        form = form.replace("\t", "")
    if clause.form is Form.CAPTURES and group and not group.rule.implied:
        form += " : ({type})"
    inputs = [_type(spec, one.rule) for one in spec.operands.values() if one.arity == "1"]
    return clause.keyword + form.format(
        value=f"%«{clause.operands.removesuffix('Operands').removesuffix('Operand')}»",
        type=_type(spec, group.rule if group else None),
        inputs=", ".join(inputs),
        result=_type(spec, spec.result),
        attribute=value.replace("«symbol»", f"«{clause.keyword}»"),
        bare=_bare(clause, release) if has_value else "",
        case=_case(enum_of(clause.rule)) if clause.form is Form.CASES else "",
        body=block or _BODIES.get(spec.name, "«»\n\tacc.terminator"),
    )


def op_snippet(spec: OpSpec, release: str) -> str:
    """From the op's name on. For an acc op, the least that verifies."""
    if not spec.traits & t.ACC:
        return op_example(spec, release)
    needed = _NEEDED.get(spec.name, ())
    written = [
        clause
        for clause in spec.clauses
        if release in clause.releases
        and (clause.required or clause.keyword in needed or clause.attribute in spec.required)
    ]
    given = {clause.attribute for clause in written} | {clause.keyword for clause in written}
    entries = ", ".join(
        entry_snippet(name, spec.attributes[name], release)
        for name in (*spec.required, *needed)
        if name not in given
    )
    holders = {Form.KEYWORD_DICTIONARY: "attributes {%s}", Form.DICTIONARY: "{%s}"}
    holders = {Form.PROPERTIES: "<{%s}>"} if has(release, Feature.CLAUSES) else holders
    text = spec.name
    for clause in spec.clauses:
        if clause in written:
            part = clause_snippet(spec, clause, release).lstrip()
            text += part if part[0] == "," else f" {part}"
        elif entries and clause.form in holders:
            text, entries = f"{text} {holders[clause.form] % entries}", ""
    return text
