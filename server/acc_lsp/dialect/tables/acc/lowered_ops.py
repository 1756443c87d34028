"""The rows of the acc ops that passes create on the way to GPU code."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.releases import Feature, before, common, having, lacking, since
from acc_lsp.dialect.schema import Clause, Form, OpSpec, Tie, derived, moved
from acc_lsp.dialect.tables.acc import clauses as k

_SINCE_23: Final = since("23")
_PAR_DIMS: Final = moved("par_dims", c.PAR_DIMS)
_ANY_DATA: Final = {"dataClauseOperands*": c.ANY_TYPE}
_ASYNC: Final = k.ONE_ASYNC._replace(attribute="asyncOnly")
_SIZES: Final = Clause("", Form.UNTYPED_VALUES, "dynamicSizes")
_TYPED: Final = "attr-dict `:` functional-type(operands, results)"
_OPERATOR: Final = {"reductionOperator": c.OPERATOR}


def _like(name: str, source: str) -> list[Tie]:
    return [derived(name, source, lambda type_: type_)]


def _environment(releases: tuple[str, ...], queues: str, *clauses: Clause) -> OpSpec:
    return OpSpec(
        "acc.kernel_environment",
        [[k.DATA_OPERANDS, *clauses], k.REGION, k.DICTIONARY],
        """Keeps a compute construct's data, `async` and `wait` clauses around the kernel launch
        that it is lowered to.""",
        operands=_ANY_DATA | {queues: c.INTEGER},
        attributes=k.WAIT_ATTRIBUTES if k.WAIT in clauses else {},
        regions={"region": c.ONE_BLOCK},
        traits=t.ORDERED | t.SINGLE_BLOCK,
        releases=releases,
    )


def _reduction_init(releases: tuple[str, ...], *bounds: Clause) -> OpSpec:
    return OpSpec(
        "acc.reduction_init",
        ["$var", *bounds, k.OPERATOR, "`:` type($result) $region attr-dict"],
        """A reduction recipe's `init`, expanded in place. It yields the private storage, set to
        the operator's neutral value.""",
        operands={"var": c.VARIABLE} | ({"bounds*": c.BOUNDS} if bounds else {}),
        results={"result": c.VARIABLE},
        attributes=_OPERATOR,
        regions={"region": c.ONE_BLOCK},
        ties=_like("var", "result"),
        traits=t.ORDERED,
        implicit_terminator="acc.yield",
        releases=releases,
    )


LOWERED_OPS: Final = [
    _environment(before("23"), "asyncOperands* waitOperands*", k.ASYNC, k.WAIT),
    _environment(
        _SINCE_23,
        "asyncOperand? waitDevnum? waitOperands*",
        _ASYNC,
        k.WAIT_DEVNUM,
        k.ONE_WAIT._replace(attribute="waitOnly"),
    ),
    _environment(having(Feature.GROUPED_WAITS), "asyncOperand? waitOperands*", _ASYNC, k.WAIT),
    OpSpec(
        "acc.compute_region",
        [
            Clause("stream", Form.VALUE, "stream"),
            Clause("launch", Form.CAPTURES, "launchArgs"),
            Clause("ins", Form.CAPTURES, "inputArgs"),
            Clause("", Form.ARROW_TYPES),
            k.REGION,
            k.PROPERTIES,
            k.DICTIONARY,
        ],
        """A compute construct or a routine's body on its way to being a GPU kernel. It sees only
        the values that `launch` and `ins` pass in, and `origin` says what it was.""",
        operands={"launchArgs*": c.INDEX, "inputArgs*": c.ANY_TYPE, "stream?": c.STREAM},
        results={"results*": c.ANY_TYPE},
        attributes={"origin": c.STRING, "kernel_func_name? kernel_module_name?": c.SYMBOL},
        regions={"region": c.ONE_BLOCK},
        traits=t.ISOLATED | t.ORDERED,
        implicit_terminator="acc.yield",
        effects=Effects(offloads=True),
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.par_width",
        ["($launchArg^)?", moved("par_dim", c.PAR_DIM), k.DICTIONARY],
        """The size of one GPU dimension, for the `launch` of an `acc.compute_region`. With no
        operand, the size is not known yet.""",
        operands={"launchArg?": c.INDEX},
        results={"output": c.INDEX},
        attributes={"par_dim": c.PAR_DIM},
        effects=PURE,
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.predicate_region",
        [k.REGION, k.DICTIONARY],
        """Code in an `acc.compute_region` that only some of the threads may run, because it
        stands outside their loop.""",
        traits=t.ORDERED | t.SINGLE_BLOCK,
        effects=PURE,
        releases=_SINCE_23,
    ),
    _reduction_init(_SINCE_23),
    _reduction_init(having(Feature.GPU_SCHEDULING), k.BOUNDS),
    OpSpec(
        "acc.reduction_combine_region",
        "$srcVar `into` $destVar `:` type($srcVar) $region attr-dict",
        """A reduction recipe's `combiner`, expanded in place. It merges the first variable into
        the second.""",
        operands={"destVar srcVar": c.VARIABLE},
        regions={"region": c.ONE_BLOCK},
        ties=_like("destVar", "srcVar"),
        traits=t.ORDERED,
        implicit_terminator="acc.yield",
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.reduction_combine",
        ["$srcMemref `into` $destMemref", k.OPERATOR, _PAR_DIMS, "`:` type($destMemref) attr-dict"],
        "Merges one partial result into another, with a reduction operator.",
        operands={"destMemref srcMemref": c.VARIABLE},
        attributes=_OPERATOR,
        ties=_like("srcMemref", "destMemref"),
        effects=Effects(reads="destMemref srcMemref", writes="destMemref"),
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.reduction_accumulate",
        [
            "$value `to` $memref",
            k.OPERATOR,
            _PAR_DIMS,
            "`:` type($value) `->` type($memref) attr-dict",
        ],
        "Folds each thread's value into one location, across the given GPU dimensions.",
        operands={"value": c.NUMBER, "memref": c.POINTER},
        attributes=_OPERATOR | {"par_dims": c.PAR_DIMS},
        effects=Effects(reads="memref", writes="memref"),
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.reduction_accumulate_array",
        [
            "$memref",
            Clause("bounds", Form.UNTYPED_VALUE, "bounds", required=True),
            k.OPERATOR,
            _PAR_DIMS,
            "`:` type($memref) attr-dict",
        ],
        """Folds the threads' private arrays together, element by element, across the given GPU
        dimensions.""",
        operands={"memref": c.POINTER_INSTANCE, "bounds": c.BOUNDS},
        attributes=_OPERATOR | {"par_dims": c.PAR_DIMS},
        effects=Effects(reads="memref", writes="memref"),
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.privatize",
        [
            _SIZES,
            Clause(
                "",
                Form.BRACKETED_ATTRIBUTE,
                "",
                "par_dims",
                c.PAR_DIMS,
                releases=common(_SINCE_23, lacking(Feature.CLAUSES)),
            ),
            _PAR_DIMS,
            _TYPED,
        ],
        """Makes a handle to storage with one copy for each thread of the given GPU dimensions.
        Its operands are the dynamic sizes.""",
        operands={"dynamicSizes*": c.INDEX},
        results={"result": c.PRIVATE_HANDLE},
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.private_local",
        f"$privatized {_TYPED}",
        "Gives the running thread its own copy behind an `acc.privatize` handle.",
        operands={"privatized": c.PRIVATE_HANDLE},
        results={"output": c.ANY_TYPE},
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.unwrap_private",
        "$handle attr-dict `:` type($handle) `to` type($result)",
        "Gives all of the storage behind an `acc.privatize` handle.",
        operands={"handle": c.PRIVATE_HANDLE},
        results={"result": c.POINTER},
        effects=Effects(views="handle"),
        releases=_SINCE_23,
        words={"to": "The type as which the storage is seen."},
    ),
    OpSpec(
        "acc.gpu_shared_memory",
        [_SIZES, k.PROPERTIES, _TYPED],
        """Reserves a buffer in the memory that the threads of one GPU block share. Its operands
        are the dynamic sizes.""",
        operands={"dynamicSizes*": c.INDEX},
        results={"result": c.MEMREF},
        attributes={
            "num_copies static_upper_bound_bytes": c.I64,
            "dynamic_shared_memory_scaling_bytes? dynamic_shared_memory_fixed_bytes?": c.I64,
        },
        effects=Effects(allocates="stack"),
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.on_device",
        "$deviceType attr-dict `:` type($deviceType) `->` type($result) attr-dict",
        "Tells whether the code is running on a kind of device, as `acc_on_device`.",
        operands={"deviceType": c.INTEGER},
        results={"result": c.BOOLEAN},
        effects=PURE,
        releases=_SINCE_23,
    ),
    OpSpec(
        "acc.map_info",
        [
            k.VAR,
            [
                k.VAR_PTR_PTR,
                Clause("desc", Form.VALUE, "desc"),
                k.BOUNDS,
                Clause("size", Form.VALUE, "size"),
                Clause("elementSize", Form.ATTRIBUTE, attribute="elementSize", rule=c.I64),
                Clause("name", Form.ATTRIBUTE, attribute="name", rule=c.STRING),
                Clause("exitLoc", Form.ATTRIBUTE, attribute="exitLoc", rule=c.LOCATION),
                Clause("descKind", Form.CASES, attribute="descKind", rule=c.DESCRIPTOR_KINDS),
                Clause("mapFlags", Form.CASES, attribute="mapFlags", rule=c.MAP_FLAGS),
            ],
            "`->` type($result) attr-dict",
        ],
        """Gathers what the runtime needs to map one variable: its address, size, descriptor and
        flags. It takes the place of a pair of entry and exit ops.""",
        operands={
            "var": c.VARIABLE,
            "varPtrPtr?": c.POINTER_INSTANCE,
            "desc?": c.ANY_TYPE,
            "bounds*": c.BOUNDS,
            "size?": c.INTEGER,
        },
        results={"result": c.VARIABLE},
        attributes={"varType": c.TYPE},
        releases=having(Feature.MAP_INFO),
    ),
]
