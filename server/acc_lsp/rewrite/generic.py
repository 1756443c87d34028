"""Edits that give an op in generic form more operands."""

from typing import Final

from acc_lsp.dialect.model import AccOp
from acc_lsp.rewrite.layout import insert_at, replace
from acc_lsp.syntax.tokens import CLOSER_OF, tokenize
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import TextEdit

SEGMENT_SIZES: Final = ("operandSegmentSizes", "operand_segment_sizes")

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
    shape = op.shape
    texts, starts = tokenize(shape.template.text)
    opening = starts[texts.index("(")] + 1
    ends = [opening, *(use.span.end for use in shape.uses)]
    edits = [_insert(op, ends, place, [name for name, _ in operands])]
    edits.append(_insert(op, _input_type_ends(op), place, [type_ for _, type_ in operands]))
    sizes = next(filter(None, map(shape.attributes.get, SEGMENT_SIZES)))
    counts = (len(model.uses(group)) + len(added.get(group, ())) for group in groups)
    return [*edits, replace(op, sizes.span, f"array<i32: {', '.join(map(str, counts))}>")]


def _insert(op: Op, ends: list[int], place: int, items: list[str]) -> TextEdit:
    """`ends` has the end of a list's opening bracket, and then of each of its items."""
    text = ", ".join(items)
    return insert_at(op, ends[place], f", {text}" if place else text + ", " * (len(ends) > 1))


def _type_start(op: Op) -> int:
    """The number of the token after the colon that follows the op's regions and attributes."""
    depth = 0
    texts, starts = tokenize(op.shape.template.text)
    for number, token in enumerate(texts):
        depth += (token in CLOSER_OF) - (token in (")", "]", "}"))
        if token == ":" and not depth and starts[number] > op.shape.name_span.start:
            return number + 1
    raise ValueError(f"{op!r} has no type")


def _input_type_ends(op: Op) -> list[int]:
    """As `_insert` wants them."""
    first = _type_start(op)
    texts, starts = tokenize(op.shape.template.text)
    ends, depth = [starts[first] + 1], 0
    for number in range(first, len(texts)):
        token = texts[number]
        depth += (token == "(") - (token == ")")
        if (token == "," and depth == 1) or (not depth and number > first + 1):
            ends.append(starts[number - 1] + len(texts[number - 1]))
        if not depth:
            break
    return ends
