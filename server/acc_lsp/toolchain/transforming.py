"""Runs passes of the user's build on a document, and keeps its names, comments and layout."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document, Section
from acc_lsp.passes.base import PassError
from acc_lsp.rewrite.difference import differences
from acc_lsp.text.buffer import split_lines
from acc_lsp.toolchain.batch import Batch, plain_text
from acc_lsp.toolchain.driver import Driver
from acc_lsp.toolchain.locations import (
    OF_THE_INPUT,
    UNKNOWN,
    trailing_locations,
    with_locations_blanked,
    without_locations,
)
from acc_lsp.toolchain.mapping.origins import Numbering, Print
from acc_lsp.toolchain.mapping.writing import mapped_back
from acc_lsp.toolchain.mapping.written import read_written
from acc_lsp.toolchain.messages import Message, read_messages
from acc_lsp.toolchain.verifier import WITHOUT_OPS_IN_NOTES, placed_as

_LOCAL: Final = "--mlir-print-local-scope"
_LOCATIONS: Final = "--mlir-print-debuginfo"
_GENERIC: Final = "--mlir-print-op-generic"
_MAX_NOTES: Final = 100
_CODE: Final = re.compile(r"^[ \t]*+(?!//)\S", re.MULTILINE)
_OP: Final = re.compile(r'^[ \t]*+(?:%[^=\n]*+=[ \t]*+)?("?)\w++\.\w', re.MULTILINE)


class Transformed(NamedTuple):
    text: str
    notes: list[str]
    """What the program said, and the sections that were left as they are."""
    plain_because: str | None = None
    """Why the text has the program's plain output, without the user's names and comments."""


class _Part:
    """A section on its way through the pass."""

    def __init__(self, section: Section, lines: list[str]) -> None:
        self.section = section
        self.text = plain_text(lines[section.first : section.stop])
        self.wanted = ""
        """The pass's own output."""
        self.result = self.text
        self.problem: str | None = None


class _Run:
    def __init__(self, document: Document, driver: Driver, flags: Sequence[str]) -> None:
        self._document = document
        self._driver = driver
        self._flags = flags
        self.notes: list[str] = []
        lines = document.buffer.lines
        parts = [_Part(section, lines) for section in document.sections]
        self.parts = [part for part in parts if _CODE.search(part.text)]
        self._has_locations = any(any(trailing_locations(part.text)) for part in self.parts)
        self._form = [_GENERIC] * _is_generic(self.parts)
        self._plain = self._form + [_LOCATIONS] * self._has_locations

    def _printed(self, texts: list[str], *flags: str) -> list[str]:
        """Empty for a text that the program refuses."""
        if not texts:
            return []
        batch = Batch(texts)
        finished = self._driver.run([*batch.flags, *flags], batch.text, [WITHOUT_OPS_IN_NOTES])
        return batch.outputs(finished.stdout) or [""] * len(texts)

    def transform(self) -> None:
        """Leaves in `parts` those that the passes changed, each with its result."""
        batch = Batch([part.text for part in self.parts])
        flags, quiet = [*batch.flags, *self._flags], [*self._plain, _LOCAL, WITHOUT_OPS_IN_NOTES]
        finished, prints = self._driver.together(
            lambda: self._driver.run(flags, batch.text, quiet),
            lambda: self._printed([part.text for part in self.parts], *self._plain, _LOCAL),
        )
        messages = read_messages(finished.stderr)
        if messages and self._has_locations:
            again = self._driver.run(flags, with_locations_blanked(batch.text), quiet)
            messages = placed_as(messages, read_messages(again.stderr))
        failed = self._failed(messages, batch)
        outputs = batch.outputs(finished.stdout)
        if outputs is None or (finished.status and not failed):
            raise self._driver.error(finished, flags)
        for part, output in zip(self.parts, outputs, strict=True):
            part.wanted = output
        pairs = zip(self.parts, prints, strict=True)
        changed = [
            (one, old) for one, old in pairs if one not in failed and not _same(old, one.wanted)
        ]
        self.parts = [part for part, _ in changed]
        self._map_back(changed)
        self._check([part for part in self.parts if not part.problem])
        lost = [part for part in self.parts if part.problem]
        plain = self._printed([part.text for part in lost], *self._flags, *self._plain)
        for part, text in zip(lost, plain, strict=True):
            part.result = text.rstrip("\n") + "\n" if text else part.wanted

    def _failed(self, messages: list[Message], batch: Batch) -> set[_Part]:
        """An error stops everything, unless it is in a section that a test expects to fail."""
        failed: set[_Part] = set()
        for message in messages:
            part, place = None, ""
            if message.line is not None:
                number, line = batch.place(message.line)
                part = self.parts[number]
                place = f"line {part.section.first + line + 1}: "
            said = f"{self._driver.name}: {place}{message.kind}: {message.text}"
            if message.kind != "error":
                self.notes.append(said)
            elif part is None or "expected-error" not in part.text:
                raise PassError(said)
            elif part not in failed:
                failed.add(part)
                self.notes.append(f"{said}; its section is left as it is")
        if len(self.notes) > _MAX_NOTES:
            self.notes[_MAX_NOTES:] = [f"and {len(self.notes) - _MAX_NOTES} more messages"]
        return failed

    def _map_back(self, changed: list[tuple[_Part, str]]) -> None:
        """Each part comes with its print before the pass."""
        numberings = [
            Numbering(read_written(one.section, one.text), one.text) for one, _ in changed
        ]
        texts, printing = [one.text for one in numberings], [*self._form, _LOCATIONS, _LOCAL]
        numbered = self._driver.together(
            lambda: self._printed(texts, *printing),
            lambda: self._printed(texts, *self._flags, *printing),
        )
        for (part, plain), numbering, old, new in zip(changed, numberings, *numbered, strict=True):
            before, after = Print(plain, old, numbering), Print(part.wanted, new, numbering)
            if not before.is_sound:
                part.problem = "acc-lsp cannot tell where each of its ops ends"
            elif not after.is_sound:
                part.problem = "the pass gives other IR when it runs again with other locations"
            else:
                part.result = mapped_back(numbering, before, after)

    def _check(self, parts: list[_Part]) -> None:
        """Some IR prints differently once it has been read again, so that gets a second look."""
        prints = self._printed([part.result for part in parts], *self._plain, _LOCAL)
        pairs = zip(parts, prints, strict=True)
        doubts = [(part, got) for part, got in pairs if not _same(got, part.wanted)]
        again = self._printed([part.wanted for part, _ in doubts], *self._plain, _LOCAL)
        for (part, got), wanted in zip(doubts, again, strict=True):
            if not wanted:
                part.problem = f"{self._driver.name} cannot read its own output, to check ours"
            elif not _same(got, wanted):
                part.problem = f"with them, {self._driver.name} does not print the pass's own IR"


def _is_generic(parts: list[_Part]) -> bool:
    """Whether nearly all ops that begin a line are in generic form."""
    quotes = [quote for part in parts for quote in _OP.findall(part.text)]
    return quotes.count('"') > 0.9 * len(quotes)


def _same(left: str, right: str) -> bool:
    """Where an op has no location of its own, the two texts give it different lines."""
    clues = OF_THE_INPUT, UNKNOWN
    return left == right or without_locations(left, clues) == without_locations(right, clues)


def transformed(document: Document, driver: Driver, flags: Sequence[str]) -> Transformed:
    """Raises `PassError` if the program refuses the text or the passes, and `ToolError`."""
    if document.is_too_large or document.is_dump:
        raise PassError("a pass cannot run on a dump, or on a file past acc-lsp's limit")
    run = _Run(document, driver, flags)
    if run.parts:
        run.transform()
    buffer = document.buffer
    lines = buffer.lines.copy()
    for part in reversed(run.parts):
        old, new = split_lines(part.text)[:-1], split_lines(part.result)[:-1]
        first = part.section.first
        for removed, added in reversed(differences(old, new)):
            start, stop = first + removed.start, first + removed.stop
            lines[start:stop] = [new[number][:-1] + buffer.newline for number in added]
            if added and start and not lines[start - 1].endswith(("\n", "\r")):
                lines[start - 1] += buffer.newline
    text = "".join(lines)
    if buffer.lines[-1] and text.endswith(buffer.newline):
        text = text.removesuffix(buffer.newline)
    if buffer.lines[0].startswith("\ufeff"):
        text = "\ufeff" + text.replace("\ufeff", "", 1)
    return Transformed(text, run.notes, _why_plain(run.parts, document))


def _why_plain(parts: list[_Part], document: Document) -> str | None:
    lost = [part for part in parts if part.problem]
    if not lost:
        return None
    where = f" in the section at line {lost[0].section.first + 1}" * (len(document.sections) > 1)
    more = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
    return f"names and comments are lost{where}{more}: {lost[0].problem}"
