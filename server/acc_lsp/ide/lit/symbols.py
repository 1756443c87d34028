"""Carries the rename of a symbol into a test's patterns, expectations and `RUN` lines."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from acc_lsp.analysis.document import Document, Section
from acc_lsp.ide.lit.ir_words import is_ir_word
from acc_lsp.ide.lit.targets import OP_NAME, SYMBOL, symbol_name
from acc_lsp.ide.rename import RenameError
from acc_lsp.lit.commands import Word
from acc_lsp.lit.directives import Directive, directives_of
from acc_lsp.lit.expectations import read_expectation
from acc_lsp.lit.filecheck import filecheck_runs
from acc_lsp.lit.marks import columns
from acc_lsp.lit.protection import code_of
from acc_lsp.rewrite.symbols import quoted, reference
from acc_lsp.text.positions import TextEdit

_MADE_BY_A_PASS: Final = re.compile(r"_(?:[0-9]+|kernel(?:_[0-9]+)?)?")
"""What passes add to a function's name for its copies."""
_NAMES_A_FUNCTION: Final = re.compile(r"(?:bind\(|specialized_routine<.*)$")
_BEFORE_A_SYMBOL: Final = re.compile(r"(?:@|\b(?:func|call) *)\0+$")
_PIECE: Final = re.compile(r"(?<![^\0 ])[\w$.]{3,}+")
_ANYTHING: Final = "{{.*}}"

_Change = tuple[int, int, str]
"""Two columns, and what replaces the text between them."""


def renamed_in_patterns(
    document: Document, line: int, old: str, new: str, of_the_ir: list[TextEdit]
) -> list[TextEdit]:
    """`of_the_ir` renames the symbol in the IR of the section that holds `line`.

    Raises `RenameError` where the test may depend on the name in a way that cannot be followed.
    """
    return _Renaming(document, document.section_at(line), old, new, of_the_ir).edits()


def _refusal(number: int, reason: str) -> RenameError:
    return RenameError(f"the test could fail afterwards: line {number + 1} {reason}")


def _symbols(text: str) -> set[str]:
    return {symbol_name(found) for found in SYMBOL.findall(text)}


def _is_alone(text: str, start: int, end: int) -> bool:
    """Whether those columns are all of a pattern."""
    return not text[:start].strip(" \0") and text[end:].strip(" \0") in ("", "(", "()")


class _Renaming:
    def __init__(
        self, document: Document, section: Section, old: str, new: str, of_the_ir: list[TextEdit]
    ) -> None:
        self._document = document
        self._own = range(section.first, section.stop)
        self._old, self._new = old, new
        self._word = re.compile(rf"(?<![\w$.%^#!-]){re.escape(old)}(?![\w$-]|\.\w)")
        self._directives = dict(directives_of(document.buffer.lines, document.script))
        code = [*map(code_of, document.buffer.lines)]
        self._sections = {
            range(one.first, one.stop): _symbols("".join(code[one.first : one.stop]))
            for one in document.sections
        }
        self._twins = [at for at, has in self._sections.items() if old in has and at != self._own]
        self._lines = self._own if self._twins else range(len(code))
        self._code = {n: code[n] for n in self._lines}
        self._names = self._sections[self._own]
        self._renamed = {edit.range.start.line for edit in of_the_ir}
        self._mentions = [n for n, line in enumerate(code) if old in line and old in _symbols(line)]
        # What the IR still holds afterwards, such as `name = "f"`, stays in the patterns too.
        starts = {edit.range.start for edit in of_the_ir}
        self._stays = {
            code[number][found.start() - 1 : found.start()] == '"'
            for number in self._own
            for found in self._word.finditer(code[number])
            if (number, found.start() - 1) not in starts and code[number][found.start() - 1] != "@"
        }

    @cached_property
    def _is_ir_word(self) -> bool:
        return is_ir_word(self._old)

    def edits(self) -> list[TextEdit]:
        self._require_patterns_in_their_sections()
        edits = {*self._definitions()}
        for number in self._lines:
            line = self._document.buffer.lines[number]
            if directive := self._directives.get(number):
                found = self._in_directive(number, directive)
            elif "expected-" in line and number in self._own and (mark := read_expectation(line)):
                text = mark.text.rjust(mark.end - 2)
                found = [*self._references(number, text, ""), *self._words(number, text, None)]
                found = found if self._is_about_it(number) else []
            else:
                continue
            edits.update(TextEdit(columns(number, start, end), new) for start, end, new in found)
        self._require_no_option()
        self._require_no_new_match({edit.range.start.line for edit in edits})
        return sorted(edits)

    def _in_directive(self, number: int, directive: Directive) -> list[_Change]:
        text = directive.pattern.plain_text(directive.line)
        may_be_about_it = any(
            self._old in word or word in self._old for word in re.findall(r"[\w$.]+", text)
        )
        if not (may_be_about_it or self._old in directive.text) or not self._is_about_it(number):
            return []
        for start, end in directive.pattern.blocks:
            block = directive.line[start:end]
            regex = block if block[0] == "{" else block.partition(":")[2]
            is_symbol = text[start - 1] == "@" or f"@{self._old}" in regex
            if self._word.search(regex) and (is_symbol or not (self._stays or self._is_ir_word)):
                raise _refusal(number, f"has `{self._old}` in a regex")
        return [
            *self._references(number, text, directive.kind),
            *self._words(number, text, directive),
            *self._pieces(number, text, directive),
        ]

    def _references(self, number: int, text: str, kind: str) -> Iterator[_Change]:
        for found in SYMBOL.finditer(text):
            name = symbol_name(found[0])
            rest = name.removeprefix(self._old)
            is_open = text[found.end() :][:1] in ("", "\0") and found[0][-1] != '"'
            if name not in self._names and rest != name and _MADE_BY_A_PASS.fullmatch(rest):
                yield *found.span(), reference(self._new + rest)
            elif is_open and (
                kind == "LABEL" or name not in self._names or number not in self._own
            ):
                if self._is_cut_short(number, name):
                    yield *found.span(), reference(self._new)
            elif name == self._old:
                yield *found.span(), reference(self._new)

    def _is_cut_short(self, number: int, name: str) -> bool:
        """`@kernel` matches `@kernel_a`, so it is about that if no other such name is nearer."""
        if not self._old.startswith(name):
            return False
        lines = [n for n, code in self._code.items() if f"@{name}" in code]
        section = self._section_of(number)
        near = self._nearest(number, [n for n in lines if n in section] or lines)
        return near in self._renamed

    def _words(self, number: int, text: str, directive: Directive | None) -> Iterator[_Change]:
        """The name in a string or on its own, as a label or a remark may have it."""
        is_label = bool(directive and directive.kind == "LABEL")
        for found in self._word.finditer(text):
            start, end = found.span()
            before, after = text[start - 1 : start], text[end : end + 1]
            if before == "@" or text[start - 2 : start] == '@"':
                continue
            if before == after == '"':
                if True not in self._stays or _NAMES_A_FUNCTION.search(text, 0, start - 1):
                    yield start - 1, end + 1, quoted(self._new)
            elif _BEFORE_A_SYMBOL.search(text, 0, start) and self._is_whole_name(number, after):
                yield start, end, self._new
            elif self._stays or self._is_ir_word:
                is_meant = is_label or not (self._stays or (directive and directive.kind == "NOT"))
                if directive and is_meant and _is_alone(text, start, end):
                    raise _refusal(number, f"may mean the symbol or the IR's word `{self._old}`")
            elif _is_alone(text, start, end) or before == "\0":
                if self._is_whole_name(number, after):
                    yield start, end, self._new
            elif before in ("=", "'") or (
                (is_label or not self._old.isalpha() or len(self._old) == 1)
                and not (directive and OP_NAME.search(text))
            ):
                yield start, end, self._new

    def _is_whole_name(self, number: int, after: str) -> bool:
        """Without its `@`, it may be a piece of another symbol's name."""
        return self._is_piece_of_it(number, self._old, is_end=after not in ("", "\0"))

    def _is_piece_of_it(self, number: int, piece: str, *, is_end: bool) -> bool:
        fits = str.endswith if is_end else str.__contains__
        lines = [
            n
            for n, code in self._code.items()
            if piece in code and any(fits(name, piece) for name in _symbols(code))
        ]
        return self._nearest(number, lines) in self._renamed

    def _pieces(self, number: int, text: str, directive: Directive) -> Iterator[_Change]:
        """Such as `@{{.*}}saxpy(`, which leaves out how a compiler mangles `_QPsaxpy`."""
        for found in _PIECE.finditer(text):
            (start, end), piece = found.span(), found[0]
            is_end = text[end : end + 1] not in ("", "\0")
            fits = str.endswith if is_end else str.__contains__
            if piece == self._old or not fits(self._old, piece) or fits(self._new, piece):
                continue
            is_symbol = bool(_BEFORE_A_SYMBOL.search(text, 0, start))
            is_alone = _is_alone(text, start, end) and directive.kind != "NOT"
            if not (is_symbol or is_alone) or (not is_symbol and self._is_in_the_ir(piece)):
                continue
            if not self._is_piece_of_it(number, piece, is_end=is_end):
                continue
            head, _, tail = self._old.rpartition(piece)
            kept = self._new.removeprefix(head)
            takes_any_head = text[start - 1] != "\0" or directive.line.endswith(_ANYTHING, 0, start)
            takes_any_tail = not tail or directive.line[end:].strip() in ("", _ANYTHING)
            if not (kept and takes_any_tail and (takes_any_head or self._new.startswith(head))):
                raise _refusal(number, f"matches a part of the name, `{piece}`")
            yield start, end, kept

    def _is_in_the_ir(self, piece: str) -> bool:
        outside_symbols = (SYMBOL.sub("", code) for code in self._code.values() if piece in code)
        return any(piece in code for code in outside_symbols) or is_ir_word(piece)

    def _definitions(self) -> Iterator[TextEdit]:
        """`-DFN=f` and `-DFN=@f`."""
        for run in filecheck_runs(self._document.script):
            for word in run.command.values("D"):
                name, _, value = word.text.partition("=")
                uses = [n for n, one in self._directives.items() if f"[[{name}]]" in one.text]
                ours = [n for n in uses if n in self._lines and self._is_about_it(n)]
                if value.removeprefix("@") != self._old or not ours:
                    continue
                symbols = [n for n in ours if f"@[[{name}]]" in self._directives[n].text]
                is_word = value == self._old and (self._stays or self._is_ir_word)
                if symbols if is_word else ours:
                    old = word.part(len(word.text) - len(self._old))
                    if (symbols if is_word else ours) != uses:
                        raise _refusal(old.range.start.line, f"gives `{name}` other uses too")
                    yield self._in_a_command(old)

    def _in_a_command(self, old: Word) -> TextEdit:
        start, end = old.range
        is_plain = end.column - start.column == len(old.text)
        if not (is_plain and re.fullmatch(r"[A-Za-z_][\w.]*", self._new, re.ASCII)):
            raise _refusal(start.line, "has the name in a command, where it needs quoting")
        return TextEdit(old.range, self._new)

    def _require_no_option(self) -> None:
        """Only the pass knows whether its option, such as `exclude=f`, names a symbol."""
        name = rf"{re.escape(self._old)}(?![\w$.(=-])"
        for command in self._document.script.commands:
            for option, value in command.options:
                if not value or (command.is_filecheck and option.text != "implicit-check-not"):
                    continue
                listed = re.search(rf"=(?:[\w$.]+,)*{name}", f"={value.text}")
                if re.search(f"@{name}", value.text) or (listed and not self._is_ir_word):
                    line = value.range.start.line
                    raise _refusal(line, f"has `{self._old}` in the option `{option.text}`")

    def _require_no_new_match(self, edited: set[int]) -> None:
        """A pattern that is about something else must not come to match the new name."""
        old, new = f"{reference(self._old)}(", f"{reference(self._new)}("

        def comes_to_match(pattern: str) -> bool:
            text = re.sub(r"^(?:func\.)?func (?=@)", "", pattern)
            return text in new and text not in old

        for run in filecheck_runs(self._document.script):
            for word in run.command.values("implicit-check-not"):
                if comes_to_match(word.text):
                    raise _refusal(word.range.start.line, f"forbids `{word.text}`")
        for number, directive in self._directives.items():
            if number in edited or not comes_to_match(directive.text):
                continue
            if directive.kind == "NOT" and number in self._own:
                raise _refusal(number, f"forbids `{directive.text}`")
            if directive.kind == "LABEL":
                labels = [n for n, one in self._directives.items() if one.kind == "LABEL"]
                previous = max((n for n in labels if n < number), default=0)
                passed = [n for n in self._renamed if previous < n < number]
                if len(passed) > (previous in edited):
                    raise _refusal(number, "has a label that would match the new name first")

    def _require_patterns_in_their_sections(self) -> None:
        """Where one section has the patterns of several, nothing tells whose a name is."""
        holders = [self._own, *self._twins]
        if not self._twins or all(any(n in at for n in self._directives) for at in holders):
            return
        seen: Counter[tuple[range, str]] = Counter()
        for number, one in self._directives.items():
            if one.kind != "NOT" and self._old in _symbols(one.text):
                section = self._section_of(number)
                seen[section, one.prefix] += 1
                is_spare = seen[section, one.prefix] > sum(n in section for n in self._mentions)
                if is_spare and (section in holders or self._is_unchecked()):
                    raise _refusal(number, f"may mean the @{self._old} of another section")

    def _is_unchecked(self) -> bool:
        return not any(number in self._own for number in self._directives)

    def _section_of(self, number: int) -> range:
        return next((lines for lines in self._sections if number in lines), self._own)

    def _is_about_it(self, number: int) -> bool:
        """Another module of the section may have a symbol of the same name."""
        if number not in self._own and self._is_about_its_own_section(number):
            return False
        return self._nearest(number, [n for n in self._mentions if n in self._own]) in self._renamed

    def _is_about_its_own_section(self, number: int) -> bool:
        """A pass may make the same name there. The patterns around it tell, as they go in order."""
        section, prefix = self._section_of(number), self._directives[number].prefix
        if number < self._own.start:
            around = range(number, self._own.start)
        else:
            around = range(self._own.stop, number + 1 if self._is_unchecked() else section.stop)
        theirs = self._sections[section] - self._names
        return any(
            one.prefix == prefix and one.kind not in ("NOT", "DAG") and _symbols(one.text) & theirs
            for n, one in self._directives.items()
            if n in around
        )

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
