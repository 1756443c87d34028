"""Respells one op, or all of a section, and reads each result back to be sure of it."""

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.dialect.releases import WRONG_SPELLING
from acc_lsp.passes.base import PassError
from acc_lsp.passes.respell.moves import Mover
from acc_lsp.passes.respell.source import Change, Source, misspelt_enums
from acc_lsp.passes.respell.waits import wait_changes
from acc_lsp.rewrite.comments import keeping_comments
from acc_lsp.rewrite.layout import gap
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer, apply_edits
from acc_lsp.text.positions import TextEdit


def respell(index: Index, buffer: Buffer, target: str) -> list[TextEdit]:
    """Edits for one section. Ops that cannot be read are left as they are."""
    confirmed: set[ParsedOp] = set()
    edits: list[TextEdit] = []
    for op in index.root.walk():
        if op.parsed.model or "#acc" in op.parsed.template.text:
            edits += _edits(Source(op, buffer, target), index, confirmed)
    return edits


def respell_text(text: str, target: str) -> str | None:
    """The text of whole ops. None if one cannot be read, or not written for the target."""
    document = Document(text)
    index = document.sections[0].index
    if any(op.parsed.broken for op in index.root.walk()):
        return None
    try:
        return apply_edits(document.buffer, respell(index, document.buffer, target))
    except PassError:
        return None


def is_rejected_for_spelling(op: Op, target: str) -> bool:
    problem = op.parsed.rejections.get(target)
    if problem is None or op.parsed.broken:
        return False
    is_enum = misspelt_enums(target).fullmatch(op.text(problem.span)) is not None
    return is_enum or problem.code == WRONG_SPELLING


def respell_op(op: Op, index: Index, buffer: Buffer, target: str) -> list[TextEdit]:
    """Leaves the ops in its regions alone."""
    return _edits(Source(op, buffer, target), index, set())


def _edits(source: Source, index: Index, confirmed: set[ParsedOp]) -> list[TextEdit]:
    op = source.op
    if op.parsed.broken:
        return []
    model = None if op.parsed.generic else index.any_model(op)
    moves = wait_changes(source, model) + Mover(source, model).changes() if model else []
    in_place = [
        change
        for change in source.enum_changes()
        if not any(move.span.start <= change.span.start < move.span.end for move in moves)
    ]
    changes = _joined(moves + in_place)
    if op.parsed not in confirmed and (changes or source.target in op.parsed.rejections):
        _confirm(source, changes)
        confirmed.add(op.parsed)
    edits = [_edit(source, change) for change in changes]
    return keeping_comments(source.buffer, edits)


def _edit(source: Source, change: Change) -> TextEdit:
    """A closing bracket needs no space before the next word, but a keyword does."""
    extent, text = source.op.range(change.span), change.text
    needs_gap = not text or text[-1].isalnum()
    return TextEdit(extent, text + gap(source.buffer, extent.end) * needs_gap)


def _joined(changes: list[Change]) -> list[Change]:
    """In order, with those that touch made one."""
    joined: list[Change] = []
    for span, text in sorted(changes, key=lambda change: change.span):
        if joined and joined[-1].span.end == span.start:
            earlier = joined.pop()
            span, text = Span(earlier.span.start, span.end), earlier.text + text
        joined.append(Change(span, text))
    return joined


def _confirm(source: Source, changes: list[Change]) -> None:
    parsed, text = source.op.parsed, source.changed(changes)
    for op in Document(text).sections[0].root.ops:
        problems = op.parsed.problems if parsed.model else []
        problem = op.parsed.rejections.get(source.target) or next(iter(problems), None)
        if problem:
            raise source.refusal(f"it would answer: {problem.message}")
