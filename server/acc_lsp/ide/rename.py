"""Renames a value, block, symbol or alias, or says why not."""

import re
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import mentions
from acc_lsp.ide.names import Mention, NameKind, mention_at
from acc_lsp.ide.occurrences import occurrences, value_scope
from acc_lsp.ide.places import Place
from acc_lsp.rewrite.symbols import quoted, reference
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.tokens import is_string
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, TextEdit

_LOCAL_NAME: Final = (
    r"[0-9]+|[A-Za-z_$.-][\w$.-]*",
    "digits only, or letters, digits and `_$.-` with no digit first",
)
_VALID: Final = {
    NameKind.VALUE: _LOCAL_NAME,
    NameKind.BLOCK: _LOCAL_NAME,
    NameKind.ALIAS: (r"[A-Za-z_][\w$]*", "letters, digits and `_$`, with a letter or `_` first"),
    NameKind.SYMBOL: (r".+", "at least one character, on one line"),
}


class RenameError(Exception):
    """Its text is for the user."""


def renamable_at(document: Document, position: Position) -> Mention | None:
    mention = mention_at(document, position)
    if mention and mention.definition is None:
        raise RenameError(f"this {mention.kind.value} is not defined here, so it cannot be renamed")
    return mention


def rename(document: Document, position: Position, typed: str) -> list[TextEdit]:
    """The new name may be typed with or without its sigil."""
    wanted = renamable_at(document, position)
    if wanted is None or wanted.definition is None:
        raise RenameError("only a value, block, symbol or alias can be renamed")
    index, (op, span) = document.section_at(position.line).index, wanted.definition
    sigil = "@" if wanted.kind is NameKind.SYMBOL else op.text(span)[0]
    name = typed.strip().removeprefix(sigil)
    name = unquote(name) if sigil == "@" and is_string(name) else name
    pattern, explanation = _VALID[wanted.kind]
    if not re.fullmatch(pattern, name, re.ASCII):
        raise RenameError(f"the name of this {wanted.kind.value} must be {explanation}")
    if name == wanted.name:
        return []
    rival = _rival(wanted.definition, sigil, name, index)
    if rival:
        raise RenameError(f"{sigil}{name} is already taken, on line {rival.line + 1}")
    places = (mention.place for mention in filter(None, occurrences(wanted, index)))
    return [TextEdit(place.range, _spelled(place, name)) for place in places]


def _spelled(place: Place, name: str) -> str:
    first = place.op.parsed.template.text[place.span.start]
    if first == '"':
        return quoted(name)
    return reference(name) if first == "@" else first + name


def _rival(definition: Place, sigil: str, name: str, index: Index) -> Op | None:
    """What already has the name, somewhere that the renamed thing is visible."""
    region = definition.op.region
    if sigil == "@":
        return index.symbols.in_table(region, name)
    if sigil == "^":
        return index.blocks(region).by_name.get(sigil + name)
    if sigil != "%":
        return index.aliases.named(sigil + name)
    inside = [op for scope in value_scope(definition) for op in mentions(scope, {name}, [])]
    around = [definition.op, *definition.op.ancestors()]
    outer = [op.region.values[name][0] for op in around if name in op.region.values]
    return next(iter(outer + [op for op in around + inside if _may_define(op, name)]), None)


def _may_define(op: Op, name: str) -> bool:
    parsed = op.parsed
    holes = [one.hole for one in parsed.results + parsed.arguments]
    holes += [use.hole for use in parsed.uses if use.maybe_definition and op.regions]
    return any(op.names[hole] == name for hole in holes)
