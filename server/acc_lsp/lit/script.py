"""A test's `RUN` lines, with their continuations and `DEFINE`d substitutions."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Final

from acc_lsp.lit.commands import Command, Pipeline, Word
from acc_lsp.lit.marks import Marks
from acc_lsp.text.buffer import lines_with
from acc_lsp.text.positions import LineChange, Position

DEFAULT_MARKER: Final = "// -----"
KEYWORD: Final = re.compile(r"RUN:|(?:RE)?DEFINE:|END\.(?=\s*$)")
LIT_KEYWORD: Final = re.compile(r"(?:RUN|DEFINE|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES):")
"""lit takes these anywhere in a line, even at the end of a word."""
PART_HEADER: Final = re.compile(r"(?://|.)--- +(\S(?:.*\S)?)")
"""Matches the line at which `split-file` begins a part, and gives the part's name."""

_DEFINITION: Final = re.compile(r"\s*(%\{[_a-zA-Z][-_:0-9a-zA-Z]*\})\s*=\s*")
_CONDITION: Final = re.compile(r"%if\b[^%]*%\{|%\}\s*%else\s*%\{|%\}")
_PATH: Final = re.compile(r"%/?[sStTp](?![A-Za-z_])")
_MAX_LENGTH: Final = 100_000
"""Of a command. Substitutions can double it on each line."""


class Script:
    """False if there is no `RUN` line."""

    def __init__(self, keyword_lines: tuple[tuple[int, str], ...] = ()) -> None:
        self.run_lines: list[Word] = list(_run_lines(keyword_lines))
        """Each with its continuations and the file's own substitutions."""
        self.run_line_numbers = [number for number, line in keyword_lines if "RUN:" in line]

    def __bool__(self) -> bool:
        return bool(self.run_lines)

    @cached_property
    def pipelines(self) -> list[Pipeline]:
        if not self:
            return []
        from acc_lsp.lit.shell import pipelines

        return [pipeline for line in self.run_lines for pipeline in pipelines(line)]

    @cached_property
    def commands(self) -> list[Command]:
        return [command for pipeline in self.pipelines for command in pipeline]

    @cached_property
    def opt_commands(self) -> list[Command]:
        """The `*-opt` commands that read the test itself, and not another command's output."""
        firsts = (
            next((command for command in pipeline if command.program != "cat"), pipeline[0])
            for pipeline in self.pipelines
            if any(map(is_the_test, pipeline[0].files))
            or (self.has_parts and any("%t" in name for name in pipeline[0].files))
        )
        return [command for command in firsts if command.is_opt]

    @cached_property
    def split_marker(self) -> str | None:
        """The marker of `-split-input-file`, or None if no command splits the file."""
        for command in self.commands:
            if option := command.option("split-input-file"):
                return option.value.text if option.value and option.value.text else DEFAULT_MARKER
        return None

    @cached_property
    def has_parts(self) -> bool:
        """Whether `split-file` cuts the test into files, at each `PART_HEADER`."""
        return any(command.program == "split-file" for command in self.commands)

    @cached_property
    def pipes_our_opt_into_filecheck(self) -> bool:
        return any(
            command.is_our_opt and any(later.is_filecheck for later in pipeline[number:])
            for pipeline in self.pipelines
            for number, command in enumerate(pipeline)
        )


class ScriptReader:
    """Keeps `script` in step with a list of lines that is edited in place."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._marks: Marks[str] = Marks("", lambda line: line if _keyword(line) else None)
        self.update(LineChange(0, 0, len(lines)))

    def update(self, change: LineChange) -> None:
        """`script` stays the same object unless one of its lines changes or moves."""
        numbers = lines_with("N", self._lines, change.first, change.new_stop)  # as each keyword has
        self._marks.update([(number, self._lines[number]) for number in numbers], change)
        self.script: Script = _script(tuple(self._marks))


def script_of(lines: Sequence[str]) -> Script:
    return ScriptReader(lines).script


_script: Final = lru_cache(maxsize=32)(Script)


def is_the_test(name: str) -> bool:
    return name in ("%s", "%/s")


def is_foreign_substitution(word: str) -> bool:
    """One that only the build's configuration knows, and that may stand for options."""
    return word.startswith("%") and not _PATH.match(word)


def _keyword(line: str) -> re.Match[str] | None:
    """lit would also take one in a string, but a program that prints "RUN:" is no test."""
    found = KEYWORD.search(line) if "RUN:" in line or "DEFINE:" in line or "END." in line else None
    return found if found and not line[: found.start()].partition("//")[0].count('"') % 2 else None


def _run_lines(keyword_lines: tuple[tuple[int, str], ...]) -> Iterator[Word]:
    definitions: dict[str, Word] = {}
    for keyword, body in _joined(keyword_lines):
        if keyword == "RUN:":
            for name, value in reversed(definitions.items()):
                body = _substituted(body, name, value)
            yield _with_both_branches(body)
        elif found := _DEFINITION.match(body.text):
            definitions[found[1]] = body.part(found.end())


def _joined(keyword_lines: tuple[tuple[int, str], ...]) -> Iterator[tuple[str, Word]]:
    text, places, keyword = "", list[Position](), ""
    for number, line in keyword_lines:
        found = _keyword(line)
        if not found or found[0] == "END.":
            break
        if text and found[0] != keyword:
            yield keyword, Word(text, tuple(places))
            text, places = "", []
        keyword, body = found[0], line[found.end() :].rstrip()[:_MAX_LENGTH]
        continues = body.endswith("\\")
        body = body.removesuffix("\\")
        text += body
        places += [Position(number, found.end() + column) for column in range(len(body))]
        if not continues:
            yield keyword, Word(text, tuple(places))
            text, places = "", []
    if text:
        yield keyword, Word(text, tuple(places))


def _substituted(body: Word, name: str, value: Word) -> Word:
    count = body.text.count(name)
    if not count or len(body.text) + count * len(value.text) > _MAX_LENGTH:
        return body
    places: list[Position] = []
    done = 0
    for found in re.finditer(re.escape(name), body.text):
        places += body.places[done : found.start()] + value.places
        done = found.end()
    return Word(body.text.replace(name, value.text), (*places, *body.places[done:]))


def _with_both_branches(body: Word) -> Word:
    """Only the build knows the features that `%if` asks for."""
    between = ";" if body.text.lstrip().startswith("%if") else " "

    def blank(found: re.Match[str]) -> str:
        return (between if "%else" in found[0] else " ").ljust(len(found[0]))

    return body._replace(text=_CONDITION.sub(blank, body.text))
