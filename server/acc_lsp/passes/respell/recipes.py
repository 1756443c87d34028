"""Moves the recipes that a clause named before LLVM 22 to the data entry ops."""

import re

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import resolve
from acc_lsp.dialect import types
from acc_lsp.passes.respell.older import OlderSyntax, Recipe
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.mappings import Mapping, create_entry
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
        if model is None:
            return False
        named = model.attributes.get("recipe")
        if named and entry.text(named.span) != op.text(recipe.symbol):
            return False
    return True


def move_recipes(op: Op, clause: OlderSyntax, index: Index, buffer: Buffer) -> list[TextEdit]:
    builder, values = Builder.following(index, buffer), list[str]()
    at = builder.before(op)
    for recipe in clause.recipes:
        use = next(use for use in op.parsed.uses if use.span == recipe.value)
        value, named = builder.used(op, use), {"recipe": op.text(recipe.symbol)}
        if entry := _entry_op(op, clause, recipe):
            builder.edit(entry).attributes.update(named)
        else:
            value.type = value.type or op.text(recipe.type)
            # The line keeps it apart from the names that other fixes choose at the same time.
            stem = re.sub(r"\W", "_", f"{clause.keyword}_{str(value)[1:]}_{op.line + 1}")
            mapping = Mapping(value, f"acc_{clause.keyword}", named)
            value = create_entry(at, f"acc.{clause.keyword}", mapping, stem).result
        values.append(str(value))
    types_ = ", ".join(op.text(recipe.type) for recipe in clause.recipes)
    builder.retarget(op, clause.span, f"{clause.keyword}({', '.join(values)} : {types_})")
    return builder.commit()
