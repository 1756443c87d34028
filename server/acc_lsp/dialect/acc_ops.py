"""The table of acc ops, for every release and spelling.

Reading, constraints, completion, hover and respelling all come from here.
"""

from typing import Final, NamedTuple

from acc_lsp.dialect import acc_clauses as k
from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.acc_clauses import (
    bare,
    groups,
    moved,
    operand,
    per_device,
    region,
    result_type,
    type_of,
    word,
)
from acc_lsp.dialect.acc_lowered_ops import LOWERED_OPS
from acc_lsp.dialect.releases import ALL, ONLY_MAIN
from acc_lsp.dialect.schema import Clause, Form, OpSpec


class DataRole(NamedTuple):
    """What a data entry or exit op may stand for."""

    clauses: tuple[str, ...]
    """The values that `dataClause` may have. The first is the default."""
    modifiers: tuple[str, ...]
    label: str
    """How LLVM's messages name the op."""


def _role(clauses: str, modifiers: str = "", label: str = "") -> DataRole:
    names = clauses.split()
    return DataRole(tuple(f"acc_{n}" for n in names), tuple(modifiers.split()), label or names[0])


_ALWAYS: Final = "alwaysin alwaysout always capture"
_ENTRY_ROLES: Final = {
    "copyin": _role("copyin copyin_readonly copy reduction", f"readonly {_ALWAYS}"),
    "create": _role("create create_zero copyout copyout_zero", f"zero {_ALWAYS}"),
    "present": _role("present"),
    "nocreate": _role("no_create"),
    "attach": _role("attach"),
    "deviceptr": _role("deviceptr"),
    "getdeviceptr": _role("getdeviceptr"),
    "update_device": _role("update_device", label="device"),
    "use_device": _role("use_device"),
    "private": _role("private"),
    "firstprivate": _role("firstprivate"),
    "firstprivate_map": _role("firstprivate"),
    "reduction": _role("reduction"),
    "cache": _role("cache cache_readonly", "readonly"),
    "declare_device_resident": _role("declare_device_resident", label="device_resident"),
    "declare_link": _role("declare_link", label="link"),
}
_EXIT_ROLES: Final = {
    "copyout": _role("copyout copyout_zero copy reduction", f"zero {_ALWAYS}"),
    "update_host": _role("update_host update_self", label="host"),
    "delete": _role(
        "delete create create_zero copyin copyin_readonly present no_create "
        "declare_device_resident declare_link",
        f"zero readonly {_ALWAYS}",
    ),
    "detach": _role("detach attach"),
}
DATA_ROLES: Final = {f"acc.{name}": role for name, role in (_ENTRY_ROLES | _EXIT_ROLES).items()}

_DATA_FACTS: Final = [
    moved("dataClause", c.DATA_CLAUSE, Form.CASES),
    moved("structured", c.BOOL),
    moved("implicit", c.BOOL),
    moved("name", c.STRING),
    moved("synthetic"),
]
_SECTION: Final = groups(c.BOUNDS, "bounds*") + groups(c.INTEGER, "asyncOperands*")
_BODY: Final = t.ORDERED | t.NEEDS_TERMINATOR


def _entry(name: str) -> OpSpec:
    recipe = Clause("recipe", Form.ATTRIBUTE, attribute="recipe", rule=c.SYMBOL)
    clauses = [k.VAR_PTR_PTR, k.BOUNDS, k.ASYNC, recipe, *_DATA_FACTS]
    return OpSpec(
        name,
        [k.VAR, clauses, k.PROPERTIES, result_type("->"), k.DICTIONARY],
        operands=groups(c.VARIABLE, "var") + groups(c.POINTER_INSTANCE, "varPtrPtr?") + _SECTION,
        attributes={"modifiers": c.MODIFIERS},
        required=("varType",),
        result=c.VARIABLE,
        traits=t.DATA_ENTRY,
    )


def _exit(name: str) -> OpSpec:
    copies = name in ("copyout", "update_host")
    device = Clause("accPtr", Form.VALUE, "accVar", required=True, other_keyword="accVar")
    host = [word("to"), k.VAR] if copies else []
    return OpSpec(
        name,
        [device, k.BOUNDS, k.ASYNC, *host, _DATA_FACTS, k.PROPERTIES, k.DICTIONARY],
        operands=groups(c.VARIABLE, "accVar var" if copies else "accVar") + _SECTION,
        attributes={"modifiers": c.MODIFIERS},
        required=("varType",) if copies else (),
        traits=t.DATA_EXIT,
    )


def _compute(name: str) -> OpSpec:
    sizes = [
        per_device("num_gangs", Form.DEVICE_GROUPS, "numGangs"),
        per_device("num_workers", Form.DEVICE_VALUES, "numWorkers"),
        per_device("vector_length", Form.DEVICE_VALUES, "vectorLength"),
    ] * (name != "serial")
    self_ = Clause("self", Form.UNTYPED_VALUE, "selfCond")
    privates = [k.PRIVATE, k.FIRSTPRIVATE, k.REDUCTION]
    return OpSpec(
        name,
        [
            Clause("combined", Form.COMBINED_LOOP, attribute="combined"),
            [k.DATA_OPERANDS, k.ASYNC, k.WAIT, *sizes, *privates, self_, k.IF],
            k.REGION,
            [k.DEFAULT, moved("selfAttr")],
            k.KEYWORD_DICTIONARY,
        ],
        operands=k.QUEUES
        + groups(c.INTEGER, " ".join(f"{size.operands}*" for size in sizes))
        + groups(c.BOOLEAN, "ifCond? selfCond?")
        + groups(c.VARIABLE, "reductionOperands* privateOperands* firstprivateOperands*")
        + k.DATA,
        attributes=k.WAIT_ATTRIBUTES,
        traits=t.COMPUTE | _BODY,
    )


_LOOP: Final = OpSpec(
    "loop",
    [
        Clause("combined", Form.COMBINED_KIND, attribute="combined", rule=c.COMBINED),
        [
            per_device("gang", Form.GANG, "gangOperands", "gang"),
            per_device("worker", Form.DEVICE_VALUES_OR_BARE, "workerNumOperands", "worker"),
            per_device("vector", Form.DEVICE_VALUES_OR_BARE, "vectorOperands", "vector"),
            per_device("tile", Form.DEVICE_GROUPS, "tileOperands"),
            k.PRIVATE,
            k.FIRSTPRIVATE,
            k.REDUCTION,
            Clause("cache", Form.VALUES, "cacheOperands"),
        ],
        Clause("control", Form.CONTROL, "lowerbound"),
        k.REGION,
        Clause("", Form.RESULT_TYPES),
        [
            moved("inclusiveUpperbound", c.FLAGS),
            moved("collapse", c.I64S)._replace(devices="collapseDeviceType"),
            moved("collapseDeviceType", c.DEVICES),
            moved("seq", c.DEVICES, Form.DEVICES),
            moved("independent", c.DEVICES, Form.DEVICES),
            moved("auto_", c.DEVICES, Form.DEVICES),
            moved("unstructured"),
        ],
        k.KEYWORD_DICTIONARY,
    ],
    operands=groups(c.INTEGER, "lowerbound* upperbound* step* gangOperands*")
    + groups(c.INTEGER, "workerNumOperands* vectorOperands* tileOperands*")
    + groups(c.VARIABLE, "cacheOperands* privateOperands* firstprivateOperands*")
    + groups(c.ANY_TYPE, "reductionOperands*"),
    attributes={"gangOperandsArgType": c.GANG_KINDS},
    any_results=True,
    traits=t.LOOP | _BODY,
)

_ROUTINE: Final = OpSpec(
    "routine",
    [
        k.NAME,
        Clause("func", Form.ATTRIBUTE, attribute="func_name", rule=c.SYMBOL, required=True),
        [
            Clause("bind", Form.BIND, "", "bindIdName", c.SYMBOLS, "bindIdNameDeviceType"),
            Clause("gang", Form.ROUTINE_GANG, attribute="gang", rule=c.DEVICES),
            Clause("worker", Form.DEVICES, attribute="worker", rule=c.DEVICES),
            Clause("vector", Form.DEVICES, attribute="vector", rule=c.DEVICES),
            Clause("seq", Form.DEVICES, attribute="seq", rule=c.DEVICES),
            Clause("nohost", Form.FLAG, attribute="nohost"),
            Clause("implicit", Form.FLAG, attribute="implicit"),
        ],
        k.KEYWORD_DICTIONARY,
    ],
    attributes={
        "bindStrName": c.STRINGS,
        "bindStrNameDeviceType": c.DEVICES,
        "gangDim": c.I64S,
        "gangDimDeviceType": c.DEVICES,
    },
    required=("func_name", "sym_name"),
)


def _recipe(name: str, *steps: Clause) -> OpSpec:
    destroy = region("destroyRegion", "destroy", required=False)
    return OpSpec(
        f"{name}.recipe",
        [k.NAME, bare(":", "type", c.TYPE), k.KEYWORD_DICTIONARY, *steps, destroy],
        required=("sym_name", "type", *(step.attribute for step in steps if step.attribute)),
        traits=t.SYMBOL | t.ISOLATED | _BODY,
    )


def _transfer(name: str, *flags: Clause) -> list[OpSpec]:
    """Work in progress on main gives these ops the grouped `wait` of the compute constructs."""
    return [
        OpSpec(
            name,
            [
                [k.IF, k.ONE_ASYNC, k.WAIT_DEVNUM, k.ONE_WAIT, k.DATA_OPERANDS, *flags],
                k.KEYWORD_DICTIONARY,
            ],
            operands=k.CONDITION
            + groups(c.INTEGER, "asyncOperand? waitDevnum? waitOperands*")
            + k.DATA,
        ),
        OpSpec(
            name,
            [[k.IF, k.ONE_ASYNC, k.WAIT, k.DATA_OPERANDS, *flags], k.KEYWORD_DICTIONARY],
            operands=k.CONDITION + groups(c.INTEGER, "asyncOperand? waitOperands*") + k.DATA,
            attributes=k.WAIT_ATTRIBUTES,
            releases=ONLY_MAIN,
        ),
    ]


def _bounds(*extra: Clause) -> OpSpec:
    names = ("lowerbound", "upperbound", "extent", "stride", "startIdx")
    clauses = [*(Clause(name, Form.VALUE, name) for name in names), *extra]
    return OpSpec(
        "bounds",
        [[*clauses, moved("strideInBytes", c.BOOL)], k.DICTIONARY],
        operands=groups(c.INTEGER, " ".join(f"{clause.operands}?" for clause in clauses)),
        result=c.BOUNDS,
        releases=ONLY_MAIN if extra else ALL,
    )


_INIT: Final = region("initRegion", "init")
_DEVICE_NUM: Final = Clause("device_num", Form.VALUE, "deviceNum")

_SPECS: Final = [
    *map(_compute, ("parallel", "serial", "kernels")),
    _LOOP,
    _ROUTINE,
    *map(_entry, _ENTRY_ROLES),
    *map(_exit, _EXIT_ROLES),
    _bounds(),
    _bounds(Clause("sourceExtent", Form.VALUE, "sourceExtent")),
    *(
        OpSpec(
            f"get_{name}",
            [operand("bounds"), k.DICTIONARY, k.FUNCTION_TYPE],
            operands=groups(c.BOUNDS, "bounds"),
            result=c.INDEX,
        )
        for name in ("lowerbound", "upperbound", "stride", "extent")
    ),
    _recipe("private", _INIT),
    _recipe("firstprivate", _INIT, region("copyRegion", "copy")),
    _recipe(
        "reduction",
        k.OPERATOR._replace(keyword="reduction_operator"),
        _INIT,
        region("combinerRegion", "combiner"),
    ),
    OpSpec(
        "data",
        [[k.IF, k.ASYNC, k.DATA_OPERANDS, k.WAIT], k.REGION, k.DEFAULT, k.KEYWORD_DICTIONARY],
        operands=k.CONDITION + k.QUEUES + k.DATA,
        attributes=k.WAIT_ATTRIBUTES,
        traits=_BODY,
    ),
    OpSpec(
        "host_data",
        [[k.IF, k.DATA_OPERANDS], k.REGION, moved("ifPresent"), k.KEYWORD_DICTIONARY],
        operands=k.CONDITION + k.DATA,
        traits=_BODY,
    ),
    *_transfer("enter_data"),
    *_transfer("exit_data", moved("finalize")),
    OpSpec(
        "update",
        [[k.IF, k.ASYNC, k.WAIT, k.DATA_OPERANDS, moved("ifPresent")], k.KEYWORD_DICTIONARY],
        operands=k.CONDITION + k.QUEUES + k.DATA,
        attributes=k.WAIT_ATTRIBUTES,
    ),
    OpSpec(
        "wait",
        [
            Clause("", Form.VALUES, "waitOperands"),
            [k.ONE_ASYNC, k.WAIT_DEVNUM, k.IF],
            k.KEYWORD_DICTIONARY,
        ],
        operands=groups(c.INTEGER, "waitOperands* asyncOperand? waitDevnum?") + k.CONDITION,
    ),
    *(
        OpSpec(
            name,
            [[_DEVICE_NUM, k.IF, moved("device_types", c.DEVICE_LIST)], k.KEYWORD_DICTIONARY],
            operands=groups(c.INTEGER, "deviceNum?") + k.CONDITION,
        )
        for name in ("init", "shutdown")
    ),
    OpSpec(
        "set",
        [
            [
                Clause("default_async", Form.VALUE, "defaultAsync"),
                _DEVICE_NUM,
                k.IF,
                moved("device_type", c.DEVICE),
            ],
            k.KEYWORD_DICTIONARY,
        ],
        operands=groups(c.INTEGER, "defaultAsync? deviceNum?") + k.CONDITION,
    ),
    OpSpec(
        "declare",
        [k.DATA_OPERANDS._replace(required=True), k.REGION, k.KEYWORD_DICTIONARY],
        operands=k.DATA,
        traits=_BODY,
    ),
    OpSpec(
        "declare_enter", [[k.DATA_OPERANDS], k.KEYWORD_DICTIONARY], operands=k.DATA, result=c.TOKEN
    ),
    OpSpec(
        "declare_exit",
        [[Clause("token", Form.UNTYPED_VALUE, "token"), k.DATA_OPERANDS], k.KEYWORD_DICTIONARY],
        operands=groups(c.TOKEN, "token?") + k.DATA,
    ),
    *(
        OpSpec(
            name,
            [k.NAME, k.REGION, k.KEYWORD_DICTIONARY],
            required=("sym_name",),
            traits=t.SYMBOL | t.ISOLATED | _BODY,
        )
        for name in ("global_ctor", "global_dtor")
    ),
    OpSpec(
        "atomic.read",
        [
            [k.IF],
            operand("v"),
            operand("x", "="),
            type_of(":", "v"),
            type_of(",", "x"),
            bare(",", "element_type", c.TYPE),
            k.DICTIONARY,
        ],
        operands=groups(c.POINTER, "x v") + k.CONDITION,
        required=("element_type",),
    ),
    OpSpec(
        "atomic.write",
        [
            [k.IF],
            operand("x"),
            operand("expr", "="),
            type_of(":", "x"),
            type_of(",", "expr"),
            k.DICTIONARY,
        ],
        operands=groups(c.POINTER, "x") + groups(c.ANY_TYPE, "expr") + k.CONDITION,
    ),
    OpSpec(
        "atomic.update",
        [[k.IF], operand("x"), type_of(":", "x"), k.REGION, k.DICTIONARY],
        operands=groups(c.POINTER, "x") + k.CONDITION,
        traits=t.ORDERED,
        implicit_terminator="acc.yield",
    ),
    OpSpec(
        "atomic.capture",
        [[k.IF], k.REGION, k.DICTIONARY],
        operands=k.CONDITION,
        traits=t.ORDERED,
        implicit_terminator="acc.terminator",
    ),
    OpSpec("terminator", [k.DICTIONARY], traits=t.TERMINATOR),
    OpSpec(
        "yield",
        [k.DICTIONARY, Clause("", Form.OPERANDS, "operands")],
        operands=groups(c.ANY_TYPE, "operands*"),
        traits=t.TERMINATOR,
    ),
    *LOWERED_OPS,
]

ACC_OPS: Final[dict[str, list[OpSpec]]] = {}
"""By name. An op whose operands changed between releases has a spec for each, oldest first."""
for _spec in _SPECS:
    ACC_OPS.setdefault(_spec.name, []).append(_spec)
