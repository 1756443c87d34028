"""Ways to write an attribute that several dialects share: named fields, and a case in brackets."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from acc_lsp.dialect.schema import AttributeSpec, Body
from acc_lsp.syntax.parsed import Attribute, Kind
from acc_lsp.syntax.tokens import tokenize

if TYPE_CHECKING:
    from acc_lsp.dialect.attribute_reader import AttributeReader


def structure(about: str, fields: Mapping[str, Kind | str]) -> AttributeSpec:
    """A key holds names, optional ones with `?`. A value is a kind, or an attribute's name."""
    kinds = {name.rstrip("?"): kind for names, kind in fields.items() for name in names.split()}
    required = [name for names in fields for name in names.split() if name[-1] != "?"]

    def read(cursor: "AttributeReader", attribute: Attribute) -> None:
        cursor.expect("<")
        for _ in cursor.until(">"):
            key = cursor.here
            name = cursor.word("expected a parameter name in struct")
            if name in attribute.entries or name not in kinds:
                message = f"duplicate or unknown struct parameter name: {name}"
                cursor.misspelt(message, key, kinds.keys() - attribute.entries.keys())
            cursor.expect("=")
            kind = kinds[name]
            value = cursor.stripped(kind) if isinstance(kind, str) else cursor.attribute()
            if isinstance(kind, Kind) and value.kind not in (kind, Kind.ALIAS, Kind.BOOL):
                cursor.fail("invalid kind of attribute specified", value.span)
            value.key, attribute.entries[name] = key, value
        for name in required:
            if name not in attribute.entries:
                cursor.fail(f"struct is missing required parameter: {name}")

    return AttributeSpec(Body.FIELDS, tuple(kinds), about=about, read=read)


class _BracketedEnum(AttributeSpec):
    """`shown` is its brackets, around `...`."""

    @property
    def is_enum(self) -> bool:
        return True

    def spell(self, name: str, inside: str, release: str) -> str:  # noqa: ARG002
        prefix, _, short = name.partition(".")
        return f"#{prefix}<{short}{self.shown.replace('...', inside)}>"


def bracketed_enum(brackets: str, cases: str, cpp_name: str, about: str) -> AttributeSpec:
    """An enum that is written as `brackets` shows, such as `(...)` or `{type = ...}`."""
    before, after = (tokenize(part).texts[:-1] for part in brackets.split("..."))

    def read(cursor: "AttributeReader", attribute: Attribute) -> None:
        for token in before:
            cursor.expect(token)
        case = cursor.one_case(attribute.type)
        attribute.value, attribute.items = case.value, case.items
        for token in after:
            cursor.expect(token)

    words = tuple(cases.split())
    return _BracketedEnum(Body.CUSTOM, words, cpp_name, about=about, read=read, shown=brackets)
