"""What reading an op's own text gives. Ops that differ only in names share one `ParsedOp`.

An op's own text is its text with each region's body cut out, leaving `{}`. Spans are offsets
into its template; `Op.range` and `Op.text` turn them into positions and real text.
"""

from enum import Enum
from typing import Any, Final, NamedTuple

from acc_lsp.syntax.template import Template

# Statements that are not ops sit in the tree under these names.
LABEL: Final = "^"
ALIAS: Final = "#"
RESOURCES: Final = "{-#"
NOT_OPS: Final = frozenset({LABEL, ALIAS, RESOURCES})


class Span(NamedTuple):
    start: int
    end: int


class Problem(NamedTuple):
    """A mistake that shows in an op's own text."""

    span: Span
    message: str
    code: str = "syntax"
    replacement: str | None = None
    """Text that would mend it, in place of the span."""
    is_sure: bool = False
    """Nothing but the replacement can have been meant."""
    more: tuple[str, ...] = ()
    """The errors that LLVM adds for the same mistake, as its parser unwinds."""
    detail: str = ""
    """Our own words, which follow LLVM's `message`."""


class Use:
    __slots__ = ("hole", "index", "maybe_definition", "span", "type")

    def __init__(self, hole: int, index: int, span: Span) -> None:
        self.hole = hole
        """`op.names[hole]` is the value's name, without `%`."""
        self.index = index
        """The 1 of `%a#1`."""
        self.span = span
        self.type: str | None = None
        """The type that this op's text states or implies for it."""
        self.maybe_definition = False
        """In syntax that we do not know, it may name an argument of the op's regions instead."""


class Definition:
    """A result (`%a`, or `%a:2` for several) or an argument."""

    __slots__ = ("count", "hole", "is_result", "location", "span", "types")

    def __init__(self, hole: int, span: Span, count: int, *, is_result: bool) -> None:
        self.hole = hole
        self.span = span
        self.count = count
        self.is_result = is_result
        self.types: tuple[str, ...] = ()
        """One for each value, or none if they are not known."""
        self.location: Span | None = None


class Kind(Enum):
    UNIT = "unit"
    BOOL = "bool"
    INTEGER = "integer"
    FLOAT = "float"
    STRING = "string"
    SYMBOL = "symbol"
    TYPE = "type"
    ARRAY = "array"
    DENSE_ARRAY = "dense array"
    DICTIONARY = "dictionary"
    ALIAS = "alias"
    DIALECT = "dialect"
    OTHER = "other"


class Attribute:
    """An attribute's value. The text of a string or symbol is in the op: see `Op.string`."""

    __slots__ = ("entries", "items", "key", "kind", "span", "type", "value")

    def __init__(self, kind: Kind, span: Span, value: str = "", type_: str = "") -> None:
        self.kind = kind
        self.span = span
        self.value = value
        """A literal, a type, a dialect's enum case, or `::` for a nested symbol."""
        self.type = type_
        """A number's type, a dense array's element type, or a name such as `acc.device_type`."""
        self.items: list[Attribute] = []
        self.entries: dict[str, Attribute] = {}
        self.key = span
        """Where it is named, if it is a dictionary's entry or a clause."""

    @property
    def entry_span(self) -> Span:
        """From its name to the end of its value."""
        return Span(min(self.key.start, self.span.start), max(self.key.end, self.span.end))

    @property
    def integer(self) -> int | None:
        # Python refuses to convert very long literals, and no check needs their value.
        if self.kind is not Kind.INTEGER or len(self.value) > 1000:
            return None
        return int(self.value, 16 if "x" in self.value else 10)


class Signature(NamedTuple):
    inputs: tuple[str, ...]
    results: tuple[str, ...]


class ParsedOp:
    __slots__ = (
        "aliases",
        "argument_region",
        "arguments",
        "attributes",
        "broken",
        "dictionary",
        "generic",
        "location",
        "model",
        "name",
        "name_span",
        "plans",
        "problems",
        "properties",
        "references",
        "regions",
        "rejections",
        "result_types",
        "results",
        "signature",
        "successors",
        "symbol",
        "template",
        "traits",
        "uses",
        "uses_aliases",
    )

    def __init__(self, template: Template) -> None:
        self.template = template
        self.name = ""
        """With its dialect, also where the text leaves that out."""
        self.name_span = Span(0, 0)
        self.generic = False
        self.results: list[Definition] = []
        self.result_types: tuple[str, ...] | None = None
        self.arguments: list[Definition] = []
        """A label's arguments, or those that an op names for one of its regions."""
        self.argument_region = 0
        """Which one: the first that follows them."""
        self.uses: list[Use] = []
        self.successors: list[Span] = []
        self.regions: list[Span] = []
        self.symbol: Span | None = None
        """The name of the symbol, alias or block that it defines."""
        self.references: list[Span] = []
        """Each `@a` or `@a::@b` other than `symbol`, in order."""
        self.aliases: list[Span] = []
        """Each use of `#alias` or `!alias`, also inside types."""
        self.uses_aliases = False
        """Outside its location."""
        self.attributes: dict[str, Attribute] = {}
        """From the dictionary, the properties and, for ops we model, the clauses."""
        self.dictionary: Attribute | None = None
        self.properties: Attribute | None = None
        self.signature: Signature | None = None
        """A function's own type, or the type that a call or generic op states."""
        self.location: Span | None = None
        self.problems: list[Problem] = []
        self.broken = False
        """It could not be read, so only its names are known."""
        self.rejections: dict[str, Problem] = {}
        """For each LLVM release that cannot read this text, why not."""
        self.traits = 0
        self.model: object = None
        """What the dialect layer made of it."""
        self.plans: dict[str, Any] = {}
        """What the layers above remember about this template."""

    @property
    def span(self) -> Span:
        return Span(0, len(self.template.text))

    @property
    def title_span(self) -> Span:
        """What stands for the op in a list: the name that it defines, or else its own."""
        return self.symbol or self.name_span
