"""Prints an op in custom form by following the syntax in its row. Hooks print through it too."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Final, NamedTuple, NoReturn

from acc_lsp.dialect import registry, types
from acc_lsp.dialect.attribute_reader import AttributeReader
from acc_lsp.dialect.clause_forms import FORMS
from acc_lsp.dialect.model import share
from acc_lsp.dialect.parts import (
    Operand,
    OpParts,
    RegionParts,
    Source,
    attribute_text,
    cases_of,
    dictionary_text,
    name_text,
)
from acc_lsp.dialect.releases import Feature, has
from acc_lsp.dialect.schema import Body, Clause, Form, OpSpec, Step
from acc_lsp.dialect.spacing import Spacing
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Attribute, Kind, ParsedOp, Signature, Span
from acc_lsp.syntax.template import Template
from acc_lsp.syntax.tokens import STRING

_SYMBOL: Final = re.compile(rf"{STRING}|@([\w$.]+)")
_REGION: Final = "\0"
"""Stands between the braces of a region, in the text that is being printed."""


class NoCustomFormError(Exception):
    """Custom form cannot say this."""


class Written(NamedTuple):
    """An attribute that was read from a text of its own."""

    attribute: Attribute
    source: Source


@lru_cache(maxsize=4096)
def read_attribute(text: str) -> Written:
    """One that cannot be read counts as an alias."""
    kept, names, holes, done = "", [], [], 0
    # The reader expects a symbol's name to be taken out. Strings can stay.
    for found in _SYMBOL.finditer(text):
        if found[1]:
            kept += text[done : found.start(1)]
            names.append(found[1])
            holes.append(len(kept))
            done = found.end()
    template = Template(kept + text[done:] or "unit", tuple(holes))
    cursor = AttributeReader(ParsedOp(template))
    attribute = unread = Attribute(Kind.ALIAS, Span(0, len(template.text)))
    with suppress(ReadError):
        attribute = cursor.attribute()
    return Written(unread if cursor.token else attribute, lambda span: template.fill(names, *span))


def respelt(text: str, release: str) -> str:
    """An attribute's text, with its enums as the release writes them."""
    return attribute_text(*read_attribute(text), release) if "#" in text else text


def is_default(spec: OpSpec, name: str, text: str) -> bool:
    rule, found = spec.attributes.get(name), read_attribute(text).attribute
    if rule is None or rule.default is None or not rule.accepts(found) or len(found.items) > 1:
        return False
    value = found.value
    if rule.kind is Kind.BOOL and found.kind is Kind.INTEGER:
        value = "true" if found.integer else "false"
    return rule.default in (value, *rule.cases[found.integer or 0 :][:1])


class Printing(Spacing):
    def __init__(self, spec: OpSpec, parts: OpParts, release: str) -> None:
        super().__init__()
        self.spec = spec
        self.parts = parts
        self.release = release
        self.printed_regions: list[int] = []
        self.named_region: int | None = None
        """The region whose arguments the text names, so that it needs no label."""
        self._rooms: dict[Form, int] = {}
        self._left = {
            name: text
            for name, text in parts.attributes.items()
            if name in parts.explicit or not is_default(spec, name, text)
        }
        self._given = dict(self._left)
        self._sources: dict[int, Source] = {}
        self._named = 0
        missing = sum(one.arity != "*" for one in spec.region_groups.values()) - len(parts.regions)
        self._all_regions = parts.regions + [RegionParts(is_empty=True)] * missing
        self._regions = share(spec.region_groups, range(len(self._all_regions)))
        self._results = share(spec.results, parts.result_types)
        self._successors = share(spec.successors, parts.successors)

    def pieces(self) -> list[str]:
        """What follows the op's name, cut at its regions."""
        if None in (self._regions, self._results, self._successors):
            self.give_up()
        self.steps(self.spec.syntax)
        for number, region in enumerate(self._all_regions):
            if not region.is_empty and number not in self.printed_regions:
                self.give_up()
        self._fill_rooms()
        return self.cut_at_regions()

    def cut_at_regions(self) -> list[str]:
        return "".join(self.texts).split(_REGION)

    def give_up(self) -> NoReturn:
        raise NoCustomFormError

    def arrow(self, results: Sequence[str], *, in_parentheses: bool = False) -> None:
        if results:
            is_bare = len(results) == 1 and not (in_parentheses or results[0].startswith("("))
            self.write(f"-> {results[0]}" if is_bare else f"-> ({', '.join(results)})")

    def region(self, name: str, number: int = 0) -> None:
        place = self._region_places(name)[number]
        if self._named and self.named_region is None:
            self.named_region = place
        self.printed_regions.append(place)
        self.write("{" + _REGION + "}")

    def leave_room(self, form: Form) -> None:
        """For the attributes that no clause will have printed."""
        self._rooms[form] = len(self.texts)
        self.texts.append("")

    def _fill_rooms(self) -> None:
        left = {name: respelt(text, self.release) for name, text in self._left.items()}
        inherent = {name: text for name, text in left.items() if name in self.spec.attributes}
        if inherent and Form.PROPERTIES in self._rooms:
            self.texts[self._rooms[Form.PROPERTIES]] = f" <{dictionary_text(inherent)}>"
            left = {name: text for name, text in left.items() if name not in inherent}
        elif inherent and self.spec.is_strict and has(self.release, Feature.CLAUSES):
            self.give_up()
        if not left:
            return
        if Form.DICTIONARY in self._rooms:
            self.texts[self._rooms[Form.DICTIONARY]] = f" {dictionary_text(left)}"
        elif Form.KEYWORD_DICTIONARY in self._rooms:
            self.texts[self._rooms[Form.KEYWORD_DICTIONARY]] = (
                f" attributes {dictionary_text(left)}"
            )
        else:
            self.give_up()

    # The walk over the syntax.

    def syntax(self, format_: str) -> None:
        self.steps(self.spec.compiled(format_))

    def steps(self, steps: Iterable[Step]) -> None:
        for step in steps:
            printed: list[Form] = []
            for clause in sorted(step, key=self._rank) if isinstance(step, list) else [step]:
                if self.release in clause.releases and (clause.required or self.is_given(clause)):
                    if printed and Form.ASSIGNED in (*printed, clause.form):
                        self.literal(",")
                    printed.append(clause.form)
                    self.clause(clause)
                else:
                    self.steps(clause.otherwise)

    def _rank(self, clause: Clause) -> int:
        order = self.parts.order
        return order.index(clause.keyword) if clause.keyword in order else len(order)

    def is_given(self, clause: Clause) -> bool:
        return FORMS[clause.form].is_given(self, clause)

    def clause(self, clause: Clause) -> None:
        if clause.other_keyword:
            self.literal(self._keyword_for_type(clause))
        elif clause.keyword:
            self.literal(clause.keyword)
        FORMS[clause.form].print(self, clause)

    def _keyword_for_type(self, clause: Clause) -> str:
        """`varPtr` or `accPtr` for a pointer, and else `var` or `accVar`."""
        written = (
            word for word in (clause.keyword, clause.other_keyword) if word in self.parts.order
        )
        is_pointer = all(
            types.is_pointer_like(one) is not False for one in self.types(clause.operands)
        )
        return next(written, clause.keyword if is_pointer else clause.other_keyword)

    # The op's parts.

    def has(self, name: str) -> bool:
        if name in self.spec.region_groups:
            return any(not self._all_regions[one].is_empty for one in self._region_places(name))
        if name in self.spec.operands:
            return bool(self.parts.operands.get(name))
        if name in self.spec.results:
            return bool(self.result_types(name))
        return bool(self.successors(name)) or name in self._given

    def operands(self, group: str) -> list[Operand]:
        """The group "" is all of them."""
        names = [group] if group else self.spec.operands
        return [operand for name in names for operand in self.parts.operands.get(name, ())]

    def names(self, group: str) -> str:
        return ", ".join(operand.name for operand in self.operands(group))

    def types(self, group: str) -> list[str]:
        """Of a group of operands or results, or of all `operands` or `results`."""
        if group in self.spec.operands or group == "operands":
            return [one.type for one in self.operands(group if group in self.spec.operands else "")]
        return self.result_types(group if group in self.spec.results else "")

    def typed(self, group: str | Sequence[Operand]) -> str:
        """`%a, %b : T, U`."""
        operands = self.operands(group) if isinstance(group, str) else group
        return (
            f"{', '.join(one.name for one in operands)} : {', '.join(one.type for one in operands)}"
        )

    def result_types(self, group: str) -> list[str]:
        return list((self._results or {})[group]) if group else self.parts.result_types

    def successors(self, group: str) -> list[str]:
        return list((self._successors or {}).get(group, ()))

    def _region_places(self, name: str) -> Sequence[int]:
        return (self._regions or {})[name]

    def region_count(self, name: str) -> int:
        return len(self._region_places(name))

    def arguments(self, region: str = "", count: int | None = None) -> list[Operand]:
        """The next arguments of a region, by default the first. The text must name them all."""
        place = self._region_places(region)[0] if region else 0
        found = (
            self._all_regions[place].arguments[self._named :][:count] if self._all_regions else []
        )
        self._named += len(found)
        return found

    def peek(self, name: str) -> Attribute | None:
        """An attribute, which still goes to the dictionary unless something else asks for it."""
        if name not in self._given:
            return None
        found, source = read_attribute(self._given[name])
        for part in (found, *found.items, *found.entries.values()):
            self._sources[id(part)] = source
        return found

    def attribute(self, name: str) -> Attribute | None:
        self._left.pop(name, None)
        return self.peek(name)

    def items(self, name: str) -> list[Attribute]:
        found = self.attribute(name)
        return found.items if found else []

    def text(self, name: str) -> str:
        self.attribute(name)
        return respelt(self._given[name], self.release) if name in self._given else self.give_up()

    def source(self, part: Attribute) -> str:
        """The text of an attribute, or of one of its items or entries."""
        return attribute_text(part, self._sources[id(part)], self.release)

    def stripped(self, attribute: Attribute) -> str:
        """A dialect's attribute without its name."""
        spec = registry.attribute_spec(attribute.type)
        if spec and spec.body in (Body.CASE, Body.SPACED_CASE):
            cases = spec.separator.join(cases_of(attribute, self._sources[id(attribute)]))
            return cases if spec.body is Body.SPACED_CASE else f"<{cases}>"
        whole = self.source(attribute)
        dotted, bracketed = f"#{attribute.type}", f"#{attribute.type.replace('.', '<', 1)}"
        if whole.startswith(bracketed):
            return whole[len(bracketed) : -1].strip()
        return whole.removeprefix(dotted) if whole.startswith(f"{dotted}<") else whole

    def symbol(self, name: str) -> str:
        """A string attribute, as `@name`."""
        return "@" + name_text(unquote(self.text(name)))

    def signature(self, name: str) -> Signature:
        return types.signature(types.parse(self.text(name))) or self.give_up()
