"""The exit ops of a data entry op: which, how many and where."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.origins import always_precedes, beside
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.checks.examples import ARRAY, COPYIN, COPYOUT, KERNEL, PAIRED, on_arrays
from acc_lsp.checks.rule import Finding, Findings, Fix, Related, Rule, Severity, acc_check
from acc_lsp.checks.wording import at_op, removing, say_the_same
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import SEGMENT_SIZES, AccOp, model_of
from acc_lsp.dialect.tables.acc.ops import DATA_ROLES
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.changes import rewriting
from acc_lsp.rewrite.mappings import create_exit, mapping_of
from acc_lsp.syntax.tree import Op

LOST_RESULT: Final = Rule(
    "copy-ended-by-delete",
    Severity.WARNING,
    "Data that its clause copies back to the host is deleted instead.",
    """What the device computed is lost. The entry op's `dataClause` decides: `copy`, `copyout` and
    `reduction` end with `acc.copyout`, whichever op begins them.""",
    bad=on_arrays(COPYIN, KERNEL, f"acc.delete accPtr(%d : {ARRAY})\n"),
    good=PAIRED,
)
EXIT_TWICE: Final = Rule(
    "duplicate-exit",
    Severity.WARNING,
    "A mapping is ended twice on one path.",
    "The second exit op finds the data gone, or releases it under an enclosing region.",
    bad=on_arrays(COPYIN, KERNEL, COPYOUT, COPYOUT),
    good=PAIRED,
)
EARLY_EXIT: Final = Rule(
    "exit-before-region",
    Severity.WARNING,
    "An exit op comes before the end of the construct that uses its data.",
    "The construct then works on device memory that has been released.",
    bad=on_arrays(COPYIN, COPYOUT, KERNEL),
    good=PAIRED,
)
NO_EXIT: Final = Rule(
    "missing-exit",
    Severity.HINT,
    "A structured data entry op has no exit op.",
    """The data stays on the device, and is not copied back. Unstructured entries and `deviceptr`
    need no exit op.""",
    bad=on_arrays(COPYIN, KERNEL),
    good=PAIRED,
)

_COPYOUT: Final = "acc.copyout"
_EXIT_OF: Final = {
    clause: name
    for name in (_COPYOUT, "acc.delete", "acc.detach")
    for clause in DATA_ROLES[name].clauses
    if clause != "acc_declare_link"  # It lasts as long as the program.
}
_NEEDS_EXIT: Final = (
    "copyin",
    "create",
    "present",
    "nocreate",
    "attach",
    "declare_device_resident",
)


def _ends(user: Op, entry: Op, index: Index) -> bool:
    model = index.model(user) if user.parsed.traits & t.DATA_EXIT else None
    name = entry.names[entry.parsed.results[0].hole]
    return any(user.names[use.hole] == name for use in (model.uses("accVar") if model else ()))


def _has_data_operands(user: Op) -> bool:
    """Its other operands cannot be the results of these entry ops."""
    model = model_of(user.parsed)
    return bool(model and model.uses("dataClauseOperands"))


@acc_check(
    *_NEEDS_EXIT,
    "getdeviceptr",
    "deviceptr",
    "declare_link",
    when=lambda s: s.results,
    only_warns=True,
)
def exits_fit_entry(op: Op, model: AccOp, index: Index) -> Findings:
    users = index.users(op)
    constructs = [user for user in users if _has_data_operands(user)]
    if not all(index.model(user) for user in users if not _has_data_operands(user)):
        return
    exits = [user for user in users if _ends(user, op, index)]
    endings = [user for user in exits if user.name != "acc.update_host"]
    if not endings:
        yield from _missing_exit(op, model, constructs, index)
    elif _EXIT_OF.get(model.data_clause) == _COPYOUT:
        if not any(user.name in (_COPYOUT, "acc.update_host") for user in exits):
            rescues = _copies_of_twins(op, constructs, index)
            for user in endings:
                if not any(always_precedes(user, rescue, index) for rescue in rescues):
                    yield _lost_result(op, model, user, len(endings), index)
    in_place: list[Op] = []
    for user in endings:
        if later := _construct_after(user, constructs, index):
            yield _early_exit(user, later, constructs, index, is_alone=len(endings) == 1)
        else:
            in_place.append(user)
    yield from _repeated_exits(in_place, index)


def _copies_of_twins(entry: Op, constructs: list[Op], index: Index) -> list[Op]:
    """A construct may map a variable twice. The exit op that comes last then decides."""
    variable = resolve(entry, entry.parsed.uses[0])
    copies: list[Op] = []
    for construct in constructs:
        index.watchers.note(construct)
        by_variable = index.calls.derived((_COPYOUT, construct), partial(_copies, construct, index))
        copies += by_variable.get(variable, ())
    for copy in copies:
        index.watchers.note(copy)
    return copies


def _copies(construct: Op, index: Index) -> dict[Value | None, list[Op]]:
    copies: dict[Value | None, list[Op]] = {}
    for use in construct.parsed.uses:
        value = resolve(construct, use)
        if value and value.op.parsed.traits & t.DATA_ENTRY and value.op.parsed.uses:
            own = copies.setdefault(resolve(value.op, value.op.parsed.uses[0]), [])
            own += [user for user in index.users(value.op) if user.name == _COPYOUT]
    return copies


def _clause_text(model: AccOp) -> str:
    return f"`{model.data_clause.removeprefix('acc_')}`"


def _missing_exit(op: Op, model: AccOp, constructs: list[Op], index: Index) -> Iterator[Finding]:
    name = _EXIT_OF.get(model.data_clause)
    is_structured = model.flag("structured", default=True) and not any(
        construct.name == "acc.enter_data" for construct in constructs
    )
    if not (name and is_structured and op.name.removeprefix("acc.") in _NEEDS_EXIT):
        return
    last = beside(constructs[-1], op) if constructs else None
    fixes = []
    if last and constructs[-1].name != "acc.declare_enter" and last.start > op.start:

        def change(builder: Builder) -> None:
            entry, at = builder.node(op), builder.after(beside(constructs[-1], op) or op)
            at.is_generic = entry.is_generic
            create_exit(at, name, mapping_of(entry, model), entry.result)

        fixes.append(Fix(f"Add the `{name}`", rewriting(change, index)))
    message = f"no `{name}` ends this {_clause_text(model)}"
    yield NO_EXIT.at(op, model.name_span, message, fixes=fixes)


def _lost_result(entry: Op, model: AccOp, user: Op, endings: int, index: Index) -> Finding:
    own = index.model(user) or model

    def change(builder: Builder) -> None:
        node = builder.node(entry)
        mapping = mapping_of(node, model)._replace(queued_like=builder.node(user))
        create_exit(builder.instead_of(user), _COPYOUT, mapping, node.result)

    # An exit op that names another clause may be the half that is right.
    is_sure = own.data_clause in ("acc_delete", model.data_clause) and endings == 1
    is_sure = is_sure and user.parsed.attributes.keys() <= {*own.spec.attributes, SEGMENT_SIZES}
    return LOST_RESULT.at(
        user,
        user.parsed.name_span,
        f"`{user.name}` does not copy the data back; "
        f"a {_clause_text(model)} ends with `{_COPYOUT}`",
        Related(entry, model.place_of("dataClause"), "mapped here"),
        fixes=[Fix(f"Change to `{_COPYOUT}`", rewriting(change, index), is_sure)],
    )


def _construct_after(user: Op, constructs: list[Op], index: Index) -> Op | None:
    """The last construct that needs the data after an exit op has run."""
    for construct in reversed(constructs):
        # A region of several blocks may end the mapping on each way out.
        is_inside = user.parent is construct and not index.blocks(user.region).starts
        if always_precedes(user, construct, index) or is_inside:
            return construct
    return None


def _early_exit(
    user: Op, later: Op, constructs: list[Op], index: Index, *, is_alone: bool
) -> Finding:
    is_inside = user.parent is later
    anchor = later if is_inside else beside(later, user) or later

    edits = rewriting(lambda builder: builder.after(anchor).move(user))
    values = [resolve(user, use) for use in user.parsed.uses]
    can_move = not any(value and value.region is user.region for value in values if is_inside)
    # In another block it might run on fewer paths, or many times.
    blocks = index.blocks(user.region)
    is_near = is_inside or blocks.number(user) == blocks.number(anchor)
    is_sure = len(constructs) == 1 and anchor is later and is_near
    move = Fix(f"Move it after the `{later.name}`", edits, is_sure)
    where = "inside" if is_inside else "before"
    return EARLY_EXIT.at(
        user,
        user.parsed.name_span,
        f"this `{user.name}` comes {where} the `{later.name}` that uses its data",
        at_op(later, "the data is used here"),
        fixes=([move] if can_move else []) if is_alone else [removing(user)],
    )


def _repeated_exits(exits: list[Op], index: Index) -> Iterator[Finding]:
    # Detaching a pointer and releasing it are two things.
    for is_detach in (False, True) if len(exits) > 1 else ():
        alike = [user for user in exits if (user.name == "acc.detach") == is_detach]
        first = alike[0] if alike else None
        for before, user in pairwise(alike):
            candidates = filter(None, (first, before))
            first = next((one for one in candidates if always_precedes(one, user, index)), None)
            if first:
                is_same = say_the_same(first, user)
                yield EXIT_TWICE.at(
                    user,
                    user.parsed.name_span,
                    f"this mapping has already been ended by an `{first.name}`",
                    at_op(first, "first ended here"),
                    fixes=[removing(user, is_only_answer=is_same)],
                )
