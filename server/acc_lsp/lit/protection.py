"""Keeps a test's verdict true when acc-lsp prints or edits the test."""

import re
from collections.abc import Sequence
from typing import Final

from acc_lsp.lit.directives import directives_of
from acc_lsp.lit.filecheck import filecheck_runs, is_fully_known
from acc_lsp.lit.script import Script, script_of
from acc_lsp.syntax.tokens import STRING
from acc_lsp.text.buffer import split_lines

_WORD: Final = re.compile(r"(?<![%^\w])[A-Za-z_][\w.$]*")
_CODE: Final = re.compile(rf'(?:[^"/]++|{STRING}|/(?!/))*+')
_COUNTS_LINES: Final = frozenset({"NEXT", "EMPTY"})


def without_directives(text: str) -> str:
    """Without the comments that hold a directive or a `RUN` line, which would match themselves."""
    lines = split_lines(text)
    script = script_of(lines)
    numbers = {number for number, _ in directives_of(lines, script)}
    numbers.update(script.run_line_numbers)
    for number in numbers:
        line = lines[number]
        code = code_of(line).rstrip()
        lines[number] = code + line[len(line.rstrip("\r\n")) :] if code.strip("\ufeff") else ""
    return "".join(lines)


def code_of(line: str) -> str:
    """A line without its comment."""
    code = _CODE.match(line)
    return code[0] if code and line.startswith("//", code.end()) else line


class Guard:
    """Tells whether a change of the IR could make a test's patterns fail. In doubt, it could."""

    def __init__(self, lines: Sequence[str], script: Script) -> None:
        directives = [directive for _, directive in directives_of(lines, script)]
        runs = filecheck_runs(script)
        texts = [directive.text for directive in directives]
        texts += [word.text for run in runs for word in run.command.values("implicit-check-not")]
        self._words = {word for text in texts for word in _WORD.findall(text)}
        self._counts_lines = any(
            directive.kind in _COUNTS_LINES or "@LINE" in directive.text for directive in directives
        )
        filechecks = sum(command.is_filecheck for command in script.commands)
        self._is_blind = (
            filechecks > len(runs)
            or not is_fully_known(script)
            or any(command.program in ("diff", "cmp", "grep") for command in script.commands)
        )

    def could_break(self, old: str, new: str) -> bool:
        """`old` is the whole lines that an edit touches, and `new` what they become."""
        before, after = ([*map(code_of, split_lines(text))] for text in (old, new))
        if self._is_blind or (self._counts_lines and len(before) != len(after)):
            return True
        changed = "".join(before + after)
        return any(word in changed for word in self._words)
