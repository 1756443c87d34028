"""After any sequence of edits, the tree and the diagnostics are those of a fresh open."""

import random

import pytest

from tests.support.corpus import CASES, EXAMPLES, FORTRAN, corpus_files
from tests.support.edits import assert_edits_match_fresh_opens
from tests.support.seeds import seeds


@pytest.mark.parametrize("seed", seeds(60))
def test_cases_and_examples(seed):
    files = sorted([*CASES.rglob("*.mlir"), *EXAMPLES])
    chosen = random.Random(seed).sample(files, 2)
    separator = "// -----\n" if seed % 4 < 2 else ""
    assert_edits_match_fresh_opens(separator.join(path.read_text() for path in chosen), seed, 40)


@pytest.mark.needs("corpus")
@pytest.mark.parametrize("seed", seeds(40))
def test_corpus(seed):
    lines = random.Random(seed).choice(corpus_files()).read_text().splitlines(keepends=True)
    assert_edits_match_fresh_opens("".join(lines[:250]), seed, 25)


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("seed", seeds(12))
def test_flang_output(flang, seed):
    chooser = random.Random(seed)
    text = flang(chooser.choice(FORTRAN), chooser.choice(["hlfir", "generic", "debug"]))
    assert_edits_match_fresh_opens(text, seed, 15)
