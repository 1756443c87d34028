"""Attribute and type aliases."""

import re
from copy import copy
from typing import Final

from acc_lsp.analysis.watch import OpsByKey, Watchers
from acc_lsp.dialect import types
from acc_lsp.dialect.model import OpModel, op_model
from acc_lsp.syntax.parsed import Attribute, Kind, Span, Use
from acc_lsp.syntax.tree import Op

_TYPE_ALIAS: Final = re.compile(r"![\w$-]++(?![.<])")
# Aliases may form a cycle or double at each step. Past these bounds they stay unexpanded.
_MAX_STEPS: Final = 32
_MAX_LENGTH: Final = 100_000
_WITHOUT_NAMES: Final = (
    Kind.UNIT,
    Kind.BOOL,
    Kind.INTEGER,
    Kind.TYPE,
    Kind.DENSE_ARRAY,
    Kind.DIALECT,
)


def string_of(alias: Op) -> str | None:
    value = alias.parsed.attributes.get("value")
    return alias.string(value.span) if value and value.kind is Kind.STRING else None


class _Definitions(OpsByKey[str]):
    def __init__(self) -> None:
        self.by_string: OpsByKey[str] = OpsByKey()
        """Those whose value is a string, by that."""

    def put(self, key: str, op: Op, *, present: bool) -> None:
        super().put(key, op, present=present)
        if (held := string_of(op)) is not None:
            self.by_string.put(held, op, present=present)


class Aliases:
    def __init__(self, watchers: Watchers) -> None:
        self._watchers = watchers
        self.definitions = _Definitions()
        """By name, with its `#` or `!`."""

    def named(self, name: str) -> Op | None:
        """The first definition. Not watched: the index finds all that mention a changed alias."""
        return min(self.definitions[name], key=lambda op: op.start, default=None)

    def _value(self, name: str) -> tuple[Op, Attribute] | None:
        self._watchers.note(name)
        alias = self.named(name)
        value = alias.parsed.attributes.get("value") if alias else None
        return (alias, value) if alias and value else None

    def may_name(self, symbol: str) -> bool:
        """Whether an alias holds this string, so that a symbol may get its name from it."""
        holders = self.definitions.by_string[symbol]
        for alias in holders:
            self._watchers.note(alias.symbol or "")
        return bool(holders)

    def expand_type(self, type_: str) -> str:
        room = _MAX_LENGTH

        def replacement(alias: re.Match[str]) -> str:
            nonlocal room
            found = self._value(alias[0]) if room > 0 else None
            text = found[1].value if found else alias[0]
            room -= len(text)
            return text

        for _ in range(_MAX_STEPS):
            expanded = _TYPE_ALIAS.sub(replacement, type_)
            if expanded == type_:
                break
            type_ = expanded
        return type_

    def differ(self, left: str | None, right: str | None) -> bool:
        """Whether two types are certainly not the same."""
        if left is None or right is None or left == right:
            return False
        return types.differ(self.expand_type(left), self.expand_type(right))

    def model(self, op: Op) -> OpModel | None:
        """The model of an op of any dialect, with its aliases expanded."""
        model = op_model(op.parsed)
        if model is None or not op.parsed.uses_aliases:
            return model
        model, expand = copy(model), self.expand_attribute
        model.attributes = {name: expand(op, value) for name, value in model.attributes.items()}
        model.operands = {name: list(map(self._use, uses)) for name, uses in model.operands.items()}
        model.results = {
            name: list(map(self.expand_type, one)) for name, one in model.results.items()
        }
        model.judge_attributes()
        return model

    def _use(self, use: Use) -> Use:
        use = copy(use)
        use.type = use.type and self.expand_type(use.type)
        return use

    def expand_attribute(self, op: Op, attribute: Attribute) -> Attribute:
        """With aliases replaced by their values, placed where the alias is used."""
        return self._expand(op, attribute, None, [_MAX_STEPS * 4])

    def _expand(
        self, op: Op, attribute: Attribute, place: Span | None, steps: list[int]
    ) -> Attribute:
        expanded = copy(attribute)
        if attribute.kind is Kind.ALIAS:
            steps[0] -= 1
            found = self._value(op.text(attribute.span)) if steps[0] > 0 else None
            if found:
                expanded = self._expand(*found, place or attribute.span, steps)
        elif place and attribute.kind not in (*_WITHOUT_NAMES, Kind.ARRAY):
            # The text of a string or symbol is in the alias's op, where no span of ours can point.
            expanded.kind = Kind.ALIAS
        else:
            expanded.items = [self._expand(op, item, place, steps) for item in attribute.items]
            if attribute.kind is Kind.TYPE:
                expanded.value = self.expand_type(attribute.value)
            elif attribute.kind is not Kind.DIALECT:
                expanded.type = self.expand_type(attribute.type)
        expanded.span, expanded.key = (place, place) if place else (attribute.span, attribute.key)
        return expanded
