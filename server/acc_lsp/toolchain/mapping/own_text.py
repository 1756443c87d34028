"""An op's own text after a pass: the user's if it can stay, and otherwise the build's."""

import re

from acc_lsp.syntax.parsed import LABEL
from acc_lsp.toolchain.locations import OF_THE_INPUT, UNKNOWN, without_locations
from acc_lsp.toolchain.mapping.naming import has_written_results
from acc_lsp.toolchain.mapping.pairing import spelt
from acc_lsp.toolchain.mapping.printed import Printed, PrintedBody, Value
from acc_lsp.toolchain.mapping.splicing import Aliases, spliced
from acc_lsp.toolchain.mapping.written import NAME


def _mention(value: Value) -> str:
    name, number = value.spelling or (value.printed, value.number)
    return f"{name.text}#{number}" if name.count > 1 else name.text


def _replacements(node: Printed, before: Printed) -> dict[tuple[str, int] | None, Value] | None:
    """What each written name now stands for. None if one has become two."""
    found: dict[tuple[str, int] | None, Value] = {}
    for old, new in zip(before.mentions, node.mentions, strict=True):
        earlier = found.setdefault(spelt(old.value), new.value)
        if earlier is not new.value and new.value not in node.arguments:
            return None
    return None if None in found else found


def is_implicit(node: Printed) -> bool:
    """A terminator that the user left to the parser."""
    owner = node.parent.owner
    if node.written or node.mentions or not (owner and owner.before):
        return False
    implied = (body.nodes[-1] for body in owner.before.bodies if body.nodes)
    return any(one.written is None and one.shape == node.shape for one in implied)


def _is_empty(body: PrintedBody) -> bool:
    return all(map(is_implicit, body.nodes))


def can_keep_text(node: Printed) -> bool:
    before = node.before
    if before is None or node.shape != before.shape or len(node.mentions) != len(before.mentions):
        return False
    has_room = all(body.written or _is_empty(body) for body in node.bodies)
    return has_room and _replacements(node, before) is not None


def kept_pieces(node: Printed) -> list[str]:
    if node.written is None or node.before is None:
        return []
    replacements = _replacements(node, node.before) or {}
    if all(old == spelt(new) for old, new in replacements.items()):
        return node.written.pieces

    def replaced(found: re.Match[str]) -> str:
        old = found[1], int(found[2] or 0)
        new = replacements.get(old)
        return _mention(new) if new and spelt(new) != old else found[0]

    return [NAME.sub(replaced, piece) for piece in node.written.pieces]


def printed_pieces(node: Printed) -> list[str]:
    parts: list[list[str]] = [[] for _ in node.text.pieces]
    done = [0] * len(parts)
    for piece, start, end, value in node.mentions:
        parts[piece] += node.text.pieces[piece][done[piece] : start], _mention(value)
        done[piece] = end
    rests = [piece[start:] for piece, start in zip(node.text.pieces, done, strict=True)]
    pieces = ["".join([*own, rest]) for own, rest in zip(parts, rests, strict=True)]
    return [without_locations(piece, (OF_THE_INPUT,)) for piece in pieces]


def spliced_pieces(node: Printed, aliases: Aliases) -> list[str] | None:
    """For an op that the pass has changed, if the user's text says what LLVM's did."""
    written, before = node.written, node.before
    if not (written and before and node.name == before.name) or node.keeps_text:
        return None
    if not len(written.pieces) == len(before.text.pieces) == len(node.text.pieces):
        return None
    old = printed_pieces(before)
    if old == written.pieces:
        return None  # Then LLVM's new text loses nothing.
    triples = zip(written.pieces, old, printed_pieces(node), strict=True)
    pieces = [piece for triple in triples if (piece := spliced(*triple, aliases))]
    return pieces if len(pieces) == len(old) else None


def head_of(node: Printed) -> str:
    """Its results and the `=`."""
    if node.name == LABEL or not node.results:
        return ""
    names = list(dict.fromkeys(value.spelling[0] for value in node.results if value.spelling))
    if node.written and has_written_results(node):
        texts = (name.text for name in names)
        return NAME.sub(lambda found: next(texts) if found[1] else found[0], node.written.head)
    groups = [f"{name.text}:{name.count}" if name.count > 1 else name.text for name in names]
    return f"{', '.join(groups)} = "


def location_of(node: Printed, as_written: dict[str, str]) -> str:
    """`as_written` has the user's text, often an alias, for each location before the pass."""
    written, location = node.written, node.text.location
    if written and node.before and location == node.before.text.location:
        return written.location
    is_as_good_as_none = written and not written.location and location.strip() == UNKNOWN
    if is_as_good_as_none or OF_THE_INPUT in location:
        return ""
    return as_written.get(location, location)
