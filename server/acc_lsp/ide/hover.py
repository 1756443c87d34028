"""What to say about the word or name at a position."""

from typing import NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.sources import SourceLine, source_of
from acc_lsp.analysis.values import Value
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.guide import Role, Word, spec_of
from acc_lsp.ide.descriptions import about_word
from acc_lsp.ide.flow.hovers import about_variable
from acc_lsp.ide.locations import own_text, source_under
from acc_lsp.ide.markdown import code, excerpt, paragraphs
from acc_lsp.ide.names import Mention, NameKind, mention_under
from acc_lsp.ide.places import Caret, Place, carets_at
from acc_lsp.ide.summaries import summary
from acc_lsp.ide.words import words_of
from acc_lsp.syntax.cursor import function_type_text
from acc_lsp.syntax.parsed import LABEL, Definition, Signature, Use
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range


class Hover(NamedTuple):
    range: Range
    markdown: str


def hover(document: Document, position: Position) -> Hover | None:
    return next(filter(None, map(_hover_under, carets_at(document, position))), None)


def _hover_under(caret: Caret) -> Hover | None:
    index, op = caret.index, caret.op
    located = source_under(caret)
    source = _about_source(located[1] if located else None)
    mention = mention_under(caret)
    if mention and mention.definition:
        text = paragraphs(_about_name(mention, mention.definition, caret), source)
        return Hover(mention.place.range, text)
    if located:
        return Hover(located[0].range, source)
    for word in words_of(op.parsed):
        if caret.is_on(word.span):
            return Hover(op.range(word.span), _about_word(word, op, index))
    if caret.is_on(op.parsed.name_span):
        text = paragraphs(_types(op), _particulars(op, index))
        return Hover(op.range(op.parsed.name_span), text) if text else None
    return None


def _about_source(source: SourceLine | None) -> str:
    return f"Source: {code(str(source))}" if source else ""


def _particulars(op: Op, index: Index) -> str:
    """An op's location stands after its regions, which may be far below its name."""
    return paragraphs(summary(op, index), _about_source(source_of(op, index)))


def _about_name(mention: Mention, definition: Place, caret: Caret) -> str:
    op = definition.op
    if mention.kind is NameKind.VALUE:
        return _about_value(mention, definition, caret)
    if mention.kind is NameKind.SYMBOL:
        return paragraphs(excerpt(own_text(op)), _particulars(op, caret.index))
    if mention.kind is NameKind.ALIAS:
        return excerpt(own_text(op))
    label = op.text(definition.span)
    branches = (one for one in op.region.ops if label in map(one.text, one.parsed.successors))
    lines = ", ".join(str(branch.line + 1) for branch in branches)
    return paragraphs(excerpt(own_text(op)), lines and f"Branches to it: line {lines[:200]}")


def _about_value(mention: Mention, place: Place, caret: Caret) -> str:
    op, name = place.op, f"%{mention.name}"
    use = next((use for use in caret.op.parsed.uses if caret.is_on(use.span)), None)
    defined = (one for one in op.parsed.results + op.parsed.arguments if one.span == place.span)
    definition = next(defined, None)
    type_ = use.type if use else None
    if definition and use:
        name, type_ = caret.op.text(use.span), Value(op, definition, use.index).type or type_
    elif definition:
        type_ = ", ".join(definition.types)
    owner = op.parent if op.name == LABEL and op.region.ops[0] is op else op
    if definition and definition.is_result:
        origin = "Result of"
    else:
        origin = "Argument of" if definition else "Seems to be an argument of"
    defining = code((owner or op).name if op.name != LABEL or owner is not op else op.symbol or "")
    is_data = op.parsed.traits & t.DATA_ENTRY
    return paragraphs(
        excerpt(f"{name} : {type_}" if type_ else name),
        f"{origin} {defining}, on line {place.range.start.line + 1}:",
        excerpt(own_text(op)),
        summary(op, caret.index) if is_data else _timeline(op, definition, use, caret.index),
    )


def _timeline(op: Op, definition: Definition | None, use: Use | None, index: Index) -> str:
    return (
        about_variable(Value(op, definition, use.index if use else 0), index) if definition else ""
    )


def _types(op: Op) -> str:
    """Custom syntax leaves many of them out."""
    parsed = op.parsed
    inputs = tuple(use.type or "?" for use in parsed.uses)
    if (
        parsed.result_types is None
        or parsed.traits & (t.FUNCTION | t.ACC)
        or not (inputs or parsed.result_types)
    ):
        return ""
    signature = parsed.signature or Signature(inputs, parsed.result_types)
    return excerpt(f"{op.name} : {function_type_text(signature)}")


def _about_word(word: Word, op: Op, index: Index) -> str:
    particulars = paragraphs(_types(op), _particulars(op, index)) if word.role is Role.OP else ""
    text = about_word(word, spec_of(op.parsed), index.release, particulars)
    return paragraphs(text, summary(op, index) if word.role is Role.MARKER and op.symbol else "")
