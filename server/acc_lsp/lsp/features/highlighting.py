"""Semantic tokens. A client that takes differences gets only the runs of lines that changed."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Final, NamedTuple
from weakref import WeakKeyDictionary

from lsprotocol import types

from acc_lsp.ide.highlighting import tokens
from acc_lsp.lsp.documents import OpenDocument
from acc_lsp.lsp.jobs import Job, Steps, encode, paced
from acc_lsp.lsp.loop import Pausing
from acc_lsp.lsp.movable import by_lines
from acc_lsp.lsp.server import Server
from acc_lsp.text.encodings import to_units


class _Piece(NamedTuple):
    """The numbers of a run of lines. Only the first one depends on what comes before."""

    first: int
    rest: str
    last_line: int
    size: int


_Sent = list[tuple[int, str, int]]
"""For each piece that has tokens, its first number as sent, the rest, and how many there are."""

_result_ids: Final = count()
_sent: Final[WeakKeyDictionary[OpenDocument, tuple[str, _Sent]]] = WeakKeyDictionary()


def _numbers(opened: OpenDocument, first: int, last: int, base: int = 0) -> Iterator[int | None]:
    document, encoding = opened.document, opened.encoding
    found, lines = tokens(document, first, last), document.buffer.lines
    if document.script:
        from acc_lsp.ide.lit.highlighting import with_directives

        found = with_directives(found, document, first, last)
    last_line, column = base, 0
    for token in found:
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


def _piece(opened: OpenDocument, first: int, last: int) -> _Piece | None:
    numbers = [one for one in _numbers(opened, first, last, first) if one is not None]
    if not numbers:
        return None
    return _Piece(numbers[0], encode(numbers[1:])[1:-1], sum(numbers[::5]), len(numbers))


def _pieces(opened: OpenDocument) -> Pausing[_Sent]:
    pieces: _Sent = []
    last_line, script = 0, [line.text for line in opened.document.script.run_lines]
    if opened.pieces.setdefault("script", script) != script:
        # The `RUN` lines say which comments are directives.
        opened.pieces["script"] = script
        for section in opened.document.sections:
            section.index.bodies.forget_answers()
    for found in paced(by_lines(opened, "tokens", partial(_piece, opened))):
        if found is None:
            yield None
        elif piece := found[1]:
            pieces.append((found[0] + piece.first - last_line, piece.rest, piece.size))
            last_line = found[0] + piece.last_line
    return pieces


def _data(pieces: _Sent) -> str:
    return f'"data":[{",".join([f"{first},{rest}" for first, rest, _ in pieces])}]'


def _difference(old: _Sent, new: _Sent) -> str:
    shared = min(len(old), len(new))
    head = next((n for n in range(shared) if old[n] != new[n]), shared)
    tail = next((n for n in range(shared - head) if old[-1 - n] != new[-1 - n]), shared - head)
    start, removed = (
        sum(one[2] for one in some) for some in (old[:head], old[head : len(old) - tail])
    )
    added = new[head : len(new) - tail]
    edit = f'{{"start":{start},"deleteCount":{removed},{_data(added)}}}' if removed or added else ""
    return f'"edits":[{edit}]'


def _whole(opened: OpenDocument, previous_id: str | None) -> Steps:
    pieces = yield from _pieces(opened)
    sent_id, sent = _sent.get(opened, ("", []))
    result_id = str(next(_result_ids))
    _sent[opened] = result_id, pieces
    answer = _difference(sent, pieces) if sent_id and sent_id == previous_id else _data(pieces)
    return f'{{"resultId":"{result_id}",{answer}}}'


def register(server: Server) -> None:
    @server.answers(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL)
    def whole(opened: OpenDocument, _: types.SemanticTokensParams) -> Job:
        return Job(_whole(opened, None), opened.uri)

    @server.answers(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA)
    def changes(opened: OpenDocument, params: types.SemanticTokensDeltaParams) -> Job:
        return Job(_whole(opened, params.previous_result_id), opened.uri)

    @server.lists(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, before='{"data":', after="}")
    def part(opened: OpenDocument, params: types.SemanticTokensRangeParams) -> Iterator[int | None]:
        return _numbers(opened, params.range.start.line, params.range.end.line)
