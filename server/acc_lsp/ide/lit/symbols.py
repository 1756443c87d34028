"""Carries the rename of a symbol into the patterns and expectations of its section."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.document import Document, Section
from acc_lsp.ide.lit.names import directive_on
from acc_lsp.ide.lit.targets import SYMBOL, symbol_name
from acc_lsp.lit.expectations import read_expectation
from acc_lsp.lit.marks import columns
from acc_lsp.lit.protection import code_of
from acc_lsp.rewrite.symbols import quoted, reference
from acc_lsp.text.positions import TextEdit

_MADE_BY_A_PASS: Final = re.compile(r"_(?:[0-9]+|kernel(?:_[0-9]+)?)?")
"""What passes add to a function's name for its copies."""
_NAMES_A_FUNCTION: Final = re.compile(r"(?:bind\(|specialized_routine<.*)$")


def renamed_in_patterns(
    document: Document, line: int, old: str, new: str, of_the_ir: list[TextEdit]
) -> list[TextEdit]:
    """`of_the_ir` renames the symbol in the IR of the section that holds `line`."""
    return [*_Renaming(document, document.section_at(line), old, new, of_the_ir).edits()]


class _Renaming:
    def __init__(
        self, document: Document, section: Section, old: str, new: str, of_the_ir: list[TextEdit]
    ) -> None:
        self._document = document
        self._lines = range(section.first, section.stop)
        self._old, self._new = old, new
        self._word = re.compile(rf"(?<![\w$.%^#!-]){re.escape(old)}(?![\w$-]|\.\w)")
        self._code = {n: code_of(document.buffer.lines[n]) for n in self._lines}
        self._names = {
            symbol_name(found) for code in self._code.values() for found in SYMBOL.findall(code)
        }
        self._renamed = {edit.range.start.line for edit in of_the_ir}
        self._mentions = [n for n, code in self._code.items() if self._has_reference(code)]
        # What the IR still holds afterwards, such as `name = "f"`, stays in the patterns too.
        starts = {edit.range.start for edit in of_the_ir}
        self._stays = {
            code[found.start() - 1 : found.start()] == '"'
            for number, code in self._code.items()
            for found in self._word.finditer(code)
            if (number, found.start() - 1) not in starts and code[found.start() - 1] != "@"
        }

    def _has_reference(self, code: str) -> bool:
        return any(symbol_name(found) == self._old for found in SYMBOL.findall(code))

    def edits(self) -> Iterator[TextEdit]:
        for number in self._lines:
            line = self._document.buffer.lines[number]
            if directive := directive_on(self._document, number):
                text = directive.pattern.plain_text(directive.line)
                found = [
                    *self._references(number, text, directive.kind),
                    *self._words(text, directive.kind),
                ]
            elif "expected-" in line and (mark := read_expectation(line)):
                text = mark.text.rjust(mark.end - 2)
                found = [*self._references(number, text, ""), *self._words(text, "")]
            else:
                continue
            if found and self._is_about_it(number):
                yield from (TextEdit(columns(number, start, end), new) for start, end, new in found)

    def _references(self, number: int, text: str, kind: str) -> Iterator[tuple[int, int, str]]:
        for found in SYMBOL.finditer(text):
            name = symbol_name(found[0])
            rest = name.removeprefix(self._old)
            is_open = text[found.end() :][:1] in ("", "\0") and found[0][-1] != '"'
            if name not in self._names and rest != name and _MADE_BY_A_PASS.fullmatch(rest):
                yield *found.span(), reference(self._new + rest)
            elif is_open and (kind == "LABEL" or name not in self._names):
                if self._is_cut_short(number, name):
                    yield *found.span(), reference(self._new)
            elif name == self._old:
                yield *found.span(), reference(self._new)

    def _is_cut_short(self, number: int, name: str) -> bool:
        """`@kernel` matches `@kernel_a`, so it is about that if no other such name is nearer."""
        if not self._old.startswith(name):
            return False
        near = self._nearest(number, [n for n, code in self._code.items() if f"@{name}" in code])
        return near in self._renamed

    def _words(self, text: str, kind: str) -> Iterator[tuple[int, int, str]]:
        """The name in a string or on its own, as a label or a remark may have it."""
        for found in self._word.finditer(text):
            start, end = found.span()
            before, after = text[start - 1 : start], text[end : end + 1]
            if before == "@" or text[start - 2 : start] == '@"':
                continue
            if before == after == '"':
                if True not in self._stays or _NAMES_A_FUNCTION.search(text, 0, start - 1):
                    yield start - 1, end + 1, quoted(self._new)
            elif not self._stays:
                is_plain_word = self._old.isalpha() and len(self._old) > 1
                if kind == "LABEL" or before in ("=", "'") or not is_plain_word:
                    yield start, end, self._new

    def _is_about_it(self, number: int) -> bool:
        """Another module of the section may have a symbol of the same name."""
        return self._nearest(number, self._mentions) in self._renamed

    def _nearest(self, number: int, candidates: list[int]) -> int | None:
        """Counted from the ends of the comment that a line is part of. The lower wins a tie."""
        first = last = number
        while self._is_comment(first - 1):
            first -= 1
        while self._is_comment(last + 1):
            last += 1
        at = bisect_left(candidates, number)
        below = [(line - last, line) for line in candidates[at : at + 1]]
        above = [(first - line + 0.5, line) for line in candidates[max(at - 1, 0) : at]]
        return min([*below, *above], default=(0, None))[1]

    def _is_comment(self, number: int) -> bool:
        return number in self._lines and self._document.buffer.lines[number].lstrip()[:2] == "//"
