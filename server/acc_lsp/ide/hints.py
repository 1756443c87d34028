"""Inlay hints, for what holds at an op's head but is not written there."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.levels import MODE_CLAUSES, in_force, level_name, loop_levels, named_devices
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import AccOp
from acc_lsp.ide.markdown import shortened
from acc_lsp.syntax.tree import Op
from acc_lsp.text.positions import Position, Range

_TYPE_LENGTH: Final = 40


class Hint(NamedTuple):
    position: Position
    label: str
    is_type: bool


def loop_schedule(loop: Op, model: AccOp, device: str) -> tuple[list[str], list[str]]:
    """In a directive's words: its levels, and the clauses that custom form puts below the body."""
    levels = list(map(level_name, loop_levels(loop, model, device)))
    modes = [mode.rstrip("_") for mode in in_force(model, MODE_CLAUSES, device)]
    counts = in_force(model, ("collapse",), device).get("collapse", [])
    return levels, modes + [f"collapse({one.value.value})" for one in counts if one.value]


def hints(document: Document, extent: Range, device: str) -> Iterator[Hint | None]:
    """None is no hint, only a chance to pause."""
    first, last = extent.start.line, extent.end.line
    for section in document.sections_between(first, last):
        for op in section.root.ops_between(first, last):
            traits, hint = op.parsed.traits, None
            model = section.index.model(op) if traits & (t.LOOP | t.DATA_ENTRY) else None
            if model:
                hint = _loop_hint(op, model, device) if traits & t.LOOP else _type_hint(op, model)
            yield hint if hint and extent.start <= hint.position <= extent.end else None


def _loop_hint(loop: Op, model: AccOp, device: str) -> Hint | None:
    levels, below = loop_schedule(loop, model, device)
    is_plain = len(named_devices(model)) == 1 and all(map(model.written, levels))
    words = below if is_plain else levels + below
    return Hint(loop.range(model.name_span).end, " ".join(words), False) if words else None


def _type_hint(op: Op, model: AccOp) -> Hint | None:
    variable, implied = model.written("varPtr"), model.var_type
    if not variable or not implied or model.attributes["varType"].value:
        return None
    if implied == model.uses("var")[0].type:
        return None
    return Hint(op.range(variable).end, f"varType({shortened(implied, _TYPE_LENGTH)})", True)
