"""Semantic tokens."""

from collections.abc import Iterator
from typing import Final

from lsprotocol import types

from acc_lsp.ide.highlighting import Style, tokens
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.server import Server
from acc_lsp.text.encodings import to_units

_LEGEND: Final = types.SemanticTokensLegend(
    [style.name.lower().replace("_member", "Member") for style in Style], ["definition"]
)


def _numbers(opened: OpenDocument, first: int, last: int) -> Iterator[int | None]:
    lines, encoding = opened.document.buffer.lines, opened.encoding
    last_line = column = 0
    for token in tokens(opened.document, first, last):
        if token is None:
            yield None
            continue
        line, start, end, style, is_definition = token
        if line != last_line:
            column = 0
        text, step, length = lines[line], start - column, end - start
        if not text.isascii():
            step = to_units(text[column:start], step, encoding)
            length = to_units(text[start:end], length, encoding)
        yield from (line - last_line, step, length, int(style), int(is_definition))
        last_line, column = line, start


def register(server: Server) -> None:
    @server.lists(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND, '{"data":', "}")
    def whole(opened: OpenDocument, _: types.SemanticTokensParams) -> Iterator[int | None]:
        return _numbers(opened, 0, len(opened.document.buffer.lines))

    @server.lists(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND, '{"data":', "}")
    def part(opened: OpenDocument, params: types.SemanticTokensRangeParams) -> Iterator[int | None]:
        return _numbers(opened, params.range.start.line, params.range.end.line)
