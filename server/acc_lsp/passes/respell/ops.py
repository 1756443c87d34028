"""Respells one op, or all of a section, and reads each result back to be sure of it."""

from collections.abc import Callable, Container
from itertools import chain

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import model_of, op_model, unreadable_device_lists
from acc_lsp.dialect.registry import op_spec
from acc_lsp.dialect.releases import WRONG_SPELLING, Feature, has, having
from acc_lsp.dialect.schema import Form
from acc_lsp.passes.base import PassError, Steps
from acc_lsp.passes.respell.enums import misspelt_enums, respell_enums
from acc_lsp.passes.respell.precedents import Precedents
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.errors import RewriteError
from acc_lsp.rewrite.nodes import Node, piece_spans
from acc_lsp.rewrite.queues import adapt_queues
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer, apply_edits
from acc_lsp.text.positions import TextEdit


def respell(
    index: Index,
    buffer: Buffer,
    target: str,
    expecting: Container[int] = (),
    note: Callable[[str], object] = str,
) -> Steps:
    """An op may stay unconverted only on a line that is `expecting` an error. It is then noted."""
    confirmed: set[ParsedOp] = set()
    precedents = Precedents(buffer)
    for op in index.root.walk():
        if edits := precedents.edits(op):
            yield edits
        elif op.parsed.broken or _needs_respelling(op, target):
            try:
                edits = _edits(op, index, buffer, target, confirmed)
                precedents.learn(op, edits)
                yield edits
            except RewriteError as error:
                what = f"'{op.name}' on line {op.line + 1}"
                if not any(line in expecting for line in _own_lines(op)):
                    raise PassError(f"cannot write {what} for LLVM {target}: {error}") from None
                note(f"left {what} as it is, where an error is expected: {error}")


def respell_text(text: str, target: str) -> str | None:
    """The text of whole ops. None if one cannot be read, or not written for the target."""
    document = Document(text)
    try:
        edits = list(
            chain.from_iterable(respell(document.sections[0].index, document.buffer, target))
        )
    except PassError:
        return None
    return apply_edits(document.buffer, edits)


def respell_op(op: Op, index: Index, buffer: Buffer, target: str) -> list[TextEdit]:
    """Leaves the ops in its regions alone."""
    try:
        return _edits(op, index, buffer, target, set())
    except RewriteError as error:
        raise PassError(f"cannot write '{op.name}' for LLVM {target}: {error}") from None


def _needs_respelling(op: Op, target: str) -> bool:
    parsed = op.parsed
    has_enums = "#acc" in parsed.template.text and any(_enums(op, target))
    return has_enums or target in parsed.rejections or _is_printed_otherwise(parsed, target)


def _is_printed_otherwise(parsed: ParsedOp, target: str) -> bool:
    """Of an op that the target seems to read, but would write in another way or misread."""
    model = op_model(parsed)
    if model is None:
        return False
    if not parsed.traits & t.ACC:
        written = parsed.dictionary.entries if parsed.dictionary and not parsed.generic else {}
        newer = having(Feature.CLAUSES)
        moved = (one.attribute for one in model.spec.clauses if one.releases == newer)
        return bool(written) and target in newer and any(name in written for name in moved)
    has_other_waits = target not in model.spec.releases and bool(model.uses("waitOperands"))
    if has_other_waits or has(target, Feature.BARE_DEVICE_LISTS):
        return has_other_waits
    lists = (clause for clause, _ in model.clauses if clause.form is Form.DEVICE_VALUES_OR_BARE)
    is_lost = any(model.uses(one.operands) and model.items(one.attribute) for one in lists)
    return is_lost or bool(unreadable_device_lists(model))


def is_rejected_for_spelling(op: Op, target: str) -> bool:
    problem = op.parsed.rejections.get(target)
    if problem is None or op.parsed.broken:
        return False
    return problem.code == WRONG_SPELLING or problem.span in _enums(op, target)


def _enums(op: Op, target: str) -> list[Span]:
    found = misspelt_enums(target).finditer(op.parsed.template.text)
    return [Span(*enum.span()) for enum in found if enum[1]]


def _own_lines(op: Op) -> list[int]:
    extents = op.ranges(piece_spans(op))
    return [line for start, end in extents for line in range(start.line, end.line + 1)]


def _edits(
    op: Op, index: Index, buffer: Buffer, target: str, confirmed: set[ParsedOp]
) -> list[TextEdit]:
    parsed, builder = op.parsed, Builder(buffer, target, index.aliases.expand_type)
    if parsed.broken:
        raise RewriteError(parsed.problems[0].message if parsed.problems else "it cannot be read")
    model, wanted = op_model(parsed), op_spec(op.name, target)
    is_affected = target in parsed.rejections or _is_printed_otherwise(parsed, target)
    if model and wanted and is_affected and not (parsed.generic and wanted is model.spec):
        node = builder.respell(op)
        node.attributes = _attributes(node, op, index, target)
        node.parts.order += tuple(node.attributes)
        if target not in model.spec.releases and (own := index.any_model(op)):
            node.parts.order = ()
            adapt_queues(node, own, wanted)
        if not op.regions and parsed not in confirmed and _needs_generic_form(node, target):
            builder.recreate(node, generic=True)
            return builder.commit()
    else:
        node = builder.node(op)
        for span in _enums(op, target):
            builder.retarget(op, span, respell_enums(op.text(span), target))
    if parsed not in confirmed:
        _confirm(buffer, node, op, target)
        confirmed.add(parsed)
    return builder.commit()


def _attributes(node: Node, op: Op, index: Index, target: str) -> dict[str, str]:
    """A dictionary that was sorted, as LLVM prints it, stays sorted. A clause takes no alias."""
    attributes, model = dict(node.attributes), model_of(op.parsed)
    written = list(op.parsed.dictionary.entries) if op.parsed.dictionary else []
    for name, text in attributes.items():
        is_clause = model and name in model.spec.attributes and has(target, Feature.CLAUSES)
        alias = index.aliases.named(text) if is_clause else None
        value = alias.parsed.attributes.get("value") if alias else None
        attributes[name] = respell_enums(
            alias.text(value.span) if alias and value else text, target
        )
    is_sorted = written == sorted(written) and "\n" not in op.parsed.template.text
    return dict(sorted(attributes.items())) if is_sorted else attributes


def _needs_generic_form(node: Node, target: str) -> bool:
    from acc_lsp.rewrite.own_text import printed  # a plain check never needs the printer

    result = printed(node, target)
    return result.is_generic and not (node.is_generic or result.rejection)


def _confirm(buffer: Buffer, node: Node, original: Op, target: str) -> None:
    from acc_lsp.rewrite.own_text import pieces  # a plain check never needs the printer

    for op in Document("".join(pieces(buffer, node, target))).sections[0].root.ops:
        is_new = op_model(original.parsed) and not original.parsed.problems
        problems = op.parsed.problems if is_new else []
        if problem := op.parsed.rejections.get(target) or next(iter(problems), None):
            raise RewriteError(f"it would answer: {problem.message}")
