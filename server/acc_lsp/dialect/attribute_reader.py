"""Reads the acc dialect's attributes and types, and judges builtin literals and types.

A `#acc...` attribute becomes an `Attribute` of kind DIALECT whose `type` is its full name. An
enum's first case is its `value`, and all its cases are its `items`. `routine_info` has its symbols
as items; `specialized_routine` has the routine, the level and the name; fields are `entries`.
"""

import re
from collections.abc import Callable, Collection
from typing import Final, NoReturn

from acc_lsp.dialect import types
from acc_lsp.dialect.acc_attributes import ATTRIBUTES, CASES_SINCE_23, TYPES, AttributeSpec, Body
from acc_lsp.dialect.releases import (
    ALL,
    BEFORE_MAIN,
    NOT_IN_RELEASE,
    ONLY_MAIN,
    SINCE_23,
    WRONG_SPELLING,
)
from acc_lsp.dialect.typos import closest, did_you_mean, is_only_match
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Attribute, Kind, Problem, Span
from acc_lsp.syntax.statement import StatementReader
from acc_lsp.syntax.tokens import is_string, is_word, tokenize_range

VISIBILITIES: Final = ("public", "private", "nested")


class AttributeReader(StatementReader):
    def only_in(
        self, releases: tuple[str, ...], span: Span, message: str, code: str = NOT_IN_RELEASE
    ) -> None:
        """Notes that every other release rejects this text."""
        for release in ALL:
            earlier = self.parsed.rejections.get(release)
            # The spelling says most about which release a file is for.
            is_telling = earlier is None or earlier.code != code == WRONG_SPELLING
            if release not in releases and is_telling:
                self.parsed.rejections[release] = Problem(span, message, code)

    def misspelt(
        self, message: str, span: Span, choices: Collection[str], cutoff: float = 0.75
    ) -> NoReturn:
        word = self.parsed.template.text[span.start : span.end]
        meant = closest(word, choices, cutoff)
        is_sure = is_only_match(word, meant, choices)
        raise ReadError(
            Problem(span, message + did_you_mean(meant), "unknown-name", meant, is_sure)
        )

    def check_type(self) -> None:
        token = self.token
        if token.startswith("!acc."):
            name = types.head(token)
            unknown = f"unknown  type `{name[5:]}` in dialect `acc`"
            if name not in TYPES:
                start = self.here.start
                self.misspelt(unknown, Span(start, start + len(name)), TYPES)
            self.only_in(TYPES[name], self.here, unknown)
        elif token[0] != "!" and types.is_malformed(token):
            self.fail(f"expected non-function type: '{token}' is not a valid type")

    def check_number(self, number: Attribute) -> None:
        type_, value = number.type, number.integer
        if type_.startswith("!"):
            return
        if number.kind is Kind.FLOAT:
            if not types.is_float(type_):
                self.fail("floating point value not valid for specified type", number.span)
        elif types.is_float(type_):
            if "x" not in number.value:
                message = "unexpected decimal integer literal for a floating point value"
                self.fail(message, number.span)
        elif not (types.is_integer(type_) or type_ == "index"):
            self.fail("integer literal not valid for specified type", number.span)
        elif value and not _fits(value, type_):
            self.fail("integer constant out of range for attribute", number.span)

    def dialect_attribute(self) -> Attribute:
        if not self.token.startswith(("#acc.", "#acc<")):
            return super().dialect_attribute()
        span, dotted = self.here, self.token[4] == "."
        if self.token.endswith("<"):
            self.fail("unbalanced '<' character in pretty dialect name")
        outer = self.texts, self.starts, self.index
        inside = tokenize_range(self.parsed.template.text, span.start + 5, span.end - (not dotted))
        self.texts, self.starts = inside
        self.seek(0)
        try:
            attribute = self._acc_attribute(span, dotted=dotted)
        finally:
            self.texts, self.starts, index = outer
            self.seek(index + 1)
        attribute.span = attribute.key = span
        return attribute

    def _acc_attribute(self, span: Span, *, dotted: bool) -> Attribute:
        name_span = self.here
        name = self.word()
        unknown = f"unknown attribute `{name}` in dialect `acc`"
        spec = ATTRIBUTES.get(name) or self.misspelt(unknown, name_span, ATTRIBUTES)
        self.only_in(spec.releases, span, unknown)
        if spec.body is Body.SPACED_CASE and self.token != "<":
            hint = f"main writes `#acc.{name}<...>`"
            self.only_in(BEFORE_MAIN, span, f"expected '<': {hint}")
            attribute = self.cases(name)
        elif spec.body is Body.CASE_LIST:
            self.expect("[")
            attribute = self._enum(name, [self.case(name) for _ in self.until("]")], span)
        elif spec.body is Body.UNCHECKED:
            self.seek(len(self.texts) - 1)
            attribute = Attribute(Kind.DIALECT, span, type_=f"acc.{name}")
        else:
            if spec.body is Body.SPACED_CASE:
                hint = f"before main it is written `#acc<{name} ...>`"
                self.only_in(ONLY_MAIN, span, f"expected valid keyword or string: {hint}")
            attribute = self._bracketed(name, spec)
        if self.token and dotted:
            self.fail("expected '>'")
        return attribute

    def _bracketed(self, name: str, spec: AttributeSpec) -> Attribute:
        first = self.index
        self.expect("<")
        attribute = Attribute(Kind.DIALECT, self.here, type_=f"acc.{name}")
        if spec.body is Body.FIELDS:
            self._fields(attribute, spec)
        elif spec.body is Body.STRING:
            attribute.items = [self.string()]
        elif spec.body is Body.ROUTINES:
            self.expect("[")
            attribute.items = [self._or_alias(self.symbol) for _ in self.commas()]
            self.expect("]")
        elif spec.body is Body.SPECIALIZATION:
            routine = self._or_alias(self.symbol)
            self.expect(",")
            level = self.stripped("par_level")
            self.expect(",")
            attribute.items = [routine, level, self._or_alias(self.string)]
        else:
            attribute = self.cases(name)
        self.expect(">")
        attribute.span = self.since(first)
        parts = [*attribute.items, *attribute.entries.values()]
        if any(part.kind is Kind.ALIAS and not part.type for part in parts):
            return Attribute(Kind.ALIAS, attribute.span)  # What it names cannot be told from here.
        return attribute

    def _fields(self, attribute: Attribute, spec: AttributeSpec) -> None:
        for _ in self.commas() if self.token != ">" else ():
            key = self.here
            name = self.word("expected a parameter name in struct")
            if name not in spec.cases or name in attribute.entries:
                message = f"duplicate or unknown struct parameter name: {name}"
                self.misspelt(message, key, set(spec.cases) - set(attribute.entries))
            self.expect("=")
            if name == "dataClause":
                value = self.stripped("data_clause")
            elif name == "implicit":
                value = self.attribute()
                if value.kind not in (Kind.BOOL, Kind.INTEGER):
                    self.fail("expected integer value", value.span)
            else:
                value = self._or_alias(self.symbol)
            value.key = key
            attribute.entries[name] = value
        if "dataClause" in spec.cases and "dataClause" not in attribute.entries:
            self.fail("struct is missing required parameter: dataClause")

    def _or_alias(self, read: Callable[[], Attribute]) -> Attribute:
        is_alias = self.token.startswith("#") and not {".", "<"} & set(self.token)
        return self.attribute() if is_alias else read()

    def string(self) -> Attribute:
        if not is_string(self.token):
            self.fail("invalid kind of attribute specified: expected string")
        return self.attribute()

    def stripped(self, name: str) -> Attribute:
        """An enum where its kind is known, so that `#acc.name` may be left out."""
        if self.token.startswith("#"):
            attribute = self.attribute()
            if attribute.kind is not Kind.ALIAS and attribute.type != f"acc.{name}":
                self.fail("invalid kind of attribute specified", attribute.span)
            return attribute
        spec = ATTRIBUTES[name]
        if spec.body is Body.SPACED_CASE and self.token != "<":
            return self.cases(name)
        return self._bracketed(name, spec)

    def cases(self, name: str) -> Attribute:
        first = self.index
        if ATTRIBUTES[name].combines:
            items = [case for _ in self.commas() for case in self._joined_cases(name)]
        else:
            items = [self.case(name)]
        return self._enum(name, items, self.since(first))

    def _enum(self, name: str, items: list[Attribute], span: Span) -> Attribute:
        attribute = Attribute(Kind.DIALECT, span, items[0].value if items else "", f"acc.{name}")
        attribute.items = items
        return attribute

    def _joined_cases(self, name: str) -> list[Attribute]:
        """One string may hold several."""
        span = self.here
        return [self._case(name, case.strip(), span) for case in self._case_text().split(",")]

    def case(self, name: str) -> Attribute:
        span = self.here
        return self._case(name, self._case_text(), span)

    def _case_text(self) -> str:
        if not is_word(self.token) and not is_string(self.token):
            self.fail("expected valid keyword or string")
        return self.take().strip('"')

    def _case(self, name: str, case: str, span: Span) -> Attribute:
        spec = ATTRIBUTES[name]
        is_newer = name == "reduction_operator" and case in CASES_SINCE_23
        # A quoted case may have been taken out as a name. A rule judges that one.
        if case and case not in spec.cases:
            self.misspelt(spec.unknown_case, span, spec.cases)
        if is_newer:
            self.only_in(SINCE_23, span, spec.unknown_case)
        return Attribute(Kind.DIALECT if case else Kind.ALIAS, span, case, f"acc.{name}")


def _fits(value: int, type_: str) -> bool:
    width = int(re.sub(r"\D", "", type_)[:9] or 64)
    if value < 0:
        return type_[0] != "u" and (-value - 1).bit_length() < width
    return value.bit_length() <= width - (type_[0] == "s" or type_ == "index")
