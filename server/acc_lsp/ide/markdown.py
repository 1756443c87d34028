"""Writes Markdown. Whatever comes from the user's file goes through `code` or `block`."""

import re
from collections.abc import Iterable, Sequence
from typing import Final

_BACKTICKS: Final = re.compile(r"`+")
_INLINE_LENGTH: Final = 160
_BLOCK_LENGTH: Final = 600
_CELL_WIDTH: Final = 36


def shortened(text: str, limit: int) -> str:
    """On one line. A Fortran derived type runs to thousands of characters."""
    text = " ".join(text[: limit * 8].split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _fence(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in _BACKTICKS.findall(text))])


def code(text: str) -> str:
    text = shortened(text, _INLINE_LENGTH)
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}mlir\n{text}\n{fence}"


def excerpt(text: str) -> str:
    return block(shortened(text, _BLOCK_LENGTH))


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """With its columns lined up, for editors that show Markdown as it is."""
    lines = [[cell.replace("|", r"\|") for cell in line] for line in (heads, *rows)]
    widths = [min(max(3, *map(len, column)), _CELL_WIDTH) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))
