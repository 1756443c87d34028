"""Seeded one-token changes to acc ops."""

import random
import re

from acc_lsp.analysis.document import Document

_TOKEN = re.compile(r'"[^"\n]*"|[%@^#!]?[\w.]+|->|\S')


def _kind(token):
    if token.startswith(("acc.", '"acc.')):
        return token[:4]
    return "word" if token[0].isalpha() else token[0] if len(token) > 1 else "mark"


def _acc_tokens(text):
    """The tokens on lines that hold an acc op's own text or an acc attribute."""
    lines = set()
    for op in Document(text).sections[0].root.walk():
        if "acc." in op.parsed.template.text:
            lines |= {op.line, *(op.line + part.lines for part in op.parts)}
    return [found for found in _TOKEN.finditer(text) if text.count("\n", 0, found.start()) in lines]


def mutations(texts, seed, count):
    chooser = random.Random(seed)
    places = [(text, found) for text in texts for found in _acc_tokens(text)]
    alike = {}
    for token in sorted({found[0] for _, found in places}):
        alike.setdefault(_kind(token), []).append(token)
    for _ in range(count):
        text, found = chooser.choice(places)
        token = found[0]
        cut = chooser.randrange(len(token))
        replacement = chooser.choice(
            [
                "",
                f"{token} {token}",
                token[:cut] + token[cut + 1 :],
                chooser.choice(places)[1][0],
                *chooser.choices(alike[_kind(token)], k=3),
            ]
        )
        line = text.count("\n", 0, found.start())
        yield text[: found.start()] + replacement + text[found.end() :], (line, token, replacement)
