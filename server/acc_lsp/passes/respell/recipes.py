"""Moves the recipes that a clause named before LLVM 22 to the data entry ops."""

import re

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import resolve
from acc_lsp.dialect import types
from acc_lsp.passes.respell.moves import end_of_step
from acc_lsp.passes.respell.older import OlderSyntax, Recipe
from acc_lsp.rewrite.layout import insert_before, replace
from acc_lsp.syntax.parsed import Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit


def _entry_op(op: Op, clause: OlderSyntax, recipe: Recipe) -> Op | None:
    """The op of the clause's kind that defines the value. Only 22 insists on one."""
    use = next((use for use in op.parsed.uses if use.span == recipe.value), None)
    value = resolve(op, use) if use else None
    producer = value.producer if value else None
    return producer if producer and producer.name == f"acc.{clause.keyword}" else None


def can_move_recipes(op: Op, clause: OlderSyntax, index: Index) -> bool:
    for recipe in clause.recipes:
        entry = _entry_op(op, clause, recipe)
        if entry is None:
            # A new entry op needs a variable whose type implies its `varType`.
            if types.element(index.aliases.expand_type(op.text(recipe.type))) is None:
                return False
            continue
        model = index.any_model(entry)
        if model is None or entry.parsed.generic:
            return False
        named = model.attributes.get("recipe")
        if named and entry.text(named.span) != op.text(recipe.symbol):
            return False
    return True


def move_recipes(op: Op, clause: OlderSyntax, index: Index, buffer: Buffer) -> list[TextEdit]:
    edits: dict[Op, TextEdit] = {}
    values: list[str] = []
    new_ops: list[str] = []
    for recipe in clause.recipes:
        value, type_ = op.text(recipe.value), op.text(recipe.type)
        named = f"recipe({op.text(recipe.symbol)})"
        if entry := _entry_op(op, clause, recipe):
            edits |= _name_recipe(entry, named, index)
        else:
            variable, value = value, _new_name(op, clause.keyword, value, values)
            new_ops.append(
                f"{value} = acc.{clause.keyword} varPtr({variable} : {type_}) {named} -> {type_}"
            )
        values.append(value)
    types_ = ", ".join(op.text(recipe.type) for recipe in clause.recipes)
    upgraded = replace(op, clause.span, f"{clause.keyword}({', '.join(values)} : {types_})")
    return [*edits.values(), *([insert_before(buffer, op, new_ops)] if new_ops else []), upgraded]


def _name_recipe(entry: Op, named: str, index: Index) -> dict[Op, TextEdit]:
    model = index.any_model(entry)
    clause = model and model.spec.clause("recipe")
    if not model or not clause or "recipe" in model.attributes:
        return {}
    # Replacing a character makes two fixes for one entry op overlap, so only one is applied.
    end = end_of_step(model, clause)
    last = Span(end - 1, end)
    return {entry: replace(entry, last, f"{entry.text(last)} {named}")}


def _new_name(op: Op, kind: str, variable: str, taken: list[str]) -> str:
    """The line keeps it apart from the names that fixes of other ops choose at the same time."""
    name = re.sub(r"\W", "_", f"{kind}_{variable[1:]}_{op.line + 1}")
    regions = [owner.region for owner in (op, *op.ancestors())]
    while f"%{name}" in taken or any(name in region.values for region in regions):
        name += "_"
    return f"%{name}"
