"""Finds the word that a misspelt one was meant to be."""

from collections.abc import Iterable


def closest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    from difflib import get_close_matches

    by_folded = {choice.lower(): choice for choice in choices if choice != word}
    matches = get_close_matches(word[:100].lower(), by_folded, 1, cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(meant: str | None) -> str:
    return f"; did you mean `{meant}`?" if meant else ""
