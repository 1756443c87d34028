"""What a row's verifier sees of an op, and what it answers.

A verifier gives LLVM's first error, or None. It runs only once the op's attributes and types fit
its row. Asking for something that cannot be told, such as an alias's type, ends it silently.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.model import OpModel
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.types import Type
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.parsed import LABEL, Attribute, Kind, Span, Use
from acc_lsp.syntax.tree import Op


class UnknownError(Exception):
    """The verifier lacks a fact."""


class Fault(NamedTuple):
    message: str
    plain: bool = False
    """LLVM does not begin it with the op's name."""
    at: str = ""
    """The operand group or attribute to underline."""
    on: "View | None" = None
    """The op that LLVM blames, if it is another."""
    note: "tuple[View, str] | None" = None
    """What LLVM attaches."""
    code: str = "op-rule"


Verifier = Callable[["View"], str | Fault | None]


class Context(Protocol):
    """What the layers above know."""

    @property
    def release(self) -> str: ...
    @property
    def is_release_guessed(self) -> bool: ...
    def model(self, op: Op) -> OpModel | None: ...
    def expanded(self, type_: str) -> str: ...
    def producer(self, op: Op, use: Use) -> Op | None: ...
    def symbol(self, op: Op, reference: Span) -> Op | None: ...


class View:
    def __init__(self, op: Op, context: Context) -> None:
        self.op = op
        self.name = op.parsed.name
        self._context = context
        self._model: OpModel | None = None

    @property
    def model(self) -> OpModel:
        self._model = self._model or self._context.model(self.op)
        if self._model is None or not self._model.is_sound:
            raise UnknownError
        return self._model

    @property
    def release(self) -> str:
        return self._context.release

    def may_be(self, releases: tuple[str, ...]) -> bool:
        """For a rule that some releases drop. Under `auto`, a text may be for a later release."""
        possible = since(self.release) if self._context.is_release_guessed else (self.release,)
        return not set(possible).isdisjoint(releases)

    def _parsed(self, text: str | None) -> Type:
        if text is None:
            raise UnknownError
        type_ = types.parse(self._context.expanded(text) if "!" in text else text)
        if type_.is_unknown:
            raise UnknownError
        return type_

    # The op's own text.

    def types(self, name: str) -> list[Type]:
        """Of a group of operands or results, or of an attribute that is or has a type."""
        model = self.model
        if name in model.operands:
            return [self._parsed(use.type) for use in model.operands[name]]
        if name in model.spec.results:
            if name not in model.results:
                raise UnknownError
            return list(map(self._parsed, model.results[name]))
        return [self._parsed(model.attribute_type(name))] if name in model.attributes else []

    def type(self, name: str) -> Type:
        for first in self.types(name):
            return first
        raise UnknownError

    @property
    def operand_types(self) -> list[Type]:
        model = self._model or self._context.model(self.op)
        if self.op.parsed.broken or not (model or self.op.parsed.generic):
            raise UnknownError
        return [
            self._parsed(use.type) for use in (model.all_uses if model else self.op.parsed.uses)
        ]

    @property
    def result_types(self) -> list[Type]:
        if self.op.parsed.result_types is None:
            raise UnknownError
        return list(map(self._parsed, self.op.parsed.result_types))

    def count(self, name: str) -> int:
        model = self.model
        if name in model.spec.results:
            return len(self.types(name))
        for groups in (model.operands, model.region_lists, model.successors):
            if name in groups:
                return len(groups[name])
        return 0

    def has(self, name: str) -> bool:
        return name in self.model.attributes or self.count(name) > 0

    def attribute(self, name: str) -> Attribute | None:
        return self.model.attributes.get(name)

    def integer(self, name: str) -> int | None:
        found = self.attribute(name)
        if found is None:
            return None
        return int(found.value == "true") if found.kind is Kind.BOOL else found.integer

    def integers(self, name: str) -> list[int]:
        items = self.model.items(name)
        return [int(item.value == "true") or item.integer or 0 for item in items]

    def cases(self, name: str) -> list[str]:
        case = self.model.case(name)
        return [item.value for item in self.model.items(name)] or ([case] if case else [])

    def literal(self, name: str) -> str | None:
        """A string's value, unless it was taken out of the text as a name."""
        found = self.attribute(name)
        text = self.op.parsed.template.text[found.span.start : found.span.end] if found else ""
        return unquote(text) or None

    # Only for `verify_around`.

    def string(self, name: str) -> str | None:
        """A string's value, or a symbol's name."""
        found = self.attribute(name)
        return self.op.string(found.span) if found else None

    def _view(self, op: Op | None) -> "View | None":
        if op and op.parsed.broken:
            raise UnknownError
        return View(op, self._context) if op else None

    @property
    def parent(self) -> "View | None":
        return self._view(self.op.parent)

    @property
    def signature(self) -> tuple[list[Type], list[Type]]:
        """The inputs and results of a function, or those that a call states."""
        if self.op.parsed.signature is None:
            raise UnknownError
        inputs, results = self.op.parsed.signature
        return list(map(self._parsed, inputs)), list(map(self._parsed, results))

    def _nodes(self, region: str, number: int) -> list[Op]:
        numbers = self.model.region_lists.get(region, [])[number : number + 1]
        return self.op.regions[numbers[0]].ops if numbers else []

    def arguments(self, region: str, number: int = 0) -> list[Type]:
        """Of a region's entry block. `number` picks one of a list of regions."""
        holder = next((one for one in self._nodes(region, number)[:1] if one.name == LABEL), None)
        place = self.model.region_lists.get(region, [])[number : number + 1]
        if holder is None and place == [self.op.parsed.argument_region]:
            holder = self.op
        if holder and holder.parsed.broken:
            raise UnknownError
        arguments = holder.parsed.arguments if holder else []
        return [self._parsed(one.types[0] if one.types else None) for one in arguments]

    def is_empty(self, region: str, number: int = 0) -> bool:
        """Whether it has no block. In custom form, an implicit terminator makes one."""
        is_written = number < len(self.model.region_lists.get(region, ()))
        is_implied = self.model.spec.implicit_terminator and not self.op.parsed.generic
        return not (self._nodes(region, number) or (is_written and is_implied))

    def ops(self, region: str, number: int = 0) -> "list[View]":
        views = (self._view(op) for op in self._nodes(region, number) if op.name != LABEL)
        return list(filter(None, views))

    def terminator(self, region: str, number: int = 0) -> "View | None":
        """Of its last block; None where that is implicit or missing."""
        for last in self._nodes(region, number)[-1:]:
            if last.parsed.traits & t.TERMINATOR or last.parsed.broken:
                return self._view(last)
        return None

    def producer(self, group: str, number: int = 0) -> "View | None":
        """None for a block's argument."""
        uses = self.model.uses(group)[number : number + 1]
        return self._view(self._context.producer(self.op, uses[0])) if uses else None

    def constant(self, group: str, number: int = 0) -> int | None:
        producer = self.producer(group, number)
        is_constant = producer and producer.op.parsed.traits & t.CONSTANT
        value = producer.op.parsed.attributes.get("value") if producer and is_constant else None
        return value.integer if value else None

    def symbol(self, name: str) -> "View | None":
        found = self.attribute(name)
        if found is None or found.kind is not Kind.SYMBOL:
            raise UnknownError
        return self._view(self._context.symbol(self.op, found.span))

    def symbols(self, name: str) -> "list[tuple[str, View | None]]":
        """Each reference in an array, as written, with what it names."""
        spans = (item.span for item in self.model.items(name))
        return [
            (self.op.text(one), self._view(self._context.symbol(self.op, one))) for one in spans
        ]


def edge_message(owner: str, source: str, target: str, problem: str, release: str) -> str:
    end = f"Operation {owner}" if target == "parent" and release in since("23") else target
    return f"along control flow edge from {source} to {end}: {problem}"


def edge(
    v: View, source: View | str, target: str, given: Sequence[Type], needed: Sequence[Type]
) -> Fault | None:
    """Judges the values that flow from a terminator, or from `parent`, to a region or `parent`."""
    problem = ""
    if len(given) != len(needed):
        needs = f"region successor needs {len(needed)} inputs"
        problem = f"region branch point has {len(given)} operands, but {needs}"
    for number, (one, other) in enumerate(zip(given, needed, strict=False)):
        if not problem and types.differ(one, other):
            problem = (
                f"successor operand type #{number} '{one}' should match "
                f"successor input type #{number} '{other}'"
            )
    if not problem:
        return None
    start = source if isinstance(source, str) else f"Operation {source.name}"
    note = None if isinstance(source, str) else (source, "region branch point")
    message = edge_message(v.name, start, target, problem, v.release)
    return Fault(message, note=note, code="yield-mismatch")


def yielded(
    v: View, region: str, target: str, needed: Sequence[Type], number: int = 0
) -> Fault | None:
    """As `edge`, from the end of a region with one block, where the terminator may be implicit."""
    end, implicit = v.terminator(region, number), v.model.spec.implicit_terminator
    if end:
        is_usual = end.name == implicit or not implicit
        return edge(v, end, target, end.operand_types, needed) if is_usual else None
    if v.op.parsed.generic or not implicit or v.is_empty(region, number):
        return None
    return edge(v, f"Operation {implicit}", target, (), needed)
