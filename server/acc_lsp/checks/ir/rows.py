"""Holds an op against its row: attributes, types, ties between types, and the row's verifiers."""

from collections.abc import Iterator
from itertools import islice
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.ir.constraints import ATTRIBUTE, TYPE
from acc_lsp.checks.ir.reading import is_bare, is_borrowed
from acc_lsp.checks.ir.terminators import region_findings
from acc_lsp.checks.rule import (
    RULES,
    Finding,
    Findings,
    Reads,
    Related,
    Rule,
    Severity,
    check,
    op_error,
)
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.constraints import TypeRule
from acc_lsp.dialect.model import OpModel, misfit_preface, op_model
from acc_lsp.dialect.releases import AUTO
from acc_lsp.dialect.schema import Group, Tie
from acc_lsp.dialect.verifying import Fault, UnknownError, Verifier, View
from acc_lsp.syntax.parsed import Kind, ParsedOp, Span, Use
from acc_lsp.syntax.tree import Op

OP_RULE: Final = Rule(
    "op-rule",
    Severity.ERROR,
    "An op of a dialect around acc breaks a rule of its own.",
    """The rule may be on the number of indices, the shapes of a copy, or what a branch yields.
    The message is that of the op's verifier in LLVM.""",
    bad="%0 = arith.constant 1 : si32\n",
    good="%0 = arith.constant 1 : i32\n",
)


class _Context:
    """Lets a verifier see what the index knows."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.release = index.release
        self.is_release_guessed = index.requested_release == AUTO
        self.model = index.aliases.model
        self.expanded = index.aliases.expand_type

    def producer(self, op: Op, use: Use) -> Op | None:
        value = resolve(op, use)
        if value is None:
            raise UnknownError
        return value.producer

    def symbol(self, op: Op, reference: Span) -> Op | None:
        return self._index.symbols.resolve(op, reference)


def _attribute_findings(op: Op, model: OpModel) -> Iterator[Finding]:
    properties = op.parsed.properties
    for name, span, message in model.misfits():
        value, rule = model.attributes.get(name), model.spec.attributes[name]
        if (
            properties
            and value
            and name in properties.entries
            and (value.kind is not rule.kind or rule.cases)
        ):
            message += f" (Invalid attribute `{name}` in property conversion)"
        else:
            message = misfit_preface(op.parsed, name) + message
        yield ATTRIBUTE.at(op, span, message)


def _misfit(op: Op, what: str, group: Group[TypeRule], found: str, release: str) -> str:
    """In custom form, LLVM's parser objects to some types before the verifier can."""
    wanted = ("variadic of " if group.arity == "*" else "") + group.rule.summary_in(release)
    message = op_error(op, f"{what} must be {wanted}, but got '{found}'")
    kind = group.rule.parsed_as
    if op.parsed.generic or kind is None:
        return message
    detail = f": expected {kind}, but found '{found}'" if kind else ""
    return f"{message} (custom op '{op.name}' invalid kind of type specified{detail})"


def _type_findings(op: Op, model: OpModel, release: str) -> Iterator[Finding]:
    blamed = set()
    operands = [
        (model.spec.operands[name], use) for name, uses in model.operands.items() for use in uses
    ]
    for number, (group, use) in enumerate(operands):
        if use.type and not group.rule.accepts(use.type):
            blamed.add(use.type)
            message = _misfit(op, f"operand #{number}", group, use.type, release)
            yield TYPE.at(op, use.span, message, cause=(op, use.type))
    results = [
        (model.spec.results[name], one) for name, group in model.results.items() for one in group
    ]
    for number, (group, type_) in enumerate(results):
        if type_ not in blamed and not group.rule.accepts(type_):
            blamed.add(type_)
            yield TYPE.at(
                op, model.name_span, _misfit(op, f"result #{number}", group, type_, release)
            )


def _types_of(model: OpModel, name: str) -> list[str | None]:
    if name in model.operands:
        return [use.type for use in model.operands[name]]
    if name in model.spec.results:
        return list(model.results.get(name, [None]))
    return [model.attribute_type(name)]


def _is_broken(model: OpModel, tie: Tie) -> bool:
    names = tie.names or (*model.spec.operands, *model.spec.results)
    if tie.derive is None:
        found = [one for name in names for one in _types_of(model, name) if one]
        return any(types.differ(found[0], one) for one in found)
    given, source = _types_of(model, names[0]), next(iter(_types_of(model, names[1])), None)
    wanted = tie.follow(types.parse(source)) if source else None
    if wanted is None or None in given:
        return False
    if len(wanted) != 1 and len(wanted) != len(given):
        return True
    return any(
        one and types.differ(one, other)
        for one, other in zip(given, wanted * len(given), strict=False)
    )


def _place(view: View, name: str) -> Span:
    model = op_model(view.op.parsed)
    use, attribute = (
        (model.use(name), model.attributes.get(name)) if model and name else (None, None)
    )
    if attribute and attribute.kind is not Kind.UNIT:
        return attribute.span
    return use.span if use else view.op.parsed.name_span


def _verdict(verify: Verifier | None, op: Op, index: Index) -> list[Finding]:
    view = View(op, _Context(index))
    try:
        fault = verify(view) if verify else None
    except UnknownError:
        return []
    if not fault:
        return []
    fault = Fault(fault) if isinstance(fault, str) else fault
    view = fault.on or view
    message = fault.message if fault.plain else op_error(view.op, fault.message)
    notes = [
        Related(on.op, on.op.parsed.name_span, text, True)
        for on, text in filter(None, [fault.note])
    ]
    return [RULES[fault.code].at(view.op, _place(view, fault.at), message, *notes)]


def _text_findings(op: Op, index: Index) -> list[Finding]:
    model = index.aliases.model(op)
    if model is None:
        return []
    found = [] if model.is_sound else list(_attribute_findings(op, model))
    # LLVM stops at the first. An acc op's clauses are independent, so it gets one for each.
    found += islice(
        _type_findings(op, model, index.release), None if op.parsed.traits & t.ACC else 1
    )
    if found or not model.is_sound:
        return found
    for tie in model.spec.ties:
        if tie.message and _is_broken(model, tie):
            return [TYPE.at(op, model.name_span, op_error(op, tie.message))]
    return _verdict(model.spec.verify, op, index) if model.spec.verify else []


@check(when=lambda parsed: parsed.model and not is_bare(parsed), reads=Reads.OWN_TEXT)
def text_fits_row(op: Op, index: Index) -> Findings:
    return [] if _fits(op, index) else _text_findings(op, index)


@check(when=lambda parsed: parsed.model and is_bare(parsed), reads=Reads.ANCESTORS)
def bare_op_fits_row(op: Op, index: Index) -> Findings:
    return [] if _fits(op, index) or is_borrowed(op) else _text_findings(op, index)


def _fits(op: Op, index: Index) -> bool:
    """Whether its own text does, which is remembered for the template."""
    parsed, key = op.parsed, f"fits {index.requested_release} {index.release}"
    if key not in parsed.plans or parsed.uses_aliases:
        parsed.plans[key] = not _text_findings(op, index)
    return bool(parsed.plans[key])


def _looks_around(parsed: ParsedOp) -> bool:
    model = op_model(parsed)
    return bool(model and model.spec.verify_around)


@check(when=_looks_around, reads=Reads.ANCESTORS)
def surroundings_fit_row(op: Op, index: Index) -> Findings:
    model = op_model(op.parsed)
    if model is None or not _fits(op, index) or is_borrowed(op):
        return []
    if op.regions and any(region_findings(op, model, index)):
        return []
    return _verdict(model.spec.verify_around, op, index)
