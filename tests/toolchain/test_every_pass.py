"""Every acc pass of LLVM 22, and three general ones, on upstream's tests and on flang's output.

Many inputs go through a pass at once, as sections. `ACC_LSP_EVERY_INPUT=1` adds all other forms
of flang's output and the tests of other dialects, and `-s` prints the counts.
"""

import os
import re
from collections import Counter
from functools import cache

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.checks.verdict import question_of
from acc_lsp.ide.dumps.items import masked
from acc_lsp.lit.script import Script
from acc_lsp.passes.base import PassError
from acc_lsp.rewrite.comments import COMMENT
from acc_lsp.toolchain.catalogue import catalogue
from acc_lsp.toolchain.driver import driver_for
from acc_lsp.toolchain.errors import ToolError
from acc_lsp.toolchain.mapping.written import NAME
from acc_lsp.toolchain.transforming import transformed
from acc_lsp.toolchain.verifier import verify
from tests.support.corpus import FORTRAN, SEPARATOR, corpus_files
from tests.support.llvm import FORMS, flang_outputs, opt
from tests.toolchain.stand_ins import debian_tools

IS_FULL = bool(os.environ.get("ACC_LSP_EVERY_INPUT"))
GROUPS = ["llvm-22", "llvm-23", "hlfir", "debug"]
GROUPS += ["llvm-main", "other-dialects", "fir", "generic"] * IS_FULL
GENERAL = ["canonicalize", "cse", "inline"]
_RESULT = re.compile(r"^\s*(%[\w$.-]+)[^=\n(]*= ", re.MULTILINE)


def driver_of(text):
    return driver_for(debian_tools(), Script(), text, "-")


def acc_passes():
    names = catalogue(driver_of("fir.unreachable"))
    return [name for name in names if re.search(r"\b(open)?acc-", name) and "test-" not in name]


def halves(work, texts):
    """What `work` gives for the texts, one for each, or None for one that makes it fail."""
    try:
        return work(texts)
    except (PassError, ToolError):
        half = len(texts) // 2
        return halves(work, texts[:half]) + halves(work, texts[half:]) if half else [None]


def with_own_names(text):
    """Names that LLVM never gives, and no comment that would cut or excuse a section."""
    text = re.sub(r"RUN:|expected-|// ---", "// was ", text)
    return NAME.sub(lambda one: one[0].replace("%", "%my_", 1) if one[1] else one[0], text)


@cache
def inputs(group):
    """The sections that LLVM 22 accepts."""
    if group in FORMS:
        programs = FORTRAN if IS_FULL or group == "hlfir" else FORTRAN[::5]
        texts = [flang_outputs(program, group) for program in programs]
    else:
        documents = (Document(path.read_text()) for path in corpus_files(group))
        texts = [text for document in documents for text in question_of(document).texts]
    texts = [with_own_names(text) for text in texts if (group in FORMS) == ("fir." in text)]
    driver = driver_of(texts[0])
    batches = (texts[first : first + 50] for first in range(0, len(texts), 50))
    answers = [answer for batch in batches for answer in verify(driver, batch)]
    return [text for text, one in zip(texts, answers, strict=True) if one.is_accepted]


def printed(texts, tool, *flags):
    output = opt(SEPARATOR.join(texts), "--split-input-file", *flags, tool=tool).output
    return output.split(SEPARATOR)


def comments(text):
    return {found[1].strip() for found in COMMENT.finditer(text) if found[1]}


def keeps_names(text, result, before, after):
    """Only as many results may have a new name as LLVM prints ops that it did not print before."""
    new = Counter(map(masked, after.splitlines())) - Counter(map(masked, before.splitlines()))
    renamed = [name for name in _RESULT.findall(result) if not name.startswith("%my_")]
    return len(renamed) <= new.total() and comments(text) <= comments(result)


def outcomes(texts, name):
    driver = driver_of(texts[0])
    tool, known = f"{driver.name}-22", catalogue(driver)
    flags = [f"--{one}" for one in ("acc-initialize-fir-analyses", name) if one in known]

    def work(some):
        result = transformed(Document(SEPARATOR.join(some)), driver_of(texts[0]), flags)
        if result.plain_because and len(some) > 1:
            raise PassError(result.plain_because)
        if result.plain_because:
            return ["plain"]
        results = result.text.split(SEPARATOR)
        prints = printed(some, tool), printed(some, tool, *flags), printed(results, tool)
        return [outcome(*one) for one in zip(some, results, *prints, strict=True)]

    def outcome(text, result, before, after, ours):
        assert ours == after or ours == printed([after], tool)[0]
        if after == before:
            assert result == text or "loc(" in text
            return "unchanged"
        return "kept" if keeps_names(text, result, before, after) else "renamed"

    return [one or "LLVM fails" for one in halves(work, texts)] if name in known else []


@pytest.mark.needs("mlir-opt-22", "fir-opt-22", "flang-22", "corpus")
@pytest.mark.timeout(3600 if IS_FULL else 600)
@pytest.mark.parametrize("group", GROUPS)
def test_it_is_the_passes_own_ir_and_keeps_the_names(group):
    names = GENERAL if group == "other-dialects" else acc_passes() + GENERAL
    counts = Counter(one for name in names for one in outcomes(inputs(group), name))
    print(group, dict(counts))
    assert counts["kept"] >= 0.95 * (counts["kept"] + counts["renamed"] + counts["plain"]) > 0
