"""An op's own text while it is being respelled, and the changes made to it."""

import re
from bisect import bisect_left
from typing import Final, NamedTuple

from acc_lsp.dialect.acc_attributes import ATTRIBUTES, Body, spell_attribute
from acc_lsp.dialect.releases import MAIN
from acc_lsp.passes.base import PassError
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tokens import STRING, tokenize
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer

_ENUMS: Final = "|".join(name for name, spec in ATTRIBUTES.items() if spec.body is Body.SPACED_CASE)
_SKIPPED: Final = rf"{STRING}|//[^\n]*+"
_OLDER_ENUM: Final = re.compile(rf"{_SKIPPED}|#acc<\s*+({_ENUMS})\b\s*+(?!<)([^<>]*+)>")
_MAIN_ENUM: Final = re.compile(rf"{_SKIPPED}|#acc\.({_ENUMS})<\s*+([^<>]*+)>")


class Change(NamedTuple):
    span: Span
    text: str


def misspelt_enums(target: str) -> re.Pattern[str]:
    """Also matches strings and comments, with no groups, so that a search passes over them."""
    return _OLDER_ENUM if target == MAIN else _MAIN_ENUM


def respell_enums(text: str, target: str) -> str:
    """In any piece of IR, such as `#acc<data_clause acc_copy>` to `#acc.data_clause<acc_copy>`."""
    return misspelt_enums(target).sub(
        lambda found: spell_attribute(found[1], found[2], target) if found[1] else found[0], text
    )


class Source:
    def __init__(self, op: Op, buffer: Buffer, target: str) -> None:
        self.op = op
        self.target = target
        self.buffer = buffer
        self._enum = misspelt_enums(target)

    def refusal(self, reason: str) -> PassError:
        op = f"'{self.op.name}' on line {self.op.line + 1}"
        return PassError(f"cannot write {op} for LLVM {self.target}: {reason}")

    def written(self, span: Span) -> str:
        """With the file's own line ends."""
        text = self.op.text(span)
        return self.buffer.slice(self.op.range(span)) if "\n" in text else text

    def text(self, span: Span) -> str:
        """With its enum attributes in the target's spelling."""
        return respell_enums(self.written(span), self.target)

    def enum_changes(self) -> list[Change]:
        found = self._enum.finditer(self.op.parsed.template.text)
        spans = [Span(*enum.span()) for enum in found if enum[1]]
        return [Change(span, self.text(span)) for span in spans]

    def gap_before(self, offset: int) -> Span:
        """The space and comments between a token and the one before it."""
        texts, starts = tokenize(self.op.parsed.template.text)
        before = bisect_left(starts, offset) - 1
        return Span(starts[before] + len(texts[before]), offset)

    def gaps_in(self, span: Span) -> list[Span]:
        starts = tokenize(self.op.parsed.template.text).starts
        inside = starts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
        return [self.gap_before(start) for start in inside]

    def changed(self, changes: list[Change]) -> str:
        """The op's own text after changes that are in order."""
        pieces, done = [], 0
        for span, text in changes:
            pieces += [self.op.text(Span(done, span.start)), text]
            done = span.end
        return "".join(pieces) + self.op.text(Span(done, self.op.parsed.span.end))
