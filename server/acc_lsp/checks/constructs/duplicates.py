"""A clause that is given twice for one device type."""

from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import LEVEL_CLAUSES, LEVELS_OR_SEQ, routine_level
from acc_lsp.checks.constructs.clause_fixes import removal_of
from acc_lsp.checks.constructs.clauses import CHECKED_DEVICES
from acc_lsp.checks.examples import ONE, construct, routine
from acc_lsp.checks.rule import (
    Findings,
    Fix,
    Reads,
    Related,
    Rule,
    Severity,
    acc_check,
    check,
)
from acc_lsp.checks.wording import on_device
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import AccOp, Entry, model_of
from acc_lsp.dialect.schema import Clause
from acc_lsp.dialect.tables.acc.ops import DATA_ROLES
from acc_lsp.rewrite.clause_entries import can_remove
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tree import Op

_NVIDIA: Final = "%1 : i32 [#acc.device_type<nvidia>]"

CLAUSE_TWICE: Final = Rule(
    "duplicate-clause",
    Severity.WARNING,
    "A clause is given twice for one device type.",
    "LLVM uses the first and ignores the rest. `wait` may be repeated.",
    bad=ONE + construct(f"parallel num_workers({_NVIDIA}, {_NVIDIA})"),
    good=ONE + construct(f"parallel num_workers(%1 : i32, {_NVIDIA})"),
)
BIND_TWICE: Final = Rule(
    "duplicate-bind",
    Severity.WARNING,
    "A function has two `bind` targets for one device type.",
    """A call can be redirected to only one of them. That also holds for two routines of one
    function that have the same level.""",
    bad=routine("f", 'bind("g", "h") seq'),
    good=routine("f", 'bind("g", "h" [#acc.device_type<nvidia>]) seq'),
    in_tests=False,
)

_ONCE_A_DEVICE: Final = frozenset(
    {"async", "num_gangs", "num_workers", "vector_length", "tile", "bind", *LEVEL_CLAUSES}
)
_ROUTINE_SEQ: Final = ("seq", "acc.routine")
_CONSTRUCTS: Final = ("parallel", "serial", "kernels", "data", "update")


def _place(entry: Entry) -> Span:
    return Span(entry.uses[0].span.start, entry.uses[-1].span.end) if entry.uses else entry.span


def _is_bare(entry: Entry) -> bool:
    return not entry.uses and not entry.value


def _is_an_error(name: str, keyword: str, first: Entry, second: Entry) -> bool:
    """Whether LLVM's verifier catches this pair, so that another rule has reported it."""
    bare = _is_bare(first) + _is_bare(second)
    if name == "acc.loop":
        return keyword != "tile" and (bare == 2 or (bare == 0 and keyword != "gang"))
    is_verified = name.removeprefix("acc.") in _CONSTRUCTS and first.device in CHECKED_DEVICES
    return is_verified and bare == 1


def _said(op: Op, entry: Entry) -> object:
    return (
        [op.text(use.span) for use in entry.uses],
        entry.roles,
        entry.value and op.text(entry.span),
    )


def _repeats(model: AccOp) -> Iterator[tuple[Clause, Entry, Entry]]:
    name = model.spec.name
    for clause in model.spec.clauses:
        is_once = clause.keyword in _ONCE_A_DEVICE or (clause.keyword, name) == _ROUTINE_SEQ
        firsts: dict[str, Entry] = {}
        for entry in sorted(model.entries(clause.keyword), key=_place) if is_once else ():
            first = firsts.setdefault(entry.device, entry)
            if first is not entry and not _is_an_error(name, clause.keyword, first, entry):
                yield clause, first, entry


def _has_repeats(parsed: ParsedOp) -> bool:
    model = model_of(parsed)
    return parsed.uses_aliases or bool(model and model.is_sound and any(_repeats(model)))


def _is_from_flang(op: Op, index: Index) -> bool:
    module = op.parent
    if module is None:
        return False
    index.watchers.note(module)
    return "fir.defaultkind" in module.parsed.attributes


@acc_check(*_CONSTRUCTS, "loop", "routine", *DATA_ROLES, when=_has_repeats, only_warns=True)
def clauses_come_once_a_device(op: Op, model: AccOp, index: Index) -> Findings:
    for clause, first, second in _repeats(model):
        # A `routine` directive may be repeated, and flang then repeats its clauses.
        is_same = _said(op, first) == _said(op, second)
        if is_same and op.name == "acc.routine" and _is_from_flang(op, index):
            continue
        rule = BIND_TWICE if clause.keyword == "bind" else CLAUSE_TWICE
        yield rule.at(
            op,
            _place(second),
            f"`{clause.keyword}` is given twice{on_device(second.device)}",
            Related(op, _place(first), "first given here"),
            fixes=_removals(op, model, clause, first, second),
        )


def _removals(op: Op, model: AccOp, clause: Clause, first: Entry, second: Entry) -> list[Fix]:
    def removal(entry: Entry, which: str, *, is_only_answer: bool = False) -> Fix:
        return Fix(
            f"Remove the {which} `{clause.keyword}`",
            removal_of(op, model, {clause.keyword: [model.entries(clause.keyword).index(entry)]}),
            is_only_answer,
        )

    if not can_remove(op, model, clause.keyword, [0]):
        return []
    if _said(op, first) == _said(op, second):
        return [removal(second, "repeated", is_only_answer=True)]
    # LLVM 22 cannot read most clauses once they are left with only a list of device types.
    if _is_bare(first) or _is_bare(second):
        return [removal(first if _is_bare(first) else second, "bare")]
    return [removal(second, "second"), removal(first, "first")]


@acc_check("loop", reads=Reads.OWN_TEXT, only_warns=True)
def gang_arguments_come_once(op: Op, model: AccOp, _: Index) -> Findings:
    for entry in model.entries("gang"):
        firsts: dict[str, Span] = {}
        for use, role in zip(entry.uses, entry.roles, strict=False):
            if firsts.setdefault(role, use.span) != use.span:
                message = f"`{role.lower()}` is given twice{on_device(entry.device)}"
                related = Related(op, firsts[role], "first given here")
                yield CLAUSE_TWICE.at(op, use.span, message, related)


@acc_check("routine", reads=Reads.OWN_TEXT, only_warns=True)
def last_device_has_one_level(op: Op, model: AccOp, _: Index) -> Findings:
    """LLVM's verifier stops before the last device type."""
    given = {
        level: entry
        for level in LEVELS_OR_SEQ
        for entry in model.entries(level)
        if entry.device not in CHECKED_DEVICES
    }
    levels = sorted(given, key=lambda level: given[level].span)
    for level in levels[1:]:
        message = (
            f"this routine is both `{levels[0]}` and `{level}`{on_device(given[level].device)}"
        )
        related = Related(op, given[levels[0]].span, f"`{levels[0]}` here")
        yield CLAUSE_TWICE.at(op, given[level].span, message, related)


@check(
    when=lambda parsed: parsed.traits & t.FUNCTION and "acc.routine_info" in parsed.attributes,
    only_warns=True,
)
def routines_agree_on_the_target(op: Op, index: Index) -> Findings:
    routines = index.symbols.routines_naming(op)
    firsts: dict[tuple[str, str | None], tuple[Op, Span]] = {}
    for other in routines if len(routines) > 1 else ():
        model = index.model(other)
        if model is None:
            continue
        for entry in model.entries("bind"):
            key = entry.device, routine_level(model, entry.device)
            first, span = firsts.setdefault(key, (other, entry.span))
            if first is not other and first.string(span) != other.string(entry.span):
                message = f"another routine of this level binds the function to {first.text(span)}"
                related = Related(first, span, "first bound here")
                yield BIND_TWICE.at(other, entry.span, message + on_device(entry.device), related)
