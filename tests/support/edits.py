"""Random edits, each compared with a fresh open of the text that it leaves."""

import random
import re
from unittest.mock import patch

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Checker
from acc_lsp.text.positions import Position, Range
from tests.support.fixtures import summary

SNIPPETS = [
    *'{}"()<>%@^#,:=x0\n',
    " {",
    "\n}\n",
    "\r\n",
    "// ",
    "\n// -----\n",
    " seq",
    " gang",
    "\n^bb1:\n",
    "\ncf.br ^bb1\n",
    "\nacc.yield\n",
    "\nacc.parallel {\n",
    "\nmodule {\n",
    "\n%0 = arith.constant 0 : i32\n",
    "\n#a = [#acc.device_type<none>]\n",
    "\n!t = i32\n",
    "!t",
    "\nfunc.func private @work()\n",
    "é😀",
]


def random_edit(chooser, buffer):
    number = chooser.randrange(len(buffer.lines))
    line = buffer.line(number)
    start = Position(number, chooser.choice([0, len(line), chooser.randint(0, len(line))]))
    whole_line = Position(number, 0)
    words = list(re.finditer(r"[%@^#!]?[\w.]+|\S", line))
    kind = chooser.randrange(6)
    if kind == 0:
        return Range(
            whole_line, buffer.clamp(Position(number + chooser.choice([1, 1, 2, 6]), 0))
        ), ""
    if kind == 1:
        near = min(len(buffer.lines) - 1, max(0, number + chooser.randint(-9, 9)))
        return Range(whole_line, whole_line), buffer.lines[near]
    if kind in (2, 3) and words:
        word = chooser.choice(words)
        alike = re.findall(re.escape(word[0][0]) + r"[\w.]+", buffer.text)
        extent = Range(Position(number, word.start()), Position(number, word.end()))
        return extent, chooser.choice(alike) if kind == 2 and alike else ""
    return Range(start, start), chooser.choice(SNIPPETS)


def outline(document):
    return [
        (section.first, op.extent, op.parsed.template, len(list(op.ancestors())))
        for section in document.sections
        for op in section.root.walk()
    ]


def answers(diagnostics, buffer):
    """All that a user can get from them."""
    return [
        (*one[:4], one.op and one.op.start, [(fix.title, fix.edits(buffer)) for fix in one.fixes])
        for one in diagnostics
    ]


def assert_edits_match_fresh_opens(text, seed, steps):
    """With an odd seed the edited document is lazy, and its checks are often left half done."""
    chooser = random.Random(seed)
    is_lazy = seed % 2
    document = Document(text, lazy_from=0 if is_lazy else None)
    checker = Checker(document)
    checker.is_stepped = seed % 4 == 1
    with patch("acc_lsp.checks.diagnostics.LONG_LINES", 0):
        for _ in range(chooser.choice([0, 3, 1000])):
            checker.step()
    checker.is_stepped = False
    history = []
    for step in range(steps):
        before = document.buffer.text
        if history and chooser.random() < 0.4:
            document.edit(document.buffer.whole, history.pop())
        else:
            history.append(before)
            for _ in range(chooser.choice([1, 1, 1, 2, 3])):
                document.edit(*random_edit(chooser, document.buffer))
                if chooser.random() < 0.3:
                    assert document.sections  # as a request between two keystrokes would
                for _ in range(chooser.choice([0, 0, 1, 4])):
                    checker.step()
        fresh = Document(document.buffer.text)
        where = f"seed {seed}, step {step}:\n{fresh.buffer.text}"
        found, expected = checker.diagnostics(), Checker(fresh).diagnostics()
        assert summary(found) == summary(expected), where
        if not is_lazy or chooser.random() < 0.3:
            assert outline(document) == outline(fresh), where
        if chooser.random() < 0.2:
            assert answers(found, document.buffer) == answers(expected, fresh.buffer), where
        while chooser.random() < 0.95 and checker.put_away_unused(keep=0):
            pass
