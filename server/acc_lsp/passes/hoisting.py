"""Moves the ops that take a global's address out of compute constructs."""

from typing import Final

from acc_lsp.analysis.regions import entry_label
from acc_lsp.dialect.model import AccOp
from acc_lsp.passes.base import PassError, Unit, body_around, readable_model
from acc_lsp.rewrite import parts
from acc_lsp.rewrite.draft import Draft
from acc_lsp.rewrite.generic import Operand, add_operands
from acc_lsp.rewrite.layout import edited_slice, insert_above, insert_at
from acc_lsp.rewrite.names import Moves, Names
from acc_lsp.syntax.tree import Op, Region, in_text_order
from acc_lsp.text.positions import TextEdit, insertion

COMPUTE_REGION: Final = "acc.compute_region"


def hoist(unit: Unit, targets: dict[Op, Op], draft: Draft) -> None:
    """`targets` has, for each op, the construct before which it is to stand."""
    by_body: dict[Region, Moves] = {}
    for address in in_text_order(targets):
        moves = by_body.setdefault(body_around(address, unit.index), Moves())
        moves.hoisted.setdefault(targets[address], []).append(address)
    for body, moves in by_body.items():
        names = Names(body, moves)
        for op in body.walk():
            if op not in targets:
                draft.add(*names.edits(op))
        for construct, addresses in moves.hoisted.items():
            _move(unit, construct, addresses, names, draft)


def _move(unit: Unit, construct: Op, addresses: list[Op], names: Names, draft: Draft) -> None:
    lines: list[str] = []
    captures: list[tuple[str, Operand]] = []
    for address in addresses:
        renames = names.edits(address)
        # An isolated region gets the address as an argument, under its old name.
        for result in address.parsed.results if construct.name == COMPUTE_REGION else ():
            if not result.types:
                raise PassError(f"the type on line {address.line + 1} cannot be read")
            inner = names.defined(address, result)
            outer = names.fresh.like(inner)
            renames = [TextEdit(address.range(result.span), outer)]
            captures.append((inner, (outer, parts.written_type(address, result.types[0]))))
        lines.append(edited_slice(unit.buffer, address.extent, renames))
        draft.delete(address.extent)
    draft.add(insert_above(unit.buffer, construct, lines))
    if captures:
        capture = _generic_captures if construct.parsed.generic else _custom_captures
        draft.add(*capture(construct, readable_model(construct, unit.index), captures))


def _custom_captures(op: Op, model: AccOp, captures: list[tuple[str, Operand]]) -> list[TextEdit]:
    pairs = ", ".join(f"{inner} = {outer}" for inner, (outer, _) in captures)
    types = ", ".join(type_ for _, (_, type_) in captures)
    written, uses = model.written("ins"), model.uses("inputArgs")
    if written is None:
        before = filter(None, (op.parsed.name_span, *map(model.written, ("stream", "launch"))))
        return [insert_at(op, max(span.end for span in before), f" ins({pairs}) : ({types})")]
    text = op.parsed.template.text
    if not uses:
        return [TextEdit(op.range(written), f"ins({pairs}) : ({types})")]
    edits = [insert_at(op, uses[-1].span.end, f", {pairs}")]
    if text[written.end - 1] == ")":
        return [*edits, insert_at(op, written.end - 1, f", {types}")]
    colon = text.index(":", uses[-1].span.end, written.end)
    return [*edits, insert_at(op, colon + 1, " ("), insert_at(op, written.end, f", {types})")]


def _generic_captures(op: Op, model: AccOp, captures: list[tuple[str, Operand]]) -> list[TextEdit]:
    edits = add_operands(op, model, {"inputArgs": [operand for _, operand in captures]})
    arguments = ", ".join(f"{inner}: {type_}" for inner, (_, type_) in captures)
    label = entry_label(op)
    if label is None:
        return [*edits, insertion(parts.head(op).end, f" ^bb0({arguments}):")]
    closing = label.parsed.template.text.rfind(")")
    if closing < 0:
        return [*edits, insert_at(label, label.parsed.name_span.end, f"({arguments})")]
    return [*edits, insert_at(label, closing, ", " * bool(label.parsed.arguments) + arguments)]
