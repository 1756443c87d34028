"""Links between routines, functions and recipes that dangle, or name the wrong kind of thing."""

import re
from collections.abc import Iterable, Iterator
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.routines import (
    ROUTINE,
    ROUTINE_INFO,
    SPECIALIZED,
    aliased_link,
    linked,
    linked_by_alias,
    listed_routines,
    own_attribute,
    routine_of_copy,
    specialization_of,
)
from acc_lsp.analysis.symbols import path_of
from acc_lsp.checks.examples import routine
from acc_lsp.checks.rule import Finding, Findings, Fix, Reads, Rule, Severity, acc_check, check
from acc_lsp.checks.wording import at_op, removing, replacing
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.model import NO_DEVICE, AccOp
from acc_lsp.dialect.tables.acc.attributes import device_list
from acc_lsp.rewrite.changes import rewriting, setting
from acc_lsp.rewrite.symbols import (
    add_routine,
    reference,
    reference_to,
    routine_info,
)
from acc_lsp.syntax.parsed import Attribute, Kind, ParsedOp, Span
from acc_lsp.syntax.tree import Op, in_text_order

_LINKED: Final = routine("f", "seq")

DANGLING: Final = Rule(
    "dangling-link",
    Severity.WARNING,
    "A routine, or an attribute that links to one, names a symbol that is not defined.",
    """LLVM does not verify `func`, `acc.routine_info`, `acc.specialized_routine`,
    `acc.declare_action` or the recipe of a FIR variable, and its passes may crash on them. A `bind`
    target may be outside the file. The allocation hooks that flang names have their own hint.""",
    bad="acc.routine @f_routine func(@f) seq\n",
    good=_LINKED,
    in_tests=False,
)
WRONG_KIND: Final = Rule(
    "wrong-link-kind",
    Severity.WARNING,
    "A link names the wrong kind of op, or is the wrong kind of attribute.",
    """`func`, `bind` and `acc.declare_action` name functions. `acc.routine_info` and
    `acc.specialized_routine` belong on a function, and name `acc.routine` ops.""",
    bad="func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@f]>}\n",
    good=_LINKED,
)
NO_LINK_BACK: Final = Rule(
    "missing-link-back",
    Severity.WARNING,
    "A routine names a function whose `acc.routine_info` does not list it.",
    "Passes go from a call to the function, and from there to its routines. They miss this one.",
    bad="acc.routine @f_routine func(@f) seq\nfunc.func private @f()\n",
    good=_LINKED,
    in_tests=False,
)

_HOOKS: Final = """func.func @f(%p: !fir.ref<i32>) {
  %0 = "fir.load"(%p) {acc.declare_action = #acc.declare_action<
    preDealloc = @b_acc_declare_pre_dealloc>} : (!fir.ref<i32>) -> i32
  return
}
func.func private @b_acc_declare_post_alloc() {
  return
}
"""
MISSING_HOOK: Final = Rule(
    "missing-hook",
    Severity.HINT,
    "An allocation hook is named but not defined, though the variable's other hooks are.",
    """flang 22 names a `preDealloc` hook for a module's allocatable and never defines it, so a pass
    that calls the hooks has nothing to call. If none of the variable's hooks is here, they belong
    to another file.""",
    bad=_HOOKS,
    good=_HOOKS + "func.func private @b_acc_declare_pre_dealloc()\n",
)

DECLARE_ACTION: Final = "acc.declare_action"
LINK_ATTRIBUTES: Final = (ROUTINE_INFO, SPECIALIZED, DECLARE_ACTION, "acc.declare")
_FUNCTION: Final = "a function"
_TARGETS: Final = {ROUTINE_INFO: ROUTINE, SPECIALIZED: ROUTINE, DECLARE_ACTION: _FUNCTION}
# flang names these hooks whether it defines them here, with another module, or nowhere.
_FLANG_HOOK: Final = re.compile(r"_acc_declare_(?:update_desc_)?(?:pre|post)_(?:de)?alloc$")
_FLANG_DIALECTS: Final = ("fir.", "hlfir.", "cuf.")


def _is_surely_not(target: Op, wanted: str) -> bool:
    parsed = target.parsed
    fits = parsed.traits & t.FUNCTION if wanted == _FUNCTION else parsed.name == wanted
    return not fits and not parsed.broken and bool(parsed.traits & t.KNOWN or wanted != _FUNCTION)


def _faults(
    op: Op, link: str, span: Span, wanted: str, index: Index, fixes: Iterable[Fix] = ()
) -> Iterator[Finding]:
    names = f"`{link}` names `{op.text(span)}`"
    return _target_faults(op, span, names, linked(op, span, index), wanted, fixes)


def _target_faults(
    op: Op, span: Span, names: str, target: Op | None, wanted: str, fixes: Iterable[Fix] = ()
) -> Iterator[Finding]:
    if target is None:
        yield DANGLING.at(op, span, f"{names}, which is not defined", fixes=fixes)
    elif _is_surely_not(target, wanted):
        what = wanted if wanted == _FUNCTION else f"an `{wanted}`"
        related = at_op(target, f"it is this `{target.name}`")
        yield WRONG_KIND.at(op, span, f"{names}, which is not {what}", related, fixes=fixes)


@acc_check("routine", only_warns=True)
def routine_names_functions(op: Op, model: AccOp, index: Index) -> Findings:
    span = model.attributes["func_name"].span
    for finding in _faults(op, "func", span, _FUNCTION, index, _fixes_of_func(op, span, index)):
        if finding.rule is not DANGLING or not _has_moved_to_gpu(op, span, index):
            yield finding
    for target in model.items("bindIdName"):
        found = _faults(op, "bind", target.span, _FUNCTION, index)
        yield from (finding for finding in found if finding.rule is not DANGLING)


def _has_moved_to_gpu(routine: Op, span: Span, index: Index) -> bool:
    """`acc-routine-to-gpu-func` moves the function into a `gpu.module`, and leaves `func` as is."""
    for other in index.symbols.definitions[routine.string(span)]:
        alias = aliased_link(other, SPECIALIZED, index)
        aliased = linked_by_alias(other, alias, index).values() if alias else ()
        is_copy = routine in aliased or routine_of_copy(other, index) is routine
        if is_copy and other.region is not routine.region:
            return True
    return False


def _fixes_of_func(op: Op, span: Span, index: Index) -> Iterator[Fix]:
    referrers = list(index.symbols.referring(op))
    functions = [
        other
        for other in referrers
        if other.region is op.region
        and other.parsed.traits & t.FUNCTION
        and op in listed_routines(other, index)
    ]
    for function in in_text_order(functions):
        if function.parsed.symbol:
            yield replacing(op, span, reference_to(function), is_only_answer=len(functions) == 1)
    if not referrers:
        yield removing(op)


def _has_links(parsed: ParsedOp) -> bool:
    return not parsed.broken and any(name in parsed.attributes for name in LINK_ATTRIBUTES)


@check(when=_has_links, reads=Reads.OWN_TEXT, only_warns=True)
def attributes_are_of_their_kind(op: Op, index: Index) -> Findings:
    for name in LINK_ATTRIBUTES:
        written = op.parsed.attributes.get(name)
        if written is None:
            continue
        value = index.aliases.expand_attribute(op, written)
        is_function = op.parsed.traits & t.FUNCTION or not op.parsed.traits & t.KNOWN
        if name in (ROUTINE_INFO, SPECIALIZED) and not is_function:
            message = f"`{name}` belongs on a function, not on `{op.name}`"
        elif value.kind is not Kind.ALIAS and value.type != name:
            message = f"`{name}` must be a `#{name}<...>`; passes cannot read this value"
        else:
            continue
        yield WRONG_KIND.at(op, written.entry_span, message, fixes=_fixes_of_kind(op, name))


@check(when=lambda parsed: parsed.aliases and _has_links(parsed), only_warns=True)
def aliases_name_their_kind(op: Op, index: Index) -> Findings:
    """Other ops may share the alias, so there is no fix."""
    for link, wanted in _TARGETS.items():
        alias = aliased_link(op, link, index)
        for name, target in linked_by_alias(op, alias, index).items() if alias else ():
            if target or not _is_flangs_hook(op, name):
                span = op.parsed.attributes[link].span
                names = f"`{op.text(span)}` names `{reference(name)}`"
                yield from _target_faults(op, span, names, target, wanted)


def _is_flangs_hook(op: Op, name: str) -> bool:
    return op.name.startswith(_FLANG_DIALECTS) and bool(_FLANG_HOOK.search(name))


def _fixes_of_kind(op: Op, name: str) -> Iterator[Fix]:
    value = op.parsed.attributes[name]
    items = value.items if value.kind is Kind.ARRAY else [value]
    if name == ROUTINE_INFO and {item.kind for item in items} == {Kind.SYMBOL}:
        text = f"#{name}<[{', '.join(op.text(item.span) for item in items)}]>"
        yield replacing(op, value.span, text, is_only_answer=True)
    yield _removing_attribute(op, name)


def _removing_attribute(op: Op, name: str) -> Fix:
    return Fix(f"Remove `{name}`", setting(op, name, None))


def unlisting(function: Op, info: Attribute, item: Attribute) -> Fix:
    if len(info.items) == 1:
        return _removing_attribute(function, ROUTINE_INFO)
    others = [function.text(other.span) for other in info.items if other is not item]
    title = f"Remove `{function.text(item.span)}` from `{ROUTINE_INFO}`"
    return Fix(title, setting(function, ROUTINE_INFO, routine_info(others)))


@check(
    when=lambda parsed: parsed.traits & t.FUNCTION and parsed.symbol and not parsed.broken,
    only_warns=True,
)
def function_and_routines_name_each_other(op: Op, index: Index) -> Findings:
    info, link = own_attribute(op, ROUTINE_INFO), specialization_of(op)
    if link:
        yield from _faults(op, SPECIALIZED, link.routine.span, ROUTINE, index)
    # The routine of a specialized copy may name the copy, which lists nothing.
    attributes = op.parsed.attributes
    alias = aliased_link(op, ROUTINE_INFO, index)
    is_exempt = SPECIALIZED in attributes or (ROUTINE_INFO in attributes and not (info or alias))
    unlisted = [] if is_exempt else index.symbols.routines_naming(op)
    if unlisted:
        listed = set(listed_routines(op, index))
        unlisted = [other for other in unlisted if other not in listed]
    if info:
        dangling = [item for item in info.items if not linked(op, item.span, index)]
        # One name too many and one too few are one typo.
        is_typo = len(dangling) == len(unlisted) == 1 and unlisted[0].region is op.region
        meant = unlisted.pop() if is_typo else None
        for item in info.items:
            fixes = _fixes_of_item(op, info, item, meant, index)
            yield from _faults(op, ROUTINE_INFO, item.span, ROUTINE, index, fixes)
    # A routine cannot be named from a module inside its own.
    unlisted = [one for one in unlisted if one.region is op.region and not one.parsed.broken]
    fixes_of_all = [_linking(op, info, unlisted)] if unlisted and not alias else []
    for other in unlisted:
        message = f"`{reference_to(op)}` does not list this routine in its `{ROUTINE_INFO}`"
        span = other.parsed.attributes["func_name"].span
        yield NO_LINK_BACK.at(other, span, message, at_op(op, "the function"), fixes=fixes_of_all)


def _fixes_of_item(
    function: Op, info: Attribute, item: Attribute, meant: Op | None, index: Index
) -> Iterator[Fix]:
    if not linked(function, item.span, index):
        if meant:
            yield replacing(function, item.span, reference_to(meant), is_only_answer=True)
        elif len(path_of(function, item.span)) == 1:
            text = f"{ROUTINE} {function.text(item.span)} func({reference_to(function)}) seq"
            name, level = function.string(item.span), {"seq": device_list([NO_DEVICE])}
            yield Fix(f"Add `{text}`", rewriting(lambda it: add_routine(it, function, name, level)))
    yield unlisting(function, info, item)


def _linking(function: Op, info: Attribute | None, routines: list[Op]) -> Fix:
    title = f"Link `{reference_to(function)}` back to its routine{'s' * (len(routines) > 1)}"
    listed = [function.text(item.span) for item in info.items] if info else []
    value = routine_info([*listed, *map(reference_to, routines)])
    return Fix(title, setting(function, ROUTINE_INFO, value), is_only_answer=True)


@check(
    when=lambda parsed: DECLARE_ACTION in parsed.attributes and not parsed.broken, only_warns=True
)
def actions_name_functions(op: Op, index: Index) -> Findings:
    actions = own_attribute(op, DECLARE_ACTION)
    for name, action in actions.entries.items() if actions else ():
        hook = op.string(action.span)
        for finding in _faults(op, name, action.span, _FUNCTION, index):
            if finding.rule is not DANGLING or not _is_flangs_hook(op, hook):
                yield finding
            elif other := _other_hook(op, hook, index):
                related = at_op(other, "another hook of the same variable")
                yield MISSING_HOOK.at(op, action.span, finding.message, related)


def _other_hook(op: Op, hook: str, index: Index) -> Op | None:
    variable = _FLANG_HOOK.sub("", hook)
    kinds = ("post_alloc", "pre_dealloc", "post_dealloc")
    found = (index.symbols.named(op, f"{variable}_acc_declare_{kind}") for kind in kinds)
    return next((other for other in found if other and other.regions), None)


@acc_check(
    "private", "firstprivate", when=lambda parsed: "recipe" in parsed.attributes, only_warns=True
)
def mappable_variable_names_its_recipe(op: Op, model: AccOp, index: Index) -> Findings:
    """For other types LLVM's verifier looks, and it is an error."""
    if types.is_mappable(model.uses("var")[0].type or "!?") is not False:
        yield from _faults(
            op, "recipe", model.attributes["recipe"].span, f"{op.name}.recipe", index
        )
