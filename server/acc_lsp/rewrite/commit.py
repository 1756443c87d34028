"""Turns what a builder has changed into edits, and leaves all other text alone."""

from collections.abc import Iterable

from acc_lsp.rewrite import own_text
from acc_lsp.rewrite.difference import narrowed
from acc_lsp.rewrite.layout import gap, merged
from acc_lsp.rewrite.nodes import Body, Node, Place, piece_spans
from acc_lsp.rewrite.render import Renderer
from acc_lsp.rewrite.trivia import step_near
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


def edits_for(
    buffer: Buffer, release: str, nodes: Iterable[Node], places: Iterable[Place]
) -> list[TextEdit]:
    """For the nodes whose own text has changed, and the places where ops have come or gone."""
    edits: list[TextEdit] = []
    for node in nodes:
        if node.source and node.place.node and _is_in_the_text(node.place):
            edits += _own_edits(buffer, release, node, node.source)
    for run in _runs([place for place in places if _is_in_the_text(place)]):
        assert run[0].source
        edits += Renderer(buffer, release, step_near(buffer, run[0].source)).edits(run)
    return merged(edits)


def _own_edits(buffer: Buffer, release: str, node: Node, op: Op) -> list[TextEdit]:
    if not node.is_edited:
        changes = own_text.substitutions(node)
        extents = op.ranges([span for span, _ in changes])
        return [TextEdit(at, text) for at, (_, text) in zip(extents, changes, strict=True)]
    edits = []
    extents = op.ranges(piece_spans(op))
    for extent, text in zip(extents, own_text.pieces(buffer, node, release), strict=True):
        space = gap(buffer, extent.end) if text[-1].isalnum() else ""
        edits += narrowed(buffer, extent, text + space)
    return edits


def _is_in_the_text(place: Place) -> bool:
    """Whether it is a place of the text, in ops that all stay where they are."""
    body = place.container
    if place.source is None or not isinstance(body, Body) or body.mirror.original is not None:
        return False
    if body.container is not None:
        return False
    owner = body.owner
    return owner is None or (owner.place.node is owner and _is_in_the_text(owner.place))


def _runs(places: list[Place]) -> list[list[Place]]:
    """Neighbours are rendered together, because they may share a line."""
    by_op = {place.source: place for place in places if place.source}
    runs: list[list[Place]] = []
    for first in by_op:
        if first.sibling(-1) not in by_op:
            op: Op | None = first
            runs.append([])
            while op in by_op:
                runs[-1].append(by_op[op])
                op = op.sibling(1)
    return runs
