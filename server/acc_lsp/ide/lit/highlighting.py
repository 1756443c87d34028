"""Semantic tokens for directives and their captures."""

from collections.abc import Iterable, Iterator

from acc_lsp.analysis.document import Document
from acc_lsp.ide.highlighting import Style, Token
from acc_lsp.lit.directives import directives_of


def with_directives(
    of_the_ir: Iterable[Token | None], document: Document, first: int, last: int
) -> Iterator[Token | None]:
    """Merges them into the IR's tokens on lines `first` to `last`."""
    waiting = _tokens(document, first, last)[::-1]
    for token in of_the_ir:
        while token and waiting and waiting[-1] < token:
            yield waiting.pop()
        yield token
    yield from reversed(waiting)


def _tokens(document: Document, first: int, last: int) -> list[Token]:
    tokens: list[Token] = []
    for line, one in directives_of(document.buffer.lines[first : last + 1], document.script, first):
        if "//" in one.line[: one.start]:
            tokens.append((line, one.start, one.end, Style.MACRO, False))
            tokens += sorted(
                (line, capture.start, capture.end, Style.VARIABLE, capture.is_definition)
                for capture in one.pattern.captures
            )
    return tokens
