"""Makes a pass's change to an op in the user's own text of it, which keeps layout and aliases."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Final, NamedTuple

from acc_lsp.syntax.parsed import ALIAS
from acc_lsp.syntax.tokens import STRING
from acc_lsp.toolchain.mapping.written import Body

_TOKEN: Final = re.compile(rf"//[^\n]*+|({STRING}|[%^][\w$.#-]++|[@#!]?[\w$.]++|\S)")
_MAX_TOKENS: Final = 2000
"""difflib takes quadratic time, and an alias may double the text at each step."""

Aliases = Mapping[str, list[str]]


class _Token(NamedTuple):
    text: str
    start: int
    end: int
    """All the tokens that an alias stands for have its place."""


def _tokens(text: str, aliases: Aliases) -> list[_Token]:
    found = (one for one in _TOKEN.finditer(text) if one[1])
    return [_Token(word, *one.span()) for one in found for word in aliases.get(one[1], [one[1]])]


def _words(text: str, aliases: Aliases) -> list[str]:
    return [token.text for token in _tokens(text, aliases)]


def aliases_of(root: Body) -> Aliases:
    aliases: dict[str, list[str]] = {}
    for node in root.nodes:
        if node.name == ALIAS:
            name, _, value = node.pieces[0].partition("=")
            if len(words := _words(value, aliases)) < _MAX_TOKENS:
                aliases[name.strip()] = words
    return aliases


def spliced(written: str, old: str, new: str, aliases: Aliases) -> str | None:
    """`written` with the change from `old` to `new`. None unless it has the very words of `old`."""
    ours, theirs = _tokens(written, aliases), _tokens(new, {})
    before, after = [token.text for token in ours], [token.text for token in theirs]
    if max(len(before), len(after)) > _MAX_TOKENS or before != _words(old, {}):
        return None
    result = written
    # Or the brace that opens a region could be taken for that of a new dictionary.
    last = -1 if before[-1:] == after[-1:] else None
    changes = SequenceMatcher(None, before[:last], after[:last], autojunk=False).get_opcodes()
    for kind, first, stop, new_first, new_stop in reversed(changes):
        if kind == "equal":
            continue
        if not (first and new_first):
            return None
        start, new_start = ours[first - 1].end, theirs[new_first - 1].end
        if kind == "replace":
            start, new_start = ours[first].start, theirs[new_first].start
        end, text = ours[stop - 1].end, new[new_start : theirs[new_stop - 1].end]
        if "//" in written[start:end] or "\n" in text:
            return None
        result = result[:start] + text + result[end:]
    # A change inside an alias, or two words that now touch, shows here.
    return result if _words(result, aliases) == after else None
