"""One model of an op, whatever its dialect, form and spelling: MLIR's groups and attributes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, Final, NamedTuple, TypeVar

from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.releases import OLDEST, since
from acc_lsp.dialect.schema import Clause, Form, Group, OpSpec
from acc_lsp.syntax.parsed import Attribute, Kind, ParsedOp, Span, Use

NO_DEVICE: Final = "none"
SEGMENT_SIZES: Final = "operandSegmentSizes"
SEGMENT_SIZES_KEYS: Final = (SEGMENT_SIZES, "operand_segment_sizes")
"""LLVM still reads the older one."""
NEED_VALUES: Final = (Form.DEVICE_VALUES_OR_BARE, Form.WAIT, Form.ROUTINE_GANG)
"""The forms in which only main reads a list of devices that no value follows."""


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


_Item = TypeVar("_Item")


def share(
    groups: Mapping[str, Group[Any]], items: Sequence[_Item]
) -> dict[str, Sequence[_Item]] | None:
    """Deals a list out to groups, of which those that can vary get equal parts; or None."""
    varying = sum(group.arity != "1" for group in groups.values())
    spare = len(items) - len(groups) + varying
    each, left = divmod(spare, varying) if varying else (0, spare)
    if spare < 0 or left or (each > 1 and any(one.arity == "?" for one in groups.values())):
        return None
    shared, first = {}, 0
    for name, group in groups.items():
        stop = first + (1 if group.arity == "1" else each)
        shared[name], first = items[first:stop], stop
    return shared


class OpModel:
    """Shared by all ops of one template, so it holds no names: ask the `Op` for those."""

    def __init__(self, spec: OpSpec, parsed: ParsedOp) -> None:
        self.spec = spec
        self.name_span = parsed.name_span
        self.operands: dict[str, list[Use]] = {name: [] for name in spec.operands}
        self.results: dict[str, Sequence[str]] = {}
        """Their types. Empty where those cannot be told."""
        self.attributes = parsed.attributes
        self.regions: dict[str, int] = {}
        """Where each that is written, or the first of a list, is among `Op.regions`."""
        self.region_lists: dict[str, list[int]] = {}
        self.successors: dict[str, list[Span]] = {}
        self.clauses: list[tuple[Clause, Span]] = []
        """As written, in order. The generic form has none."""
        self.is_sound = True
        """All inherent attributes are of the right kind, and the required ones are there."""
        self.is_complete = True
        """Its custom form tells all that generic form would have to say."""

    def add_region(self, name: str, number: int) -> None:
        self.regions.setdefault(name, number)
        self.region_lists.setdefault(name, []).append(number)

    def share_results(self, given: Sequence[str] | None) -> bool:
        shared = None if given is None else share(self.spec.results, given)
        self.results = shared or {}
        return shared is not None

    def share_operands(self, uses: list[Use], sizes: list[int] | None = None) -> str:
        """Deals all operands out to their groups. Gives LLVM's objection, if it has one."""
        groups = list(self.spec.operands.values())
        if sizes is None:
            fixed = sum(group.arity == "1" for group in groups)
            if len(uses) < fixed or (len(uses) > fixed and fixed == len(groups)):
                wanted = f"{fixed} or more" if fixed < len(groups) else str(fixed)
                special = {"0": "requires zero operands", "1": "requires a single operand"}
                return special.get(wanted, f"expected {wanted} operands, but found {len(uses)}")
            spare = len(uses) - fixed
            is_even = self.spec.traits & t.SAME_VARIADIC_SIZE
            sizes = []
            for group in groups:
                each = (len(uses) - fixed) // (len(groups) - fixed) if is_even else spare
                sizes.append(1 if group.arity == "1" else each)
                spare -= 0 if group.arity == "1" else each
        first = 0
        for group, size in zip(groups, sizes, strict=True):
            if (group.arity == "?" and size > 1) or (group.arity == "1" and size != 1):
                wanted = "0 or 1 element" if group.arity == "?" else "1 element"
                return f"operand group starting at #{first} requires {wanted}, but found {size}"
            self.operands[group.name] = uses[first : first + size]
            first += size
        return ""

    def judge_attributes(self) -> None:
        rules = self.spec.attributes
        self.is_sound = all(name in self.attributes for name in self.spec.required) and all(
            rules[name].accepts(value) and not has_alias(value)
            if name in rules
            else not _may_be_any_flag(name, value)
            for name, value in self.attributes.items()
        )

    def misfits(self) -> Iterator[tuple[str, Span, str]]:
        """Each attribute that is missing or does not fit, with its place and LLVM's message."""
        for name in self.spec.required:
            if name not in self.attributes:
                yield name, self.name_span, f"'{self.spec.name}' op requires attribute '{name}'"
        for name, value in self.attributes.items():
            rule = self.spec.attributes.get(name)
            if rule and not rule.accepts(value) and not has_alias(value):
                yield name, value.entry_span, self.misfit_message(name)

    def misfit_message(self, name: str) -> str:
        summary = self.spec.attributes[name].summary
        return f"'{self.spec.name}' op attribute '{name}' failed to satisfy constraint: {summary}"

    def uses(self, groups: str) -> list[Use]:
        """Of a group, or of several with spaces between their names."""
        found = self.operands.get(groups)
        if found is None:
            found = []
            for name in groups.split():
                found += self.operands.get(name, ())
        return found

    def use(self, group: str) -> Use | None:
        uses = self.uses(group)
        return uses[0] if uses else None

    @property
    def all_uses(self) -> list[Use]:
        """In the order in which LLVM numbers operands."""
        return [use for uses in self.operands.values() for use in uses]

    def successor_operands(self) -> list[list[Use]]:
        """What it passes to each successor, in the order of the row."""
        passed: list[list[Use]] = []
        branches = self.spec.effects.branches if self.spec.effects else ()
        for name, branch in zip(self.spec.successors, branches, strict=False):
            group, _, sizes = branch.partition("/")
            uses, count = self.uses(group), len(self.successors.get(name, ()))
            lengths = [item.integer or 0 for item in self.items(sizes)] if sizes else [len(uses)]
            ends = list(accumulate((lengths + [0] * count)[:count], initial=0))
            passed += [uses[start:end] for start, end in pairwise(ends)]
        return passed

    def case(self, attribute: str) -> str | None:
        """The word for an enum's value."""
        found, rule = self.attributes.get(attribute), self.spec.attributes.get(attribute)
        if found is None or rule is None or not rule.accepts(found):
            return None
        return rule.cases[found.integer or 0] if rule.cases else found.value

    def attribute_type(self, name: str) -> str | None:
        """The type that an attribute is, or has."""
        found = self.attributes.get(name)
        if found is None or found.kind in (Kind.DIALECT, Kind.DENSE_ARRAY) or found.type == "loc":
            return None
        own = {Kind.TYPE: found.value, Kind.BOOL: "i1"}
        return own.get(found.kind, found.type) or None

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


class AccOp(OpModel):
    """Adds what only acc ops have: data clauses, and entries for each type of device."""

    @property
    def data_clause(self) -> str:
        """Of a data entry or exit op: the clause that the user wrote, such as `acc_copy`."""
        given = self.attributes.get("dataClause")
        return given.value if given else self.spec.attributes["dataClause"].default or ""

    @property
    def var_type(self) -> str | None:
        """As written, or as the variable's type implies."""
        given, var = self.attributes.get("varType"), self.use("var")
        if given and given.value:
            return given.value
        return implied_var_type(var.type) if var and var.type else None

    def entries(self, keyword: str) -> list[Entry]:
        """A per-device clause's entries, bare ones first. Counts that disagree give fewer.

        The list must not be changed.
        """
        found = self._known_entries.get(keyword)
        if found is None:
            found = self._known_entries[keyword] = self._entries(keyword)
        return found

    def judge_attributes(self) -> None:
        super().judge_attributes()
        self._known_entries: dict[str, list[Entry]] = {}

    def _entries(self, keyword: str) -> list[Entry]:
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


def unreadable_device_lists(model: OpModel) -> list[Span]:
    """The clauses such as `async([devices])`, which need a value where LLVM reads them."""
    return [
        span
        for clause, span in model.clauses
        if clause.form in NEED_VALUES
        and span.end - span.start > len(clause.keyword)
        and not (
            model.uses(clause.operands)
            or ("gangDim" in model.attributes and clause.form is Form.ROUTINE_GANG)
        )
    ]


def implied_var_type(type_: str, release: str = OLDEST) -> str | None:
    """From LLVM 23 on, an opaque pointer stands for itself. LLVM 22 crashes on one."""
    is_pointer = types.is_pointer_like(type_)
    if is_pointer:
        return types.element(type_) or (type_ if release in since("23") else None)
    return None if is_pointer is None else type_


def _is_true(attribute: Attribute) -> bool:
    return attribute.value != "false" and attribute.integer != 0


def _may_be_any_flag(name: str, value: Attribute) -> bool:
    """A quoted key without a value was taken out as a name, and its place stands in for it."""
    return value.kind is Kind.UNIT and name == str(value.key)


def has_alias(attribute: Attribute) -> bool:
    return attribute.kind is Kind.ALIAS or any(map(has_alias, attribute.items))


def misfit_preface(parsed: ParsedOp, attribute: str) -> str:
    """LLVM's parser, not its verifier, objects to what a custom form has in its dictionary."""
    is_parsed = not parsed.generic and parsed.dictionary and attribute in parsed.dictionary.entries
    return f"custom op '{parsed.name}' " if is_parsed else ""


def op_model(parsed: ParsedOp) -> OpModel | None:
    """Of an op of any dialect, unless it has no row or is broken."""
    return parsed.model if isinstance(parsed.model, OpModel) else None


def model_of(parsed: ParsedOp) -> AccOp | None:
    """Of an acc op, also where it is not sound. Most callers want `Index.model`."""
    return parsed.model if isinstance(parsed.model, AccOp) else None


def segment_sizes(parsed: ParsedOp) -> Attribute | None:
    return next(filter(None, map(parsed.attributes.get, SEGMENT_SIZES_KEYS)), None)
