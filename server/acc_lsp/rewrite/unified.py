"""A unified diff that `patch` and `git apply` take."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.rewrite.difference import Difference, differences

_CONTEXT: Final = 3


def unified_diff(old: str, new: str, name: str) -> str:
    before, after = _lines(old), _lines(new)
    hunks: list[list[Difference]] = []
    for difference in differences(before, after):
        if hunks and difference.old.start - hunks[-1][-1].old.stop <= 2 * _CONTEXT:
            hunks[-1].append(difference)
        else:
            hunks.append([difference])
    lines = (line for hunk in hunks for line in _hunk(hunk, before, after))
    ended = (
        line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
    return f"--- {name}\n+++ {name}\n{''.join(ended)}" if hunks else ""


def _lines(text: str) -> list[str]:
    """For `patch`, only LF ends a line."""
    *lines, last = text.split("\n")
    return [f"{line}\n" for line in lines] + [last] * bool(last)


def _hunk(hunk: list[Difference], before: list[str], after: list[str]) -> Iterator[str]:
    lead = min(_CONTEXT, hunk[0].old.start)
    trail = min(_CONTEXT, len(before) - hunk[-1].old.stop)
    old, new = (
        range(first.start - lead, last.stop + trail)
        for first, last in zip(hunk[0], hunk[-1], strict=True)
    )
    yield f"@@ -{old.start + bool(old)},{len(old)} +{new.start + bool(new)},{len(new)} @@\n"
    done = old.start
    for gone, come in hunk:
        yield from (f" {line}" for line in before[done : gone.start])
        yield from (f"-{before[number]}" for number in gone)
        yield from (f"+{after[number]}" for number in come)
        done = gone.stop
    yield from (f" {line}" for line in before[done : old.stop])
