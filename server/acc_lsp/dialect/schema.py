"""The vocabulary of the tables: the row of an op, the elements of its syntax, and a dialect."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from sys import intern
from typing import TYPE_CHECKING, Final, Generic, NamedTuple, TypeVar

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.constraints import AttributeRule, RegionRule, TypeRule
from acc_lsp.dialect.effects import Effects
from acc_lsp.dialect.releases import ALL, FINAL, Feature, has, having
from acc_lsp.dialect.types import Type, TypeSpec
from acc_lsp.syntax.parsed import Attribute

if TYPE_CHECKING:
    from acc_lsp.dialect.attribute_reader import AttributeReader
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading
    from acc_lsp.dialect.verifying import Verifier

GANG_WORDS: Final = ("num", "dim", "static")


class Form(Enum):
    """What follows a clause's keyword. Each value shows the syntax."""

    FLAG = ""
    VALUE = "(%v : T)"
    VALUES = "(%a, %b : T, U)"
    UNTYPED_VALUE = "(%v)"
    UNTYPED_VALUES = "(%a, %b)"
    VALUE_OR_BARE = "[(%v : T)]"
    VALUES_OR_BARE = "[(%a, %b : T, U)]"
    DEVICE_VALUES = "(%v : T [device], ...)"
    DEVICE_VALUES_OR_BARE = "[([devices], %v : T [device], ...)]"
    DEVICE_GROUPS = "({%a : T, ...} [device], ...)"
    WAIT = "[([devices], {devnum: %d : T, %a : T, ...} [device], ...)]"
    GANG = "[([devices], {num=%n : T, dim=%d : T, static=%s : T} [device], ...)]"
    DEVICES = "[([devices])]"
    ROUTINE_GANG = "[([devices], dim: N [device], ...)]"
    BIND = '(@name [device], "name" [device], ...)'
    ATTRIBUTE = "(value)"
    ASSIGNED = "= value"
    CASES = "(case)"
    COMBINED_LOOP = "(loop)"
    COMBINED_KIND = "(parallel | serial | kernels)"
    VARIABLE = "(%v : T) [varType(U)]"
    CONTROL = "(%i : T) = (%lower : T) to (%upper : T) step (%step : T)"
    CAPTURES = "(%inner = %outer, ...)"
    # These stand at a fixed place in an op, most of them without a keyword.
    KEYWORD = " "
    OPERAND = "%v"
    OPERAND_TYPE = "T"
    FUNCTION_TYPE = "(T, ...) -> U"
    RESULT_TYPE = "U"
    RESULT_TYPES = "(U, ...)"
    ARROW_TYPES = "-> U"
    BARE_ATTRIBUTE = "value"
    BRACKETED_ATTRIBUTE = "[value]"
    NAME = "@name"
    REGION = "{...}"
    SUCCESSOR = "^block"
    PROPERTIES = "<{...}>"
    DICTIONARY = "{attributes}"
    KEYWORD_DICTIONARY = "attributes {...}"
    GROUP = "[...]"
    HOOK = "..."
    SPACE = "  "
    NO_SPACE = "   "


class Hook(NamedTuple):
    read: "Callable[[Reading], None]"
    print: "Callable[[Printing], None] | None"
    shown: str
    """How hover writes it down."""


class Clause(NamedTuple):
    """One element of an op's custom syntax, with the operands and attributes that it fills."""

    keyword: str
    form: Form
    operands: str = ""
    """The group of operands, results, regions or successors. Where one is needed, "" is all."""
    attribute: str = ""
    """Holds its value; if it also has operands, says that it was written without any."""
    rule: AttributeRule = c.UNIT
    devices: str = ""
    """The attribute with a device type for each value or group."""
    segments: str = ""
    """The attribute with the size of each group."""
    releases: tuple[str, ...] = ALL
    """Where it is written this way. Its attribute may be older."""
    required: bool = False
    other_keyword: str = ""
    results: str = ""
    """The group of results of a FUNCTION_TYPE."""
    is_qualified: bool = False
    """An attribute is printed whole, although its kind is known."""
    body: "Sequence[Step]" = ()
    """What follows the keyword of a GROUP."""
    otherwise: "Sequence[Step]" = ()
    anchors: "Sequence[Clause]" = ()
    """A GROUP is printed if one of these has something to print."""
    hook: Hook | None = None

    def attribute_rules(self) -> dict[str, AttributeRule]:
        rules = {self.attribute: self.rule, self.devices: c.DEVICES, self.segments: c.SEGMENTS}
        return {name: rule for name, rule in rules.items() if name}


Step = Clause | list[Clause]
"""The clauses of a list may come in any order."""


def custom(
    read: "Callable[[Reading], None]", print_: "Callable[[Printing], None] | None", shown: str
) -> Clause:
    """Syntax that no format can describe. Without a printer, the op is printed in generic form."""
    return Clause("", Form.HOOK, required=True, hook=Hook(read, print_, shown))


def moved(attribute: str, rule: AttributeRule = c.UNIT, form: Form | None = None) -> Clause:
    """An attribute that main writes as a clause, and earlier releases in the dictionary."""
    usual = Form.FLAG if rule is c.UNIT else Form.ATTRIBUTE
    releases = having(Feature.CLAUSES)
    return Clause(attribute, form or usual, attribute=attribute, rule=rule, releases=releases)


_Rule = TypeVar("_Rule")


class Group(NamedTuple, Generic[_Rule]):
    """A named run of operands, results, regions or successors."""

    name: str
    rule: _Rule
    arity: str
    """`1`, `?` or `*`."""


def _groups(rules: Mapping[str, _Rule]) -> dict[str, Group[_Rule]]:
    """A key holds names with spaces between them. One that ends in `?` is optional, `*` a list."""
    groups = (
        Group(name.rstrip("?*"), rule, name[-1] if name[-1] in "?*" else "1")
        for names, rule in rules.items()
        for name in names.split()
    )
    return {group.name: group for group in groups}


Derive = Callable[[Type], Type | str | tuple[Type | str, ...] | None]


class Tie(NamedTuple):
    """Types that follow from each other. Reading fills them in, and verifying compares them."""

    names: tuple[str, ...]
    """Groups that have one type; none stands for all. With `derive`, a group and its source."""
    message: str
    derive: Derive | None = None

    def follow(self, source: Type) -> tuple[str, ...] | None:
        """The types that `derive` gives, or None if they cannot be told."""
        found = self.derive(source) if self.derive and source.name else None
        if found is None:
            return None
        return tuple([intern(str(one)) for one in (found if isinstance(found, tuple) else [found])])


def same(names: str = "", message: str = "") -> Tie:
    listed = tuple(names.split())
    usual = f"failed to verify that all of {{{', '.join(listed)}}} have same type"
    every = "requires the same type for all operands and results"
    return Tie(listed, message or (usual if listed else every))


def derived(name: str, source: str, derive: Derive, summary: str = "") -> Tie:
    """Without LLVM's `summary` of it, the tie only fills in types."""
    return Tie((name, source), summary and f"failed to verify that {summary}", derive)


class OpSpec:
    """The row of an op. It only keeps its arguments until the op is first used."""

    def __init__(
        self,
        name: str,
        syntax: str | Sequence[str | Step] | None,
        about: str = "",
        *,
        operands: Mapping[str, TypeRule] | None = None,
        results: Mapping[str, TypeRule] | None = None,
        attributes: Mapping[str, AttributeRule] | None = None,
        regions: Mapping[str, RegionRule] | None = None,
        successors: str = "",
        ties: Sequence[Tie] = (),
        traits: int = 0,
        parents: str | Mapping[str, str] = "",
        implicit_terminator: str = "",
        effects: Effects | None = None,
        verify: "Verifier | None" = None,
        verify_around: "Verifier | None" = None,
        releases: tuple[str, ...] = ALL,
        words: Mapping[str, str] | None = None,
        example: str = "",
    ) -> None:
        self.name = name
        self.is_read = syntax is not None
        """Otherwise its custom form is only scanned, as that of an op that we do not know."""
        self._syntax = [syntax] if isinstance(syntax, str) else syntax or ()
        self._about = about
        self._operands = operands or {}
        self._results = results or {}
        self._attributes = attributes or {}
        self._regions = regions
        self._successors = successors
        self._parents = parents
        self.ties = ties
        self.traits = traits | t.KNOWN | (t.SINGLE_BLOCK if implicit_terminator else 0)
        self.traits |= t.ACC if name.startswith("acc.") else 0
        self.implicit_terminator = implicit_terminator
        self.effects = effects
        """None if it may do anything."""
        self.verify = verify
        """Reads only the op's own text."""
        self.verify_around = verify_around
        """May also read its regions, its parent, its operands' definitions and symbols."""
        self.is_described = bool(self.is_read or operands or results or regions or successors)
        """Otherwise the row has only traits, and the op gets no model."""
        self.releases = releases
        self.words = words or {}
        """What its keywords, operands and attributes mean."""
        self.example = example
        """For completion, with `«blanks»`, where printing the least that it needs gives none."""
        self.dialect: Dialect
        self._compiled: dict[str, list[Step]] = {}

    def __repr__(self) -> str:
        return f"<row of {self.name}>"

    @property
    def about(self) -> str:
        return flowed(self._about)

    @cached_property
    def operands(self) -> dict[str, Group[TypeRule]]:
        """In the generic form's order, as are the other groups."""
        return _groups(self._operands)

    @cached_property
    def results(self) -> dict[str, Group[TypeRule]]:
        return _groups(self._results)

    @cached_property
    def region_groups(self) -> dict[str, Group[RegionRule]]:
        if self._regions is None:
            given = (clause for clause in self._given if clause.form is Form.REGION)
            return _groups({clause.operands: c.ANY_REGION for clause in given})
        return _groups(self._regions)

    @cached_property
    def successors(self) -> dict[str, Group[None]]:
        return _groups({self._successors: None})

    @property
    def _given(self) -> list[Clause]:
        return _flattened(step for step in self._syntax if not isinstance(step, str))

    @cached_property
    def attributes(self) -> dict[str, AttributeRule]:
        """The inherent ones: those that the row lists, and those of its clauses."""
        rules: dict[str, AttributeRule] = {}
        for clause in self._given:
            rules |= clause.attribute_rules()
        listed = {name: group.rule for name, group in _groups(self._attributes).items()}
        return listed | rules | listed

    @cached_property
    def required(self) -> tuple[str, ...]:
        """The attributes that it cannot do without."""
        return tuple(name for name, one in _groups(self._attributes).items() if one.arity == "1")

    def compiled(self, format_: str) -> list[Step]:
        steps = self._compiled.get(format_)
        if steps is None:
            from acc_lsp.dialect.formats import compile_format  # it needs this module

            steps = self._compiled[format_] = compile_format(self, format_)
        return steps

    @cached_property
    def syntax(self) -> list[Step]:
        parts = (self.compiled(one) if isinstance(one, str) else [one] for one in self._syntax)
        return [step for part in parts for step in part]

    @cached_property
    def steps(self) -> list[list[Clause]]:
        """The clauses that may stand at each place."""
        return [step if isinstance(step, list) else [step] for step in self.syntax]

    @cached_property
    def clauses(self) -> list[Clause]:
        """Without those inside groups."""
        return _flattened(self.syntax)

    @cached_property
    def regions(self) -> list[Clause]:
        """A clause for each region, which has its keyword if it stands in no group."""
        found = {clause.operands: clause for clause in self.clauses if clause.form is Form.REGION}
        return [found.get(name) or Clause("", Form.REGION, name) for name in self.region_groups]

    @property
    def result(self) -> TypeRule | None:
        """The rule of its result, if it always has exactly one."""
        groups = list(self.results.values())
        return groups[0].rule if len(groups) == 1 and groups[0].arity == "1" else None

    @cached_property
    def has_segments(self) -> bool:
        """Whether the generic form needs `operandSegmentSizes`."""
        if self.traits & (t.SEGMENTED | t.SAME_VARIADIC_SIZE):
            return bool(self.traits & t.SEGMENTED)
        return sum(group.arity != "1" for group in self.operands.values()) > 1

    @cached_property
    def is_strict(self) -> bool:
        """Whether main refuses its inherent attributes in the dictionary."""
        return self.dialect.is_strict and not self.traits & t.FUNCTION

    def clause(self, keyword: str) -> Clause | None:
        return self._by_keyword.get(keyword)

    @cached_property
    def _by_keyword(self) -> dict[str, Clause]:
        clauses = reversed(self.clauses)
        return {word: one for one in clauses for word in (one.keyword, one.other_keyword) if word}

    def parents(self, release: str) -> tuple[str, ...]:
        """Where it may stand, or nothing for anywhere. A row may list them from each release on."""
        if isinstance(self._parents, str):
            return tuple(self._parents.split())
        known = [name for name in ALL[: ALL.index(release) + 1] if name in self._parents]
        return tuple(self._parents[known[-1]].split()) if known else ()

    def meaning(self, word: str) -> str:
        """Of a keyword, an operand or an attribute; "" if there is no text."""
        return flowed(self.words.get(word) or self.dialect.words.get(word, ""))


def flowed(text: str) -> str:
    return " ".join(text.split())


def all_clauses(steps: Iterable[Step]) -> Iterator[Clause]:
    """Also those inside groups."""
    for step in steps:
        for clause in step if isinstance(step, list) else [step]:
            yield clause
            yield from all_clauses([*clause.body, *clause.otherwise])


def _flattened(steps: Iterable[Step]) -> list[Clause]:
    return [clause for step in steps for clause in (step if isinstance(step, list) else [step])]


class Body(Enum):
    """What follows the name of a dialect's attribute."""

    CASE = auto()
    """`<nvidia>`"""
    SPACED_CASE = auto()
    """`#acc<data_clause acc_copy>`, which main writes as `#acc.data_clause<acc_copy>`"""
    CASE_LIST = auto()
    """`#acc<par_dims[block_x, thread_x]>`"""
    FIELDS = auto()
    """`<dataClause = acc_create, implicit = true>`"""
    SPECIALIZATION = auto()
    """`<@routine, <vector>, "name">`"""
    CUSTOM = auto()
    UNCHECKED = auto()


class AttributeSpec(NamedTuple):
    body: Body
    cases: tuple[str, ...] = ()
    """An enum's cases, or the names of the fields."""
    cpp_name: str = ""
    """LLVM's messages name an enum by its C++ type."""
    combines: bool = False
    """Several cases may be given."""
    releases: tuple[str, ...] = ALL
    about: str = ""
    separator: str = ","
    record: str = ""
    """The name of its TableGen record, under which LLVM reports a second error."""
    read: "Callable[[AttributeReader, Attribute], None] | None" = None
    """Reads a body that is no enum into the attribute. The cursor is past its name."""
    shown: str = ""
    """How hover writes down that body."""
    newer: Mapping[str, tuple[str, ...]] = {}
    """The releases that have a case, where that is not all."""
    meanings: Mapping[str, str] = {}
    """Of its cases or fields."""
    wording: str = "expected {cpp_name} to be one of: {cases}"

    @property
    def is_enum(self) -> bool:
        return self.body in (Body.CASE, Body.SPACED_CASE, Body.CASE_LIST)

    def cases_in(self, release: str) -> tuple[str, ...]:
        return tuple(case for case in self.cases if release in self.newer.get(case, ALL))

    @property
    def unknown_case(self) -> str:
        """New cases come last, so this contains each release's message."""
        return self.wording.format(cpp_name=self.cpp_name, cases=", ".join(self.cases))

    def spell(self, name: str, inside: str, release: str) -> str:
        """The attribute `name`, such as `acc.device_type`, around its cases or fields."""
        prefix, _, short = name.partition(".")
        if self.body is Body.CASE_LIST:
            return f"#{prefix}<{short}[{inside}]>"
        if self.body is Body.SPACED_CASE and not has(release, Feature.DOTTED_ENUMS):
            return f"#{prefix}<{short} {inside}>"
        return f"#{name}<{inside}>"


def enum_attribute(
    cases: str | Mapping[str, str],
    cpp_name: str,
    about: str = "",
    body: Body = Body.CASE,
    *,
    combines: bool = False,
    separator: str = ",",
    record: str = "",
    releases: tuple[str, ...] = ALL,
) -> AttributeSpec:
    """`cases` are words with spaces between them, or a mapping from each to its meaning."""
    words, meanings = (cases.split(), {}) if isinstance(cases, str) else (list(cases), cases)
    spec = AttributeSpec(body, tuple(words), cpp_name, combines, releases, about, separator, record)
    return spec._replace(meanings=meanings)


class Dialect:
    def __init__(
        self,
        name: str,
        about: str,
        *,
        ops: Iterable[OpSpec] = (),
        types: Mapping[str, TypeSpec] | None = None,
        attributes: Mapping[str, AttributeSpec] | None = None,
        other_ops: Mapping[str, tuple[str, ...]] | None = None,
        all_ops: bool = True,
        all_types: bool = True,
        all_attributes: bool = True,
        words: Mapping[str, str] | None = None,
        is_strict: bool = False,
        is_tracked: bool = False,
        complete_in: tuple[str, ...] = FINAL,
        no_such_type: str = "",
        no_such_attribute: str = "",
    ) -> None:
        self.name = name
        self.about = flowed(about)
        self.ops: dict[str, list[OpSpec]] = {}
        """By full name. An op that changed between releases has a row for each, oldest first."""
        for spec in ops:
            spec.dialect = self
            self.ops.setdefault(spec.name, []).append(spec)
        self.types = types or {}
        self.attributes = attributes or {}
        self._other_ops = other_ops or {}
        self.all_ops = all_ops
        """The table names every op, so that another name is a mistake. Likewise the next two."""
        self.all_types = all_types
        self.all_attributes = all_attributes
        self.words = words or {}
        """For all its rows."""
        self.is_strict = is_strict
        """A release that writes attributes as clauses refuses the older spelling."""
        self.is_tracked = is_tracked
        """We know main's syntax exactly, so nothing is let pass as perhaps being that."""
        self._no_such_type = no_such_type
        """LLVM's words, with `{}` for the name, where they are not the usual ones."""
        self._no_such_attribute = no_such_attribute
        self.complete_in = complete_in
        """The releases that have no op, type or attribute that the table lacks."""

    @cached_property
    def op_names(self) -> dict[str, tuple[str, ...]]:
        """The releases that have each op, with or without a row."""
        names = {
            f"{self.name}.{name}": releases
            for listed, releases in self._other_ops.items()
            for name in listed.split()
        }
        for name, specs in self.ops.items():
            names[name] = tuple(one for one in ALL if any(one in s.releases for s in specs))
        return names

    def unknown_type(self, name: str) -> str:
        if self._no_such_type:
            return self._no_such_type.format(name)
        if not self.types:
            return f"dialect '{self.name}' provides no type parsing hook"
        return f"unknown  type `{name}` in dialect `{self.name}`"

    def unknown_attribute(self, name: str) -> str:
        if self._no_such_attribute:
            return self._no_such_attribute.format(name)
        if not self.attributes:
            return f"dialect '{self.name}' provides no attribute parsing hook"
        return f"unknown attribute `{name}` in dialect `{self.name}`"
