"""Links whose two ends are there, but say different things."""

import re
from collections.abc import Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.levels import clause_of, named_devices, routine_level
from acc_lsp.analysis.routines import (
    ROUTINE,
    ROUTINE_INFO,
    SPECIALIZED,
    linked,
    own_attribute,
    routine_of_copy,
    specialization_of,
)
from acc_lsp.checks.examples import routine
from acc_lsp.checks.routines.links import unlisting
from acc_lsp.checks.rule import Finding, Findings, Related, Rule, Severity, acc_check, check
from acc_lsp.checks.wording import at_op, level_text, replacing
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.model import AccOp
from acc_lsp.rewrite.symbols import quoted, reference_to
from acc_lsp.syntax.parsed import Kind, Signature, Span
from acc_lsp.syntax.tree import Op


def _copy(level: str) -> str:
    link = f'#{SPECIALIZED}<@f_routine, <{level}>, "f">'
    return (
        f"{routine('f', 'vector')}func.func private @f_0() attributes {{{SPECIALIZED} = {link}}}\n"
    )


CONTRADICTION: Final = Rule(
    "contradictory-link",
    Severity.WARNING,
    "The two ends of a routine's link disagree.",
    """A function lists only routines that name it. A specialized copy has its routine's level and
    gang dimension, and records the name of the routine's function, unless the routine names the
    copy itself.""",
    bad=_copy("worker"),
    good=_copy("vector"),
)
BIND_SIGNATURE: Final = Rule(
    "bind-signature",
    Severity.WARNING,
    "A routine is bound to a function with other arguments or results.",
    "On the device, each call is redirected to the `bind` target with its arguments unchanged.",
    bad=routine("f", "bind(@g) seq") + "func.func private @g(i32)\n",
    good=routine("f", "bind(@g) seq") + "func.func private @g()\n",
)


_FIR_REFERENCE: Final = re.compile(r"!fir\.ref<(?:!fir\.array<(?:[0-9?]++x)++(.*)>|(.*))>")
_C_POINTER: Final = "!fir.ref<i64>"


def _function_of(routine: Op, model: AccOp, index: Index) -> Op | None:
    function = linked(routine, model.attributes["func_name"].span, index)
    is_sound = function and function.parsed.traits & t.FUNCTION and not function.parsed.broken
    return function if is_sound else None


def _bound_names(routine: Op, model: AccOp) -> list[str]:
    return [routine.string(entry.span) for entry in model.entries("bind")]


def _original_name(function: Op) -> str | None:
    """Its name before any lowering. None where that is behind an alias."""
    if SPECIALIZED not in function.parsed.attributes:
        return function.symbol
    link = specialization_of(function)
    return function.string(link.original.span) if link else None


@check(
    when=lambda parsed: ROUTINE_INFO in parsed.attributes and parsed.traits & t.FUNCTION,
    only_warns=True,
)
def listed_routines_name_this_function(op: Op, index: Index) -> Findings:
    info = own_attribute(op, ROUTINE_INFO)
    if info is None or op.parsed.broken:
        return
    for item in info.items:
        routine = linked(op, item.span, index)
        model = index.model(routine) if routine and routine.name == ROUTINE else None
        other = _function_of(routine, model, index) if routine and model else None
        # Passes give a `bind` target the link of the function that it stands in for.
        if not (routine and model and other) or op.symbol in _bound_names(routine, model):
            continue
        if other.symbol != op.symbol and _original_name(other) not in (None, _original_name(op)):
            span = model.attributes["func_name"].span
            message = f"`{op.text(item.span)}` is the routine of `{routine.text(span)}`"
            yield CONTRADICTION.at(
                op,
                item.span,
                f"{message}, not of `{reference_to(op)}`",
                Related(routine, span, "the routine names this function"),
                fixes=[unlisting(op, info, item)],
            )


@check(when=lambda parsed: SPECIALIZED in parsed.attributes and not parsed.broken, only_warns=True)
def copy_agrees_with_routine(op: Op, index: Index) -> Findings:
    link, routine = specialization_of(op), routine_of_copy(op, index)
    model = index.model(routine) if routine else None
    if not (link and routine and model):
        return
    levels = {device: routine_level(model, device) for device in named_devices(model)}
    given = [level for level in dict.fromkeys(levels.values()) if level]
    # Where a routine gives a device no level, the copy for that device is `seq`.
    possible = [level or "seq" for level in levels.values()]
    if given and link.level.kind is not Kind.ALIAS and link.level.value not in possible:
        case = link.level.items[0].span
        wanted = " or ".join(map(level_text, given))
        yield CONTRADICTION.at(
            op,
            case,
            f"this copy is {level_text(link.level.value)}, but its routine is {wanted}",
            Related(routine, model.place_of(clause_of(given[0])), "the routine's level"),
            fixes=[replacing(op, case, level) for level in given],
        )
    function = _function_of(routine, model, index)
    name = _original_name(function) if function and function is not op else None
    if name is not None and name != op.string(link.original.span):
        text = quoted(name)
        yield CONTRADICTION.at(
            op,
            link.original.span,
            f"this is said to be a copy of {op.text(link.original.span)}, "
            f"but its routine is that of {text}",
            Related(routine, model.attributes["func_name"].span, "the routine's function"),
            fixes=[replacing(op, link.original.span, text)],
        )


@acc_check(
    "routine",
    when=lambda parsed: {"bindIdName", "bindStrName"} & parsed.attributes.keys(),
    only_warns=True,
)
def bind_target_has_the_signature(op: Op, model: AccOp, index: Index) -> Findings:
    function = _function_of(op, model, index)
    wanted = function.parsed.signature if function else None
    for entry in model.entries("bind") if function and wanted else ():
        if entry.value and entry.value.kind is Kind.SYMBOL:
            target = linked(op, entry.span, index)
        else:
            target = index.symbols.named(op, op.string(entry.span))
        found = target.parsed.signature if target and target.parsed.traits & t.FUNCTION else None
        if function and target and wanted and found:
            for difference in _differences(wanted, found, index):
                yield _mismatch(op, entry.span, difference, function, target)
                break


def _mismatch(op: Op, span: Span, difference: str, function: Op, target: Op) -> Finding:
    return BIND_SIGNATURE.at(
        op,
        span,
        f"`{reference_to(target)}` cannot stand in for `{reference_to(function)}`: {difference}",
        at_op(target, "the target"),
        at_op(function, "the routine's function"),
    )


def _is_same_address(left: str, right: str) -> bool:
    """A Fortran array can be passed for one of any shape, and any address for a C pointer."""
    references = [_FIR_REFERENCE.fullmatch(type_) for type_ in (left, right)]
    elements = [found[1] or found[2] for found in references if found]
    return len(elements) == 2 and (_C_POINTER in (left, right) or not types.differ(*elements))


def _differences(wanted: Signature, found: Signature, index: Index) -> Iterator[str]:
    for noun, ours, theirs in zip(("argument", "result"), wanted, found, strict=True):
        if len(ours) != len(theirs):
            yield f"it has {len(theirs)} {noun}{'s' * (len(theirs) != 1)}, not {len(ours)}"
        for number, (our, their) in enumerate(zip(ours, theirs, strict=False), 1):
            if index.aliases.differ(our, their) and not _is_same_address(our, their):
                yield f"{noun} {number} is `{their}`, not `{our}`"
