"""Joins the general reader to the dialects."""

from bisect import bisect_left
from typing import Final

from acc_lsp.dialect import traits as t
from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.acc_reader import read_acc_op
from acc_lsp.dialect.attribute_reader import AttributeReader
from acc_lsp.dialect.other_ops import defines_symbol, traits_of
from acc_lsp.dialect.other_reader import read_other_op
from acc_lsp.syntax.paragraphs import Reader
from acc_lsp.syntax.parsed import Kind, ParsedOp, Problem
from acc_lsp.syntax.template import Template

SHORT_NAMES: Final = {
    "module": "builtin.module",
    "unrealized_conversion_cast": "builtin.unrealized_conversion_cast",
    **{name: f"func.{name}" for name in ("return", "call", "call_indirect", "constant")},
}


class _DialectReader(AttributeReader):
    def full_name(self, written: str) -> str:
        return SHORT_NAMES.get(written, written)

    def custom_op(self, bodies: tuple[int, ...]) -> None:
        self._set_traits()
        if self.parsed.traits & t.ACC:
            read_acc_op(self)
        else:
            read_other_op(self, bodies)

    def finish_op(self) -> None:
        parsed = self.parsed
        if not parsed.generic:
            return
        self._set_traits()
        if parsed.traits & t.ACC:
            read_acc_op(self)
        elif parsed.traits & t.FUNCTION:
            parsed.signature = None
            type_ = parsed.attributes.get("function_type")
            if type_ and type_.kind is Kind.TYPE and type_.value.startswith("("):
                self.seek(bisect_left(self.starts, type_.span.start))
                parsed.signature = self.function_type()

    def salvage_op(self) -> None:
        """Keeps a broken op's symbol, so that what refers to it draws no error."""
        parsed = self.parsed
        self._set_traits()
        specs = ACC_OPS.get(parsed.name)
        is_named = "sym_name" in specs[0].attributes if specs else defines_symbol(parsed.name)
        if parsed.symbol or parsed.results or not (is_named or not parsed.traits & t.KNOWN):
            return
        for index in range(self.index, min(self.index + 4, len(self.texts))):
            if self.texts[index].startswith("@"):
                parsed.symbol = self.span_at(index)
                return

    def _set_traits(self) -> None:
        parsed = self.parsed
        if parsed.name in ACC_OPS:
            parsed.traits = ACC_OPS[parsed.name][0].traits | t.ACC | t.KNOWN
        else:
            parsed.traits = t.ACC if parsed.name.startswith("acc.") else traits_of(parsed.name)


def read_statement(template: Template, bodies: tuple[int, ...], repair: Problem | None) -> ParsedOp:
    parsed = ParsedOp(template)
    _DialectReader(parsed).read(bodies, repair)
    return parsed


READER: Final = Reader(read_statement)
"""One memo for all documents: files from one compiler share most of their templates."""
