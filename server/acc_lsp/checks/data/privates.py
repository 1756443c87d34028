"""A variable that one construct privatizes twice."""

from collections.abc import Hashable
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import constant_of
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.checks.data.recipes import recipe_example
from acc_lsp.checks.examples import construct
from acc_lsp.checks.rule import Findings, Fix, Related, Rule, Severity, acc_check
from acc_lsp.checks.wording import say_the_same
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.schema import Clause
from acc_lsp.dialect.tables.acc.clauses import FIRSTPRIVATE, PRIVATE, REDUCTION
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op


def _example(second: str) -> str:
    private = "acc.private varPtr({} : memref<f32>) recipe(@p) -> memref<f32>\n"
    return (
        recipe_example("memref<f32>")
        + "".join(f"{name} = memref.alloc() : memref<f32>\n" for name in ("%a", "%b"))
        + f"%p = {private.format('%a')}%q = {private.format(second)}"
        + construct("serial private(%p, %q : memref<f32>, memref<f32>)")
    )


TWICE: Final = Rule(
    "privatized-twice",
    Severity.WARNING,
    "One construct names a variable twice among `private`, `firstprivate` and `reduction`.",
    "It then has two copies, and it is not defined which the region uses. Sections may differ.",
    bad=_example("%a"),
    good=_example("%b"),
)


class _Private(NamedTuple):
    clause: Clause
    use: Use
    entry: Op
    model: AccOp


def _section(private: _Private, index: Index) -> tuple[Hashable, ...]:
    """Equal for bounds that are surely the same, and empty for the whole variable."""
    section: list[Hashable] = []
    for use in private.model.uses("bounds"):
        value = resolve(private.entry, use)
        bounds = index.model(value.op) if value and value.op.name == "acc.bounds" else None
        if value is None or bounds is None:
            section.append(value or use)
            continue
        for name in ("lowerbound", "upperbound", "extent"):
            for limit in bounds.uses(name):
                constant = constant_of(value.op, limit, index)
                section.append((name, resolve(value.op, limit) if constant is None else constant))
    return tuple(section)


@acc_check("parallel", "serial", "kernels", "loop", only_warns=True)
def variables_are_privatized_once(op: Op, model: AccOp, index: Index) -> Findings:
    operands = [
        (clause, use)
        for clause in (PRIVATE, FIRSTPRIVATE, REDUCTION)
        for use in model.uses(clause.operands)
    ]
    if len(operands) < 2:
        return
    seen: dict[Value, dict[tuple[Hashable, ...], _Private]] = {}
    given: set[tuple[str, Value]] = set()
    for clause, use in sorted(operands, key=lambda operand: operand[1].span):
        value = resolve(op, use)
        fits = value and value.op.name == f"acc.{clause.keyword}"
        entry = index.model(value.op) if value and fits else None
        variable = resolve(value.op, entry.uses("var")[0]) if value and entry else None
        if not (value and entry and variable):
            continue
        private = _Private(clause, use, value.op, entry)
        section, sections = _section(private, index), seen.setdefault(variable, {})
        overlapping = sections.get(section) or sections.get(())
        first = overlapping if section else next(iter(sections.values()), None)
        is_known = (clause.keyword, value) in given
        given.add((clause.keyword, value))
        sections.setdefault(section, private)
        # One operand given twice is an error, except on `acc.kernels`, where LLVM does not look.
        if first and not (is_known and op.name != "acc.kernels"):
            name = private.entry.text(entry.uses("var")[0].span)
            yield TWICE.at(
                op,
                use.span,
                f"`{name}` is already in this construct's `{first.clause.keyword}` clause",
                Related(op, first.use.span, "first privatized here"),
                fixes=_merging(op, model, first, private),
            )


def _merging(op: Op, model: AccOp, kept: _Private, dropped: _Private) -> list[Fix]:
    if kept.use.type != dropped.use.type:
        return []
    name = op.text(kept.use.span)
    number = model.uses(dropped.clause.operands).index(dropped.use)

    def change(builder: Builder) -> None:
        node = builder.edit(op)
        old = node.operands[dropped.clause.operands].pop(number)
        if dropped.entry is not kept.entry:
            builder.substitute(node.descendants(), {old: builder.node(kept.entry).result})
            if not builder.users(old):
                builder.erase(dropped.entry)

    edits = rewriting(change)
    is_same = say_the_same(kept.entry, dropped.entry)
    return [Fix(f"Use only `{name}`", edits, is_only_answer=is_same)]
