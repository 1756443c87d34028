"""Compares many small inputs with LLVM in one run of it. None of them may crash it."""

from bisect import bisect_right
from itertools import accumulate

from tests.support.corpus import SEPARATOR
from tests.support.fixtures import errors
from tests.support.llvm import MLIR_OPT_23, opt


def disagreements(texts, tool):
    """Where LLVM has errors we have no more, and its first on its line or op, with its words."""
    whole = SEPARATOR.join(texts)
    starts = list(accumulate((text.count("\n") + 1 for text in texts), initial=0))
    verdict = opt(whole, "--split-input-file", tool=tool)
    assert verdict.output.count(SEPARATOR) == len(texts) - 1, "LLVM crashed"
    theirs, ours = {}, {}
    for line, message in zip(verdict.lines, verdict.errors, strict=True):
        theirs.setdefault(bisect_right(starts, line) - 1, []).append((line, message))
    for found in errors(whole, "23" if tool == MLIR_OPT_23 else "22"):
        ours.setdefault(bisect_right(starts, found.range.start.line) - 1, []).append(found)
    return [
        (texts[number], theirs.get(number), [found.message for found in ours.get(number, [])])
        for number in sorted({*theirs, *ours})
        if not (number in theirs and _agree(theirs[number], ours.get(number, [])))
    ]


def _agree(theirs, ours):
    line, message = theirs[0]
    return 0 < len(ours) <= len(theirs) and any(
        message in one.llvm_text and line in (one.range.start.line, one.op.line) for one in ours
    )
