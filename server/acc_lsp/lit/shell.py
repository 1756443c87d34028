"""Splits a `RUN` line into commands with lit's own lexer, and keeps each character's place.

lit is slow to import, so this module is loaded only for a file that has a `RUN` line.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

from lit.ShUtil import ShLexer  # type: ignore[import-untyped]

from acc_lsp.lit.commands import Command, Pipeline, Word

_SEPARATORS: Final = frozenset({";", "&", "&&", "||"})


def pipelines(line: Word) -> list[Pipeline]:
    """Those of a line that is half typed, too."""
    found: list[list[Command]] = [[]]
    words: list[Word] = []
    redirected: dict[str, Word] = {}
    redirection = ""
    for token in (*_tokens(line), ";"):
        if isinstance(token, Word):
            if redirection:
                redirected[redirection] = token
            else:
                words.append(token)
            redirection = ""
        elif token == "|" or token in _SEPARATORS:
            if command := _command(words, redirected.get("<")):
                found[-1].append(command)
            words, redirected, redirection = [], {}, ""
            if token != "|":
                found.append([])
        else:
            redirection = token
    return [tuple(commands) for commands in found if commands]


def _tokens(line: Word) -> list[Word | str]:
    """Words, and operators as strings."""
    lexer = ShLexer(line.text)
    tokens: list[Word | str] = []
    start = 0
    # lit's lexer fails in these ways on an open quote, and on a word that is half a glob.
    with suppress(AssertionError, AttributeError, IndexError):
        for token in lexer.lex():
            if isinstance(token, tuple):
                tokens.append(token[0])
            elif text := getattr(token, "pattern", token):
                written = line.part(start, lexer.pos)
                tokens.append(Word(text, tuple([written.places[n] for n in _kept(text, written)])))
            start = lexer.pos
    return tokens


def _kept(text: str, written: Word) -> Iterator[int]:
    """The offsets of the characters that are left when quotes and escapes are taken out."""
    offset = -1
    for character in text:
        offset = written.text.find(character, offset + 1)
        yield offset


def _command(words: list[Word], source: Word | None) -> Command | None:
    is_negated = False
    for number, word in enumerate(words):
        if word.text in ("not", "!"):
            is_negated = not is_negated
        elif word.text != "env" and not word.text.startswith("-") and "=" not in word.text:
            return Command(tuple(words[number:]), is_negated, source)
    return None
