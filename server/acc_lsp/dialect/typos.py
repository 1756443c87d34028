"""Finds the word that a misspelt one was meant to be."""

from collections.abc import Collection, Iterable
from typing import Final

_TELLING_LENGTH: Final = 6
"""In a shorter word, one slip may be too large a part."""


def closest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    by_folded = {choice.lower(): choice for choice in choices if choice != word}
    folded = word[:100].lower()
    matches = _one_slip_from(folded, by_folded)
    if len(matches) != 1 or len(folded) < _TELLING_LENGTH:
        from difflib import get_close_matches  # takes a millisecond for the names of the ops

        matches = get_close_matches(folded, by_folded, 1, cutoff)
    return by_folded[matches[0]] if matches else None


def nearly(word: str, choices: Collection[str], cutoff: float) -> bool:
    """Whether the word is one slip from a choice, or as similar to one as `cutoff` asks."""
    return bool(_one_slip_from(word[:100], choices) or closest(word, choices, cutoff))


def is_only_match(word: str, meant: str | None, choices: Iterable[str]) -> bool:
    """Whether one slip of the finger leads from `meant`, and from no other choice, to `word`."""
    return _one_slip_from(word, set(choices)) == [meant]


def _one_slip_from(word: str, choices: Iterable[str]) -> list[str]:
    word = word.lower()
    alike = (choice for choice in choices if abs(len(choice) - len(word)) < 2)
    return [choice for choice in alike if _is_slip(word, choice.lower())]


def _is_slip(word: str, choice: str) -> bool:
    """At most one letter is missing, surplus or wrong, or two are swapped."""
    pairs = enumerate(zip(word, choice, strict=False))
    same = next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(word), len(choice)))
    word, choice = word[same:], choice[same:]
    swapped = word[1::-1] + word[2:]
    return choice in (word[1:], swapped) or choice[1:] in (word, word[1:])


def did_you_mean(meant: str | None) -> str:
    return f"; did you mean `{meant}`?" if meant else ""
