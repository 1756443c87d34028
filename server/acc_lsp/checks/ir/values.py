"""MLIR's rules for values. These run on every op, so the way to "all is well" is kept short."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import enclosing
from acc_lsp.analysis.values import argument_region, implied_definition
from acc_lsp.checks.ir.reading import SYNTAX
from acc_lsp.checks.rule import Finding, Findings, Phase, Related, Rule, Severity, op_error
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import op_model
from acc_lsp.syntax.parsed import Definition, Use
from acc_lsp.syntax.tree import Op, Region

_Table = dict[str, tuple[Op, Definition]]

UNDEFINED: Final = Rule(
    "undefined-value",
    Severity.ERROR,
    "A value is used but not defined.",
    "A value is visible only in the region that defines it. Only its first use is reported.",
    bad="acc.init if(%ready)\n",
    good="%ready = arith.constant true\nacc.init if(%ready)\n",
    phase=Phase.END_OF_PARSING,
    blocks_passes=True,
)
REDEFINED: Final = Rule(
    "redefined-value",
    Severity.ERROR,
    "A value's name is already taken.",
    "A name cannot be defined again while it is visible, not even in a nested region.",
    bad="%n = arith.constant 1 : i32\n%n = arith.constant 2 : i32\n",
    good="%n = arith.constant 1 : i32\n%m = arith.constant 2 : i32\n",
    phase=Phase.PARSING,
    blocks_passes=True,
)
TYPE_MISMATCH: Final = Rule(
    "value-type-mismatch",
    Severity.ERROR,
    "A use gives a value another type than its definition does.",
    "This is checked wherever both types are known.",
    bad="%n = arith.constant 1 : i32\nacc.init device_num(%n : i64)\n",
    good="%n = arith.constant 1 : i32\nacc.init device_num(%n : i32)\n",
    supersedes=("atomic", "type-constraint", "op-rule"),
    phase=Phase.PARSING,
)
NOT_DOMINATED: Final = Rule(
    "use-before-definition",
    Severity.ERROR,
    "A value is used where its definition may not have run.",
    "Inside a function or an acc region, every path to a use must pass the definition.",
    bad="""
        func.func @f() {
          acc.init if(%ready)
          %ready = arith.constant true
          return
        }
        """,
    good="""
        func.func @f() {
          %ready = arith.constant true
          acc.init if(%ready)
          return
        }
        """,
    phase=Phase.DOMINANCE,
)
ISOLATED: Final = Rule(
    "isolated-region",
    Severity.ERROR,
    "A value is used inside an op that cannot see values from outside.",
    "Functions, modules, recipes and `acc.compute_region` get outer values only as arguments.",
    bad="""
        %ready = arith.constant true
        func.func @f() {
          acc.init if(%ready)
          return
        }
        """,
    good="""
        func.func @f(%ready: i1) {
          acc.init if(%ready)
          return
        }
        """,
    phase=Phase.DOMINANCE,
)


def value_findings(ops: list[Op], index: Index) -> dict[Op, list[Finding]]:
    """Has only the ops that draw findings."""
    by_op: dict[Op, list[Finding]] = {}

    def report(op: Op, check: Callable[..., Findings], *arguments: object) -> None:
        index.watchers.reader = op
        if found := list(check(op, *arguments)):
            by_op.setdefault(op, []).extend(found)

    labels, scopes = index.labels, dict[Region, _Scope]()
    home: Region | None = None
    for op in ops:
        parsed, names = op.parsed, op.names
        if op.region is not home:
            home = op.region
            outer_tables, levels = scopes.get(home) or _scope_of(home, scopes)
            values, has_blocks = home.values, home in labels
        for use in parsed.uses:
            entry = values.get(names[use.hole])
            if entry is not None:
                definer, definition = entry
                if definer.region is home and (has_blocks or definer.offset >= op.offset):
                    report(op, _undominated, use, definer, definition, op, index)
            else:
                for outer_values, anchor, is_isolated in levels:  # noqa: B007
                    if entry := outer_values.get(names[use.hole]):
                        break
                else:
                    report(op, _undefined, use)
                    continue
                definer, definition = entry
                if is_isolated:
                    report(op, _from_outside, use, definer, definition)
                elif definer.region is anchor.region and (
                    definer.offset >= anchor.offset or anchor.region in labels
                ):
                    report(op, _undominated, use, definer, definition, anchor, index)
            types, number = definition.types, use.index
            if number >= definition.count or (
                number < len(types) and use.type is not types[number] and use.type is not None
            ):
                report(op, _mistyped, use, definer, definition, index)
        for result in parsed.results:
            name = names[result.hole]
            definer, definition = values[name]
            is_suspect = definer is not op or definition is not result or not name
            for table in outer_tables:
                if name in table:
                    is_suspect = True
            if is_suspect:
                report(op, _redefined, result, home)
        if parsed.arguments and (inner := argument_region(op)):
            around = (scopes.get(inner) or _scope_of(inner, scopes)).tables
            for argument in parsed.arguments:
                name = names[argument.hole]
                is_suspect = not name or inner.values.get(name) != (op, argument)
                if is_suspect or (around and any(name in table for table in around)):
                    report(op, _redefined, argument, inner)
    return by_op


class _Scope(NamedTuple):
    """The regions around one that define any value, innermost first."""

    tables: list[_Table]
    levels: list[tuple[_Table, Op, bool]]
    """Each with its op that leads to that one, and whether an isolated op is on the way."""


def _scope_of(region: Region, known: dict[Region, _Scope]) -> _Scope:
    scope, owner = _Scope([], []), region.owner
    if owner is not None:
        tables, levels = known.get(owner.region) or _scope_of(owner.region, known)
        is_isolated = bool(owner.parsed.traits & t.ISOLATED)
        if is_isolated:
            levels = [(table, anchor, True) for table, anchor, _ in levels]
        if table := owner.region.values:
            tables, levels = [table, *tables], [(table, owner, is_isolated), *levels]
        scope = _Scope(tables, levels)
    known[region] = scope
    return scope


def _undefined(op: Op, use: Use) -> Iterator[Finding]:
    name = op.names[use.hole]
    is_garbled = any(owner.parsed.broken and name in owner.names for owner in op.ancestors())
    if not (use.maybe_definition or is_garbled or implied_definition(op, name)):
        message, detail = "use of undeclared SSA value name", f" '%{name}'"
        scope = enclosing(op, t.ISOLATED)
        # An edit to an op's own text replaces it, but keeps its regions.
        yield UNDEFINED.at(
            op, use.span, message, cause=(scope and scope.regions[:1], name), detail=detail
        )


def _defined_here(definer: Op, definition: Definition) -> Related:
    return Related(definer, definition.span, "defined here")


def _mistyped(op: Op, use: Use, definer: Op, definition: Definition, index: Index) -> list[Finding]:
    if use.index >= definition.count and not (use.maybe_definition or definer.parsed.broken):
        message, detail = (
            "reference to invalid result number",
            f": there are only {definition.count}",
        )
        return [
            UNDEFINED.at(op, use.span, message, _defined_here(definer, definition), detail=detail)
        ]
    if use.index >= len(definition.types):
        return []
    defined = definition.types[use.index]
    if not index.aliases.differ(use.type, defined):
        return []
    message = (
        f"use of value '%{op.names[use.hole]}' expects different type than prior uses: "
        f"'{use.type}' vs '{defined}'"
    )
    cause = (definer, definition.hole, use.type)
    note = Related(definer, definition.span, "prior use here", is_llvms=True)
    return [TYPE_MISMATCH.at(op, use.span, message, note, cause=cause)]


def _from_outside(op: Op, use: Use, definer: Op, definition: Definition) -> Iterator[Finding]:
    name, scope = op.names[use.hole], enclosing(op, t.ISOLATED)
    if scope and not use.maybe_definition and not implied_definition(op, name):
        yield ISOLATED.at(
            op,
            use.span,
            op_error(op, "using value defined outside the region"),
            Related(
                scope, scope.parsed.name_span, "required by region isolation constraints", True
            ),
            _defined_here(definer, definition),
            cause=(scope, name),
        )


def _undominated(
    op: Op, use: Use, definer: Op, definition: Definition, anchor: Op, index: Index
) -> list[Finding]:
    region = anchor.region
    is_earlier = (definer.offset, definer.column) < (anchor.offset, anchor.column)
    if region in index.labels:
        blocks = index.blocks(region)
        defining = blocks.number(definer)
        if is_earlier and (defining == 0 or defining == blocks.number(anchor)):
            return []
        using = blocks.number(anchor)
        if not blocks.is_reachable(using):
            return []
        if defining != using:
            is_earlier = blocks.dominates(defining, using)
    is_ordered = region.owner is not None and region.owner.parsed.traits & t.ORDERED
    if is_earlier or not is_ordered or use.maybe_definition or definer.parsed.broken:
        return []
    if implied_definition(op, op.names[use.hole]):
        return []
    model = op_model(op.parsed)
    operands = model.all_uses if model and use in model.all_uses else op.parsed.uses
    message = f"operand #{operands.index(use)} does not dominate this use"
    related = Related(
        definer,
        definition.span,
        f"operand defined here ({_whereabouts(op, definer, definition, index)})",
        True,
    )
    return [NOT_DOMINATED.at(op, use.span, message, related, cause=(definer, definition.hole))]


def _whereabouts(user: Op, definer: Op, definition: Definition, index: Index) -> str:
    """How LLVM's note says where a definition is."""
    region = definer.region if definition.is_result else argument_region(definer) or definer.region
    block = index.blocks(region).number(definer) if region is definer.region else 0
    what = "op" if definition.is_result else f"block #{block}"
    if region is not user.region:
        return f"{what} in a parent region"
    is_beside = definition.is_result and index.blocks(region).number(user) == block
    return f"{what} in the same {'block' if is_beside else 'region'}"


def _redefined(op: Op, definition: Definition, region: Region) -> Iterator[Finding]:
    name = op.names[definition.hole]
    if op.parsed.broken:
        return
    if not name:
        yield SYNTAX.at(op, definition.span, "invalid SSA name")
        return
    earlier = region.values[name]
    if earlier == (op, definition):
        outer = _visible_from_outside(region, name)
        if outer is None:
            return
        earlier = outer
    related = Related(earlier[0], earlier[1].span, "previously defined here", is_llvms=True)
    yield REDEFINED.at(op, definition.span, f"redefinition of SSA value '%{name}'", related)


def _visible_from_outside(region: Region, name: str) -> tuple[Op, Definition] | None:
    """A definition that comes before the region. Syntax that we do not know may hide it."""
    while (owner := region.owner) and (owner.parsed.generic or owner.parsed.traits & t.KNOWN):
        region = owner.region
        entry = region.values.get(name)
        if entry and not entry[0].parsed.broken:
            definer = entry[0]
            if definer.region is not region or definer.start < owner.start:
                return entry
    return None
