"""Edits that add an entry to an op's attribute dictionary, or remove one."""

from collections.abc import Collection, Container
from itertools import pairwise

from acc_lsp.dialect.model import model_of
from acc_lsp.dialect.schema import Form
from acc_lsp.rewrite.layout import insert_at, remove, replace
from acc_lsp.rewrite.lists import remove_items
from acc_lsp.rewrite.parts import clause_place
from acc_lsp.syntax.parsed import Attribute, ParsedOp, Span
from acc_lsp.syntax.tokens import tokenize
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


def add_attribute(op: Op, entry: str) -> TextEdit:
    """Adds `name = value` to the dictionary, which it creates where the op's syntax wants it."""
    if op.parsed.dictionary:
        return append_entry(op, op.parsed.dictionary, entry)
    offset, keyword = _dictionary_place(op.parsed)
    return insert_at(op, offset, f" {keyword}{{{entry}}}")


def append_entry(op: Op, dictionary: Attribute, entry: str) -> TextEdit:
    ends = [value.entry_span.end for value in dictionary.entries.values()]
    if ends:
        return insert_at(op, max(ends), f", {entry}")
    return insert_at(op, dictionary.span.start + 1, entry)


def remove_attribute(buffer: Buffer, op: Op, name: str) -> TextEdit:
    """Wherever it is written: as a property, in the dictionary or as a clause."""
    parsed, model = op.parsed, model_of(op.parsed)
    for holder in filter(None, (parsed.dictionary, parsed.properties)):
        if name in holder.entries:
            if len(holder.entries) > 1:
                spans = [value.entry_span for value in holder.entries.values()]
                return remove_items(op, spans, [list(holder.entries).index(name)])
            return remove(buffer, op.range(holder.entry_span))
    clauses = model.clauses if model else []
    return remove(buffer, op.range(next(at for clause, at in clauses if clause.attribute == name)))


def remove_attributes(buffer: Buffer, op: Op, names: Collection[str]) -> list[TextEdit]:
    """Several at once: neighbours in a dictionary share a comma, and may leave it empty."""
    edits: list[TextEdit] = []
    clauses = set(names)
    for holder in filter(None, (op.parsed.dictionary, op.parsed.properties)):
        if not clauses.isdisjoint(holder.entries):
            edits += keep_entries(buffer, op, holder, holder.entries.keys() - clauses)
            clauses -= holder.entries.keys()
    return edits + [remove_attribute(buffer, op, name) for name in names if name in clauses]


def keep_entries(
    buffer: Buffer, op: Op, dictionary: Attribute, names: Container[str]
) -> list[TextEdit]:
    """Removes a dictionary's other entries, or the dictionary itself if that is all of them."""
    spans = [value.entry_span for value in dictionary.entries.values()]
    kept = [number for number, name in enumerate(dictionary.entries) if name in names]
    if not kept:
        return [remove(buffer, op.range(dictionary.entry_span))]
    edits = [replace(op, Span(spans[0].start, spans[kept[0]].start), "")] * (kept[0] > 0)
    for before, after in pairwise([*kept, len(spans)]):
        if after > before + 1:
            edits.append(replace(op, Span(spans[before].end, spans[after - 1].end), ""))
    return edits


def _dictionary_place(parsed: ParsedOp) -> tuple[int, str]:
    """The offset after which a dictionary goes, and the keyword before it."""
    model = model_of(parsed)
    if model and not parsed.generic:
        clause = model.spec.dictionary_clause
        keyword = "attributes " if clause.form is Form.KEYWORD_DICTIONARY else ""
        return clause_place(model, clause), keyword
    text = parsed.template.text
    stop = parsed.location.start if parsed.location else len(text)
    if parsed.generic or not parsed.symbol:
        return _end_before(text, _type_colon(text, stop)), ""
    if parsed.name == "fir.global":
        texts, starts = tokenize(text)
        after = zip(texts, starts, strict=True)
        words = [
            at for word, at in after if word in ("constant", "target") and at > parsed.symbol.start
        ]
        return _end_before(text, min([_type_colon(text, stop), *words])), ""
    keyword = "" if parsed.name.endswith("global") else "attributes "
    is_last = not parsed.regions or parsed.name == "llvm.mlir.global"
    if parsed.name == "llvm.mlir.global":
        stop = _type_colon(text, stop)
    return _end_before(text, stop if is_last else parsed.regions[0].start), keyword


def _type_colon(text: str, stop: int) -> int:
    """The offset of the last colon outside brackets, or `stop`."""
    found, depth = stop, 0
    for token, start in zip(*tokenize(text), strict=True):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == ":" and depth == 0 and start < stop and text[start - 1] != "%":
            found = start
    return found


def _end_before(text: str, offset: int) -> int:
    """The end of the last token before an offset."""
    ends = (
        start + len(token) for token, start in zip(*tokenize(text), strict=True) if start < offset
    )
    return max(ends)
