"""After any edit, the warnings are those of a fresh open."""

import random

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Checker
from acc_lsp.text.positions import Position, Range
from tests.checks.samples import SAMPLES
from tests.support.edits import assert_edits_match_fresh_opens
from tests.support.fixtures import diagnostics, summary
from tests.support.seeds import seeds


@pytest.mark.parametrize("seed", seeds(len(SAMPLES)))
def test_random_edits(seed):
    texts = [text for text, _ in SAMPLES.values()]
    other = random.Random(seed).choice(texts) if seed % 3 == 0 else ""
    assert_edits_match_fresh_opens(texts[seed % len(texts)] + other, seed, 15)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_line_going_and_coming_back(name):
    text = SAMPLES[name][0]
    document = Document(text)
    checker = Checker(document)
    whole = summary(checker.diagnostics())
    for number, line in enumerate(text.splitlines()):
        start = Position(number, 0)
        document.edit(Range(start, Position(number, len(line))), "")
        assert summary(checker.diagnostics()) == summary(diagnostics(document.buffer.text)), line
        document.edit(Range(start, start), line)
        assert summary(checker.diagnostics()) == whole, line
