"""Edits that add a clause or an operand to an acc op, or take one out, in either form."""

from collections.abc import Collection

from acc_lsp.dialect.model import AccOp, Entry, segment_sizes
from acc_lsp.dialect.schema import Clause, Form
from acc_lsp.rewrite.attributes import remove_attributes
from acc_lsp.rewrite.device_clauses import can_remove, remove_entries
from acc_lsp.rewrite.generic import add_operands
from acc_lsp.rewrite.layout import insert_at, remove, replace
from acc_lsp.rewrite.lists import generic_type, list_items, remove_items
from acc_lsp.rewrite.parts import clause_place
from acc_lsp.syntax.parsed import Span, Use
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


def is_editable(op: Op) -> bool:
    """Whether its lists of operand types and counts are in its own text, not behind aliases."""
    parsed, sizes = op.parsed, segment_sizes(op.parsed)
    has_lists = parsed.signature and ((sizes and sizes.items) or op.name == "acc.routine")
    return bool(has_lists or not parsed.generic)


def add_clause(op: Op, model: AccOp, clause: Clause, text: str) -> TextEdit:
    """To an op in custom form, at its place in the op's syntax."""
    return insert_at(op, clause_place(model, clause), f" {text}")


def add_operand(op: Op, model: AccOp, clause: Clause, name: str, type_: str) -> list[TextEdit]:
    """To a clause of the form `(%a, %b : T, U)`."""
    if op.parsed.generic:
        return add_operands(op, model, {clause.operands: [(name, type_)]})
    written = model.written(clause.keyword)
    if written is None:
        return [add_clause(op, model, clause, f"{clause.keyword}({name} : {type_})")]
    return [
        insert_at(op, model.uses(clause.operands)[-1].span.end, f", {name}"),
        insert_at(op, list_items(op, written)[-1].end, f", {type_}"),
    ]


def remove_operand(
    buffer: Buffer, op: Op, model: AccOp, clause: Clause, place: Span
) -> list[TextEdit]:
    """From a clause of the form `(%a, %b : T, U)`."""
    uses = model.uses(clause.operands)
    number = [use.span for use in uses].index(place)
    written = model.written(clause.keyword)
    if written is None:
        return _remove_generic_operands(op, model, clause, [uses[number]])
    if len(uses) == 1:
        return [remove(buffer, op.range(written))]
    colon = op.parsed.template.text.index(":", uses[-1].span.end)
    types = list_items(op, Span(colon, written.end), openers={":"})
    return [remove_items(op, items, [number]) for items in ([use.span for use in uses], types)]


def remove_entry(
    buffer: Buffer, op: Op, model: AccOp, clause: Clause, entry: Entry
) -> list[TextEdit]:
    """What a clause says for one device type. The clause must say something else too."""
    number, written = model.entries(clause.keyword).index(entry), model.written(clause.keyword)
    if can_remove(op, model, clause.keyword, [number]):
        return remove_entries(buffer, op, model, clause.keyword, [number])
    if written:
        items = list_items(op, written)
        return [remove_items(op, items, [[item.start for item in items].index(entry.span.start)])]
    if entry.uses:
        return _remove_generic_group(buffer, op, model, clause, entry)
    name, array = next(pair for pair in model.attributes.items() if entry.value in pair[1].items)
    numbers = [number for number, item in enumerate(array.items) if item is entry.value]
    arrays = {name: numbers, f"{name}DeviceType": numbers}
    return _drop_from_arrays(buffer, op, model, arrays)


def _remove_generic_group(
    buffer: Buffer, op: Op, model: AccOp, clause: Clause, entry: Entry
) -> list[TextEdit]:
    number = [other for other in model.entries(clause.keyword) if other.uses].index(entry)
    arrays = {name: [number] for name in (clause.devices, clause.segments) if name}
    if clause.form is Form.GANG:
        first = model.uses(clause.operands).index(entry.uses[0])
        arrays["gangOperandsArgType"] = list(range(first, first + len(entry.uses)))
    edits = _remove_generic_operands(op, model, clause, entry.uses)
    return edits + _drop_from_arrays(buffer, op, model, arrays)


def _remove_generic_operands(
    op: Op, model: AccOp, clause: Clause, uses: Collection[Use]
) -> list[TextEdit]:
    places = [use.span for use in op.parsed.uses]
    numbers = [places.index(use.span) for use in uses]
    return [
        remove_items(op, places, numbers),
        remove_items(op, list_items(op, generic_type(op)), numbers),
        _shrink(op, model, clause, len(numbers)),
    ]


def _drop_from_arrays(
    buffer: Buffer, op: Op, model: AccOp, numbers: dict[str, list[int]]
) -> list[TextEdit]:
    edits: list[TextEdit] = []
    emptied: list[str] = []
    for name, dropped in numbers.items():
        spans = [item.span for item in model.items(name)]
        if len(spans) > len(dropped):
            edits.append(remove_items(op, spans, dropped))
        else:
            emptied.append(name)
    return edits + remove_attributes(buffer, op, emptied)


def _shrink(op: Op, model: AccOp, clause: Clause, by: int) -> TextEdit:
    sizes = segment_sizes(op.parsed)
    assert sizes is not None, "see is_editable"
    size = sizes.items[list(model.operands).index(clause.operands)]
    return replace(op, size.span, str(len(model.uses(clause.operands)) - by))
