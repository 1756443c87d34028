"""The vocabulary of the acc table: how an op and its clauses are described."""

from enum import Enum
from typing import Final, NamedTuple

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.constraints import AttributeRule, TypeRule
from acc_lsp.dialect.releases import ALL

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
    CASES = "(case)"
    COMBINED_LOOP = "(loop)"
    COMBINED_KIND = "(parallel | serial | kernels)"
    VARIABLE = "(%v : T) [varType(U)]"
    CONTROL = "(%i : T) = (%lower : T) to (%upper : T) step (%step : T)"
    CAPTURES = "(%inner = %outer, ...)"
    # These stand at a fixed place in an op, most of them without a keyword.
    KEYWORD = " "
    OPERAND = "%v"
    OPERANDS = "%a, %b : T, U"
    OPERAND_TYPE = "T"
    FUNCTION_TYPE = "(T, ...) -> U"
    RESULT_TYPE = "U"
    RESULT_TYPES = "(U, ...)"
    ARROW_TYPES = "-> U"
    BARE_ATTRIBUTE = "value"
    BRACKETED_ATTRIBUTE = "[value]"
    NAME = "@name"
    REGION = "{...}"
    PROPERTIES = "<{...}>"
    DICTIONARY = "{attributes}"
    KEYWORD_DICTIONARY = "attributes {...}"


class Clause(NamedTuple):
    """One element of an op's custom syntax, with the operands and attributes that it fills."""

    keyword: str
    form: Form
    operands: str = ""
    """The operand group, or for a REGION the region's name."""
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

    def attribute_rules(self) -> dict[str, AttributeRule]:
        rules = {self.attribute: self.rule, self.devices: c.DEVICES, self.segments: c.SEGMENTS}
        return {name: rule for name, rule in rules.items() if name}


class Group(NamedTuple):
    """A named run of operands."""

    name: str
    rule: TypeRule
    arity: str
    """`1`, `?` or `*`."""


class OpSpec:
    """`syntax` is in order, except that the clauses of an inner list may come in any order."""

    def __init__(
        self,
        name: str,
        syntax: list[Clause | list[Clause]],
        *,
        operands: tuple[Group, ...] = (),
        attributes: dict[str, AttributeRule] | None = None,
        required: tuple[str, ...] = (),
        result: TypeRule | None = None,
        any_results: bool = False,
        traits: int = 0,
        implicit_terminator: str = "",
        releases: tuple[str, ...] = ALL,
    ) -> None:
        self.name = f"acc.{name}"
        self.syntax = syntax
        self.operands = {group.name: group for group in operands}
        """In the generic form's order."""
        self.result = result
        self.any_results = any_results
        self.traits = traits
        self.implicit_terminator = implicit_terminator
        self.releases = releases
        self.required = required
        """Attributes that it cannot do without."""
        self.steps = [step if isinstance(step, list) else [step] for step in syntax]
        """The clauses that may stand at each place."""
        self.clauses = [clause for step in self.steps for clause in step]
        self.regions = [clause for clause in self.clauses if clause.form is Form.REGION]
        self.attributes = dict(attributes or {})
        """The inherent attributes."""
        for clause in self.clauses:
            self.attributes |= clause.attribute_rules()

    @property
    def has_segments(self) -> bool:
        """Whether the generic form needs `operandSegmentSizes`."""
        return sum(group.arity != "1" for group in self.operands.values()) > 1

    @property
    def dictionary_clause(self) -> Clause:
        forms = (Form.DICTIONARY, Form.KEYWORD_DICTIONARY)
        return next(clause for clause in self.clauses if clause.form in forms)

    def clause(self, keyword: str) -> Clause | None:
        named = (c for c in self.clauses if keyword in (c.keyword, c.other_keyword))
        return next(named, None) if keyword else None
