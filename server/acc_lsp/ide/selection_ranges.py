"""Ever larger pieces of syntax around a position."""

from collections.abc import Iterator

from acc_lsp.analysis.document import Document
from acc_lsp.dialect.model import model_of
from acc_lsp.ide.lexemes import CLOSER_OF, LEXEME
from acc_lsp.ide.places import Caret, carets_at
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range


def selections(document: Document, position: Position) -> list[Range]:
    """Innermost first. Each holds the position and the one before it."""
    candidates: list[Range] = []
    for caret in carets_at(document, position)[:1]:
        spans = sorted(filter(caret.is_on, _pieces(caret)), key=lambda one: one.end - one.start)
        candidates += caret.op.ranges(spans)
    section = document.section_at(position.line)
    innermost = section.root.op_at(position)
    for op in (innermost, *innermost.ancestors()) if innermost else ():
        candidates += _bodies(op)
        candidates.append(op.extent)
    if section.stop > section.first:
        end = Position(section.stop - 1, len(document.buffer.line(section.stop - 1)))
        candidates.append(Range(Position(section.first, 0), end))
    chain = [Range(position, position)]
    for one in [*candidates, document.buffer.whole]:
        if one != chain[-1] and one.start <= chain[-1].start and chain[-1].end <= one.end:
            chain.append(one)
    return chain[1:] or chain


def _bodies(op: Op) -> Iterator[Range]:
    for region in op.regions:
        if region.ops:
            yield Range(region.ops[0].start, region.ops[-1].extent.end)


def _pieces(caret: Caret) -> Iterator[Span]:
    """Words, what is in brackets, the brackets with the word before them, and clauses."""
    parsed = caret.op.parsed
    opened: list[tuple[str, int, int]] = []
    word = Span(-1, -1)
    for found in LEXEME.finditer(parsed.template.text):
        text, span = found[0], Span(*found.span())
        if text in CLOSER_OF:
            opened.append(
                (CLOSER_OF[text], word.start if word.end == span.start else span.start, span.end)
            )
        elif opened and text == opened[-1][0]:
            _, start, inside = opened.pop()
            yield from (Span(inside, span.start), Span(start, span.end))
        elif text[0].isalnum() or text[0] in '_%^@#!"':
            yield (word := span)
    model = model_of(parsed)
    yield from (span for _, span in (model.clauses if model else ()))
    for dictionary in filter(None, (parsed.dictionary, parsed.properties)):
        yield from (entry.entry_span for entry in dictionary.entries.values())
