"""The rows of the acc table for ops that passes create on the way to GPU code."""

from typing import Final

from acc_lsp.dialect import acc_clauses as k
from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.acc_clauses import groups, moved, operand, result_type, type_of
from acc_lsp.dialect.releases import ONLY_MAIN, SINCE_23, V22, V23
from acc_lsp.dialect.schema import Clause, Form, OpSpec

_PAR_DIMS: Final = moved("par_dims", c.PAR_DIMS)
_ANY_DATA: Final = groups(c.ANY_TYPE, "dataClauseOperands*")
_ASYNC: Final = k.ONE_ASYNC._replace(attribute="asyncOnly")
_SIZES: Final = Clause("", Form.UNTYPED_VALUES, "dynamicSizes")

LOWERED_OPS: Final = [
    OpSpec(
        "kernel_environment",
        [[k.DATA_OPERANDS, k.ASYNC, k.WAIT], k.REGION, k.DICTIONARY],
        operands=_ANY_DATA + k.QUEUES,
        attributes=k.WAIT_ATTRIBUTES,
        traits=t.ORDERED,
        releases=(V22,),
    ),
    OpSpec(
        "kernel_environment",
        [
            [k.DATA_OPERANDS, _ASYNC, k.WAIT_DEVNUM, k.ONE_WAIT._replace(attribute="waitOnly")],
            k.REGION,
            k.DICTIONARY,
        ],
        operands=_ANY_DATA + groups(c.INTEGER, "asyncOperand? waitDevnum? waitOperands*"),
        traits=t.ORDERED,
        releases=SINCE_23,
    ),
    OpSpec(
        "kernel_environment",
        [[k.DATA_OPERANDS, _ASYNC, k.WAIT], k.REGION, k.DICTIONARY],
        operands=_ANY_DATA + groups(c.INTEGER, "asyncOperand? waitOperands*"),
        attributes=k.WAIT_ATTRIBUTES,
        traits=t.ORDERED,
        releases=ONLY_MAIN,
    ),
    OpSpec(
        "compute_region",
        [
            Clause("stream", Form.VALUE, "stream"),
            Clause("launch", Form.CAPTURES, "launchArgs"),
            Clause("ins", Form.CAPTURES, "inputArgs"),
            Clause("", Form.ARROW_TYPES),
            k.REGION,
            k.PROPERTIES,
            k.DICTIONARY,
        ],
        operands=groups(c.INDEX, "launchArgs*")
        + groups(c.ANY_TYPE, "inputArgs*")
        + groups(c.STREAM, "stream?"),
        attributes={
            "origin": c.STRING,
            "kernel_func_name": c.SYMBOL,
            "kernel_module_name": c.SYMBOL,
        },
        required=("origin",),
        any_results=True,
        traits=t.ISOLATED | t.ORDERED,
        implicit_terminator="acc.yield",
        releases=SINCE_23,
    ),
    OpSpec(
        "par_width",
        [Clause("", Form.OPERAND, "launchArg"), moved("par_dim", c.PAR_DIM), k.DICTIONARY],
        operands=groups(c.INDEX, "launchArg?"),
        required=("par_dim",),
        result=c.INDEX,
        releases=SINCE_23,
    ),
    OpSpec("predicate_region", [k.REGION, k.DICTIONARY], traits=t.ORDERED, releases=SINCE_23),
    OpSpec(
        "reduction_init",
        [operand("var"), k.BOUNDS, k.OPERATOR, result_type(":"), k.REGION, k.DICTIONARY],
        operands=groups(c.VARIABLE, "var") + groups(c.BOUNDS, "bounds*"),
        required=("reductionOperator",),
        result=c.VARIABLE,
        traits=t.ORDERED,
        implicit_terminator="acc.yield",
        releases=SINCE_23,
    ),
    OpSpec(
        "reduction_combine_region",
        [
            operand("srcVar"),
            operand("destVar", "into"),
            type_of(":", "srcVar"),
            k.REGION,
            k.DICTIONARY,
        ],
        operands=groups(c.VARIABLE, "destVar srcVar"),
        traits=t.ORDERED,
        implicit_terminator="acc.yield",
        releases=SINCE_23,
    ),
    OpSpec(
        "reduction_combine",
        [
            operand("srcMemref"),
            operand("destMemref", "into"),
            k.OPERATOR,
            _PAR_DIMS,
            type_of(":", "destMemref"),
            k.DICTIONARY,
        ],
        operands=groups(c.VARIABLE, "destMemref srcMemref"),
        required=("reductionOperator",),
        releases=SINCE_23,
    ),
    OpSpec(
        "reduction_accumulate",
        [
            operand("value"),
            operand("memref", "to"),
            k.OPERATOR,
            _PAR_DIMS,
            type_of(":", "value"),
            type_of("->", "memref"),
            k.DICTIONARY,
        ],
        operands=groups(c.NUMBER, "value") + groups(c.POINTER, "memref"),
        required=("reductionOperator", "par_dims"),
        releases=SINCE_23,
    ),
    OpSpec(
        "reduction_accumulate_array",
        [
            operand("memref"),
            Clause("bounds", Form.UNTYPED_VALUE, "bounds", required=True),
            k.OPERATOR,
            _PAR_DIMS,
            type_of(":", "memref"),
            k.DICTIONARY,
        ],
        operands=groups(c.POINTER_INSTANCE, "memref") + groups(c.BOUNDS, "bounds"),
        required=("reductionOperator", "par_dims"),
        releases=SINCE_23,
    ),
    OpSpec(
        "privatize",
        [
            _SIZES,
            Clause("", Form.BRACKETED_ATTRIBUTE, "", "par_dims", c.PAR_DIMS, releases=(V23,)),
            _PAR_DIMS,
            k.DICTIONARY,
            k.FUNCTION_TYPE,
        ],
        operands=groups(c.INDEX, "dynamicSizes*"),
        result=c.PRIVATE_HANDLE,
        releases=SINCE_23,
    ),
    OpSpec(
        "private_local",
        [operand("privatized"), k.DICTIONARY, k.FUNCTION_TYPE],
        operands=groups(c.PRIVATE_HANDLE, "privatized"),
        result=c.ANY_TYPE,
        releases=SINCE_23,
    ),
    OpSpec(
        "unwrap_private",
        [operand("handle"), k.DICTIONARY, type_of(":", "handle"), result_type("to")],
        operands=groups(c.PRIVATE_HANDLE, "handle"),
        result=c.POINTER,
        releases=SINCE_23,
    ),
    OpSpec(
        "gpu_shared_memory",
        [_SIZES, k.PROPERTIES, k.DICTIONARY, k.FUNCTION_TYPE],
        operands=groups(c.INDEX, "dynamicSizes*"),
        attributes={
            "num_copies": c.I64,
            "static_upper_bound_bytes": c.I64,
            "dynamic_shared_memory_scaling_bytes": c.I64,
            "dynamic_shared_memory_fixed_bytes": c.I64,
        },
        required=("num_copies", "static_upper_bound_bytes"),
        result=c.MEMREF,
        releases=SINCE_23,
    ),
    OpSpec(
        "on_device",
        [
            operand("deviceType"),
            k.DICTIONARY,
            type_of(":", "deviceType"),
            result_type("->"),
            k.DICTIONARY,
        ],
        operands=groups(c.INTEGER, "deviceType"),
        result=c.BOOLEAN,
        releases=SINCE_23,
    ),
    OpSpec(
        "map_info",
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
            result_type("->"),
            k.DICTIONARY,
        ],
        operands=groups(c.VARIABLE, "var")
        + groups(c.POINTER_INSTANCE, "varPtrPtr?")
        + groups(c.ANY_TYPE, "desc?")
        + groups(c.BOUNDS, "bounds*")
        + groups(c.INTEGER, "size?"),
        required=("varType",),
        result=c.VARIABLE,
        releases=ONLY_MAIN,
    ),
]
