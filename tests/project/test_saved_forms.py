"""A file as people really save it gives the clean file's diagnostics and fixes."""

import re

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.checks.diagnostics import Checker
from acc_lsp.text.buffer import apply_edits
from tests.support.corpus import CASES, EVERY_OP, EXAMPLES

FILES = [*sorted(CASES.rglob("*.mlir")), *EXAMPLES, EVERY_OP]
FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "tabs": lambda text: re.sub(r"(?m)^(?:  )+", lambda run: "\t" * (len(run[0]) // 2), text),
    "form feeds": lambda text: text.replace("\nfunc", "\n\ffunc"),
    "non-ASCII": lambda text: re.sub(r"(?m)(?<=[{}])$", " // é\u2028😀\x85}", text),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no final newline": lambda text: text.rstrip("\n"),
}


def words(text):
    return re.sub(r"//[^\r\n]*|\ufeff", "", text).split()


def outcome(text):
    """Each diagnostic, the text under it, and what each of its fixes makes of the file."""
    document = Document(text)
    buffer = document.buffer
    return [
        (
            one.range.start.line,
            one.rule.code,
            one.message,
            words(buffer.slice(one.range)),
            [words(apply_edits(buffer, fix.edits(buffer))) for fix in one.fixes],
        )
        for one in Checker(document).diagnostics()
    ]


@pytest.mark.parametrize("form", FORMS)
def test_the_result_is_the_clean_files(form):
    for path in FILES:
        text = path.read_text()
        assert outcome(FORMS[form](text)) == outcome(text), path.name


def test_fixes_keep_the_line_ends():
    fixed = []
    for path in FILES:
        document = Document(FORMS["CRLF"](path.read_text()))
        fixes = [fix for one in Checker(document).diagnostics() for fix in one.fixes]
        fixed += [apply_edits(document.buffer, fix.edits(document.buffer)) for fix in fixes]
    assert len(fixed) > 20
    assert [text for text in fixed if re.search(r"(?<!\r)\n|\r(?!\n)", text)] == []
