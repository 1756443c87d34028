"""Joins the general reader to the dialects."""

from contextlib import suppress
from typing import Final

from acc_lsp.dialect import registry, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.attribute_reader import AttributeReader
from acc_lsp.dialect.newer_clauses import releases_that_may_read
from acc_lsp.dialect.op_reader import new_model, read_op
from acc_lsp.dialect.reading import Reading
from acc_lsp.dialect.schema import Clause
from acc_lsp.dialect.unknown_ops import defines_symbol, scan_op, traits_of
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.paragraphs import Reader
from acc_lsp.syntax.parsed import Attribute, Kind, ParsedOp, Problem
from acc_lsp.syntax.template import Template

SHORT_NAMES: Final = {
    "module": "builtin.module",
    "unrealized_conversion_cast": "builtin.unrealized_conversion_cast",
    **{name: f"func.{name}" for name in ("return", "call", "call_indirect", "constant")},
}


class DialectReader(AttributeReader):
    def full_name(self, written: str) -> str:
        return SHORT_NAMES.get(written, written)

    def custom_op(self) -> None:
        self.parsed.traits = traits_of(self.parsed.name)
        if dialect := registry.dialect_of(self.parsed.name):
            read_op(self, dialect)
        else:
            scan_op(self)

    def finish_op(self) -> None:
        parsed = self.parsed
        if not parsed.generic:
            return
        parsed.traits = traits_of(parsed.name)
        if dialect := registry.dialect_of(parsed.name):
            read_op(self, dialect)
        if parsed.traits & t.FUNCTION:
            given = parsed.attributes.get("function_type")
            type_ = types.parse(given.value) if given and given.kind is Kind.TYPE else None
            parsed.signature = types.signature(type_) if type_ else None

    def salvage_op(self) -> None:
        """Keeps a broken op's symbol, so that what refers to it draws no error."""
        parsed = self.parsed
        parsed.traits = traits_of(parsed.name)
        is_named = defines_symbol(parsed.name)
        if parsed.symbol or parsed.results or not (is_named or not parsed.traits & t.KNOWN):
            return
        for index in range(self.index, min(self.index + 4, len(self.texts))):
            if self.texts[index].startswith("@"):
                parsed.symbol = self.span_at(index)
                return


class _NewerOpReader(DialectReader):
    """Takes from an op only what it would take from one that we do not know."""

    def custom_op(self) -> None:
        self.parsed.traits = traits_of(self.parsed.name)
        scan_op(self)


def read_statement(template: Template, bodies: tuple[int, ...], repair: Problem | None) -> ParsedOp:
    def read(template: Template) -> ParsedOp:
        parsed = ParsedOp(template)
        DialectReader(parsed).read(bodies, repair)
        return parsed

    parsed = read(template)
    if not parsed.broken or not (releases := releases_that_may_read(parsed, read)):
        return parsed
    reader = _NewerOpReader(ParsedOp(template))
    reader.read(bodies, repair)
    reader.only_in(releases, parsed.problems[0].span, parsed.problems[0].message)
    return reader.parsed


class _BraceReader(DialectReader):
    """Notes whether the braces that end the text are read as a dictionary."""

    ends_in_dictionary = False

    def dictionary(self) -> Attribute:
        found = super().dictionary()
        self.ends_in_dictionary = not self.token
        return found


def has_regions(head: Template) -> bool | None:
    """As in LLVM, the op's own syntax decides what `{ a.b }` is."""
    reader = _BraceReader(ParsedOp(head))
    parsed = reader.parsed
    parsed.name_span = reader.here
    parsed.name = reader.full_name(reader.take())
    spec = registry.op_spec(parsed.name)
    if spec is None:
        return None
    if not (spec.region_groups or spec.traits & t.ORDERED):
        return False if spec.is_read else None
    if spec.is_read:
        with suppress(ReadError):  # The text stops short of the op's end.
            Reading(reader, new_model(spec, parsed)).read()
    return not reader.ends_in_dictionary


class _ReleaseReading(Reading):
    """Knows only the clauses that one release has."""

    release = ""

    def is_next(self, clause: Clause) -> bool:
        return self.release in clause.releases and super().is_next(clause)


def parser_error(parsed: ParsedOp, release: str) -> str:
    """What a release's parser says of an op with a clause that it lacks, or ""."""
    reader = DialectReader(ParsedOp(parsed.template))
    reader.seek(reader.starts.index(parsed.name_span.start) + 1)
    reader.parsed.name, reader.parsed.name_span = parsed.name, parsed.name_span
    spec = registry.op_spec(parsed.name, release)
    if parsed.generic or not (spec and spec.is_read):
        return ""
    if release not in spec.dialect.op_names.get(parsed.name, [release]):
        return f"custom op '{parsed.name}' is unknown"
    reading = _ReleaseReading(reader, new_model(spec, reader.parsed))
    reading.release = release
    try:
        reading.read()
    except ReadError as error:
        return error.problem.message
    return ""


READER: Final = Reader(read_statement, has_regions)
"""One memo for all documents: files from one compiler share most of their templates."""
