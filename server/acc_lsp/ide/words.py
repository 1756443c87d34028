"""Finds the words of the acc dialect in an op's own text. It needs only tokens, so it also works
on an op that could not be read."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Final, NamedTuple

from acc_lsp.dialect import types
from acc_lsp.dialect.acc_attributes import ATTRIBUTES, MARKERS, TYPES, Body
from acc_lsp.dialect.acc_ops import ACC_OPS
from acc_lsp.dialect.model import SEGMENT_SIZES, model_of
from acc_lsp.dialect.schema import GANG_WORDS, Clause, Form, OpSpec
from acc_lsp.ide.notation import enum_of
from acc_lsp.ide.places import by_shape
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tokens import STRING, is_word, tokenize

INNER_WORDS: Final = {
    Form.VARIABLE: ("varType",),
    Form.GANG: GANG_WORDS,
    Form.ROUTINE_GANG: ("dim",),
    Form.WAIT: ("devnum",),
    Form.CONTROL: ("to", "step"),
}
NESTED_ENUMS: Final = {"specialized_routine": "par_level", "declare": "data_clause"}

_ATTRIBUTE_NAME: Final = re.compile(r"#acc[.<]\s*+(\w+)")
_BODY_WORD: Final = re.compile(rf"{STRING}|#acc[.<]\w+|(\w+)")


class Role(Enum):
    OP = auto()
    CLAUSE = auto()
    INNER_WORD = auto()
    INHERENT = auto()
    MARKER = auto()
    ATTRIBUTE = auto()
    CASE = auto()
    TYPE = auto()


class Word(NamedTuple):
    span: Span
    role: Role
    name: str
    attribute: str = ""
    """The attribute whose case or field it is."""


def spec_of(parsed: ParsedOp) -> OpSpec | None:
    model = model_of(parsed)
    return model.spec if model else ACC_OPS[parsed.name][0] if parsed.name in ACC_OPS else None


@by_shape
def words_of(parsed: ParsedOp) -> list[Word]:
    """In the order of the text."""
    return list(_words(parsed)) if "acc" in parsed.template.text else []


def _words(parsed: ParsedOp) -> Iterator[Word]:
    spec = spec_of(parsed)
    texts, starts = tokenize(parsed.template.text)
    brackets: list[str] = []
    clause: Clause | None = None
    enum = ""
    for token, start, follower in zip(texts, starts, texts[1:], strict=False):
        span = Span(start, start + len(token))
        if span == parsed.name_span:
            yield from [Word(span, Role.OP, parsed.name)] if spec else []
        elif token in ("(", "[", "{", "<"):
            brackets.append(token)
        elif token in (")", "]", "}", ">"):
            del brackets[-1:]
        elif token.startswith("#acc"):
            yield from _attribute_words(token, start)
        elif types.head(token) in TYPES:
            name = types.head(token)
            yield Word(Span(start, start + len(name)), Role.TYPE, name)
        elif token in MARKERS:
            yield Word(span, Role.MARKER, token)
        elif spec is None or not is_word(token):
            continue
        elif clause and token in INNER_WORDS.get(clause.form, ()) and brackets[:1] != ["{"]:
            yield Word(span, Role.INNER_WORD, token)
        elif not brackets and spec.clause(token):
            clause = spec.clause(token)
            enum = enum_of(clause.rule) if clause else ""
            yield Word(span, Role.CLAUSE, token)
        elif brackets[:1] in (["{"], ["<"]) and (
            token in spec.attributes or token == SEGMENT_SIZES
        ):
            enum = enum_of(spec.attributes[token]) if token in spec.attributes else ""
            yield Word(span, Role.INHERENT, token)
        elif brackets and follower != "=":
            is_operator = brackets == ["<"] and "reductionOperator" in spec.attributes
            name = "reduction_operator" if is_operator else enum
            case = f"{token}_loop" if name == "combined_constructs" else token
            if name and case in ATTRIBUTES[name].cases:
                yield Word(span, Role.CASE, case, name)


def _attribute_words(token: str, start: int) -> Iterator[Word]:
    named = _ATTRIBUTE_NAME.match(token)
    if not named or named[1] not in ATTRIBUTES:
        return
    name = named[1]
    yield Word(Span(start, start + named.end()), Role.ATTRIBUTE, name)
    if ATTRIBUTES[name].body is Body.UNCHECKED:
        return
    for found in _BODY_WORD.finditer(token, named.end()):
        for owner in (name, NESTED_ENUMS.get(name, name)):
            if found[1] in ATTRIBUTES[owner].cases:
                span = Span(start + found.start(), start + found.end())
                yield Word(span, Role.CASE, found[1], owner)
                break
