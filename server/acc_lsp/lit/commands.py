"""One command of a `RUN` line: its program, and its options as LLVM's tools read them."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.text.positions import Position, Range

_VERSION_OR_EXTENSION: Final = re.compile(r"(?:-[0-9]+)?(?:\.exe)?$")
_TAKE_THE_NEXT_WORD: Final = frozenset(
    {"o", "D", "p", "pass-pipeline", "check-prefix", "check-prefixes", "comment-prefixes"}
    | {"implicit-check-not", "input-file", "dump-input", "dump-input-context", "dump-input-filter"}
)


class Word(NamedTuple):
    """A word as the program gets it, without quotes."""

    text: str
    places: tuple[Position, ...]
    """Where each character is written, which for a substitution is on its `DEFINE` line."""

    @property
    def range(self) -> Range:
        """As much of it as is on the line where it begins."""
        start = self.places[0]
        last = max(place for place in self.places if place.line == start.line)
        return Range(start, Position(last.line, last.column + 1))

    def part(self, start: int, end: int | None = None) -> "Word":
        return Word(self.text[start:end], self.places[start:end])


class Option(NamedTuple):
    """`-name`, `--name=value` or, where the program reads it so, `--name value`."""

    name: Word
    value: Word | None


class Command(NamedTuple):
    words: tuple[Word, ...]
    """From the program on: without `not`, `env` and redirections."""
    is_negated: bool
    input: Word | None
    """The file after `<`."""
    end: Position
    """After its last word or redirection, and any closing quote."""

    @property
    def program(self) -> str:
        """`mlir-opt` for `/usr/bin/mlir-opt-22`."""
        name = self.words[0].text.replace("\\", "/").rpartition("/")[2]
        return _VERSION_OR_EXTENSION.sub("", name, count=1)

    @property
    def is_opt(self) -> bool:
        """Whether it is `mlir-opt`, `fir-opt` or another driver of that kind."""
        return self.program.endswith("-opt")

    @property
    def is_our_opt(self) -> bool:
        return self.program == "acc-lsp" and [word.text for word in self.words[1:2]] == ["opt"]

    @property
    def is_filecheck(self) -> bool:
        return self.program.lstrip("%").lower() == "filecheck"

    @property
    def options(self) -> list[Option]:
        return [one for one in self._arguments() if isinstance(one, Option)]

    @property
    def files(self) -> list[str]:
        """The arguments that are no options, and the file after `<`."""
        words = [one for one in (*self._arguments(), self.input) if isinstance(one, Word)]
        return [word.text for word in words]

    @property
    def flags(self) -> list[str]:
        """The options with their values, each as one argument."""
        return [
            f"--{name.text}={value.text}" if value else f"--{name.text}"
            for name, value in self.options
        ]

    def option(self, name: str) -> Option | None:
        return next((one for one in reversed(self.options) if one.name.text == name), None)

    def values(self, *names: str) -> list[Word]:
        return [value for name, value in self.options if value and name.text in names]

    def is_set(self, name: str) -> bool:
        option = self.option(name)
        return bool(option and not (option.value and option.value.text.lower() in ("0", "false")))

    def _arguments(self) -> Iterator[Option | Word]:
        words = iter(self.words[1:])
        for word in words:
            dashes = len(word.text) - len(word.text.lstrip("-"))
            name, equals, _ = word.text[dashes:].partition("=")
            end = dashes + len(name)
            if not (dashes and name):
                yield word
            elif self.is_filecheck and name[0] == "D" and len(name) > 1:
                yield Option(word.part(dashes, dashes + 1), word.part(dashes + 1))
            elif equals:
                yield Option(word.part(dashes, end), word.part(end + 1))
            else:
                value = next(words, None) if name in _TAKE_THE_NEXT_WORD else None
                yield Option(word.part(dashes), value)


def command_of(arguments: list[str]) -> Command:
    """One that is not written in the test."""
    nowhere = Position(0, 0)
    words = tuple([Word(text, (nowhere,) * len(text)) for text in arguments])
    return Command(words, False, None, nowhere)


Pipeline = tuple[Command, ...]
