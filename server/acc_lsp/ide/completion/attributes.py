"""Offers the keys of a dictionary, `#acc` attributes, their enum cases, and `!acc` types."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.acc_attributes import ATTRIBUTES, MARKERS, TYPES, Body, spell_attribute
from acc_lsp.dialect.constraints import AttributeRule
from acc_lsp.dialect.model import SEGMENT_SIZES
from acc_lsp.dialect.releases import ALL, Feature, has
from acc_lsp.dialect.schema import Form, OpSpec
from acc_lsp.dialect.unknown_ops import traits_of
from acc_lsp.ide.completion.context import Brackets, Context
from acc_lsp.ide.completion.items import Item, ItemKind
from acc_lsp.ide.completion.ops import offered_releases
from acc_lsp.ide.completion.snippets import attribute_template, entry_template
from acc_lsp.ide.descriptions import about_attribute, about_inherent, about_marker, about_type
from acc_lsp.ide.glossary import lookup
from acc_lsp.ide.notation import enum_of
from acc_lsp.ide.words import NESTED_ENUMS
from acc_lsp.syntax.parsed import Kind

_FUNCTION_MARKERS: Final = ("acc.routine_info", "acc.specialized_routine")
_ALSO_GIVEN: Final = {
    Form.WAIT: ("hasWaitDevnum",),
    Form.GANG: ("gangOperandsArgType",),
    Form.ROUTINE_GANG: ("gangDim", "gangDimDeviceType"),
    Form.BIND: ("bindStrName", "bindStrNameDeviceType"),
}
_BOOLEANS: Final = [Item("true", ItemKind.CASE), Item("false", ItemKind.CASE)]


def dictionary_of(context: Context) -> Brackets | None:
    """The op's dictionary or properties, if the cursor is anywhere inside."""
    openers = "".join(brackets.opener for brackets in context.brackets[1:3])
    if openers == "<{":
        return context.brackets[2]
    return context.brackets[1] if openers[:1] == "{" else None


def key_items(context: Context) -> Iterator[Item]:
    inner, spec, release = context.inner, context.spec, context.release
    are_properties = len(context.brackets) > 2
    items: list[Item] = []
    if spec and (are_properties or not has(release, Feature.CLAUSES)):
        for name, rule in _inherent(spec, context).items():
            about, text = about_inherent(spec, name, release), entry_template(name, rule, release)
            items.append(Item(name, ItemKind.KEY, "", about, text, is_template=True))
    for key, marker in () if are_properties else MARKERS.items():
        held = marker.attribute
        fits = key not in _FUNCTION_MARKERS or traits_of(context.name) & t.FUNCTION
        if fits and (not held or offered_releases(context).intersection(ATTRIBUTES[held].releases)):
            text = f"{key} = {attribute_template(held, release)}" if held else key
            items.append(Item(key, ItemKind.KEY, "", about_marker(key, release), text, True))
    for item in items:
        if item.label not in inner.before and item.label not in inner.after:
            yield item._replace(text="", is_template=False) if inner.after[:1] == ["="] else item


def _inherent(spec: OpSpec, context: Context) -> dict[str, AttributeRule]:
    """In custom form, without those that a clause gives."""
    if context.is_generic:
        return spec.attributes | ({SEGMENT_SIZES: c.SEGMENTS} if spec.has_segments else {})
    clauses = [clause for clause in spec.clauses if context.release in clause.releases]
    given = {name for clause in clauses for name in clause.attribute_rules()}
    given |= {name for clause in clauses for name in _ALSO_GIVEN.get(clause.form, ())}
    return {name: rule for name, rule in spec.attributes.items() if name not in given}


def expected_value(context: Context) -> AttributeRule | None:
    """What may begin at the cursor, if that is an inherent attribute or one of its items."""
    spec, clause, inner = context.spec, context.clause, context.inner
    holder = context.brackets[1] if clause else dictionary_of(context)
    if spec is None or holder is None:
        return None
    if inner.opener == "[" and inner.last in ("", ","):
        if clause and clause.form is not Form.ATTRIBUTE:
            return c.DEVICE if clause.devices or clause.rule is c.DEVICES else None
        rule = clause.rule if clause else spec.attributes.get(holder.key)
        return rule.item if rule and context.brackets[-2] is holder else None
    if inner is not holder:
        return None
    if clause:
        return clause.rule if clause.form is Form.ATTRIBUTE and not inner.last else None
    return spec.attributes.get(holder.key) if inner.last == "=" else None


def value_items(context: Context, rule: AttributeRule) -> list[Item]:
    """Whole values, one for each case."""
    name, release = enum_of(rule), context.release
    if not name:
        return _BOOLEANS if rule.kind is Kind.BOOL else []
    items = []
    for case in _cases(context, name):
        text = spell_attribute(name, case.label, release)
        items.append(case._replace(label=f"[{text}]" if rule.item else text))
    return items


def _cases(context: Context, name: str) -> list[Item]:
    cases = ATTRIBUTES[name].cases_in(max(offered_releases(context), key=ALL.index))
    return [
        Item(case, ItemKind.CASE, f"#acc.{name}", lookup.case_text(name, case)) for case in cases
    ]


def attribute_around(context: Context) -> tuple[str, Brackets] | None:
    """The innermost `#acc` attribute with a name, and its angle brackets."""
    for brackets in reversed(context.brackets):
        if brackets.opener == "<" and brackets.head.startswith("#acc"):
            name = brackets.head[5:] or "".join(brackets.before[:1])
            return (name, brackets) if name in ATTRIBUTES else None
    return None


def case_items(context: Context) -> list[Item] | None:
    """What may stand inside an attribute. None outside one."""
    inner, clause, spec = context.inner, context.clause, context.spec
    if inner.head == "#acc" and not inner.before:
        spaced = (Body.SPACED_CASE, Body.CASE_LIST)
        return [
            item._replace(label=item.label[5:], text="", is_template=False)
            for item in attribute_items(context)
            if ATTRIBUTES[item.label[5:]].body in spaced
        ]
    if around := attribute_around(context):
        return _inside(context, *around)
    if clause and clause.form is Form.CASES:
        return _cases(context, enum_of(clause.rule))
    is_bare = len(context.brackets) == 2 and inner.opener == "<" and not context.is_generic
    if is_bare and spec and "reductionOperator" in spec.attributes:
        if inner.head == "reduction_operator" or inner.head[:1] in ("%", "("):
            return _cases(context, "reduction_operator")
    return None


def _inside(context: Context, name: str, angles: Brackets) -> list[Item]:
    body, inner = ATTRIBUTES[name].body, context.inner
    if body is Body.SPECIALIZATION:
        return [] if inner is angles else _cases(context, NESTED_ENUMS[name])
    if body is Body.FIELDS and angles.key:
        if angles.key == "dataClause":
            return _cases(context, NESTED_ENUMS[name])
        return _BOOLEANS if angles.key == "implicit" else []
    unused = [one for one in _cases(context, name) if one.label not in inner.before + inner.after]
    if body is Body.FIELDS:
        return [item._replace(kind=ItemKind.KEY, text=f"{item.label} = ") for item in unused]
    return unused


def attribute_items(context: Context) -> Iterator[Item]:
    release, is_whole = context.release, not context.rest_of_line.startswith("<")
    for name, spec in ATTRIBUTES.items():
        if offered_releases(context).intersection(spec.releases):
            text = attribute_template(name, release) if is_whole else ""
            about = about_attribute(name, release)
            yield Item(f"#acc.{name}", ItemKind.ATTRIBUTE, "", about, text, is_whole)


def marker_items(context: Context) -> list[Item]:
    """The attribute that a key such as `acc.routine_info` holds, right after its `=`."""
    marker = MARKERS.get(context.inner.key) if context.inner.last == "=" else None
    label = f"#acc.{marker.attribute}" if marker else ""
    return [item for item in attribute_items(context) if item.label == label]


def type_items(context: Context) -> Iterator[Item]:
    for name, releases in TYPES.items():
        if offered_releases(context).intersection(releases):
            yield Item(name, ItemKind.TYPE, documentation=about_type(name))
