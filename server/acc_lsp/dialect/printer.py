"""Prints any op from its parts, in custom or generic form and in a release's spelling.

Custom form is read back before it is given out. Where that yields another op, because the syntax
cannot say all that the parts do, the answer is in generic form.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from acc_lsp.dialect import registry, types
from acc_lsp.dialect.grammar import READER, SHORT_NAMES
from acc_lsp.dialect.model import SEGMENT_SIZES, op_model
from acc_lsp.dialect.parts import Operand, OpParts, RegionParts, Source, dictionary_text, parts_of
from acc_lsp.dialect.printing import (
    NoCustomFormError,
    Printing,
    is_default,
    read_attribute,
    respelt,
)
from acc_lsp.dialect.schema import OpSpec
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.cursor import function_type_text
from acc_lsp.syntax.parsed import Attribute, Kind, Signature
from acc_lsp.syntax.template import split_names, template_of
from acc_lsp.syntax.tree import Op, Region

__all__ = [
    "OpParts",
    "Operand",
    "Printed",
    "RegionParts",
    "is_same_op",
    "parts_of",
    "print_op",
    "printed_from",
]


class Printed(NamedTuple):
    pieces: list[str]
    """The op's own text, cut inside the braces of each region."""
    regions: list[int]
    """Which of the parts' regions stands in each cut."""
    labels: list[str]
    """The label with which each of those must begin, or ""."""
    is_generic: bool
    rejection: str = ""
    """What the release says of the op, if it cannot read it in either form."""
    with_blocks: frozenset[int] = frozenset()
    """The regions that need a label if they have no ops, because they have a block."""

    def lines(self, bodies: Sequence[Sequence[str]] = (), indent: str = "  ") -> list[str]:
        """`bodies` has the lines of each of the parts' regions, without the entry's label."""
        lines = [self.pieces[0]]
        for region, label, piece in zip(self.regions, self.labels, self.pieces[1:], strict=True):
            body = bodies[region] if region < len(bodies) else ()
            if label or (region in self.with_blocks and not body):
                lines.append(label or "^bb0:")
            lines += [line if line.startswith("^") else indent + line for line in body]
            lines.append(piece)
        return lines


def _label(region: RegionParts) -> str:
    named = (f"{one.name}: {one.type} {one.location}".rstrip() for one in region.arguments)
    return f"^bb0({', '.join(named)}):" if region.arguments else ""


def _whole(parts: OpParts, name: str, pieces: list[str]) -> list[str]:
    results = f"{', '.join(parts.results)} = " if parts.results else ""
    pieces[0] = results + name + pieces[0]
    pieces[-1] += f" {parts.location}" if parts.location else ""
    return pieces


def _custom(spec: OpSpec, parts: OpParts, release: str) -> Printed:
    printing = Printing(spec, parts, release)
    short = parts.name.partition(".")[2]
    is_short = SHORT_NAMES.get(short) == parts.name and (parts.is_short or short == "module")
    pieces = _whole(parts, short if is_short else parts.name, printing.pieces())
    return printed_from(printing, pieces)


def printed_from(printing: Printing, pieces: list[str]) -> Printed:
    """Adds the labels that the regions in a custom form need."""
    regions = printing.parts.regions
    labels = [
        "" if number == printing.named_region else "".join(map(_label, regions[number:][:1]))
        for number in printing.printed_regions
    ]
    return Printed(pieces, printing.printed_regions, labels, is_generic=False)


def _generic(spec: OpSpec | None, parts: OpParts, release: str) -> Printed:
    groups = [parts.operands.get(name, []) for name in (spec.operands if spec else parts.operands)]
    operands = [operand for group in groups for operand in group]
    attributes = {name: respelt(text, release) for name, text in parts.attributes.items()}
    rules = spec.attributes.items() if spec else ()
    inherent = {name for name, rule in rules if not rule.is_discardable} | parts.properties
    properties = {name: text for name, text in attributes.items() if name in inherent}
    others = {name: text for name, text in attributes.items() if name not in inherent}
    if spec and spec.has_segments:
        properties[SEGMENT_SIZES] = f"array<i32: {', '.join(str(len(one)) for one in groups)}>"
    count = sum(one.arity != "*" for one in spec.region_groups.values()) if spec else 0
    regions = parts.regions + [RegionParts(is_empty=True)] * (count - len(parts.regions))
    start = f"({', '.join(operand.name for operand in operands)})"
    start += f"[{', '.join(parts.successors)}]" if parts.successors else ""
    start += f" <{dictionary_text(dict(sorted(properties.items())))}>" if properties else ""
    signature = Signature(tuple(one.type for one in operands), tuple(parts.result_types))
    end = f" {dictionary_text(others)}" if others else ""
    end += f" : {function_type_text(signature)}"
    pieces = [start + end]
    if regions:
        pieces = [start + " ({", *["}, {"] * (len(regions) - 1), "})" + end]
    pieces = _whole(parts, f'"{parts.name}"', pieces)
    with_blocks = frozenset(number for number, one in enumerate(regions) if not one.is_empty)
    return Printed(
        pieces, list(range(len(regions))), list(map(_label, regions)), True, "", with_blocks
    )


def _read_back(printed: Printed, parts: OpParts) -> Op:
    templates, names, bodies, length = [], [], [], 0
    for piece, region in zip(printed.pieces, [*printed.regions, len(parts.regions)], strict=True):
        split = split_names(piece)
        names += split[2::3]
        del split[2::3]
        templates.append(template_of(tuple(split)))
        length += len(templates[-1].text)
        if region < len(parts.regions) and not parts.regions[region].is_empty:
            bodies.append(length - 1)
    return Op(READER.parse(templates, tuple(bodies), None), names, Region(), 0, 0)


def _rejection(op: Op, release: str) -> str:
    parsed, model = op.parsed, op_model(op.parsed)
    for problem in filter(None, (*parsed.problems, parsed.rejections.get(release))):
        return problem.message
    return next((message for _, _, message in (model.misfits() if model else ())), "")


def _meaning(attribute: Attribute, source: Source) -> Hashable:
    """Equal for two ways to write one attribute."""
    kind, written = attribute.kind, source(attribute.span)
    spec = registry.attribute_spec(attribute.type) if kind is Kind.DIALECT else None
    if kind is Kind.BOOL:
        return int(attribute.value == "true"), "i1"
    if kind is Kind.INTEGER:
        return attribute.integer, attribute.type
    if kind is Kind.FLOAT:
        return attribute.value, attribute.type
    if kind is Kind.DENSE_ARRAY or (spec and spec.is_enum):
        return attribute.type, tuple(item.value for item in attribute.items)
    if kind is Kind.ARRAY:
        return tuple(_meaning(item, source) for item in attribute.items)
    if kind is Kind.DICTIONARY:
        return frozenset((key, _meaning(one, source)) for key, one in attribute.entries.items())
    if kind in (Kind.STRING, Kind.SYMBOL):
        return kind, unquote(written)
    return kind, "" if kind is Kind.UNIT else "".join(written.split())


def _attribute_meanings(parts: OpParts, spec: OpSpec | None) -> dict[str, Hashable]:
    meanings = {
        name: _meaning(*read_attribute(text))
        for name, text in parts.attributes.items()
        if not (spec and is_default(spec, name, text))
    }
    # LLVM keeps an empty list, such as of `bind`'s strings, where its custom form shows nothing.
    return {
        name: one
        for name, one in meanings.items()
        if one != () or not (spec and name in spec.attributes)
    }


def _same_types(left: Sequence[str], right: Sequence[str]) -> bool:
    def same(one: str, other: str) -> bool:
        is_known = not (types.parse(one).is_unknown or types.parse(other).is_unknown)
        return one == other or (is_known and not types.differ(one, other))

    return len(left) == len(right) and all(map(same, left, right))


def _same_values(left: Sequence[Operand], right: Sequence[Operand]) -> bool:
    names, others = ([one.name for one in side] for side in (left, right))
    return names == others and _same_types([one.type for one in left], [one.type for one in right])


def is_same_op(left: OpParts, right: OpParts, release: str = "") -> bool:
    """Apart from the regions."""
    spec = registry.op_spec(left.name, release)
    groups = left.operands.keys() | right.operands.keys()
    ours, theirs = _attribute_meanings(left, spec), _attribute_meanings(right, spec)
    # An implied `varType` is unknown where the variable's type is an alias.
    if spec and "varType" in spec.attributes and not ("varType" in ours and "varType" in theirs):
        ours["varType"] = theirs["varType"] = None
    return (
        (left.name, left.successors, ours) == (right.name, right.successors, theirs)
        and _same_types(left.result_types, right.result_types)
        and all(
            _same_values(left.operands.get(one, ()), right.operands.get(one, ())) for one in groups
        )
    )


def _says_all(op: Op, printed: Printed, parts: OpParts, release: str) -> bool:
    given = {operand.name: operand.type for group in parts.operands.values() for operand in group}
    read = parts_of(op, lambda use: given.get(op.text(use.span)), result_types=parts.result_types)
    if read is None or not is_same_op(parts, read, release):
        return False
    labelled = {
        region for region, label in zip(printed.regions, printed.labels, strict=True) if label
    }
    return all(
        number in labelled or _same_values(ours.arguments, theirs.arguments)
        for number, (ours, theirs) in enumerate(zip(parts.regions, read.regions, strict=False))
    )


def print_op(parts: OpParts, release: str, *, generic: bool = False) -> Printed:
    used = {name for name, operands in parts.operands.items() if operands}
    rows = [spec for spec in registry.op_specs(parts.name) if spec.is_described]
    fitting = [spec for spec in rows if used <= spec.operands.keys()]
    if rows and not fitting:
        raise ValueError(f"{parts.name} has no operands {sorted(used - rows[0].operands.keys())}")
    specs = [spec for spec in fitting if release in spec.releases] or fitting
    refused: list[Printed] = []
    for spec in [] if generic else [spec for spec in specs if spec.is_read]:
        try:
            printed = _custom(
                spec, parts, release if release in spec.releases else spec.releases[0]
            )
        except NoCustomFormError:
            continue
        op = _read_back(printed, parts)
        if _says_all(op, printed, parts, release):
            refused.append(printed._replace(rejection=_rejection(op, release)))
            if not refused[-1].rejection:
                return printed
    for row in [*specs] if specs else [None]:
        printed = _generic(row, parts, release)
        refused.append(printed._replace(rejection=_rejection(_read_back(printed, parts), release)))
        if not refused[-1].rejection:
            return printed
    return refused[0]
