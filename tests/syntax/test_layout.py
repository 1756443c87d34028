"""The layout of valid text makes no difference."""

import random
import re

import pytest

from acc_lsp.analysis.document import Document
from tests.support.corpus import EVERY_OP, FORTRAN, SAXPY, corpus_files, sections
from tests.support.fixtures import errors, summary
from tests.support.llvm import opt
from tests.support.seeds import seeds

GAPS = ["\n", "\n      ", ' // a "note" {\n  ', "\n\n", " "]
_TOKEN = re.compile(r'(\s*)(//.*|[@]?"(?:[^"\\\n]|\\.)*"|->|::|<\{|\}>|[^\s"(){}\[\],:=<>]+|\S)')


def laid_out(text, chooser):
    """With gaps changed at random, except within `<...>`, which a dialect may read as it likes."""
    share, pieces, depth = chooser.choice([0.02, 0.1, 0.5, 1]), [], 0
    for gap, token in _TOKEN.findall(text):
        if not token.startswith("//"):
            # On an op with regions, `a.b` alone on a line between braces is taken for an op.
            ends_lone_name = token == "}" and pieces[-3] == "{"
            is_free = not (depth or token == "<" or ends_lone_name) and chooser.random() < share
            pieces += chooser.choice(GAPS) if is_free else gap, token
            depth += (token == "<") - (token == ">" or (token == "}>" and depth > 0))
            depth += token == "<{" and not (gap or pieces[-3] == ")")
    return "".join(pieces)


def structure(text):
    ops = Document(text).sections[0].root.walk()
    return [(op.name, len(list(op.ancestors())), len(op.parsed.uses)) for op in ops]


def assert_layouts_agree(texts, count):
    for seed in seeds(count):
        chooser = random.Random(seed)
        text = chooser.choice(texts)
        other = laid_out(text, chooser)
        assert [found.message for found in errors(other)] == [], f"seed {seed}"
        assert structure(other) == structure(text), f"seed {seed}"


def test_own_samples():
    samples = [*sections(EVERY_OP.read_text()), SAXPY]
    assert_layouts_agree(samples, 100)


@pytest.mark.needs("mlir-opt-22")
def test_generic_form():
    printed = opt(EVERY_OP.read_text(), "--split-input-file", "--mlir-print-op-generic")
    assert_layouts_agree(sections(printed.output), 100)


@pytest.mark.needs("corpus")
@pytest.mark.parametrize("folder", ["llvm-22", "llvm-main"])
def test_corpus(folder):
    texts = [text for path in corpus_files(folder) for text in sections(path.read_text())]
    assert_layouts_agree([text for text in texts if "expected-error" not in text], 200)


@pytest.mark.needs("flang-22")
def test_flang_output(flang):
    texts = [flang(program, form) for program in FORTRAN[:6] for form in ("hlfir", "debug")]
    assert_layouts_agree(texts, 12)


def relaid(text, separators, seed):
    """Spaces inside `<...>` and strings stay, since they are part of one token."""
    chooser = random.Random(seed)
    text = re.sub(r"//.*", "", text)
    return re.sub(
        r'("[^"]*"|\w<[^<>]*(?:<[^<>]*>[^<>]*)*>)|\s+',
        lambda found: found[1] or chooser.choice(separators),
        text,
    )


@pytest.mark.parametrize(
    "separators", [[" "], ["\n"], ["\t", "\r\n", " // }\n", "  ", " ", " "]], ids=str
)
def test_one_kind_of_gap_throughout(separators):
    for seed, text in enumerate([SAXPY, *sections(EVERY_OP.read_text())]):
        changed = relaid(text, separators, seed)
        assert summary(errors(changed)) == []
        assert structure(changed) == structure(text)
