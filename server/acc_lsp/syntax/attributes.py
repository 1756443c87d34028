"""Reads attribute values and dictionaries."""

import re
from typing import Final

from acc_lsp.syntax.cursor import Cursor
from acc_lsp.syntax.parsed import Attribute, Kind, Span
from acc_lsp.syntax.tokens import is_string, is_word

BARE_NAME: Final = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
"""A key or a symbol's name that needs no quotes."""
_ESCAPE: Final = re.compile(rb"\\([0-9a-fA-F]{2}|.)")
_NAMED_ESCAPES: Final = {b"n": b"\n", b"t": b"\t"}


def unquote(text: str) -> str:
    """The value of a string, or the name in `@name` or `@"name"`."""
    text = text.removeprefix("@")
    if not text.startswith('"'):
        return text
    if "\\" not in text:
        return text[1:-1]
    raw = _ESCAPE.sub(_unescape, text[1:-1].encode("utf-8", "surrogatepass"))
    return raw.decode("utf-8", "surrogateescape")


def _unescape(escape: re.Match[bytes]) -> bytes:
    code = escape[1]
    return bytes([int(code, 16)]) if len(code) == 2 else _NAMED_ESCAPES.get(code, code)


class AttributeCursor(Cursor):
    def attribute(self) -> Attribute:
        first = self.index
        token = self.token
        if token == "{":
            return self.dictionary()
        if self.accept("["):
            items = [self.attribute() for _ in self.until("]")]
            return self.array(self.since(first), items)
        if token == "-" or token[:1].isdigit():
            return self.number()
        if token.startswith("@"):
            return self.symbol()
        if token.startswith("#"):
            return self._maybe_typed(self.dialect_attribute())
        if is_string(token):
            self.take()
            return self._maybe_typed(Attribute(Kind.STRING, self.since(first)))
        if self.at_type:
            text = self.type()
            return Attribute(Kind.TYPE, self.since(first), text)
        return self._keyword_attribute()

    @property
    def at_attribute(self) -> bool:
        token = self.token
        is_literal = token[:1] in tuple('"#@[{-0123456789') or token[1:].endswith(">")
        return is_literal or token in ("true", "false", "unit", "array", "distinct") or self.at_type

    def array(self, span: Span, items: list[Attribute]) -> Attribute:
        array = Attribute(Kind.ARRAY, span)
        array.items = items
        return array

    def dialect_attribute(self) -> Attribute:
        span = self.here
        name, bracket, _ = self.take()[1:].partition("<")
        if not name:
            self.fail("invalid attribute name", span)
        if bracket or "." in name:
            return Attribute(Kind.DIALECT, span, type_=name)
        return Attribute(Kind.ALIAS, span)

    def symbol(self) -> Attribute:
        first = self.index
        if not self.token.startswith("@"):
            self.fail("invalid kind of attribute specified", detail=": expected a symbol reference")
        self.take()
        while self.token == ":" and self.peek() == ":" and self.peek(2).startswith("@"):
            self.seek(self.index + 3)
        return Attribute(Kind.SYMBOL, self.since(first), "::" if self.index > first + 1 else "")

    def dictionary(self) -> Attribute:
        first = self.index
        self.expect("{", " in attribute dictionary")
        entries: dict[str, Attribute] = {}
        for _ in self.until("}", " in attribute dictionary"):
            key = self.here
            if not is_word(self.token) and not is_string(self.token):
                self.fail("expected attribute name")
            # A quoted key may have been taken out as a name; then its place stands in for it.
            name = unquote(self.take()) or str(key)
            if name in entries:
                self.fail(f"duplicate key '{name}' in dictionary attribute", key)
            value = self.attribute() if self.accept("=") else Attribute(Kind.UNIT, key)
            value.key = key
            entries[name] = value
        dictionary = Attribute(Kind.DICTIONARY, self.since(first))
        dictionary.entries = entries
        return dictionary

    def own_dictionary(self) -> None:
        """The op's attribute dictionary, if it is next."""
        if self.token == "{":
            self.parsed.dictionary = self.dictionary()
            self.parsed.attributes.update(self.parsed.dictionary.entries)

    def keyword_dictionary(self) -> None:
        """`attributes {...}`, if it is next."""
        keyword = self.here
        if self.accept("attributes"):
            if self.token != "{":
                self.fail("expected '{' in attribute dictionary")
            self.own_dictionary()
            if self.parsed.dictionary:
                self.parsed.dictionary.key = keyword

    def _maybe_typed(self, attribute: Attribute) -> Attribute:
        if attribute.kind is not Kind.ALIAS and self.accept(":"):
            type_ = self.type()
            if attribute.kind is Kind.STRING:
                attribute.type = type_
        return attribute

    def number(self, known_type: str = "") -> Attribute:
        """Where its type is known, none is written."""
        first = self.index
        sign = "-" if self.accept("-") else ""
        if not (self.token[:1].isdigit() and self.token.isascii()):
            self.fail("expected constant integer or floating point value")
        literal = sign + self.take()
        is_float = "." in literal
        usual = "f64" if is_float else "i64"
        type_ = known_type or (self.type() if self.accept(":") else usual)
        kind = Kind.FLOAT if is_float else Kind.INTEGER
        number = Attribute(kind, self.since(first), literal, type_)
        self.check_number(number)
        return number

    def check_number(self, number: Attribute) -> None:
        """A dialect's chance to reject a literal that does not suit its type."""

    def _keyword_attribute(self) -> Attribute:
        first = self.index
        if self.location():
            return Attribute(Kind.OTHER, self.since(first), type_="loc")
        span = self.here
        token = self.take()
        if token in ("true", "false"):
            return Attribute(Kind.BOOL, span, token)
        if token == "unit":
            return Attribute(Kind.UNIT, span)
        if token == "array":
            return self._dense_array(first)
        if token == "distinct" and self.token == "[":
            self.skip_group()
            self.expect("<", " after distinct ID")
            for _ in self.until(">"):
                self.attribute()
        elif not (token[:1].isalpha() and token.endswith(">")):
            self.fail("expected attribute value", span)
        elif self.accept(":"):
            type_ = self.type()
            value = Attribute(Kind.OTHER, self.since(first), type_=type_)
            self.check_elements(token, value)
            return value
        return Attribute(Kind.OTHER, self.since(first))

    def elements(self, known_type: str) -> Attribute:
        """`dense<...>` where its type is known, so that none is written."""
        token, value = self.token, self.attribute()
        if value.kind is Kind.OTHER and not value.type and known_type:
            value.type = known_type
            self.check_elements(token, value)
        return value

    def check_elements(self, token: str, value: Attribute) -> None:
        """A dialect's chance to reject a list of numbers that does not suit its type."""

    def dense_element(self) -> Attribute:
        if not (self.token in ("true", "false", "-") or self.token[:1].isdigit()):
            self.fail("expected integer literal")
        return self.attribute()

    def _dense_array(self, first: int) -> Attribute:
        self.expect("<", " after 'array'")
        element_type = self.type()
        items = []
        if self.token != ">":
            self.expect(":", " after dense array type")
            items = [self.dense_element() for _ in self.commas()]
        self.expect(">", " to close an array attribute")
        for item in items:
            if item.kind is Kind.BOOL and element_type != "i1":
                self.fail("expected i1 type for 'true' or 'false' values", item.span)
            if item.kind is not Kind.BOOL and element_type == "i1":
                self.fail("expected 'true' or 'false' values for i1 type", item.span)
            if item.kind is Kind.FLOAT and "i" in element_type:
                self.fail("expected integer literal", item.span)
        array = Attribute(Kind.DENSE_ARRAY, self.since(first), type_=element_type)
        array.items = items
        return array
