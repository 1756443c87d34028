"""Offers the keys of a dictionary, attributes, their enum cases, and the names of types."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.constraints import AttributeRule
from acc_lsp.dialect.guide import Next
from acc_lsp.dialect.model import SEGMENT_SIZES
from acc_lsp.dialect.registry import DIALECT_NAMES, attribute_spec, dialect_of
from acc_lsp.dialect.releases import ALL, Feature, has
from acc_lsp.dialect.schema import AttributeSpec, Body, Dialect, Form, OpSpec, all_clauses
from acc_lsp.dialect.tables.acc.attributes import ATTRIBUTES, MARKERS
from acc_lsp.dialect.unknown_ops import traits_of
from acc_lsp.ide.completion.context import Brackets, Context
from acc_lsp.ide.completion.items import Item, ItemKind
from acc_lsp.ide.completion.ops import offered_releases
from acc_lsp.ide.completion.snippets import attribute_snippet, entry_snippet
from acc_lsp.ide.descriptions import (
    about_attribute,
    about_inherent,
    about_marker,
    about_type,
    case_text,
)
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
    if spec and (are_properties or not (has(release, Feature.CLAUSES) and spec.dialect.is_strict)):
        for name, rule in _inherent(spec, context).items():
            about, text = about_inherent(spec, name, release), entry_snippet(name, rule, release)
            items.append(Item(name, ItemKind.KEY, "", about, text, is_snippet=True))
    for key, marker in () if are_properties else MARKERS.items():
        held = marker.attribute
        fits = key not in _FUNCTION_MARKERS or traits_of(context.name) & t.FUNCTION
        if fits and (not held or offered_releases(context).intersection(ATTRIBUTES[held].releases)):
            text = f"{key} = {attribute_snippet(f'acc.{held}', release)}" if held else key
            items.append(Item(key, ItemKind.KEY, "", about_marker(key, release), text, True))
    for item in items:
        if item.label not in inner.before and item.label not in inner.after:
            yield item._replace(text="", is_snippet=False) if inner.after[:1] == ["="] else item


def _inherent(spec: OpSpec, context: Context) -> dict[str, AttributeRule]:
    """In custom form, without those that a clause gives."""
    if context.is_generic:
        return spec.attributes | ({SEGMENT_SIZES: c.SEGMENTS} if spec.has_segments else {})
    clauses = [clause for clause in all_clauses(spec.syntax) if context.release in clause.releases]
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
    name = (rule.item or rule).type
    spec = attribute_spec(name) if (rule.item or rule).kind is Kind.DIALECT else None
    if not (spec and spec.is_enum):
        return _BOOLEANS if rule.kind is Kind.BOOL else []
    items = []
    for case in _cases(context, name):
        text = spec.spell(name, case.label, context.release)
        items.append(case._replace(label=f"[{text}]" if rule.item else text))
    return items


def _cases(context: Context, name: str) -> list[Item]:
    spec = attribute_spec(name)
    cases = spec.cases_in(max(offered_releases(context), key=ALL.index)) if spec else ()
    return [Item(case, ItemKind.CASE, f"#{name}", case_text(name, case)) for case in cases]


def attribute_around(context: Context) -> tuple[str, Brackets] | None:
    """The innermost `#acc` attribute with a name, and its angle brackets."""
    for brackets in reversed(context.brackets):
        if brackets.opener == "<" and brackets.head.startswith("#acc"):
            name = brackets.head[5:] or "".join(brackets.before[:1])
            return (name, brackets) if name in ATTRIBUTES else None
    return None


def case_items(context: Context) -> list[Item]:
    """The cases or fields that may stand here, in an attribute or bare in an op's own syntax."""
    inner, items = context.inner, []
    if inner.head[:1] == "#" and "." not in inner.head and not inner.before:
        table, release = dialect_of(inner.head[1:]), context.release
        return [
            Item(name.partition(".")[2], ItemKind.ATTRIBUTE, "", about_attribute(name, release))
            for name, spec in (_attribute_names(table, context) if table else {}).items()
            if spec.body in (Body.SPACED_CASE, Body.CASE_LIST)
        ]
    newest, written = max(offered_releases(context), key=ALL.index), inner.before + inner.after
    for choice in context.choices(Next.CASE):
        case, spec = choice.text, attribute_spec(choice.owner) if "." in choice.owner else None
        if spec is None:
            items.append(Item(case, ItemKind.CASE, choice.owner))
        elif case in spec.cases_in(newest) and case not in written:
            item = Item(case, ItemKind.CASE, f"#{choice.owner}", case_text(choice.owner, case))
            is_field = spec.body is Body.FIELDS
            items.append(item._replace(kind=ItemKind.KEY, text=f"{case} = ") if is_field else item)
    return items


def boolean_items(context: Context) -> list[Item]:
    words = {choice.text for choice in context.choices(Next.KEYWORD)}
    return _BOOLEANS if "true" in words or context.inner.key == "implicit" else []


def _tables(context: Context) -> tuple[list[Dialect], list[Item]]:
    """After a dot that dialect's. Before it acc's and the op's own, and the other dialects."""
    sigil, (prefix, dot, _) = context.word[:1], context.word[1:].partition(".")
    names = [prefix] if dot else ["acc", context.name.partition(".")[0]]
    others = [Item(f"{sigil}{one}.", ItemKind.DIALECT) for one in sorted(DIALECT_NAMES) if not dot]
    return list(filter(None, map(dialect_of, dict.fromkeys(names)))), others


def _attribute(name: str, release: str, *, is_whole: bool) -> Item:
    text = attribute_snippet(name, release) if is_whole else ""
    return Item(f"#{name}", ItemKind.ATTRIBUTE, "", about_attribute(name, release), text, is_whole)


def _attribute_names(table: Dialect, context: Context) -> dict[str, AttributeSpec]:
    releases = offered_releases(context)
    return {
        f"{table.name}.{name}": spec
        for name, spec in table.attributes.items()
        if releases.intersection(spec.releases)
    }


def attribute_items(context: Context) -> list[Item]:
    is_whole = not context.rest_of_line.startswith("<")
    tables, others = _tables(context)
    names = (name for table in tables for name in _attribute_names(table, context))
    return [_attribute(name, context.release, is_whole=is_whole) for name in names] + others


def marker_items(context: Context) -> list[Item]:
    """The attribute that a key such as `acc.routine_info` holds, right after its `=`."""
    marker = MARKERS.get(context.inner.key) if context.inner.last == "=" else None
    if not (marker and marker.attribute):
        return []
    name, is_whole = f"acc.{marker.attribute}", not context.rest_of_line.startswith("<")
    return [_attribute(name, context.release, is_whole=is_whole)]


def type_items(context: Context) -> list[Item]:
    is_whole = not context.rest_of_line.startswith("<")
    tables, others = _tables(context)
    items = []
    for table in tables:
        for short, spec in table.types.items():
            name = f"!{table.name}.{short}"
            text = f"{name}<«»>" if spec.read and is_whole else ""
            if offered_releases(context).intersection(spec.releases):
                items.append(Item(name, ItemKind.TYPE, "", about_type(name), text, bool(text)))
    return items + others
