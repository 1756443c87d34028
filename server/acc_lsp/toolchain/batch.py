"""Several sections as one input, so that a file costs one run however many it has."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Final

from acc_lsp.lit.script import DEFAULT_MARKER
from acc_lsp.rewrite.comments import COMMENT

# LLVM splits wherever the marker stands, and warns of anything that is nearly one.
_NEAR_MARKER: Final = DEFAULT_MARKER[:-2]
_BETWEEN_OUTPUTS: Final = re.compile(rf"^{DEFAULT_MARKER}\n", re.MULTILINE)


def plain_text(lines: Sequence[str]) -> str:
    """With the line ends that LLVM counts, also after the last line, and no byte order mark."""
    text = "".join(lines).removeprefix("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") else f"{text}\n"


def _inert(text: str) -> str:
    """Without markers, and without expectations: LLVM 22 complains of those even unasked."""

    def inert(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0].replace(_NEAR_MARKER, f"\\2F{_NEAR_MARKER[1:]}")  # the same string
        return found[0].replace(_NEAR_MARKER, "// ===").replace("expected-", "expected_")

    return COMMENT.sub(inert, text) if _NEAR_MARKER in text or "expected-" in text else text


class Batch:
    def __init__(self, texts: Sequence[str]) -> None:
        """Each text ends with a line break."""
        self.flags = self.flags_for(texts)
        self.text = f"{DEFAULT_MARKER}\n".join(map(_inert, texts))
        self._starts = [0, *accumulate(text.count("\n") + 1 for text in texts)][:-1]

    @staticmethod
    def flags_for(texts: Sequence[str]) -> list[str]:
        return ["--split-input-file"] * (len(texts) > 1)

    def place(self, line: int) -> tuple[int, int]:
        """The number of the text that has a line of the input, and the line in that text."""
        number = bisect_right(self._starts, line) - 1
        return number, line - self._starts[number]

    def outputs(self, stdout: bytes) -> list[str] | None:
        """One for each text, empty where it failed. None if the output is not of that form."""
        text = stdout.decode(errors="replace").replace("\r\n", "\n")
        outputs = _BETWEEN_OUTPUTS.split(text) if self.flags else [text]
        return outputs if len(outputs) == len(self._starts) else None
