"""Asks the user's build what it makes of some sections. No pass runs."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from acc_lsp.toolchain.batch import Batch
from acc_lsp.toolchain.driver import Driver
from acc_lsp.toolchain.locations import with_locations_blanked
from acc_lsp.toolchain.messages import Message, read_messages

WITHOUT_OPS_IN_NOTES: Final = "--mlir-print-op-on-diagnostic=false"
_QUIET: Final = (WITHOUT_OPS_IN_NOTES, "--mlir-print-skip-regions", "--mlir-print-assume-verified")
_LACKS_DIALECT: Final = re.compile(r"Dialect `\S*' not found|unregistered (?:dialect|operation)")


class Answer(NamedTuple):
    """About one section. The messages' lines count from its first."""

    is_accepted: bool
    messages: list[Message]


def verify(driver: Driver, texts: Sequence[str]) -> list[Answer]:
    """Each text is as `batch.plain_text` gives it. Raises `ToolError`."""
    if not texts:
        return []
    batch = Batch(texts)
    finished = driver.run(batch.flags, batch.text, _QUIET)
    messages = read_messages(finished.stderr)
    if finished.status and not any(message.kind == "error" for message in messages):
        raise driver.error(finished, batch.flags)
    if messages and (blanked := with_locations_blanked(batch.text)) != batch.text:
        again = read_messages(driver.run(batch.flags, blanked, _QUIET).stderr)
        messages = placed_as(messages, again)
    if len(texts) > 1 and any(message.line is None for message in messages):
        half = len(texts) // 2
        return verify(driver, texts[:half]) + verify(driver, texts[half:])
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
    if driver.is_substitute:
        messages = [message for message in messages if not _LACKS_DIALECT.search(message.text)]
    return Answer(is_accepted, messages)
