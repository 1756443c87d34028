"""Finds the items that commas separate in an op's own text, and removes some."""

from collections.abc import Collection, Container

from acc_lsp.rewrite.layout import replace
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tokens import CLOSER_OF, tokenize_range
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import TextEdit


def list_items(op: Op, span: Span, openers: Container[str] = CLOSER_OF) -> list[Span]:
    """From the first opener in a span to the bracket that ends the list."""
    tokens = _tokens(op, span)
    openings = (number for number, (token, _, _) in enumerate(tokens) if token in openers)
    inside = tokens[next(openings, len(tokens)) + 1 :]
    items: list[Span] = []
    is_new = True
    for token, start, depth in inside:
        is_outermost = depth == inside[0][2]
        if is_outermost and token in CLOSER_OF.values():
            break
        if is_outermost and token == ",":
            is_new = True
        else:
            items.append(Span(start if is_new else items.pop().start, start + len(token)))
            is_new = False
    return items


def remove_items(op: Op, items: list[Span], numbers: Collection[int]) -> TextEdit:
    """Removes a run of a list's items, with their commas."""
    first, last = min(numbers), max(numbers)
    if first:
        return replace(op, Span(items[first - 1].end, items[last].end), "")
    end = items[last + 1].start if last + 1 < len(items) else items[last].end
    return replace(op, Span(items[0].start, end), "")


def generic_type(op: Op) -> Span:
    """A generic op's text from the `(` of its function type."""
    tokens = _tokens(op, Span(op.parsed.name_span.start, op.parsed.span.end))
    colon = [(token, depth) for token, _, depth in tokens].index((":", 0))
    return Span(tokens[colon + 1][1], op.parsed.span.end)


def _tokens(op: Op, span: Span) -> list[tuple[str, int, int]]:
    """Each token, with where it starts and how many brackets are open before it."""
    found: list[tuple[str, int, int]] = []
    depth = 0
    for token, start in zip(*tokenize_range(op.parsed.template.text, *span), strict=True):
        found.append((token, start, depth))
        depth += (token in CLOSER_OF) - (token in CLOSER_OF.values())
    return found
