"""Inline fixtures. A line of `// ^^^ code` states a diagnostic on the line above it."""

import re
from textwrap import dedent

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Checker
from acc_lsp.checks.fixing import Subject, fix_all
from acc_lsp.checks.rule import Severity
from acc_lsp.checks.selection import Selection
from acc_lsp.text.buffer import Buffer, apply_edits

_CARETS = re.compile(r"\s*(?://)?\s*(\^+) ([a-z-]+)(?:: (.*))?$")


def diagnostics(text, release="auto", at_least=Severity.HINT):
    found = Checker(Document(text, release)).diagnostics()
    return [one for one in found if one.rule.severity <= at_least]


def errors(text, release="auto"):
    return diagnostics(text, release, Severity.ERROR)


def summary(found):
    """What must be equal between two runs, and is readable when it is not."""
    return [(tuple(one.range), one.rule.code, one.message, one.related) for one in found]


def assert_marked(fixture, release="auto", at_least=Severity.WARNING):
    """The diagnostics are exactly the marked ones. A text after `code: ` is part of the message."""
    lines, expected = [], []
    for line in dedent(fixture).lstrip("\n").split("\n"):
        if marks := _CARETS.match(line):
            expected.append((len(lines) - 1, *marks.span(1), marks[2], marks[3] or ""))
        else:
            lines.append(line)
    found = diagnostics("\n".join(lines), release, at_least)
    places = [(*one.range.start, one.range.end.column, one.rule.code) for one in found]
    assert places == sorted(mark[:4] for mark in expected), summary(found)
    for one, mark in zip(found, sorted(expected), strict=True):
        assert mark[4] in one.message


def applied(text, fix):
    buffer = Buffer(text)
    return apply_edits(buffer, fix.edits(buffer))


def all_fixed(text, release="auto", *, unsafe=True):
    """What `check --fix --unsafe-fixes` makes of it."""
    return fix_all(Subject(text, release, Selection()), unsafe=unsafe).text
