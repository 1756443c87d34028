"""The data layout, which flang prints at the top of every module."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect.schema import AttributeSpec, Body, Dialect
from acc_lsp.syntax.parsed import Attribute, Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.attribute_reader import AttributeReader


def _read_entries(cursor: "AttributeReader", _: Attribute) -> None:
    cursor.expect("<")
    for _entry in cursor.until(">"):
        if cursor.attribute().kind in (Kind.TYPE, Kind.STRING):
            cursor.expect("=")
            cursor.attribute()


DIALECT: Final = Dialect(
    "dlti",
    "The sizes and alignments of types on the target.",
    attributes={
        "dl_spec": AttributeSpec(
            Body.CUSTOM,
            about="The target's data layout: a value for each of some types and named properties.",
            read=_read_entries,
            shown='<T = value, "property" = value, ...>',
        )
    },
    all_attributes=False,
)
