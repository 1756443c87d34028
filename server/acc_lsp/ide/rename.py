"""Renames a value, block, symbol or alias, or says why not."""

import re
from typing import Final

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import mentions
from acc_lsp.ide.names import Mention, NameKind, mention_at
from acc_lsp.ide.occurrences import occurrences, value_scope
from acc_lsp.ide.places import Place
from acc_lsp.ide.symbol_uses import ops_naming, symbol_uses
from acc_lsp.rewrite.symbols import quoted, reference
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.parsed import Span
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
    if captured := _captured(wanted, sigil, name, index):
        line = captured.line + 1
        raise RenameError(f"line {line} already names {sigil}{name}, and would then mean this one")
    places = [mention.place for mention in filter(None, occurrences(wanted, index))]
    if sigil == "@":
        _require_one_meaning(places, op, name, index)
    edits = [TextEdit(place.range, _spelled(place, name) + _gap(place, name)) for place in places]
    if sigil == "@" and document.script:
        from acc_lsp.ide.lit.symbols import renamed_in_patterns

        edits += renamed_in_patterns(document, position.line, wanted.name, name, edits)
    return edits


def _captured(wanted: Mention, sigil: str, name: str, index: Index) -> Op | None:
    """An op that has the new name already, and would come to mean the renamed thing by it."""
    definition = wanted.definition or wanted.place
    if sigil == "@":
        for op in ops_naming(name, index):
            for span, target in symbol_uses(op, index, {name: wanted.name}):
                if target is definition.op and op.string(span) == name:
                    return op
        return None
    if sigil == "%":
        near = (op for scope in value_scope(definition) for op in mentions(scope, {name}, []))
        found = (op for op in near if any(op.names[use.hole] == name for use in op.parsed.uses))
    elif sigil == "^":
        ops = definition.op.region.ops
        found = (op for op in ops if sigil + name in map(op.text, op.parsed.successors))
    else:
        found = (op for op in index.root.walk() if sigil + name in map(op.text, op.parsed.aliases))
    return next(found, None)


def _require_one_meaning(places: list[Place], definer: Op, name: str, index: Index) -> None:
    """No mention may also stand for another symbol, now or under the new name."""
    spans_by_op: dict[Op, set[Span]] = {}
    for op, span in places:
        spans_by_op.setdefault(op, set()).add(span)
    for op, spans in spans_by_op.items():
        for instead in ({}, {definer.symbol or "": name}):
            for span, other in symbol_uses(op, index, instead):
                if other and other is not definer and span in spans:
                    verb = "would then mean" if instead else "also means"
                    where = f"line {op.line + 1} {verb} the symbol on line {other.line + 1}"
                    raise RenameError(f"the name on {where}")


def _spelled(place: Place, name: str) -> str:
    first = place.op.parsed.template.text[place.span.start]
    if first == '"':
        return quoted(name)
    return reference(name) if first == "@" else first + name


def _gap(place: Place, name: str) -> str:
    """`%0-1` is a difference, but `%i-1` is one name."""
    template = place.op.parsed.template.text
    is_local = template[place.span.start] in "%^"
    runs_on = re.match(r"[\w$.-]", template[place.span.end : place.span.end + 1])
    return " " if is_local and runs_on and not name.isdigit() else ""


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
