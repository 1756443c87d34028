"""The rows of the acc ops, for every release and spelling."""

from typing import Final, NamedTuple

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects, Loop
from acc_lsp.dialect.releases import ALL, Feature, having
from acc_lsp.dialect.schema import Clause, Dialect, Form, OpSpec, moved
from acc_lsp.dialect.tables.acc import clauses as k
from acc_lsp.dialect.tables.acc.attributes import ATTRIBUTES, TYPE_SPECS
from acc_lsp.dialect.tables.acc.clauses import (
    per_device,
    region,
)
from acc_lsp.dialect.tables.acc.lowered_ops import LOWERED_OPS
from acc_lsp.dialect.tables.acc.words import WORDS


class DataRole(NamedTuple):
    """What a data entry or exit op may stand for."""

    clauses: tuple[str, ...]
    """The values that `dataClause` may have. The first is the default."""
    modifiers: tuple[str, ...]
    label: str
    """How LLVM's messages name the op."""
    about: str


def _role(about: str, clauses: str, modifiers: str = "", label: str = "") -> DataRole:
    names = clauses.split()
    cases = tuple(f"acc_{name}" for name in names)
    return DataRole(cases, tuple(modifiers.split()), label or names[0], about)


_ALWAYS: Final = "alwaysin alwaysout always capture"
_ENTRY_ROLES: Final = {
    "copyin": _role(
        """Gives a variable device memory that starts with the host's value. If it is on the
        device already, nothing is copied. It opens `copyin` and `copy`, and its result is the
        device's variable.""",
        "copyin copyin_readonly copy reduction",
        f"readonly {_ALWAYS}",
    ),
    "create": _role(
        """Gives a variable device memory, without copying anything there. It opens `create` and
        `copyout`, and its result is the device's variable.""",
        "create create_zero copyout copyout_zero",
        f"zero {_ALWAYS}",
    ),
    "present": _role(
        """Finds a variable that must be on the device already. If it is not there, the program
        stops with an error.""",
        "present",
    ),
    "nocreate": _role(
        """Finds a variable on the device if it is there, and else keeps the host's address. It
        opens `no_create`, and never allocates.""",
        "no_create",
    ),
    "attach": _role(
        """Makes the device's copy of a pointer point to the device's copy of its target.
        `acc.detach` undoes it.""",
        "attach",
    ),
    "deviceptr": _role(
        "States that a pointer already holds a device address, so nothing is moved.", "deviceptr"
    ),
    "getdeviceptr": _role(
        """Looks up a variable's device address for an exit op that has no entry op nearby. That
        is the case in `exit data` and `update self`, and `dataClause` tells which clause it
        serves.""",
        "getdeviceptr",
    ),
    "update_device": _role(
        """Overwrites a variable's device copy with the host's value. It is the `device` clause
        of `acc.update`.""",
        "update_device",
        label="device",
    ),
    "use_device": _role(
        """Gives host code a variable's device address, to pass to a library, say. It is the
        `use_device` clause of `acc.host_data`.""",
        "use_device",
    ),
    "private": _role(
        """Gives each gang or loop thread its own, uninitialized copy of a variable. An
        `acc.private.recipe` says how to make one.""",
        "private",
    ),
    "firstprivate": _role(
        """Gives each gang its own copy of a variable, starting with the host's value. An
        `acc.firstprivate.recipe` says how to make and fill one.""",
        "firstprivate",
    ),
    "firstprivate_map": _role(
        """Carries a firstprivate variable's initial value to the device. It appears once the
        recipe has been expanded, and leaves the reference counts alone.""",
        "firstprivate",
    ),
    "reduction": _role(
        """Gives each thread a partial result, and merges them into the variable at the end. An
        `acc.reduction.recipe` has the operator and the starting value.""",
        "reduction",
    ),
    "cache": _role(
        """The `cache` directive: asks to keep array elements in the device's fastest memory for
        a loop's body.""",
        "cache cache_readonly",
        "readonly",
    ),
    "declare_device_resident": _role(
        """Allocates a variable on the device only. It is the `device_resident` clause of
        `declare`.""",
        "declare_device_resident",
        label="device_resident",
    ),
    "declare_link": _role(
        """Reserves only a device pointer for a global, whose data follows when a data clause
        names it. It is the `link` clause of `declare`.""",
        "declare_link",
        label="link",
    ),
}
_EXIT_ROLES: Final = {
    "copyout": _role(
        """Releases a variable's device memory, and copies its value to the host if that was the
        last reference. It closes `copy` and `copyout`.""",
        "copyout copyout_zero copy reduction",
        f"zero {_ALWAYS}",
    ),
    "update_host": _role(
        """Overwrites a host variable with the value of its device copy. It is the `self` or
        `host` clause of `acc.update`.""",
        "update_host update_self",
        label="host",
    ),
    "delete": _role(
        """Releases a variable's device memory without copying it back. The memory is freed with
        the last reference. It closes `copyin`, `create`, `present` and `no_create`.""",
        "delete create create_zero copyin copyin_readonly present no_create "
        "declare_device_resident declare_link",
        f"zero readonly {_ALWAYS}",
    ),
    "detach": _role(
        """Undoes `acc.attach`. With the last attachment, the device's copy of the pointer gets
        its host value back.""",
        "detach attach",
    ),
}
DATA_ROLES: Final = {f"acc.{name}": role for name, role in (_ENTRY_ROLES | _EXIT_ROLES).items()}

_SECTION: Final = {"bounds*": c.BOUNDS, "asyncOperands*": c.INTEGER}
_MODIFIERS: Final = {"modifiers?": c.MODIFIERS._replace(default="none")}
_BODY: Final = t.ORDERED | t.NEEDS_TERMINATOR
_FALSE: Final = c.BOOL._replace(default="false")


def _data_facts(role: DataRole) -> list[Clause]:
    return [
        moved("dataClause", c.DATA_CLAUSE._replace(default=role.clauses[0]), Form.CASES),
        moved("structured", c.BOOL._replace(default="true")),
        moved("implicit", _FALSE),
        moved("name", c.STRING),
        moved("synthetic", c.UNIT._replace(is_judged=False), Form.FLAG),
    ]


def _entry(name: str, role: DataRole) -> OpSpec:
    recipe = Clause("recipe", Form.ATTRIBUTE, attribute="recipe", rule=c.SYMBOL)
    clauses = [k.VAR_PTR_PTR, k.BOUNDS, k.ASYNC, recipe, *_data_facts(role)]
    return OpSpec(
        f"acc.{name}",
        [k.VAR, clauses, k.PROPERTIES, "`->` type($accVar) attr-dict"],
        role.about,
        operands={"var": c.VARIABLE, "varPtrPtr?": c.POINTER_INSTANCE} | _SECTION,
        results={"accVar": c.VARIABLE},
        attributes=_MODIFIERS | {"varType": c.TYPE},
        traits=t.DATA_ENTRY,
    )


def _exit(name: str, role: DataRole) -> OpSpec:
    copies = name in ("copyout", "update_host")
    device = Clause("accPtr", Form.VALUE, "accVar", required=True, other_keyword="accVar")
    host: list[str | Clause] = ["`to`", k.VAR] if copies else []
    return OpSpec(
        f"acc.{name}",
        [device, k.BOUNDS, k.ASYNC, *host, _data_facts(role), k.PROPERTIES, k.DICTIONARY],
        role.about,
        operands={"accVar var" if copies else "accVar": c.VARIABLE} | _SECTION,
        attributes=_MODIFIERS | ({"varType": c.TYPE} if copies else {}),
        traits=t.DATA_EXIT,
    )


def _compute(name: str, about: str) -> OpSpec:
    gangs = per_device("num_gangs", Form.DEVICE_GROUPS, "numGangs")
    workers = per_device("num_workers", Form.DEVICE_VALUES, "numWorkers")
    lanes = per_device("vector_length", Form.DEVICE_VALUES, "vectorLength")
    # In the order in which LLVM prints them.
    clauses = [k.DATA_OPERANDS, k.ASYNC, k.FIRSTPRIVATE, gangs, workers, k.PRIVATE, lanes, k.WAIT]
    sizes = [] if name == "serial" else [gangs, workers, lanes]
    clauses = [one for one in clauses if sizes or one not in (gangs, workers, lanes)]
    return OpSpec(
        f"acc.{name}",
        [
            Clause("combined", Form.COMBINED_LOOP, attribute="combined"),
            [*clauses, Clause("self", Form.UNTYPED_VALUE, "selfCond"), k.IF, k.REDUCTION],
            k.REGION,
            [k.DEFAULT, moved("selfAttr")],
            k.KEYWORD_DICTIONARY,
        ],
        about,
        operands={
            **k.QUEUES,
            **{f"{size.operands}*": c.INTEGER for size in sizes},
            "ifCond? selfCond?": c.BOOLEAN,
            "reductionOperands* privateOperands* firstprivateOperands*": c.VARIABLE,
            **k.DATA,
        },
        attributes=k.WAIT_ATTRIBUTES,
        traits=t.COMPUTE | _BODY,
        effects=Effects(offloads=True),
        words={"if": "If the condition is false, the region runs on the host."},
    )


_LOOP: Final = OpSpec(
    "acc.loop",
    [
        Clause("combined", Form.COMBINED_KIND, attribute="combined", rule=c.COMBINED),
        [
            per_device("gang", Form.GANG, "gangOperands", "gang"),
            per_device("worker", Form.DEVICE_VALUES_OR_BARE, "workerNumOperands", "worker"),
            per_device("vector", Form.DEVICE_VALUES_OR_BARE, "vectorOperands", "vector"),
            k.PRIVATE,
            k.FIRSTPRIVATE,
            per_device("tile", Form.DEVICE_GROUPS, "tileOperands"),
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
    """The `loop` construct: says how a loop's iterations may be divided among gangs, workers
        and vector lanes. It must be `seq`, `independent` or `auto_` by default, and its body
        ends with `acc.yield`.""",
    operands={
        "lowerbound* upperbound* step* gangOperands*": c.INTEGER,
        "workerNumOperands* vectorOperands* tileOperands*": c.INTEGER,
        "cacheOperands* privateOperands* firstprivateOperands*": c.VARIABLE,
        "reductionOperands*": c.ANY_TYPE,
    },
    results={"results*": c.ANY_TYPE},
    attributes={"gangOperandsArgType?": c.GANG_KINDS},
    traits=t.LOOP | _BODY,
    effects=Effects(loop=Loop("lowerbound", "upperbound", "step")),
)

_ROUTINE: Final = OpSpec(
    "acc.routine",
    [
        "$sym_name",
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
    """The `routine` directive: makes a function callable on the device. Its level is the
        coarsest parallelism that the function may use. The function points back with
        `acc.routine_info`.""",
    attributes={
        "bindStrName?": c.STRINGS,
        "bindStrNameDeviceType?": c.DEVICES,
        "gangDim?": c.I64S,
        "gangDimDeviceType?": c.DEVICES,
        "func_name": c.SYMBOL,
        "sym_name": c.SYMBOL_NAME,
    },
    words={
        "gang": """The function may hold gang loops, so all gangs must call it. `dim` is the highest
            gang dimension that it uses.""",
        "worker": "The function may hold worker and vector loops, so no such loop may call it.",
        "vector": "The function may hold vector loops, so it cannot be called from one.",
        "seq": "The function holds no parallel loop, so any one thread may call it.",
        "implicit": "The compiler added this routine, because device code calls the function.",
    },
)


def _recipe(name: str, about: str, *steps: Clause) -> OpSpec:
    destroy = region("destroyRegion", "destroy", required=False)
    own = {step.attribute: step.rule for step in steps if step.attribute}
    return OpSpec(
        f"acc.{name}.recipe",
        ["$sym_name `:` $type attr-dict-with-keyword", *steps, destroy],
        about,
        attributes={"sym_name": c.SYMBOL_NAME, "type": c.TYPE} | own,
        traits=t.SYMBOL | t.ISOLATED | _BODY,
    )


def _transfer(name: str, about: str, *flags: Clause) -> list[OpSpec]:
    """Work in progress on main gives these ops the grouped `wait` of the compute constructs."""
    return [
        OpSpec(
            f"acc.{name}",
            [
                [k.IF, k.ONE_ASYNC, k.WAIT_DEVNUM, k.ONE_WAIT, k.DATA_OPERANDS, *flags],
                k.KEYWORD_DICTIONARY,
            ],
            about,
            operands=k.CONDITION | {"asyncOperand? waitDevnum? waitOperands*": c.INTEGER} | k.DATA,
        ),
        OpSpec(
            f"acc.{name}",
            [[k.IF, k.ONE_ASYNC, k.WAIT, k.DATA_OPERANDS, *flags], k.KEYWORD_DICTIONARY],
            about,
            operands=k.CONDITION | {"asyncOperand? waitOperands*": c.INTEGER} | k.DATA,
            attributes=k.WAIT_ATTRIBUTES,
            releases=having(Feature.GROUPED_WAITS),
        ),
    ]


def _bounds(releases: tuple[str, ...], *extra: str) -> OpSpec:
    names = ("lowerbound", "upperbound", "extent", "stride", "startIdx", *extra)
    clauses = [Clause(name, Form.VALUE, name) for name in names]
    return OpSpec(
        "acc.bounds",
        [[*clauses, moved("strideInBytes", _FALSE)], k.DICTIONARY],
        """Describes one dimension of an array section, for a data op. Bounds count from zero in
        any language, and `upperbound` or `extent` is required.""",
        operands={f"{name}?": c.INTEGER for name in names},
        results={"result": c.BOUNDS},
        effects=PURE,
        releases=releases,
    )


def _of_bounds(name: str, about: str) -> OpSpec:
    return OpSpec(
        f"acc.get_{name}",
        "$bounds attr-dict `:` functional-type(operands, results)",
        about,
        operands={"bounds": c.BOUNDS},
        results={"result": c.INDEX},
        effects=PURE,
    )


def _device_control(name: str, about: str) -> OpSpec:
    return OpSpec(
        f"acc.{name}",
        [[_DEVICE_NUM, k.IF, moved("device_types", c.DEVICE_LIST)], k.KEYWORD_DICTIONARY],
        about,
        operands={"deviceNum?": c.INTEGER} | k.CONDITION,
    )


def _at_start_or_exit(name: str, about: str) -> OpSpec:
    return OpSpec(
        f"acc.{name}",
        ["$sym_name", k.REGION, k.KEYWORD_DICTIONARY],
        about,
        attributes={"sym_name": c.SYMBOL_NAME},
        traits=t.SYMBOL | t.ISOLATED | _BODY,
    )


_INIT: Final = region("initRegion", "init")
_DEVICE_NUM: Final = Clause("device_num", Form.VALUE, "deviceNum")
_ATOMIC_WORDS: Final = {"if": "If the condition is false, the access need not be atomic."}
_YIELDING: Final = (
    "acc.firstprivate.recipe acc.loop acc.parallel acc.private.recipe acc.reduction.recipe"
)

_OPS: Final = [
    _compute(
        "parallel",
        """The `parallel` construct: starts gangs on the device, and each runs the whole region.
        Only an `acc.loop` inside divides work among gangs, workers or lanes.""",
    ),
    _compute(
        "serial",
        """The `serial` construct: runs the region on the device, on one thread. It is
        `acc.parallel` with one gang, one worker and a vector length of one.""",
    ),
    _compute(
        "kernels",
        """The `kernels` construct: leaves it to the compiler to split the region into device
        kernels. They run in order, usually one for each loop nest.""",
    ),
    _LOOP,
    _ROUTINE,
    *(_entry(name, role) for name, role in _ENTRY_ROLES.items()),
    *(_exit(name, role) for name, role in _EXIT_ROLES.items()),
    _bounds(ALL),
    _bounds(having(Feature.SOURCE_EXTENT), "sourceExtent"),
    _of_bounds("lowerbound", "Reads the lower bound out of an `acc.bounds`; 0 if it has none."),
    _of_bounds("upperbound", "Reads the upper bound out of an `acc.bounds`, or derives it."),
    _of_bounds("stride", "Reads the stride out of an `acc.bounds`; 1 if it has none."),
    _of_bounds("extent", "Reads the number of elements out of an `acc.bounds`, or derives it."),
    _recipe(
        "private",
        """Says how to make, and perhaps to free, a private copy of a type. `acc.private` names
        it in `recipe(...)`.""",
        _INIT,
    ),
    _recipe(
        "firstprivate",
        """Says how to make a private copy of a type and fill it from the original.
        `acc.firstprivate` names it in `recipe(...)`.""",
        _INIT,
        region("copyRegion", "copy"),
    ),
    _recipe(
        "reduction",
        """Says how to start a partial result of a type, and how to merge two. `acc.reduction`
        names it in `recipe(...)`.""",
        k.OPERATOR._replace(keyword="reduction_operator"),
        _INIT,
        region("combinerRegion", "combiner"),
    ),
    OpSpec(
        "acc.data",
        [[k.IF, k.ASYNC, k.DATA_OPERANDS, k.WAIT], k.REGION, k.DEFAULT, k.KEYWORD_DICTIONARY],
        """The `data` construct: keeps variables on the device while its region runs. The region
        itself runs on the host, and ends with `acc.terminator`.""",
        operands=k.CONDITION | k.QUEUES | k.DATA,
        attributes=k.WAIT_ATTRIBUTES,
        traits=_BODY,
    ),
    OpSpec(
        "acc.host_data",
        [[k.IF, k.DATA_OPERANDS], k.REGION, moved("ifPresent"), k.KEYWORD_DICTIONARY],
        """The `host_data` construct: lets the host code in its region see device addresses. Its
        operands come from `acc.use_device`.""",
        operands=k.CONDITION | k.DATA,
        traits=_BODY,
    ),
    *_transfer(
        "enter_data",
        """The `enter data` directive: puts variables on the device until an `acc.exit_data`. Its
        operands come from `acc.copyin`, `acc.create` or `acc.attach`.""",
    ),
    *_transfer(
        "exit_data",
        """The `exit data` directive: ends what `acc.enter_data` began. Its operands come from
        `acc.getdeviceptr`, and the exit ops follow it.""",
        moved("finalize"),
    ),
    OpSpec(
        "acc.update",
        [[k.IF, k.ASYNC, k.WAIT, k.DATA_OPERANDS, moved("ifPresent")], k.KEYWORD_DICTIONARY],
        """The `update` directive: copies between the host and variables that are on the device
        already.""",
        operands=k.CONDITION | k.QUEUES | k.DATA,
        attributes=k.WAIT_ATTRIBUTES,
    ),
    OpSpec(
        "acc.wait",
        [
            Clause("", Form.VALUES, "waitOperands"),
            [k.ONE_ASYNC, k.WAIT_DEVNUM, k.IF],
            k.KEYWORD_DICTIONARY,
        ],
        """The `wait` directive: waits for the given queues, or for all. With `async`, that queue
        waits instead of the host.""",
        operands={"waitOperands* asyncOperand? waitDevnum?": c.INTEGER} | k.CONDITION,
    ),
    _device_control(
        "init", "The `init` directive: starts the runtime for a device, ahead of its first use."
    ),
    _device_control(
        "shutdown", "The `shutdown` directive: disconnects from a device and frees what it holds."
    ),
    OpSpec(
        "acc.set",
        [
            [
                Clause("default_async", Form.VALUE, "defaultAsync"),
                _DEVICE_NUM,
                k.IF,
                moved("device_type", c.DEVICE),
            ],
            k.KEYWORD_DICTIONARY,
        ],
        "The `set` directive: chooses the current device or the default queue.",
        operands={"defaultAsync? deviceNum?": c.INTEGER} | k.CONDITION,
    ),
    OpSpec(
        "acc.declare",
        [k.DATA_OPERANDS._replace(required=True), k.REGION, k.KEYWORD_DICTIONARY],
        """The `declare` directive as a region: its variables are on the device for as long as
        the region runs.""",
        operands=k.DATA,
        traits=_BODY,
    ),
    OpSpec(
        "acc.declare_enter",
        [[k.DATA_OPERANDS], k.KEYWORD_DICTIONARY],
        """Begins the device lifetime of the variables of a `declare` directive. Its token pairs
        it with an `acc.declare_exit`.""",
        operands=k.DATA,
        results={"token": c.TOKEN},
    ),
    OpSpec(
        "acc.declare_exit",
        [[Clause("token", Form.UNTYPED_VALUE, "token"), k.DATA_OPERANDS], k.KEYWORD_DICTIONARY],
        "Ends the device lifetime that an `acc.declare_enter` began.",
        operands={"token?": c.TOKEN} | k.DATA,
    ),
    _at_start_or_exit(
        "global_ctor", "Holds the ops that put a `declare`d global on the device at start-up."
    ),
    _at_start_or_exit(
        "global_dtor", "Holds the ops that take a `declare`d global off the device at exit."
    ),
    OpSpec(
        "acc.atomic.read",
        [[k.IF], "$v `=` $x `:` type($v) `,` type($x) `,` $element_type attr-dict"],
        "Reads the location on the right atomically, into the one on the left.",
        operands={"x v": c.POINTER} | k.CONDITION,
        attributes={"element_type": c.TYPE},
        effects=Effects(reads="x", writes="v"),
        words=_ATOMIC_WORDS,
    ),
    OpSpec(
        "acc.atomic.write",
        [[k.IF], "$x `=` $expr `:` type($x) `,` type($expr) attr-dict"],
        "Stores the value on the right atomically, in the location on the left.",
        operands={"x": c.POINTER, "expr": c.ANY_TYPE} | k.CONDITION,
        effects=Effects(writes="x", stored="expr"),
        words=_ATOMIC_WORDS,
    ),
    OpSpec(
        "acc.atomic.update",
        [[k.IF], "$x `:` type($x) $region attr-dict"],
        """Changes a location in one indivisible step. The region takes the old value and yields
        the new one.""",
        operands={"x": c.POINTER} | k.CONDITION,
        regions={"region": c.ONE_BLOCK},
        traits=t.ORDERED,
        implicit_terminator="acc.yield",
        effects=Effects(reads="x", writes="x"),
        words=_ATOMIC_WORDS,
    ),
    OpSpec(
        "acc.atomic.capture",
        [[k.IF], "$region attr-dict"],
        """Reads and changes one location in one indivisible step. It holds a read and an update,
        in either order, or a read and then a write.""",
        operands=k.CONDITION,
        regions={"region": c.ONE_BLOCK},
        traits=t.ORDERED,
        implicit_terminator="acc.terminator",
        effects=PURE,
        words=_ATOMIC_WORDS,
    ),
    OpSpec(
        "acc.terminator",
        "attr-dict",
        """Ends a region that gives no values, such as that of `acc.kernels`, `acc.data` or
        `acc.host_data`.""",
        traits=t.TERMINATOR,
        effects=PURE,
    ),
    OpSpec(
        "acc.yield",
        "attr-dict ($operands^ `:` type($operands))?",
        """Ends a region and hands values to the op that owns it. It ends loops, recipes,
        `acc.parallel`, `acc.serial` and `acc.atomic.update`.""",
        operands={"operands*": c.ANY_TYPE},
        traits=t.TERMINATOR,
        parents={
            "22": f"{_YIELDING} acc.serial acc.atomic.update",
            "23": f"{_YIELDING} acc.reduction_init acc.reduction_combine_region acc.serial "
            "acc.atomic.update acc.compute_region",
        },
        effects=PURE,
    ),
    *LOWERED_OPS,
]

DIALECT: Final = Dialect(
    "acc",
    "OpenACC's directives: what runs on a device, how it is divided up, and where its data is.",
    ops=_OPS,
    types=TYPE_SPECS,
    attributes=ATTRIBUTES,
    words=WORDS,
    is_strict=True,
    is_tracked=True,
)
ACC_OPS: Final = DIALECT.ops
