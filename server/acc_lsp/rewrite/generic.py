"""Edits that give an op in generic form more operands."""

from acc_lsp.dialect.model import AccOp, segment_sizes
from acc_lsp.rewrite.layout import insert_at, replace
from acc_lsp.rewrite.lists import generic_type, list_items
from acc_lsp.syntax.tokens import tokenize
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import TextEdit

Operand = tuple[str, str]
"""A value's name and its type."""


def add_operands(op: Op, model: AccOp, added: dict[str, list[Operand]]) -> list[TextEdit]:
    """Appends to groups that follow each other, of which all but the first are empty.

    The op's type must be written out, not an alias.
    """
    groups = list(model.spec.operands)
    first = groups.index(next(iter(added)))
    place = sum(len(model.uses(group)) for group in groups[: first + 1])
    operands = [operand for group in added.values() for operand in group]
    parsed = op.parsed
    texts, starts = tokenize(parsed.template.text)
    opening = starts[texts.index("(")] + 1
    ends = [opening, *(use.span.end for use in parsed.uses)]
    edits = [_insert(op, ends, place, [name for name, _ in operands])]
    types = generic_type(op)
    type_ends = [types.start + 1, *(item.end for item in list_items(op, types))]
    edits.append(_insert(op, type_ends, place, [type_ for _, type_ in operands]))
    sizes = segment_sizes(parsed)
    assert sizes is not None
    counts = (len(model.uses(group)) + len(added.get(group, ())) for group in groups)
    return [*edits, replace(op, sizes.span, f"array<i32: {', '.join(map(str, counts))}>")]


def _insert(op: Op, ends: list[int], place: int, items: list[str]) -> TextEdit:
    """`ends` has the end of a list's opening bracket, and then of each of its items."""
    text = ", ".join(items)
    return insert_at(op, ends[place], f", {text}" if place else text + ", " * (len(ends) > 1))
