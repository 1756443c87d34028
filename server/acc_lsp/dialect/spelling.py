"""Finds the word that a misspelt one was meant to be."""

from collections.abc import Iterable


def closest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    from difflib import get_close_matches

    by_folded = {choice.lower(): choice for choice in choices if choice != word}
    matches = get_close_matches(word[:100].lower(), by_folded, 1, cutoff)
    return by_folded[matches[0]] if matches else None


def is_only_match(word: str, meant: str | None, choices: Iterable[str]) -> bool:
    """Whether one slip of the finger leads from `meant`, and from no other choice, to `word`."""
    return [choice for choice in set(choices) if _is_slip(word.lower(), choice.lower())] == [meant]


def _is_slip(word: str, choice: str) -> bool:
    """At most one letter is missing, surplus or wrong, or two are swapped."""
    pairs = enumerate(zip(word, choice, strict=False))
    same = next((at for at, (ours, theirs) in pairs if ours != theirs), min(len(word), len(choice)))
    word, choice = word[same:], choice[same:]
    swapped = word[1::-1] + word[2:]
    return choice in (word[1:], swapped) or choice[1:] in (word, word[1:])


def did_you_mean(meant: str | None) -> str:
    return f"; did you mean `{meant}`?" if meant else ""
