"""Judges numbers, and `dense<...>` lists of them, against their types."""

import re
from typing import Final

from acc_lsp.dialect import types
from acc_lsp.dialect.types import Type

_LONGEST: Final = 100_000
"""A longer list is taken on trust."""
_PIECE: Final = re.compile(r"\s*+([\[\],]|-?\s*+[\w.]++(?:(?<=[eE])[-+][0-9]++)?|\S)")
_NUMBER: Final = re.compile(r"-?\s*(?:0x[0-9a-fA-F]+|[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?)")


def fits(value: int, type_: Type) -> bool:
    width = 64 if type_.is_index else type_.width
    if value < 0:
        return type_.name != "ui" and (-value - 1).bit_length() < width
    return value.bit_length() <= width - (type_.name in ("si", "index"))


def _element_problem(literal: str, element: Type) -> str | None:
    if literal in ("true", "false"):
        is_flag = element.is_integer and element.width == 1
        return None if is_flag else "expected i1 type for 'true' or 'false' values"
    if not _NUMBER.fullmatch(literal):
        return "expected element literal of primitive type"
    if element.is_float:
        is_decimal = "." not in literal and "x" not in literal
        return (
            "unexpected decimal integer literal for a floating point value" if is_decimal else None
        )
    if "." in literal:
        return "expected integer elements, but parsed floating-point"
    value = int("".join(literal[:200].split()), 16 if "x" in literal else 10)
    return None if not value or fits(value, element) else "integer constant out of range for type"


def dense_problem(token: str, type_text: str) -> str | None:
    """LLVM's objection to a `dense<...>` of plain numbers."""
    type_, body = types.parse(type_text), token[token.find("<") + 1 : -1]
    element = type_.element
    if type_.is_unknown or type_.name.startswith("!"):
        return None
    if type_.name not in ("vector", "tensor", "memref") or element is None:
        return "elements literal must be a shaped type"
    if type_.shape is None or None in type_.shape:
        return "elements literal type must have static shape"
    is_plain = element.is_integer or element.is_float or element.is_index
    if not is_plain or len(body) > _LONGEST or not body.strip() or set(body) & set('"(/:<'):
        return None
    sizes: dict[int, int] = {}
    counts: list[int] = []
    wants_item = True
    for piece in _PIECE.findall(body):
        if piece == "]" and counts and not (wants_item and counts[-1]):
            if sizes.setdefault(len(counts), counts[-1]) != counts.pop():
                return "tensor literal is invalid; ranks are not consistent between elements"
        elif not wants_item:
            if piece != "," or not counts:
                return "expected ',' or ']'" if counts else "expected '>'"
        elif piece != "[" and (problem := _element_problem(piece, element)):
            return problem
        else:
            counts[-1:] = [count + 1 for count in counts[-1:]]
            counts += [0] if piece == "[" else []
        wants_item = piece in "[,"
    if counts:
        return "expected ',' or ']'"
    shape = [sizes[depth] for depth in sorted(sizes)]
    if shape and shape != list(type_.shape):
        wanted = f"does not match type ({list(type_.shape)})"
        return f"inferred shape of elements literal ({shape}) {wanted}"
    return None
