"""The constraints that the tables put on operand types, result types and attributes."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.checks.rule import Findings, Reads, Rule, Severity, check, op_error
from acc_lsp.dialect import types
from acc_lsp.dialect.constraints import POINTER, TypeRule
from acc_lsp.dialect.model import AccOp, has_alias
from acc_lsp.dialect.other_ops import TYPINGS
from acc_lsp.syntax.parsed import ParsedOp
from acc_lsp.syntax.tree import Op

TYPE: Final = Rule(
    "type-constraint",
    Severity.ERROR,
    "An operand or result has a type that its op does not take.",
    "Hover over an acc op to see its operands. Types of dialects that we do not know are let pass.",
    bad="%n = arith.constant 1.0 : f32\nacc.init device_num(%n : f32)\n",
    good="%n = arith.constant 1 : i32\nacc.init device_num(%n : i32)\n",
)
ATTRIBUTE: Final = Rule(
    "attribute-constraint",
    Severity.ERROR,
    "An acc op lacks an attribute that it needs, or has one of the wrong kind.",
    "The op's other rules wait until this is mended, since they would only repeat it.",
    bad="acc.init attributes {device_types = #acc.device_type<nvidia>}\n",
    good="acc.init attributes {device_types = [#acc.device_type<nvidia>]}\n",
)


def misfit_message(op: Op, model: AccOp, name: str) -> str:
    summary = model.spec.attributes[name].summary
    return op_error(op, f"attribute '{name}' failed to satisfy constraint: {summary}")


def _has_model(parsed: ParsedOp) -> bool:
    return parsed.model is not None


@check(when=_has_model, reads=Reads.OWN_TEXT)
def attributes_fit(op: Op, index: Index) -> Findings:
    model = index.any_model(op)
    if model is None or model.is_sound:
        return
    for name in model.spec.required:
        if name not in model.attributes:
            yield ATTRIBUTE.at(op, model.name_span, op_error(op, f"requires attribute '{name}'"))
    for name, value in model.attributes.items():
        rule = model.spec.attributes.get(name)
        if rule and not rule.accepts(value) and not has_alias(value):
            message = misfit_message(op, model, name)
            properties = op.parsed.properties
            if properties and name in properties.entries and value.kind is not rule.kind:
                message += f" (Invalid attribute `{name}` in property conversion)"
            yield ATTRIBUTE.at(op, value.entry_span, message)


@check(when=_has_model, reads=Reads.OWN_TEXT)
def acc_types_fit(op: Op, index: Index) -> Findings:
    model = index.any_model(op)
    if model is None:
        return
    number = 0
    blamed = set()
    for name, uses in model.operands.items():
        group = model.spec.operands[name]
        wanted = ("variadic of " if group.arity == "*" else "") + group.rule.summary
        for use in uses:
            if use.type and not types.is_alias(use.type) and not group.rule.accepts(use.type):
                message = op_error(op, f"operand #{number} must be {wanted}, but got '{use.type}'")
                blamed.add(use.type)
                message += _parser_words(op, group.rule, use.type)
                yield TYPE.at(op, use.span, message, cause=(op, use.type))
            number += 1
    rule = model.spec.result
    for written in op.parsed.result_types or () if rule else ():
        type_ = index.aliases.expand_type(written)
        if rule and not (types.is_alias(type_) or rule.accepts(type_) or type_ in blamed):
            message = op_error(op, f"result #0 must be {rule.summary}, but got '{type_}'")
            yield TYPE.at(op, model.name_span, message + _parser_words(op, rule, type_))


def _parser_words(op: Op, rule: TypeRule, found: str) -> str:
    """In custom form, LLVM's parser objects to some types before the verifier can."""
    if op.parsed.generic or not (rule.implied or rule is POINTER):
        return ""
    name = (rule.implied or "").removeprefix("!")
    detail = f": expected {name if '.' in name else f'builtin.{name}'}, but found '{found}'"
    return f" (invalid kind of type specified{detail if name else ''})"


@check(*(name for name, typing in TYPINGS.items() if typing.rule), reads=Reads.OWN_TEXT)
def arithmetic_types_fit(op: Op, index: Index) -> Findings:
    rule = TYPINGS[op.name].rule
    for use in op.parsed.uses[:1]:
        if rule and use.type and not rule.accepts(index.aliases.expand_type(use.type)):
            message = f"operand #0 must be {rule.summary}, but got '{use.type}'"
            yield TYPE.at(op, use.span, op_error(op, message))


@check("memref.alloc", "memref.alloca", reads=Reads.OWN_TEXT)
def one_size_a_dynamic_dimension(op: Op, index: Index) -> Findings:
    parsed = op.parsed
    type_ = index.aliases.expand_type((parsed.result_types or ("",))[0])
    # A layout may take operands of its own.
    sizes = None if "," in type_ else types.dimensions(type_)
    if sizes is not None and sizes.count(None) != len(parsed.uses):
        counts = f"has {len(parsed.uses)}, expected {sizes.count(None)}"
        message = op_error(op, f"incorrect number of dynamic sizes, {counts}")
        yield TYPE.at(op, parsed.name_span, message)


@check("memref.load", "memref.store", reads=Reads.OWN_TEXT)
def one_index_a_dimension(op: Op, index: Index) -> Findings:
    is_load = op.name == "memref.load"
    uses = op.parsed.uses[0 if is_load else 1 :]
    if not uses or not uses[0].type:
        return
    sizes = types.dimensions(index.aliases.expand_type(uses[0].type))
    if sizes is not None and len(sizes) != len(uses) - 1:
        message = "store index operand count not equal to memref rank"
        if is_load:
            counts = f"expected {len(sizes)} but got {len(uses) - 1}"
            message = f"incorrect number of indices for load, {counts}"
        yield TYPE.at(op, uses[0].span, op_error(op, message))
