"""Changes an op's own text into what the printer gave, and keeps all else of the user's."""

from bisect import bisect_left
from typing import Final, NamedTuple

from acc_lsp.rewrite.difference import differences
from acc_lsp.syntax.tokens import CLOSER_OF, tokenize_range

_SIGILS: Final = ("%", "@", "^")


class Words(NamedTuple):
    texts: list[str]
    gaps: list[str]
    """The space and comments before each."""


def words_of(text: str, until: str = "") -> Words:
    """`until` is a bracket. They end before the first that closes what was opened earlier."""
    words, done, depth = Words([], []), 0, 0
    for token, start in zip(*tokenize_range(text, 0, len(text)), strict=True):
        depth += (CLOSER_OF.get(token) == until) - (token == until)
        if depth < 0 or not token:
            break
        if start == done and words.texts and words.texts[-1] in _SIGILS:
            words.texts[-1] += token
        else:
            words.texts.append(token)
            words.gaps.append(text[done:start])
        done = start + len(token)
    return words


def items_of(words: Words) -> list[Words]:
    """Cuts at the commas outside brackets."""
    items, depth = [Words([], [])], 0
    for text, gap in zip(*words, strict=True):
        depth += (text in CLOSER_OF or text == "<") - (text in CLOSER_OF.values() or text == ">")
        if text == "," and not depth:
            items.append(Words([], []))
        else:
            items[-1].texts.append(text)
            items[-1].gaps.append(gap)
    return items


def joined(words: Words) -> str:
    return "".join([gap + text for text, gap in zip(*words, strict=True)])


def carried_over(written: Words, before: Words, after: Words) -> Words | None:
    """What `written` becomes by the change from `before` to `after`, if that meets no difference.

    So a default value that the user wrote out, and the printer would not, stays.
    """
    places = dict(_matches(before.texts, written.texts))
    merged, done = Words([], []), 0
    for old, new in differences(before.texts, after.texts):
        start = places.get(old.start) if old else places.get(old.start - 1, -2) + 1
        if start is None or start < done:
            return None
        if any(places.get(at) != start + step for step, at in enumerate(old)):
            return None
        merged.texts.extend(written.texts[done:start] + after.texts[new.start : new.stop])
        merged.gaps.extend(written.gaps[done:start] + after.gaps[new.start : new.stop])
        done = start + len(old)
    merged.texts.extend(written.texts[done:])
    merged.gaps.extend(written.gaps[done:])
    return Words(merged.texts, _plain_gaps(merged, after))


def _plain_gaps(merged: Words, printed: Words) -> list[str]:
    """The printer's spacing where it has the same two words in a row."""
    gaps = [" " * bool(gap) for gap in merged.gaps]
    known = dict(
        zip(zip(printed.texts, printed.texts[1:], strict=False), printed.gaps[1:], strict=True)
    )
    pairs = zip(["", *merged.texts], merged.texts, strict=False)
    return [known.get(pair, gap) for pair, gap in zip(pairs, gaps, strict=True)]


def _matches(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    pairs: list[tuple[int, int]] = []
    left = right = 0
    for gone, come in differences(old, new):
        pairs += zip(range(left, gone.start), range(right, come.start), strict=True)
        left, right = gone.stop, come.stop
    return pairs + list(zip(range(left, len(old)), range(right, len(new)), strict=True))


def retouched(written: Words, wanted: Words, *, keeps_lines: bool = False) -> str:
    """The wanted words, with the written spacing before those that stay.

    A line break that loses its word goes before a new clause. If there is none, it stays only if
    it ends a comment, or with `keeps_lines`.
    """
    kept = {new: old for old, new in _matches(written.texts, wanted.texts)}
    gaps = list(wanted.gaps)
    for new, old in kept.items():
        gap = written.gaps[old]
        is_together = kept.get(new - 1, None if new else -1) == old - 1
        if is_together or (gap and gaps[new]) or ("\n" in gap and new):
            gaps[new] = gap
    staying, places = list(kept.values()), list(kept)
    lost = sorted({old for old, gap in enumerate(written.gaps) if "\n" in gap} - set(staying))
    starts = _clause_starts(wanted) if lost else []
    openings = [at for at in reversed(starts) if at not in kept]
    for old in lost:
        gap = written.gaps[old]
        if openings:
            gaps[openings.pop()] = gap
        elif keeps_lines or "//" in gap:
            following = [*places, len(gaps) - 1][bisect_left(staying, old)]
            free = [at for at in starts if "\n" not in gaps[at] and "//" not in gap]
            at = min(free, key=lambda at: abs(at - following), default=following)
            gaps[at] = gaps[at].rstrip(" \t") + gap
    return joined(Words(wanted.texts, gaps))


def _clause_starts(words: Words) -> list[int]:
    """The words before which a line may well break: outside parentheses, and after a space."""
    starts, depth = [], 0
    for number, (text, gap) in enumerate(zip(*words, strict=True)):
        if gap and not depth and "=" not in words.texts[number - 1 : number + 1]:
            starts.append(number)
        depth += (text == "(") - (text == ")")
    return starts
