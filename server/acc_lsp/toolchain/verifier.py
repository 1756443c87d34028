"""Asks the user's build what it makes of some sections. No pass runs."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from acc_lsp.toolchain.batch import Batch
from acc_lsp.toolchain.driver import Driver
from acc_lsp.toolchain.locations import with_locations_blanked
from acc_lsp.toolchain.messages import Message, read_messages
from acc_lsp.toolchain.runner import Ending, Finished

WITHOUT_OPS_IN_NOTES: Final = "--mlir-print-op-on-diagnostic=false"
_QUIET: Final = (WITHOUT_OPS_IN_NOTES, "--mlir-print-skip-regions", "--mlir-print-assume-verified")
_MAX_CRASHES: Final = 3
"""After so many sections that crash the program, it is not asked about the others."""
_LACKS_DIALECT: Final = re.compile(r"Dialect `\S*' not found|unregistered (?:dialect|operation)")


class Answer(NamedTuple):
    """About one section. The messages' lines count from its first."""

    is_accepted: bool
    messages: list[Message]
    crash: Finished | None = None
    """The run, if the program crashed on it."""


def verify(driver: Driver, texts: Sequence[str]) -> list[Answer]:
    """Each text is as `batch.plain_text` gives it. Raises `ToolError`, but not for a crash."""
    return _Verifier(driver, Batch.flags_for(texts)).answers(texts) if texts else []


class _Verifier:
    """Where one run on all sections does not tell which is to blame, it tries each half."""

    def __init__(self, driver: Driver, flags: list[str]) -> None:
        self._driver = driver
        self._flags = flags
        """Those for the whole file, with which the user can repeat a run."""
        self._crashes = 0

    def _by_halves(self, texts: Sequence[str]) -> list[Answer]:
        half = len(texts) // 2
        return self.answers(texts[:half]) + self.answers(texts[half:])

    def answers(self, texts: Sequence[str]) -> list[Answer]:
        if self._crashes >= _MAX_CRASHES:
            return [Answer(False, [])] * len(texts)
        driver, batch = self._driver, Batch(texts)
        finished = driver.attempt([*batch.flags, *_QUIET], batch.text)
        if finished.ending is Ending.CRASHED:
            crash = [Answer(False, [], finished)]
            answers = self._by_halves(texts) if len(texts) > 1 else []
            self._crashes += not answers
            return answers if any(one.crash for one in answers) else crash + answers[1:]
        messages = read_messages(finished.stderr) if finished.ending is Ending.EXITED else []
        if not finished.succeeded and not any(message.kind == "error" for message in messages):
            raise driver.error(finished, self._flags)
        if messages and (blanked := with_locations_blanked(batch.text)) != batch.text:
            again = read_messages(driver.run(batch.flags, blanked, _QUIET).stderr)
            messages = placed_as(messages, again)
        if len(texts) > 1 and any(message.line is None for message in messages):
            return self._by_halves(texts)
        found: list[list[Message]] = [[] for _ in texts]
        for message in messages:
            number = batch.place(message.line or 0)[0]
            notes = [_in_section(note, batch, number) for note in message.notes]
            found[number].append(_in_section(message, batch, number)._replace(notes=notes))
        return [_answer(driver, own) for own in found]


def placed_as(messages: list[Message], again: list[Message]) -> list[Message]:
    """The run without locations knows the places, unless it has other things to say."""

    def opening(message: Message) -> tuple[str, str]:
        return message.kind, message.text.partition("loc(")[0]

    return again if [*map(opening, messages)] == [*map(opening, again)] else messages


def _in_section(message: Message, batch: Batch, number: int) -> Message:
    if message.line is None:
        return message
    found, line = batch.place(message.line)
    return message._replace(line=line if found == number else None)


def _answer(driver: Driver, messages: list[Message]) -> Answer:
    is_accepted = not any(message.kind == "error" for message in messages)
    if driver.may_lack_dialects:
        messages = [message for message in messages if not _LACKS_DIALECT.search(message.text)]
    return Answer(is_accepted, messages)
