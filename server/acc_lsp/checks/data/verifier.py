"""LLVM's verifiers for the data entry and exit ops."""

from functools import partial
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import resolve
from acc_lsp.checks.ir.constraints import TYPE
from acc_lsp.checks.rule import Findings, Fix, Reads, Rule, Severity, acc_check, op_error
from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.constraints import VARIABLE
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.releases import before
from acc_lsp.dialect.tables.acc.ops import DATA_ROLES
from acc_lsp.rewrite.layout import insert_at, replace
from acc_lsp.syntax.tree import Op


def _copyin(attributes: str) -> str:
    return (
        "%a = memref.alloc() : memref<f32>\n"
        f"%d = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>\n"
        f"    {{{attributes}, structured = false}}\n"
    )


def _present(var_type: str) -> str:
    return (
        "func.func @f(%p: !llvm.ptr) {\n"
        f"  %d = acc.deviceptr varPtr(%p : !llvm.ptr) {var_type}-> !llvm.ptr\n  return\n}}\n"
    )


INTENT: Final = Rule(
    "data-clause-intent",
    Severity.ERROR,
    "A data op's `dataClause` names a clause that the op cannot be part of.",
    "`copy`, for instance, becomes `acc.copyin` and `acc.copyout`, so only those may name it.",
    bad=_copyin("dataClause = #acc<data_clause acc_present>"),
    good=_copyin("dataClause = #acc<data_clause acc_copyin>"),
)
MODIFIER: Final = Rule(
    "data-clause-modifier",
    Severity.ERROR,
    "A data op has a modifier that its clause does not take.",
    "`readonly` goes with `copyin` and `cache`, and `zero` with `create` and `copyout`.",
    bad=_copyin("modifiers = #acc<data_clause_modifier zero>"),
    good=_copyin("modifiers = #acc<data_clause_modifier readonly>"),
)
VAR_TYPE: Final = Rule(
    "var-type",
    Severity.ERROR,
    "A data op does not say what its pointer points to.",
    """`varType` is the type of the data, so it cannot be the pointer's own type. An opaque pointer
    implies none, so there it must be written; LLVM 22 crashes without it.""",
    bad=_present(""),
    good=_present("varType(f64) "),
)

# `acc.getdeviceptr` stands in for any clause, and has no verifier.
_VERIFIED: Final = [name for name in DATA_ROLES if name != "acc.getdeviceptr"]
_DECOMPOSED: Final = ("acc.update_device", "acc.use_device")
_MAY_CHANGE_TYPE: Final = (
    "acc.private",
    "acc.firstprivate",
    "acc.firstprivate_map",
    "acc.reduction",
)
_ALWAYS: Final = {"alwaysin", "alwaysout"}
_MODIFIER_ORDER: Final = ("always", "zero", "readonly", "alwaysin", "alwaysout", "capture")


@acc_check(*_VERIFIED, reads=Reads.OWN_TEXT)
def clause_fits_op(op: Op, model: AccOp, _: Index) -> Findings:
    role = DATA_ROLES[op.name]
    if model.data_clause in role.clauses or (op.name == "acc.copyin" and model.flag("implicit")):
        return
    message = f"data clause associated with {role.label} operation must match its intent"
    if len(role.clauses) > 1 or op.name in _DECOMPOSED:
        message += " or specify original clause this operation was decomposed from"
    allowed = f" ({', '.join(role.clauses)})"
    yield INTENT.at(op, model.place_of("dataClause"), message, detail=allowed)


@acc_check(*_VERIFIED, reads=Reads.OWN_TEXT)
def modifiers_fit_op(op: Op, model: AccOp, _: Index) -> Findings:
    allowed = DATA_ROLES[op.name].modifiers
    wrong = {item.value for item in model.items("modifiers")} - {"none", *allowed}
    if "always" in wrong or wrong >= _ALWAYS:
        wrong = wrong - _ALWAYS | {"always"}
    if wrong:
        listed = ",".join(name for name in _MODIFIER_ORDER if name in wrong)
        message = (
            f"invalid data clause modifiers: {listed}"
            if allowed
            else "no data clause modifiers are allowed"
        )
        yield MODIFIER.at(op, model.place_of("modifiers"), message)


@acc_check(*DATA_ROLES, "map_info", reads=Reads.OWN_TEXT)
def var_type_is_the_pointee(op: Op, model: AccOp, index: Index) -> Findings:
    var, given = model.use("var"), model.attributes.get("varType")
    if not (var and var.type and given and types.is_pointer_like(var.type)):
        return
    is_opaque = not given.value and types.head(var.type) == "!llvm.ptr"
    is_itself = "".join(given.value.split()) == "".join(var.type.split())
    # Where there is no verifier, only 22 minds: it crashes on the missing type.
    crashes = is_opaque and index.requested_release in before("23")
    if crashes or (op.name != "acc.getdeviceptr" and (is_opaque or is_itself)):
        message = "varType must capture the element type of var"
        message = op_error(op, message) if op.name == "acc.map_info" else message
        advice = ": an opaque pointer needs `varType(...)`" if is_opaque else ""
        place = model.place_of("varPtr") if is_opaque else given.entry_span
        yield VAR_TYPE.at(
            op, place, message, fixes=[_write_pointee(op, model, index)], detail=advice
        )


def _write_pointee(op: Op, model: AccOp, index: Index) -> Fix:
    known = types.element(model.uses("var")[0].type or "") or _pointee_nearby(op, model, index)
    pointee, given = known or "i8", model.attributes["varType"]
    if given.value:
        edit = partial(replace, op, given.span, pointee)
    else:
        edit = partial(insert_at, op, model.place_of("varPtr").end, f" varType({pointee})")
    title = f"Write `varType({pointee})`" + ("" if known else ", as a start")
    return Fix(title, lambda _: [edit()], is_only_answer=known is not None)


def _pointee_nearby(op: Op, model: AccOp, index: Index) -> str | None:
    """As the other half of an entry and exit pair states it."""
    device = model.use("accVar")
    entry = resolve(op, device) if device else None
    for other in [entry.op] if entry else index.users(op):
        other_model = index.model(other) if other.name in DATA_ROLES else None
        stated = other_model.attributes.get("varType") if other_model else None
        if stated and stated.value and types.head(stated.value) != "!llvm.ptr":
            return other.text(stated.span)
    return None


@acc_check(*(name for name in _VERIFIED if name not in _MAY_CHANGE_TYPE), reads=Reads.OWN_TEXT)
def both_sides_have_one_type(op: Op, model: AccOp, index: Index) -> Findings:
    var = model.use("var")
    if op.parsed.traits & t.DATA_ENTRY:
        device_type = (op.parsed.result_types or (None,))[0]
    else:
        device_type = model.uses("accVar")[0].type
    if var and index.aliases.differ(var.type, device_type):
        if not all(VARIABLE.accepts(type_ or "") for type_ in (var.type, device_type)):
            return  # That is the mistake, and it is reported as such.
        message = "input and output types must match"
        yield TYPE.at(op, var.span, message, detail=f": '{var.type}' vs '{device_type}'")
