"""Ports FileCheck patterns between spellings, by respelling the IR that they stand for.

A pattern must match what LLVM prints, so unlike IR its clauses and entries are put in order.
"""

import re
from functools import cache, lru_cache
from itertools import chain
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.releases import Feature, has, lacking
from acc_lsp.dialect.tables.acc.ops import ACC_OPS
from acc_lsp.lit.directives import Directive, directives_of
from acc_lsp.lit.marks import columns
from acc_lsp.lit.patterns import Pattern, read_pattern
from acc_lsp.lit.protection import code_of
from acc_lsp.lit.script import Script
from acc_lsp.lit.verification import runs_a_pass
from acc_lsp.passes.respell import respell_enums, respell_text
from acc_lsp.syntax.parsed import Span
from acc_lsp.text.buffer import Buffer, apply_edits, split_lines
from acc_lsp.text.positions import TextEdit

OLDER: Final = lacking(Feature.CLAUSES)[-1]
"""Stands for all releases with the older spelling, as it has the most ops."""

_OP: Final = re.compile(r'(?<![\w#!."])acc\.[\w.]+(?![\w.]|\s*=)')
_ENDS_A_REGION: Final = re.compile(r"\}|attributes \{")
_OWNERS: Final = ("acc.loop", "acc.parallel", "acc.host_data", "acc.compute_region")
"""Between them, they have every attribute that follows a region."""
_STAND_IN: Final = re.compile(r"(?:_n|[%@!]_a)([0-9]+)\.?_(?: : !_a\._)?")
"""`_n3_` is the fourth block as part of a name. With `_a`, the sigil is ours too."""
_BEFORE_A_TYPE: Final = re.compile(r"(?::|->|varType\()\s*$")
_MODIFIERS: Final = re.compile(r"<\{modifiers = #acc\.data_clause_modifier<([^<>]*)>\}>")
_PROPERTIES: Final = ("modifiers", "origin", "num_copies")
_IN_PROPERTIES: Final = re.compile(r"<\{[^{}]*\}>")
_ARROW_AT_THE_END: Final = re.compile(r"\) (?=->[^{]*$)")
_OPEN_DICTIONARY: Final = re.compile(r"\} attributes[ {\0]*")
_WITH_DICTIONARY: Final = re.compile(r"= (acc\.\w+) [^{=]*+\{")
_ORDINARY_WORDS: Final = frozenset({"name", "origin", "seq", "collapse", "device_type", "implicit"})
"""Other dialects and messages have these too."""


class Ported(NamedTuple):
    text: str
    problem: str = ""
    """Why the text is still in the other spelling."""


def port_patterns(
    buffer: Buffer, script: Script, first: int, stop: int, target: str
) -> tuple[list[TextEdit], list[tuple[int, str]]]:
    """The edits for some lines, and each line that could not be ported, with the reason."""
    edits: list[TextEdit] = []
    left: list[tuple[int, str]] = []
    with_attributes = set(_WITH_DICTIONARY.findall("".join(buffer.lines[first:stop])))
    for line, directive in directives_of(buffer.lines[first:stop], script, first):
        text, problem = ported(directive, target)
        if not problem and text == directive.text and has(target, Feature.CLAUSES):
            text, problem = _for_unnamed_attributes(directive, buffer, script, with_attributes)
        if problem:
            left.append((line, problem))
        elif text != directive.text:
            edits.append(TextEdit(columns(line, *directive.pattern[:2]), text))
    return edits, left


def _for_unnamed_attributes(
    directive: Directive, buffer: Buffer, script: Script, with_attributes: set[str]
) -> Ported:
    """A pattern that stops before an op's dictionary allows any attributes, and still must."""
    text, plain = directive.text, directive.pattern.plain_text(directive.line).lstrip()
    op, arrow = _OP.search(plain), _ARROW_AT_THE_END.search(plain)
    is_open = op and arrow and "dataClause" in _moved_in(op[0])
    if not (is_open or _OPEN_DICTIONARY.fullmatch(plain)):
        return Ported(text)
    has_none = op and op[0] not in with_attributes and not runs_a_pass(script)
    if has_none or _is_on_main(buffer.text, script):
        return Ported(text)
    if not arrow or directive.is_literal:
        return Ported(text, "it leaves an op's attributes open, and main prints them elsewhere")
    return Ported(f"{text[: arrow.end()]}{{{{.*}}}}{text[arrow.end() :]}")


@lru_cache(maxsize=1)
def _is_on_main(text: str, script: Script) -> bool:
    """Whether a test's IR or patterns have main's spelling anywhere."""
    lines = split_lines(text)
    patterns = [directive.text for _, directive in directives_of(lines, script)]
    return any(seems_misspelt(one, OLDER) for one in chain(patterns, map(code_of, lines)))


def ported(directive: Directive, target: str) -> Ported:
    return _ported(
        directive.text, directive.is_literal, target if has(target, Feature.CLAUSES) else OLDER
    )


def seems_misspelt(text: str, target: str) -> bool:
    """A quick look at a pattern or a line of IR."""
    return ("#acc" in text and respell_enums(text, target) != text) or bool(
        _misplaced(text, target)
    )


def _moved_in(op: str) -> set[str]:
    """The attributes that main prints as clauses or properties, and others in the dictionary."""
    return {
        name
        for spec in ACC_OPS.get(op, ())
        if OLDER in spec.releases
        for clause in spec.clauses
        if OLDER not in clause.releases
        for name in ([clause.attribute] if clause.attribute else _PROPERTIES)
    }


@cache
def _other_spelling(*, of_main: bool) -> re.Pattern[str]:
    """Finds an attribute that is not where main prints it, or else one that is."""
    moved = {name for op in ACC_OPS for name in _moved_in(op)}
    names = "|".join(sorted(moved, key=len, reverse=True))
    if of_main:
        return re.compile(rf"(?:(?<![\w.<])(?<!<\{{)(?=\w+ = )|(?<!<)\{{|, )({names})(?: = |[,}}])")
    return re.compile(
        rf"(?:(?<!\S)<\{{?(?=\w+ = )|(?<![^\s}}])(?!\w+ =)(?<!, ))({names})(?![^\s(])"
    )


def _misplaced(text: str, target: str) -> str | None:
    """The name of an attribute that stands where the target does not print it."""
    if '"acc.' in text.replace('= "acc.', ""):
        return None  # The generic form is the same in all.
    has_clauses = has(target, Feature.CLAUSES)
    if has_clauses:
        text = _IN_PROPERTIES.sub("", text)
    names: list[str] = _other_spelling(of_main=has_clauses).findall(text)
    if names and (op := _OP.search(text)):
        names = [name for name in names if name in _moved_in(op[0])]
    elif names and not _ENDS_A_REGION.match(text.lstrip()):
        names = [name for name in names if name not in _ORDINARY_WORDS]
    return next(iter(names), None)


@lru_cache(maxsize=4096)
def _ported(text: str, is_literal: bool, target: str) -> Ported:
    misplaced = _misplaced(text, target)
    if not misplaced:
        return Ported(respell_enums(text, target))
    pattern = Pattern(0, len(text)) if is_literal else read_pattern(text, 0, len(text))
    blocks = [text[start:end] for start, end in pattern.blocks]
    ir = _with_stand_ins(text, pattern)
    for before in _beginnings(ir):
        respelt = respell_text(before + ir, target)
        if respelt is None or respelt == before + ir or not respelt.startswith(before):
            continue
        result = _as_printed(respelt)[len(before) :]
        if "<{" in result and "origin" not in result:
            return Ported(text, "main prints these properties in a form of their own")
        result = _STAND_IN.sub(lambda found: blocks[int(found[1])], result)
        if not _defines_after_use(result) and not _misplaced(result, target):
            return Ported(result)
    return Ported(text, f"`{misplaced}` moves, and the pattern is not a whole op that can be read")


def _with_stand_ins(text: str, pattern: Pattern) -> str:
    """Each block becomes a word, a value, a type or a symbol, by what stands before it."""
    result, done = "", 0
    for number, (start, end) in enumerate(pattern.blocks):
        result += text[done:start]
        if result.endswith(tuple("%@")) or result[-1:].isalnum() or result.count('"') % 2:
            result += f"_n{number}_"
        elif _BEFORE_A_TYPE.search(result) or result.endswith("<"):
            result += f"!_a{number}._"
        elif result.endswith("recipe("):
            result += f"@_a{number}_"
        else:
            is_typed = result.endswith(("Ptr(", "ar(")) and text[end : end + 1] == ")"
            result += f"%_a{number}_" + (" : !_a._" if is_typed else "")
        done = end
    return result + text[done:]


def _beginnings(ir: str) -> list[str]:
    """What may make a whole op of it."""
    if _ENDS_A_REGION.match(ir):
        return [f"{owner} {{\n" + ("" if ir[0] == "}" else "} ") for owner in _OWNERS]
    return [""] if _OP.search(ir) else []


def _as_printed(text: str) -> str:
    op = Document(text).sections[0].root.ops[0]
    model, dictionary = op.parsed.model, op.parsed.dictionary
    groups: list[list[tuple[int | str, Span]]] = []
    if isinstance(model, AccOp):
        groups += (
            [(step.index(one), span) for one, span in model.clauses if one in step]
            for step in model.spec.steps
        )
    if dictionary:
        groups.append([(name, value.entry_span) for name, value in dictionary.entries.items()])
    moves = [
        (place, op.text(span))
        for group in groups
        for (_, place), (_, span) in zip(group, sorted(group), strict=True)
        if place != span
    ]
    edits = [TextEdit(op.range(place), moved) for place, moved in moves]
    return _MODIFIERS.sub(r"<modifiers = [\1]>", apply_edits(Buffer(text), edits))


def _defines_after_use(text: str) -> bool:
    captures = read_pattern(text, 0, len(text)).captures
    first = {capture.name: capture for capture in reversed(captures)}
    return any(one.is_definition and not first[one.name].is_definition for one in captures)
