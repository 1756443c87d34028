"""Splits a `RUN` line into commands with lit's own lexer, and keeps each character's place.

lit is slow to import, so this module is loaded only for a file that has a `RUN` line.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from lit.ShUtil import ShLexer  # type: ignore[import-untyped]

from acc_lsp.lit.commands import Command, Pipeline, Word
from acc_lsp.text.positions import Position

_SEPARATORS: Final = frozenset({";", "&", "&&", "||"})


def pipelines(line: Word) -> list[Pipeline]:
    """Those of a line that is half typed, too."""
    found: list[list[Command]] = [[]]
    words: list[Word] = []
    redirected: dict[str, Word] = {}
    redirection, end = "", Position(0, 0)
    for token, last in (*_tokens(line), (";", end)):
        if isinstance(token, Word):
            end = Position(last.line, last.column + 1)
            if redirection:
                redirected[redirection] = token
            else:
                words.append(token)
            redirection = ""
        elif token == "|" or token in _SEPARATORS:
            if command := _command(words, redirected.get("<"), end):
                found[-1].append(command)
            words, redirected, redirection = [], {}, ""
            if token != "|":
                found.append([])
        else:
            redirection = token
    return [tuple(commands) for commands in found if commands]


def _tokens(line: Word) -> list[tuple[Word | str, Position]]:
    """Words, and operators as strings, each with the place of its last character."""
    lexer = ShLexer(line.text)
    tokens: list[tuple[Word | str, Position]] = []
    start = 0
    # lit's lexer fails in these ways on an open quote, and on a word that is half a glob.
    with suppress(AssertionError, AttributeError, IndexError):
        for token in lexer.lex():
            last = line.places[lexer.pos - 1]
            if isinstance(token, tuple):
                tokens.append((token[0], last))
            elif text := getattr(token, "pattern", token):
                written = line.part(start, lexer.pos)
                places = tuple([written.places[offset] for offset in _kept(text, written)])
                tokens.append((Word(text, places), last))
            start = lexer.pos
    return tokens


def _kept(text: str, written: Word) -> Iterator[int]:
    """The offsets of the characters that are left when quotes and escapes are taken out."""
    offset = -1
    for character in text:
        offset = written.text.find(character, offset + 1)
        yield offset


def _command(words: list[Word], source: Word | None, end: Position) -> Command | None:
    is_negated = False
    for number, word in enumerate(words):
        if word.text in ("not", "!"):
            is_negated = not is_negated
        elif word.text != "env" and not word.text.startswith("-") and "=" not in word.text:
            return Command(tuple(words[number:]), is_negated, source, end)
    return None
