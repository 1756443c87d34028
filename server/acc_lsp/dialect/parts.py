"""An op apart from its form and spelling: what its generic form says, as plain text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from acc_lsp.dialect import registry
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import SEGMENT_SIZES_KEYS, OpModel, implied_var_type, op_model
from acc_lsp.dialect.releases import NEWEST, OLDEST
from acc_lsp.syntax.attributes import BARE_NAME, unquote
from acc_lsp.syntax.parsed import LABEL, Attribute, Definition, Kind, ParsedOp, Span, Use
from acc_lsp.syntax.tokens import tokenize_range
from acc_lsp.syntax.tree import Op

Source = Callable[[Span], str]
"""Gives the real text at a span."""


class Operand(NamedTuple):
    name: str
    """With its `%`."""
    type: str
    location: str = ""
    """Of a block's argument."""


# These two are no dataclasses, because importing that module would slow every check.


class RegionParts:
    def __init__(
        self, arguments: Iterable[Operand] = (), is_empty: bool = False, source: int | None = None
    ) -> None:
        self.arguments = list(arguments)
        """Of its entry block."""
        self.is_empty = is_empty
        self.source = source
        """Which of `Op.regions` it was read from."""
        self.keeps_label = False
        """A function in custom form has its arguments' names in a label, not in its signature."""


class OpParts:
    def __init__(
        self,
        name: str,
        operands: dict[str, list[Operand]] | None = None,
        attributes: dict[str, str] | None = None,
        results: Iterable[str] = (),
        result_types: Iterable[str] = (),
        regions: Iterable[RegionParts] = (),
        successors: Iterable[str] = (),
        location: str = "",
        order: tuple[str, ...] = (),
        explicit: frozenset[str] = frozenset(),
        properties: frozenset[str] = frozenset(),
        is_short: bool = False,
    ) -> None:
        self.name = name
        self.operands = {} if operands is None else operands
        """By the row's groups. An op without a row has one group, of any name."""
        self.attributes = {} if attributes is None else attributes
        """Inherent or not, each value as generic form writes it; "" is `unit`."""
        self.results = list(results)
        """Such as `%a` and `%b:2`."""
        self.result_types = list(result_types)
        self.regions = list(regions)
        """In the row's order. Empty ones may be left off the end."""
        self.successors = list(successors)
        self.location = location
        self.order = order
        """Keywords as they were written. Where clauses may come in any order, these go first."""
        self.explicit = explicit
        """The attributes that custom form writes even if they have their default values."""
        self.properties = properties
        """The inherent attributes of an op without a row."""
        self.is_short = is_short
        """Custom form leaves the dialect out, as in `return`."""

    def __repr__(self) -> str:
        return f"OpParts({vars(self)})"


class _UnsureError(Exception):
    """The text does not tell a part of the op."""


def name_text(name: str) -> str:
    """A key of a dictionary, or what follows the `@` of a symbol."""
    if BARE_NAME.fullmatch(name):
        return name
    raw = name.encode("utf-8", "surrogateescape")
    plain = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in raw
    )
    return '"' + "".join(plain) + '"'


def dictionary_text(entries: dict[str, str]) -> str:
    items = (
        name_text(key) + ("" if text in ("", "unit") else f" = {text}")
        for key, text in entries.items()
    )
    return "{" + ", ".join(items) + "}"


def key_of(name: str, value: Attribute, source: Source) -> str:
    """A quoted key may have been taken out of the text as a name."""
    return unquote(source(value.key)) if name == str(value.key) else name


def cases_of(attribute: Attribute, source: Source) -> list[str]:
    listed = [item.value or unquote(source(item.span)) for item in attribute.items]
    return listed or ([attribute.value] if attribute.value else [])


def attribute_text(attribute: Attribute, source: Source, release: str) -> str:
    """As generic form writes it, also where custom form wrote less of it, or nothing."""
    kind, value, type_ = attribute.kind, attribute.value, attribute.type
    if kind is Kind.UNIT or kind is Kind.BOOL:
        return value or "unit"
    if kind is Kind.ARRAY:
        return f"[{', '.join(attribute_text(item, source, release) for item in attribute.items)}]"
    if kind is Kind.DENSE_ARRAY:
        values = ", ".join(item.value for item in attribute.items)
        return f"array<{type_}: {values}>" if values else f"array<{type_}>"
    if kind is Kind.DICTIONARY:
        entries = attribute.entries.items()
        return dictionary_text(
            {key_of(key, one, source): attribute_text(one, source, release) for key, one in entries}
        )
    spec = registry.attribute_spec(type_) if kind is Kind.DIALECT else None
    if spec and spec.is_enum and (attribute.items or value or "[" in source(attribute.span)):
        separator = spec.separator if spec.combines else ", "
        return spec.spell(type_, separator.join(cases_of(attribute, source)), release)
    text = source(attribute.span)
    if kind is Kind.INTEGER or kind is Kind.FLOAT:
        return value if text == value and type_ in ("i64", "f64") else f"{value} : {type_}"
    if kind is Kind.TYPE:
        return text if '""' in value or "@" in value else value
    if kind is Kind.STRING:
        bare = value or text.removeprefix("@")
        return bare if bare.startswith('"') else f'"{bare}"'
    if kind is Kind.DIALECT:
        if text.startswith("#"):
            return text
        return (
            f"#{type_}{text}" if text.startswith("<") else f"#{type_.replace('.', '<', 1)} {text}>"
        )
    if kind is Kind.OTHER:
        text = value or text
        is_untyped = len(tokenize_range(text, 0, len(text)).texts) == 2
        return f"{text} : {type_}" if type_ and is_untyped else text
    return text


class _Reader:
    def __init__(
        self, op: Op, value_type: Callable[[Use], str | None], expand: Callable[[str], str]
    ) -> None:
        self._op = op
        self._value_type = value_type
        self._expand = expand

    def parts(self, model: OpModel | None, result_types: Sequence[str] | None) -> OpParts:
        op, parsed = self._op, self._op.parsed
        if parsed.result_types is not None:
            result_types = [_real(op, type_) for type_ in parsed.result_types]
        elif result_types is None:
            raise _UnsureError
        groups = model.operands if model else {"operands": parsed.uses}
        successors = parsed.successors
        if model:
            successors = [
                one for name in model.spec.successors for one in model.successors.get(name, ())
            ]
        attributes = dict(self._attributes(model))
        keywords = (
            op.text(Span(span.start, span.start + 40))
            for _, span in (model.clauses if model else ())
        )
        return OpParts(
            parsed.name,
            {name: list(map(self._operand, uses)) for name, uses in groups.items()},
            attributes,
            [
                op.text(one.span) + (f":{one.count}" if one.count > 1 else "")
                for one in parsed.results
            ],
            list(result_types),
            list(map(self._region, _region_places(op, model))),
            list(map(op.text, successors)),
            op.text(parsed.location) if parsed.location else "",
            tuple(found[0] for found in map(BARE_NAME.match, keywords) if found),
            frozenset(() if parsed.generic else attributes),
            frozenset(parsed.properties.entries if parsed.properties and not model else ()),
            not parsed.generic and "." not in op.text(parsed.name_span),
        )

    def _operand(self, use: Use) -> Operand:
        type_ = _real(self._op, use.type) if use.type else self._value_type(use)
        if type_ is None:
            raise _UnsureError
        return Operand("".join(self._op.text(use.span).split()), type_)

    def _attributes(self, model: OpModel | None) -> Iterator[tuple[str, str]]:
        op = self._op
        for name, value in op.parsed.attributes.items():
            rule = model.spec.attributes.get(name) if model else None
            if model and model.spec.has_segments and name in SEGMENT_SIZES_KEYS:
                continue
            if value.kind is Kind.TYPE and not value.value:
                var = model.use("var") if model else None
                implied = var and implied_var_type(self._expand(self._operand(var).type), NEWEST)
                yield from [(name, implied)] if implied else []
            elif value.kind is Kind.TYPE:
                yield name, _real(op, value.value)
            elif rule and rule.cases and (word := op.string(value.span)) in rule.cases:
                yield name, f"{rule.cases.index(word)} : {rule.type}"
            elif value.kind is Kind.INTEGER and model and not _is_entry(name, op.parsed):
                yield name, f"{value.value} : {value.type}"
            else:
                yield key_of(name, value, op.text), attribute_text(value, op.text, OLDEST)

    def _region(self, place: int | None) -> RegionParts:
        op = self._op
        if place is None:
            return RegionParts(is_empty=True)
        nodes = op.regions[place].ops if op.regions else []
        label = next((first for first in nodes[:1] if first.name == LABEL), None)
        holder = label or (op if place == op.parsed.argument_region else None)
        arguments = [_argument(holder, one) for one in holder.parsed.arguments] if holder else []
        has_block = op.parsed.traits & t.SINGLE_BLOCK and not op.parsed.generic
        region = RegionParts(arguments, not (nodes or arguments or has_block), place)
        region.keeps_label = bool(label and op.parsed.traits & t.FUNCTION and not op.parsed.generic)
        return region


def _is_entry(name: str, parsed: ParsedOp) -> bool:
    return any(one and name in one.entries for one in (parsed.dictionary, parsed.properties))


def _argument(holder: Op, argument: Definition) -> Operand:
    if not argument.types:
        raise _UnsureError
    location = holder.text(argument.location) if argument.location else ""
    return Operand(holder.text(argument.span), _real(holder, argument.types[0]), location)


def _region_places(op: Op, model: OpModel | None) -> list[int | None]:
    if model is None:
        return list(range(len(op.parsed.regions)))
    places: list[int | None] = []
    for group in model.spec.region_groups.values():
        places += model.region_lists.get(group.name) or ([] if group.arity == "*" else [None])
    return places


def _real(op: Op, type_: str) -> str:
    """A type with the strings and symbols that were taken out of it as names."""
    if '""' not in type_ and "@" not in type_:
        return type_
    template, done = op.parsed.template.text, 0
    pieces: list[str] = []
    for token, start in zip(*tokenize_range(type_, 0, len(type_)), strict=True):
        if '""' in token or "@" in token:
            places = re.finditer(re.escape(token), template)
            found = {op.text(Span(*place.span())) for place in places}
            if len(found) != 1:
                raise _UnsureError
            pieces += type_[done:start], found.pop()
            done = start + len(token)
    return "".join(pieces) + type_[done:]


def parts_of(
    op: Op,
    value_type: Callable[[Use], str | None] | None = None,
    expand: Callable[[str], str] = str,
    result_types: Sequence[str] | None = None,
) -> OpParts | None:
    """None where the text does not tell all of the op.

    `value_type` and `result_types` may give the types that it leaves out. `expand` replaces the
    aliases in a type.
    """
    parsed, model = op.parsed, op_model(op.parsed)
    is_behind_alias = parsed.properties and parsed.properties.kind is not Kind.DICTIONARY
    if parsed.broken or is_behind_alias or not (model or parsed.generic):
        return None
    if any(use.maybe_definition for use in parsed.uses):
        return None
    try:
        return _Reader(op, value_type or (lambda _: None), expand).parts(model, result_types)
    except _UnsureError:
        return None
