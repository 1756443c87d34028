"""LLVM's verifiers for recipes and for the ops that name them."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import entry_types
from acc_lsp.checks.rule import Findings, Related, Rule, Severity, acc_check, op_error
from acc_lsp.dialect import types
from acc_lsp.dialect.model import AccOp
from acc_lsp.syntax.tree import Op


def recipe_example(argument: str) -> str:
    return (
        "acc.private.recipe @p : memref<f32> init {\n"
        f"^bb0(%original: {argument}):\n"
        "  %copy = memref.alloca() : memref<f32>\n"
        "  acc.yield %copy : memref<f32>\n}\n"
    )


_USE: Final = (
    "%a = memref.alloc() : memref<f32>\n"
    "%d = acc.private varPtr(%a : memref<f32>) recipe(@p) -> memref<f32>\n"
)

REFERENCE: Final = Rule(
    "recipe-reference",
    Severity.ERROR,
    "A private, firstprivate or reduction op does not name a recipe of its kind.",
    "Only a mappable type, such as FIR's, can be privatized without one. A reduction never can.",
    bad=_USE,
    good=recipe_example("memref<f32>") + _USE,
)
REGION: Final = Rule(
    "recipe-region",
    Severity.ERROR,
    "A recipe's region is empty, or takes or yields the wrong type.",
    """`init` and `destroy` take a value of the recipe's type first. `copy` and `combiner` take two,
    and `combiner` yields one.""",
    bad=recipe_example("i32"),
    good=recipe_example("memref<f32>"),
)


@acc_check("private", "firstprivate", "reduction")
def recipe_exists(op: Op, model: AccOp, index: Index) -> Findings:
    kind, named = op.name.removeprefix("acc."), model.attributes.get("recipe")
    if kind != "reduction" and types.is_mappable(model.uses("var")[0].type or "!?") is not False:
        return
    if named is None:
        yield REFERENCE.at(op, model.name_span, op_error(op, f"recipe expected for {kind}"))
        return
    recipe = index.symbols.resolve(op, named.span)
    if recipe is None or not (recipe.name == f"{op.name}.recipe" or recipe.parsed.broken):
        text = op.text(named.span)
        message = f"expected symbol reference {text} to point to a {kind} declaration"
        related = (
            [Related(recipe, recipe.parsed.name_span, f"it is this '{recipe.name}'")]
            if recipe
            else []
        )
        yield REFERENCE.at(
            op, named.span, op_error(op, message), *related, cause=(REFERENCE, text, kind)
        )


@acc_check("private.recipe", "firstprivate.recipe", "reduction.recipe")
def regions_fit_type(op: Op, model: AccOp, index: Index) -> Findings:
    for number, clause in enumerate(model.spec.regions[: len(op.regions)]):
        for problem in _region_problems(op, model, number, index):
            yield REGION.at(op, model.place_of(clause.keyword), op_error(op, f"expects {problem}"))


def _region_problems(op: Op, model: AccOp, number: int, index: Index) -> Iterator[str]:
    name, wanted = model.spec.regions[number].keyword, model.attributes["type"].value
    is_reduction = op.name == "acc.reduction.recipe"
    region, found = op.regions[number], entry_types(op, number)
    if not region.ops:
        if name != "destroy":
            yield f"non-empty {name} region"
        return
    if found is None or (name == "destroy" and is_reduction):
        return
    needed, compared = {"copy": (2, 1), "combiner": (2, 2)}.get(name, (1, 1))
    if len(found) < needed or any(
        index.aliases.differ(type_, wanted) for type_ in found[:compared]
    ):
        purpose = "reduction" if is_reduction else "privatization"
        arguments = {"copy": "with two arguments", "combiner": "with the first two arguments"}
        yield f"{name} region {arguments.get(name, 'first argument')} of the {purpose} type"
    elif name == "combiner":
        yielded = [
            inner.parsed.uses
            for inner in region.ops
            if inner.name == "acc.yield" and inner.parsed.model
        ]
        if any(len(uses) != 1 or index.aliases.differ(uses[0].type, wanted) for uses in yielded):
            yield "combiner region to yield a value of the reduction type"
