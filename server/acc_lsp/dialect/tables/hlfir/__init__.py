"""HLFIR, in which flang keeps Fortran's variables, array expressions and assignments whole."""

from typing import Final

from acc_lsp.dialect.releases import before
from acc_lsp.dialect.schema import Dialect
from acc_lsp.dialect.tables.fir.rules import WORDS
from acc_lsp.dialect.tables.fir.type_table import read_extents
from acc_lsp.dialect.tables.hlfir import assignments, expressions, intrinsics, variables
from acc_lsp.dialect.types import Fields, TypeReader, TypeSpec


def _expression(reader: TypeReader) -> Fields:
    reader.expect("<")
    shape, element = read_extents(reader) or None, reader.type()
    fields = {"shape": shape, "element": element, "polymorphic": reader.accept("?")}
    reader.expect(">")
    return fields


DIALECT: Final = Dialect(
    "hlfir",
    "flang's first IR, above FIR: Fortran's variables, array expressions and assignments.",
    ops=[*variables.OPS, *expressions.OPS, *intrinsics.OPS, *assignments.OPS],
    types={
        "expr": TypeSpec(
            "The value of an array, a string or a derived type, which has no address. A last `?` "
            "makes it polymorphic.",
            _expression,
        )
    },
    complete_in=before("23"),
    words={
        **WORDS,
        "back": "Whether the last match counts, and not the first.",
        "cleanup": "Runs once the value has been used.",
        "dim": "The dimension to work along, counted from 1.",
        "mask": "Which elements take part.",
    },
)
