"""Seeded one-token changes to IR, and how our verdicts on them compare with LLVM's."""

import random
import re
from typing import NamedTuple

from acc_lsp.analysis.document import Document
from tests.support.fixtures import errors
from tests.support.llvm import MLIR_OPT_23, opt

_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|[%@^#!]?[\w.]+|->|\S')
# We take an unknown dialect for the user's own, which only a warning can question.
_UNKNOWN_DIALECT = re.compile(r"Dialect `[\w$]*' not found")


class Mutant(NamedTuple):
    text: str
    line: int
    old: str
    new: str


class Disagreement(NamedTuple):
    change: str
    line: str
    theirs: list[str]
    ours: list[str]


class Comparison(NamedTuple):
    rejected: int
    accepted: int
    missed: list[Disagreement]
    false: list[Disagreement]


def _kind(token):
    if op := re.match(r'"?[a-z]+\.', token):
        return op[0]
    return "word" if token[0].isalpha() else token[0] if len(token) > 1 else "mark"


def acc_lines(text):
    """Those that hold an acc op's own text or an acc attribute."""
    lines = set()
    for op in Document(text).sections[0].root.walk():
        if "acc." in op.parsed.template.text:
            lines |= {op.line, *(op.line + part.lines for part in op.parts)}
    return sorted(lines)


def every_line(text):
    return range(text.count("\n") + 1)


def mutations(texts, seed, count, lines_of=every_line):
    """A text, a line of it and a token of that are each chosen evenly."""
    chooser = random.Random(seed)
    sources = []
    for text in texts:
        lines = text.split("\n")
        code = {number: lines[number].partition("//")[0] for number in lines_of(text)}
        places = {number: line for number, line in code.items() if line.strip()}
        if places:
            sources.append((lines, places, sorted(set(_TOKEN.findall("\n".join(places.values()))))))
    for _ in range(count):
        lines, places, tokens = chooser.choice(sources)
        number = chooser.choice(list(places))
        found = chooser.choice(list(_TOKEN.finditer(places[number])))
        old, cut = found[0], chooser.randrange(len(found[0]))
        alike = [token for token in tokens if _kind(token) == _kind(old)]
        dropped, doubled, misspelt = "", f"{old} {old}", old[:cut] + old[cut + 1 :]
        new = chooser.choice(
            [dropped, doubled, misspelt, chooser.choice(tokens), *chooser.choices(alike, k=3)]
        )
        line = lines[number][: found.start()] + new + lines[number][found.end() :]
        yield Mutant("\n".join([*lines[:number], line, *lines[number + 1 :]]), number, old, new)


def compare(mutants, tool, release=None):
    release = release or ("23" if tool == MLIR_OPT_23 else "22")
    counts, wrong = {True: 0, False: 0}, {True: [], False: []}
    for mutant in mutants:
        verdict = opt(mutant.text, tool=tool)
        if _UNKNOWN_DIALECT.search(verdict.diagnostics):
            continue
        counts[verdict.accepted] += 1
        ours = [found.message for found in errors(mutant.text, release)]
        if bool(ours) == verdict.accepted:
            line = mutant.text.split("\n")[mutant.line].strip()
            change = f"{mutant.old!r} to {mutant.new!r}"
            wrong[verdict.accepted].append(Disagreement(change, line, verdict.errors[:1], ours[:1]))
    return Comparison(counts[False], counts[True], wrong[False], wrong[True])
