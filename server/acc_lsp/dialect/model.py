"""One model of an acc op, whatever its form and spelling: MLIR's operand groups and attributes."""

from typing import Final, NamedTuple

from acc_lsp.dialect import types
from acc_lsp.dialect.acc_ops import DATA_ROLES
from acc_lsp.dialect.schema import Clause, Form, OpSpec
from acc_lsp.syntax.parsed import Attribute, Kind, ParsedOp, Span, Use

NO_DEVICE: Final = "none"
SEGMENT_SIZES: Final = "operandSegmentSizes"
SEGMENT_SIZES_KEYS: Final = (SEGMENT_SIZES, "operand_segment_sizes")
"""LLVM still reads the older one."""


class Entry(NamedTuple):
    """What one clause says for one device type."""

    device: str
    span: Span
    uses: tuple[Use, ...] = ()
    """Empty where the clause is bare."""
    value: Attribute | None = None
    """A collapse count, a routine's gang dimension, or a bind target."""
    roles: tuple[str, ...] = ()
    """For each of a gang's uses `Num`, `Dim` or `Static`; `devnum` for a wait's first."""


class AccOp:
    """Shared by all ops of one template, so it holds no names: ask the `Op` for those."""

    def __init__(self, spec: OpSpec, parsed: ParsedOp) -> None:
        self.spec = spec
        self.name_span = parsed.name_span
        self.operands: dict[str, list[Use]] = {name: [] for name in spec.operands}
        self.attributes = parsed.attributes
        self.clauses: list[tuple[Clause, Span]] = []
        """As written, in order. The generic form has none."""
        self.is_sound = True
        """All inherent attributes are of the right kind, and the required ones are there."""

    def judge_attributes(self) -> None:
        rules = self.spec.attributes
        self.is_sound = all(name in self.attributes for name in self.spec.required) and all(
            rules[name].accepts(value) and not has_alias(value)
            if name in rules
            else not _may_be_any_flag(name, value)
            for name, value in self.attributes.items()
        )

    def uses(self, group: str) -> list[Use]:
        return self.operands.get(group, [])

    def use(self, group: str) -> Use | None:
        uses = self.operands.get(group)
        return uses[0] if uses else None

    def items(self, attribute: str) -> list[Attribute]:
        found = self.attributes.get(attribute)
        return found.items if found else []

    def flag(self, attribute: str, *, default: bool = False) -> bool:
        found = self.attributes.get(attribute)
        return _is_true(found) if found else default

    def written(self, keyword: str) -> Span | None:
        """Where a clause is written in custom form."""
        return next((span for clause, span in self.clauses if clause.keyword == keyword), None)

    def place_of(self, keyword: str) -> Span:
        """The best thing to underline for a clause or attribute, in any form."""
        clause = self.spec.clause(keyword)
        names = (keyword, clause.attribute, clause.devices) if clause else (keyword,)
        given = (self.attributes[name].entry_span for name in names if name in self.attributes)
        uses = self.uses(clause.operands) if clause else []
        return self.written(keyword) or next(given, uses[0].span if uses else self.name_span)

    @property
    def data_clause(self) -> str:
        """Of a data entry or exit op: the clause that the user wrote, such as `acc_copy`."""
        given = self.attributes.get("dataClause")
        return given.value if given else DATA_ROLES[self.spec.name].clauses[0]

    @property
    def var_type(self) -> str | None:
        """As written, or as the variable's type implies."""
        given, var = self.attributes.get("varType"), self.use("var")
        if given and given.value:
            return given.value
        if not var or not var.type:
            return None
        is_pointer = types.is_pointer_like(var.type)
        return types.element(var.type) if is_pointer else var.type if is_pointer is False else None

    def entries(self, keyword: str) -> list[Entry]:
        """A per-device clause's entries, bare ones first. Counts that disagree give fewer."""
        clause = self.spec.clause(keyword)
        if clause is None:
            return []
        if clause.form is Form.BIND:
            return self._valued("bindIdName", clause.devices) + self._valued(
                "bindStrName", "bindStrNameDeviceType"
            )
        if clause.devices and not clause.operands:
            return self._valued(clause.attribute, clause.devices)
        bare = self.attributes.get(clause.attribute)
        entries = [Entry(item.value, item.span) for item in self.items(clause.attribute)]
        if bare and bare.kind is Kind.UNIT:
            entries.append(Entry(NO_DEVICE, bare.span))
        if clause.form is Form.ROUTINE_GANG:
            return entries + self._valued("gangDim", "gangDimDeviceType")
        return entries + self._with_operands(clause)

    def _valued(self, values: str, devices: str) -> list[Entry]:
        pairs = zip(self.items(values), self.items(devices), strict=False)
        return [Entry(device.value, value.span, value=value) for value, device in pairs]

    def _with_operands(self, clause: Clause) -> list[Entry]:
        uses, place = self.uses(clause.operands), self.written(clause.keyword)
        if not uses:
            return []
        if not clause.devices:
            return [Entry(NO_DEVICE, place or uses[0].span, tuple(uses))]
        sizes = [item.integer or 0 for item in self.items(clause.segments)]
        kinds = [item.value for item in self.items("gangOperandsArgType")]
        devnums = [_is_true(item) for item in self.items("hasWaitDevnum")]
        entries: list[Entry] = []
        first = 0
        pairs = zip(self.items(clause.devices), sizes or [1] * len(uses), strict=False)
        for index, (device, size) in enumerate(pairs):
            stop = first + size
            roles = tuple(kinds[first:stop]) if clause.form is Form.GANG else ()
            if clause.form is Form.WAIT and devnums[index : index + 1] == [True]:
                roles = ("devnum",)
            entries.append(
                Entry(device.value, place or device.span, tuple(uses[first:stop]), None, roles)
            )
            first = stop
        return entries


def _is_true(attribute: Attribute) -> bool:
    return attribute.value != "false" and attribute.integer != 0


def _may_be_any_flag(name: str, value: Attribute) -> bool:
    """A quoted key without a value was taken out as a name, and its place stands in for it."""
    return value.kind is Kind.UNIT and name == str(value.key)


def has_alias(attribute: Attribute) -> bool:
    return attribute.kind is Kind.ALIAS or any(map(has_alias, attribute.items))


def model_of(parsed: ParsedOp) -> AccOp | None:
    """Also where it is not sound. Most callers want `Index.model`."""
    return parsed.model if isinstance(parsed.model, AccOp) else None


def segment_sizes(parsed: ParsedOp) -> Attribute | None:
    return next(filter(None, map(parsed.attributes.get, SEGMENT_SIZES_KEYS)), None)
