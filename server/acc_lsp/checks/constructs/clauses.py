"""LLVM's verifiers for the clauses of constructs and directives."""

from collections.abc import Container, Iterable
from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.values import Value, resolve
from acc_lsp.checks.entry_fixes import entry_fixes
from acc_lsp.checks.rule import (
    Finding,
    Findings,
    Fix,
    Reads,
    Related,
    Rule,
    Severity,
    acc_check,
    op_error,
)
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.model import AccOp
from acc_lsp.dialect.releases import Feature, has, since
from acc_lsp.dialect.schema import Clause, Form
from acc_lsp.dialect.tables.acc.attributes import DEVICE_TYPES
from acc_lsp.syntax.parsed import Use
from acc_lsp.syntax.tree import Op

_N: Final = "%n = arith.constant 1 : i32\n"
_A: Final = "%a = memref.alloc() : memref<f32>\n"

SEGMENT_COUNT: Final = Rule(
    "segment-count",
    Severity.ERROR,
    "A clause's values do not match its counts, groups or device types.",
    "Each value or group needs one device type, and `num_gangs` takes at most three values.",
    bad=_N + "acc.parallel num_gangs({%n : i32, %n : i32, %n : i32, %n : i32}) {\n}\n",
    good=_N + "acc.parallel num_gangs({%n : i32, %n : i32, %n : i32}) {\n}\n",
    blocks_passes=True,
)
ASYNC_WAIT: Final = Rule(
    "async-wait-conflict",
    Severity.ERROR,
    "`async` or `wait` is given both bare and with values, or `wait_devnum` has no queues.",
    "The bare clause means the default queue or all queues, which values would contradict.",
    bad=_N + "acc.wait async(%n : i32) attributes {async}\n",
    good=_N + "acc.wait async(%n : i32)\n",
)
MISSING_CLAUSE: Final = Rule(
    "missing-clause",
    Severity.ERROR,
    "An op has none of the clauses that give it something to do.",
    "A data directive needs data, `acc.set` a setting, and `acc.bounds` an extent or upper bound.",
    bad="acc.set\n",
    good=_N + "acc.set device_num(%n : i32)\n",
)
DATA_OPERAND: Final = Rule(
    "data-operand",
    Severity.ERROR,
    "A clause's operand is not the result of a fitting data op, or is given twice.",
    """A construct takes the result of an op such as `acc.copyin` or `acc.private`, never the
    variable itself. Given a block argument, LLVM 22 often crashes.""",
    bad=_A + "acc.enter_data dataOperands(%a : memref<f32>)\n",
    good=_A
    + "%d = acc.create varPtr(%a : memref<f32>) -> memref<f32> {structured = false}\n"
    + "acc.enter_data dataOperands(%d : memref<f32>)\n",
)
NESTED_IN_COMPUTE: Final = Rule(
    "nested-in-compute",
    Severity.ERROR,
    "`acc.init`, `acc.shutdown` or `acc.set` is inside a compute construct or loop.",
    "They control the runtime from the host.",
    bad="acc.serial {\n  acc.init\n  acc.yield\n}\n",
    good="acc.init\nacc.serial {\n  acc.yield\n}\n",
)

_COMPUTE: Final = ("parallel", "serial", "kernels")
_DECLARE: Final = ("declare", "declare_enter", "declare_exit")
# LLVM's loops over the device types stop before the last one.
CHECKED_DEVICES: Final = DEVICE_TYPES[:-1]


def loses_bare(model: AccOp, keyword: str, index: Index) -> bool:
    """LLVM 22 and 23 read `async([devices], %v : T)` and the like, but forget the devices."""
    return not has(index.release, Feature.BARE_DEVICE_LISTS) and any(
        clause.keyword == keyword
        and clause.form is Form.DEVICE_VALUES_OR_BARE
        and bool(model.uses(clause.operands))
        and clause.attribute in model.attributes
        and model.attributes[clause.attribute].span.end <= span.end  # not from the dictionary
        for clause, span in model.clauses
    )


@acc_check(*_COMPUTE, "loop", "update", reads=Reads.OWN_TEXT)
def segments_agree(op: Op, model: AccOp, _: Index) -> Findings:
    for clause in model.spec.clauses:
        if clause.devices and clause.operands and (problem := _count_problem(model, clause)):
            yield SEGMENT_COUNT.at(op, model.place_of(clause.keyword), op_error(op, problem))


def _count_problem(model: AccOp, clause: Clause) -> str | None:
    name, operands = clause.keyword, len(model.uses(clause.operands))
    devices = model.attributes.get(clause.devices)
    if not clause.segments:
        agree = not operands or len(model.items(clause.devices)) == operands
        return None if agree else f"{name} operands count must match {name} device_type count"
    sizes = [item.integer or 0 for item in model.items(clause.segments)]
    if name == "num_gangs" and max(sizes, default=0) > 3:
        return "num_gangs expects a maximum of 3 values per segment"
    if sum(sizes) != operands or (operands and not devices):
        return f"{name} operand count does not match count in segments"
    if devices and len(devices.items) != len(sizes):
        return f"{name} segment count does not match device_type count"
    return None


@acc_check(*_COMPUTE, "data", "update", reads=Reads.OWN_TEXT)
def bare_excludes_values(op: Op, model: AccOp, index: Index) -> Findings:
    messages = {
        "async": "asyncOnly attribute cannot appear with asyncOperand",
        "wait": "wait attribute cannot appear with waitOperands",
    }
    for keyword, message in messages.items():
        valued = {item.value: item for item in model.items(f"{keyword}OperandsDeviceType")}
        for item in () if loses_bare(model, keyword, index) else model.items(f"{keyword}Only"):
            if item.value in valued and item.value in CHECKED_DEVICES:
                related = Related(op, valued[item.value].span, "given values here")
                yield ASYNC_WAIT.at(op, item.span, message, related, cause=(op, keyword))


@acc_check("enter_data", "exit_data", "wait", "kernel_environment", reads=Reads.OWN_TEXT)
def flag_excludes_values(op: Op, model: AccOp, _: Index) -> Findings:
    attributes = model.attributes
    if model.uses("asyncOperand"):
        related = Related(op, model.uses("asyncOperand")[0].span, "given a value here")
        for name, message in (
            ("async", "async attribute cannot appear with asyncOperand"),
            ("asyncOnly", "async-only cannot appear with async operand"),
        ):
            if name in attributes and name in model.spec.attributes:
                yield ASYNC_WAIT.at(op, attributes[name].entry_span, message, related)
    if op.name == "acc.kernel_environment":
        valued = model.uses("waitOperands") + model.uses("waitDevnum")
        if valued and "waitOnly" in attributes and "waitDevnum" in model.operands:
            related = Related(op, valued[0].span, "given a value here")
            message = "wait-only cannot appear with wait operands or devnum"
            yield ASYNC_WAIT.at(op, attributes["waitOnly"].entry_span, message, related)
        return
    if model.uses("waitOperands") and "wait" in attributes and "wait" in model.spec.attributes:
        related = Related(op, model.uses("waitOperands")[0].span, "given values here")
        message = "wait attribute cannot appear with waitOperands"
        yield ASYNC_WAIT.at(op, attributes["wait"].entry_span, message, related)
    if model.uses("waitDevnum") and not model.uses("waitOperands"):
        message = "wait_devnum cannot appear without waitOperands"
        yield ASYNC_WAIT.at(op, model.place_of("wait_devnum"), message)


_DATA: Final = "dataClauseOperands"
_NEEDED: Final = {
    "data": (
        (_DATA, "defaultAttr", "ifCond", "asyncOperands", "waitOperands"),
        "at least one operand or the default attribute must appear on the data operation",
    ),
    "host_data": ((_DATA,), "at least one operand must appear on the host_data operation"),
    "update": ((_DATA,), "at least one value must be present in dataOperands"),
    "bounds": (("extent", "upperbound"), "expected extent or upperbound."),
    "set": (
        ("defaultAsync", "deviceNum", "device_type"),
        "'acc.set' op at least one default_async, device_num, or device_type operand must appear",
    ),
    **{
        f"{way}_data": (
            (_DATA,),
            f"at least one operand must be present in dataOperands on the {way} data operation",
        )
        for way in ("enter", "exit")
    },
    **dict.fromkeys(
        _DECLARE, ((_DATA, "token"), "at least one operand must appear on the declare operation")
    ),
}


@acc_check(*_NEEDED, reads=Reads.OWN_TEXT)
def has_something_to_do(op: Op, model: AccOp, _: Index) -> Findings:
    names, message = _NEEDED[op.name.removeprefix("acc.")]
    inherent = model.spec.attributes
    if not any(
        model.uses(name) or (name in inherent and name in model.attributes) for name in names
    ):
        yield MISSING_CLAUSE.at(op, model.name_span, message)


def _producers(names: str) -> frozenset[str]:
    return frozenset(f"acc.{name}" for name in f"{names} map_info".split())


_MAPPED: Final = (
    _producers("attach copyin create deviceptr getdeviceptr nocreate present"),
    "expect data entry/exit operation or acc.getdeviceptr as defining op",
)
_ENTRY: Final = "expect data entry operation as defining op"
_PRODUCERS: Final = {
    **dict.fromkeys((*_COMPUTE, "data"), _MAPPED),
    "update": (_producers("update_device getdeviceptr"), _MAPPED[1]),
    "enter_data": (_producers("attach create copyin"), _ENTRY),
    "host_data": (frozenset({"acc.use_device"}), _ENTRY),
    **dict.fromkeys(
        _DECLARE,
        (
            _producers(
                "copyin create deviceptr getdeviceptr present declare_device_resident declare_link"
            ),
            "expect valid declare data entry operation or acc.getdeviceptr as defining op",
        ),
    ),
}


_PRIVATIZING: Final = [
    (kind, f"{kind}Operands", f"acc.{kind}") for kind in ("private", "firstprivate", "reduction")
]


def _is_made_by(value: Value, allowed: Container[str]) -> bool:
    """True also where we cannot tell."""
    parsed = value.op.parsed
    return parsed.broken or (value.definition.is_result and parsed.name in allowed)


def _from_wrong_op(
    op: Op, use: Use, value: Value, message: str, fixes: Iterable[Fix] = ()
) -> Finding:
    what = f"a result of '{value.op.name}'" if value.producer else "a block argument"
    related = Related(value.op, value.definition.span, f"this is {what}")
    return DATA_OPERAND.at(op, use.span, message, related, fixes=fixes)


@acc_check(*_PRODUCERS)
def data_comes_from_data_ops(op: Op, model: AccOp, index: Index) -> Findings:
    allowed, message = _PRODUCERS[op.name.removeprefix("acc.")]
    for use in model.uses(_DATA):
        value = resolve(op, use)
        if value and not _is_made_by(value, allowed):
            yield _from_wrong_op(op, use, value, message, entry_fixes(op, use, index))


@acc_check("parallel", "serial", "loop")
def privates_come_from_their_ops(op: Op, model: AccOp, _: Index) -> Findings:
    for kind, group, producer in _PRIVATIZING:
        seen: dict[Value | None, Use] = {}
        for use in model.operands.get(group, ()):
            value = resolve(op, use)
            if value and value in seen:
                related = Related(op, seen[value].span, "first given here")
                yield DATA_OPERAND.at(
                    op, use.span, op_error(op, f"{kind} operand appears more than once"), related
                )
            else:
                seen[value] = use
                if value and not _is_made_by(value, (producer,)):
                    yield _from_wrong_op(
                        op, use, value, op_error(op, f"expected {kind} as defining op")
                    )


@acc_check("host_data")
def each_variable_once(op: Op, model: AccOp, index: Index) -> Findings:
    seen: dict[Value | None, Use] = {}
    for use in model.uses(_DATA) if index.release in since("23") else ():
        value = resolve(op, use)
        entry = index.model(value.op) if value and value.op.name == "acc.use_device" else None
        variable = resolve(value.op, entry.uses("var")[0]) if value and entry else None
        if variable and variable in seen:
            related = Related(op, seen[variable].span, "the same variable")
            yield DATA_OPERAND.at(op, use.span, "duplicate use_device variable", related)
        seen.setdefault(variable, use)


@acc_check("init", "shutdown", "set", reads=Reads.ANCESTORS)
def runs_on_the_host(op: Op, model: AccOp, _: Index) -> Findings:
    for owner in op.ancestors():
        if owner.parsed.traits & t.COMPUTE or owner.name == "acc.loop":
            related = Related(owner, owner.parsed.name_span, "inside this op")
            message = op_error(op, "cannot be nested in a compute operation")
            yield NESTED_IN_COMPUTE.at(op, model.name_span, message, related)
            return
