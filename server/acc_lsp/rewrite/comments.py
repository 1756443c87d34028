"""Puts back the comments that edits of wrapped ops would take with them."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Final

from acc_lsp.rewrite.layout import merged
from acc_lsp.syntax.tokens import STRING
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

COMMENT: Final = re.compile(rf"{STRING}|(//[^\r\n]*)")
"""Its group is a comment. A match without the group is a string."""
_LINE_END: Final = re.compile(r"\r\n|\r|\n")


def keeping_comments(buffer: Buffer, edits: list[TextEdit]) -> list[TextEdit]:
    """Also gives new text the file's line ends, which text copied from an op does not have.

    A comment that the edits write elsewhere has moved. An edit of nothing but comments means it.
    """
    if buffer.newline != "\n":
        edits = [edit._replace(text=_with_line_ends(edit.text, buffer)) for edit in edits]
    if not any(_comments_taken(buffer, edit) for edit in edits):
        return edits
    moved = Counter(found[1] for edit in edits for found in _comments(edit.text))
    return [_restored(buffer, edit, moved) for edit in merged(edits)]


def _with_line_ends(text: str, buffer: Buffer) -> str:
    return _LINE_END.sub(buffer.newline, text)


def _comments(text: str) -> Iterable[re.Match[str]]:
    return (found for found in COMMENT.finditer(text) if found[1]) if "//" in text else ()


def _comments_taken(buffer: Buffer, edit: TextEdit) -> list[re.Match[str]]:
    if edit.range.start.line == edit.range.end.line:
        return []
    old = buffer.slice(edit.range)
    found = list(_comments(old))
    has_code = found and COMMENT.sub(lambda one: "" if one[1] else one[0], old).strip()
    return found if has_code else []


def _restored(buffer: Buffer, edit: TextEdit, moved: Counter[str]) -> TextEdit:
    (start, end), text = edit
    prefix = buffer.lines[start.line][: start.column]
    is_in_comment = False
    for found in _comments_taken(buffer, edit):
        if moved[found[1]]:
            moved[found[1]] -= 1
            continue
        *above, before = _LINE_END.split(prefix + found.string[: found.start()])
        indentation = buffer.indentation(start.line + len(above))
        line = _LINE_END.split(prefix + text)[-1]
        if not line.strip():
            text += indentation[len(line) :]
        elif before.strip() and not is_in_comment:
            text += " " * (not line[-1].isspace())
        else:
            text = text.rstrip(" \t") + buffer.newline + indentation
        text, is_in_comment = text + found[1], True
    rest = buffer.lines[end.line][end.column :]
    if is_in_comment and (rest.strip("\r\n") or not end.column):
        text += buffer.newline + buffer.indentation(end.line)[: end.column]
    return TextEdit(edit.range, text)
