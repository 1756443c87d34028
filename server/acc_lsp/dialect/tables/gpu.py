"""The `gpu` dialect, to which OpenACC's constructs are lowered."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import hooks, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.releases import ALL, before, since
from acc_lsp.dialect.schema import (
    AttributeSpec,
    Body,
    Dialect,
    OpSpec,
    custom,
    enum_attribute,
    same,
)
from acc_lsp.dialect.types import TypeSpec
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.cursor import function_type_text
from acc_lsp.syntax.parsed import Attribute, Definition, Kind
from acc_lsp.syntax.tokens import is_word

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_TOKEN: Final = c.STREAM._replace(summary="async token type")
_OPERATION: Final = c.enum(
    "gpu.all_reduce_op", "built-in reduction operations supported by gpu.allreduce."
)
_FLOAT_OPERATIONS: Final = ("minnumf", "maxnumf", "minimumf", "maximumf")
_STREAM: Final = "(`<` $asyncObject^ `:` type($asyncObject) `>`)?"
_LAUNCH_OPTIONS: Final = (
    "(`dynamic_shared_memory_size` $dynamicSharedMemorySize^)? "
    "(`module` `(` $module^ `)`)? (`function` `(` $function^ `)`)?"
)
_LAUNCH_SIZES: Final = {"clusters": "cluster", "blocks": "grid", "threads": "block"}
"""Each keyword, and the operands that it gives."""


def _read_waits(reading: "Reading") -> None:
    cursor = reading.cursor
    if cursor.token == "async" and not cursor.parsed.results:
        reading.fail("needs to be named when marked 'async'")
    reading.set_types("asyncToken", ["!gpu.async.token"] * cursor.accept("async"))
    if cursor.accept("["):
        reading.add("asyncDependencies", [cursor.use() for _ in cursor.until("]")])


def _print_waits(printing: "Printing") -> None:
    if printing.types("asyncToken"):
        printing.write("async")
    if printing.has("asyncDependencies"):
        printing.write(f"[{printing.names('asyncDependencies')}]")


_WAITS: Final = custom(_read_waits, _print_waits, "[async] [[%token, ...]]")
_DEPENDENCIES: Final = {"asyncDependencies*": _TOKEN}
_ATTRIBUTIONS: Final = {"workgroup_attributions?": c.I64._replace(default="0", is_discardable=True)}
_ASYNC: Final = {"asyncToken?": _TOKEN}


def _read_attributions(reading: "Reading") -> None:
    """Memory that the op provides to its body, as further arguments."""
    cursor = reading.cursor
    for keyword in ("workgroup", "private"):
        count = 0
        if cursor.accept(keyword):
            cursor.expect("(")
            for _ in cursor.until(")"):
                count += 1
                cursor.typed_argument()
                if cursor.token == "{":
                    cursor.dictionary()
        if keyword == "workgroup" and count:
            reading.made("workgroup_attributions", Kind.INTEGER, str(count), "i64")


def _print_attributions(printing: "Printing") -> None:
    given = printing.attribute("workgroup_attributions")
    shared = printing.arguments(count=(given and given.integer) or 0)
    for keyword, memories in (("workgroup", shared), ("private", printing.arguments())):
        if memories:
            printing.write(
                f"{keyword}({', '.join(f'{one.name} : {one.type}' for one in memories)})"
            )


def _read_launch_sizes(reading: "Reading", keyword: str) -> tuple[list[Definition], ...]:
    cursor = reading.cursor
    cursor.expect(keyword)
    cursor.expect("(")
    identifiers = [cursor.argument() for _ in cursor.until(")")]
    if len(identifiers) != 3:
        reading.fail(f"expected 3 arguments, but got {len(identifiers)}")
    cursor.expect("in")
    cursor.expect("(")
    sizes = []
    for axis in "XYZ":
        sizes.append(cursor.argument())
        cursor.expect("=")
        reading.add(f"{_LAUNCH_SIZES[keyword]}Size{axis}", [cursor.use()])
        cursor.expect(")" if axis == "Z" else ",")
    for argument in identifiers + sizes:
        argument.types = ("index",)
    return identifiers, sizes


def _read_launch(reading: "Reading") -> None:
    cursor = reading.cursor
    if "asyncObject" in reading.spec.operands:
        reading.syntax(_STREAM)
    clusters = _read_launch_sizes(reading, "clusters") if cursor.token == "clusters" else ([], [])
    blocks, grid = _read_launch_sizes(reading, "blocks")
    threads, block = _read_launch_sizes(reading, "threads")
    # The region has them in another order than the text.
    cursor.parsed.arguments[:] = [*blocks, *threads, *grid, *block, *clusters[0], *clusters[1]]
    reading.syntax(_LAUNCH_OPTIONS)
    _read_attributions(reading)
    _read_cooperative(reading)


def _print_launch(printing: "Printing") -> None:
    names = [
        argument.name
        for argument in printing.arguments(count=18 if printing.has("clusterSizeX") else 12)
    ]
    starts = {"clusters": (12, 15), "blocks": (0, 6), "threads": (3, 9)}
    for keyword, (identifiers, sizes) in starts.items():
        given = [printing.names(f"{_LAUNCH_SIZES[keyword]}Size{axis}") for axis in "XYZ"]
        pairs = ", ".join(map("{} = {}".format, names[sizes:], given))
        if all(given):
            printing.write(f"{keyword}({', '.join(names[identifiers:][:3])}) in ({pairs})")
    printing.syntax(_LAUNCH_OPTIONS)
    _print_attributions(printing)


def _read_cooperative(reading: "Reading") -> None:
    cursor = reading.cursor
    if cursor.token == "cooperative":
        cursor.only_in(since("23"), cursor.here, "custom op 'cooperative' is unknown")
        cursor.take()
        reading.flag("cooperative")


def _launch(view: View) -> Fault | None:
    end = view.terminator("body")
    if end and end.name != "gpu.terminator" and not end.op.parsed.successors:
        message = "expected 'gpu.terminator' or a terminator with successors"
        return Fault(message, plain=True, on=end, note=(view, "in 'gpu.launch' body region"))
    return None


def _read_kernel_arguments(reading: "Reading") -> None:
    cursor = reading.cursor
    size = cursor.type() if cursor.accept(":") else "index"
    for group in reading.spec.operands:
        if group[:-1].endswith("Size"):
            reading.set_types(group, [size] * len(reading.uses(group)))
    reading.syntax("(`dynamic_shared_memory_size` $dynamicSharedMemorySize^)?")
    _read_cooperative(reading)
    if cursor.accept("args"):
        cursor.expect("(")
        reading.add("kernelOperands", [cursor.typed_use() for _ in cursor.until(")")])


def _print_kernel_arguments(printing: "Printing") -> None:
    if (size := printing.types("gridSizeX")[0]) != "index":
        printing.write(f": {size}")
    printing.syntax("(`dynamic_shared_memory_size` $dynamicSharedMemorySize^)?")
    if arguments := printing.operands("kernelOperands"):
        printing.write(f"args({', '.join(f'{one.name} : {one.type}' for one in arguments)})")


def _launch_func(view: View) -> str | None:
    kernel = view.symbol("kernel")
    if kernel is None or kernel.name != "gpu.func":
        return None
    given, wanted = view.types("kernelOperands"), kernel.type("function_type").inputs
    if len(given) != len(wanted):
        return f"got {len(given)} kernel operands but expected {len(wanted)}"
    for number, pair in enumerate(zip(given, wanted, strict=True)):
        if types.differ(*pair):
            return f"type of function argument {number} does not match"
    return None


def _read_function(reading: "Reading") -> None:
    cursor = reading.cursor
    reading.syntax("$sym_name")
    first = cursor.index
    signature, _ = hooks.read_signature(reading)
    if signature.inputs and not cursor.parsed.arguments:
        reading.fail("gpu.func requires named arguments", cursor.since(first))
    type_ = Attribute(Kind.TYPE, cursor.since(first), function_type_text(signature))
    reading.set("function_type", type_)
    _read_attributions(reading)
    if cursor.accept("kernel"):
        reading.flag("gpu.kernel")  # 23 sets `kernel`, and still honours this.


def _print_function(printing: "Printing") -> None:
    printing.syntax("$sym_name")
    hooks.print_signature(printing, printing.signature("function_type"), has_body=True)
    _print_attributions(printing)
    if printing.attribute("gpu.kernel") or printing.attribute("kernel"):
        printing.write("kernel")


def _function(view: View) -> str | None:
    is_kernel = view.has("gpu.kernel") or view.has("kernel")
    returns = view.type("function_type").results
    return "expected void return type for kernel function" if is_kernel and returns else None


def _return(view: View) -> str | None:
    function = view.parent
    if function is None or function.name != "gpu.func":
        return None
    given, wanted = view.operand_types, function.type("function_type").results
    if len(given) != len(wanted):
        return f"expected {len(wanted)} result operands"
    for number, (one, other) in enumerate(zip(given, wanted, strict=True)):
        if types.differ(one, other):
            return f"unexpected type `'{one}'' for operand #{number}"
    return None


def _read_operation(reading: "Reading") -> None:
    if is_word(reading.cursor.token):
        reading.syntax("$op")


def _print_operation(printing: "Printing") -> None:
    if printing.has("op"):
        printing.syntax("$op")


def _reduces(view: View) -> Fault | None:
    for operation in view.cases("op"):
        is_float = c.scalar_of(view.type("value")).is_float
        if operation not in ("add", "mul") and is_float != (operation in _FLOAT_OPERATIONS):
            message = f"`{operation}` reduction operation is not compatible with type"
            return Fault(f"{message} '{view.type('value')}'", plain=True)
    return None


def _all_reduce(view: View) -> Fault | None:
    if view.has("op") != view.is_empty("body"):
        return Fault("expected either an op attribute or a non-empty body", plain=True)
    return _reduces(view)


def _position(name: str, about: str) -> OpSpec:
    return OpSpec(
        f"gpu.{name}",
        "$dimension (`upper_bound` $upper_bound^)? attr-dict",
        about,
        results={"result": c.INDEX},
        attributes={
            "dimension": c.enum("gpu.dim", "a dimension, either 'x', 'y', or 'z'"),
            "upper_bound?": c.INDEX_ATTRIBUTE,
        },
        effects=PURE,
    )


def _subgroup_number(name: str, about: str, result: str = "`:` type($result)") -> OpSpec:
    return OpSpec(
        f"gpu.{name}",
        f"(`upper_bound` $upper_bound^)? attr-dict {result}",
        about,
        results={"result": c.INDEX},
        attributes={"upper_bound?": c.INDEX_ATTRIBUTE},
        effects=PURE,
    )


def _launch_row(later: dict[str, c.TypeRule], releases: tuple[str, ...]) -> OpSpec:
    shown = (
        "blocks(%x, %y, %z) in (%gx = %a, %gy = %b, %gz = %c) "
        "threads(%x, %y, %z) in (%bx = %a, %by = %b, %bz = %c)"
    )
    return OpSpec(
        "gpu.launch",
        [_WAITS, custom(_read_launch, _print_launch, shown), "$body attr-dict"],
        "Runs its region on the device, once for each thread of each block of a grid.",
        operands={
            **_DEPENDENCIES,
            f"{_GRID} {_CLUSTER}": c.INDEX,
            "dynamicSharedMemorySize?": c.I32_TYPE,
            **later,
        },
        results=_ASYNC,
        attributes={"module? function?": c.FLAT_SYMBOL, **_ATTRIBUTIONS},
        regions={"body": c.ANY_REGION},
        traits=t.ORDERED | t.NEEDS_TERMINATOR,
        effects=Effects(offloads=True),
        verify_around=_launch,
        releases=releases,
        example="gpu.launch blocks(%bx, %by, %bz) in (%gx = %«blocks», %gy = %«one», %gz = %«one») "
        "threads(%tx, %ty, %tz) in (%sx = %«threads», %sy = %«one», %sz = %«one») {\n"
        "\t«»\n\tgpu.terminator\n}",
    )


def _sizes(keyword: str, anchor: str = "") -> str:
    x, y, z = (f"${_LAUNCH_SIZES[keyword]}Size{axis}" for axis in "XYZ")
    return f"`{keyword}` `in` ` ` `(` {x}{anchor} `,` {y} `,` {z} `)`"


_GRID: Final = "gridSizeX gridSizeY gridSizeZ blockSizeX blockSizeY blockSizeZ"
_CLUSTER: Final = "clusterSizeX? clusterSizeY? clusterSizeZ?"
_LAUNCH_SIZE: Final = c.any_of(c.INDEX, c.I32_TYPE, c.I64_TYPE)
_NUMBERS: Final = c.like(
    "Integer or Float or fixed-length vector of Integer or Float values of ranks 1",
    lambda type_: type_.is_integer or type_.is_float,
)
_CONVERSION: Final = "attr-dict `:` functional-type(operands, results)"

_OPS: Final = [
    _position("thread_id", "The thread's position in its block, counted from 0."),
    _position("block_id", "The block's position in the grid, counted from 0."),
    _position("block_dim", "How many threads a block has, along one dimension."),
    _position("grid_dim", "How many blocks the grid has, along one dimension."),
    _position("global_id", "The thread's position among all threads of the grid."),
    _position("cluster_id", "The cluster's position in the grid."),
    _position("cluster_dim", "How many clusters the grid has, along one dimension."),
    _position("cluster_block_id", "The block's position in its cluster."),
    _position("cluster_dim_blocks", "How many blocks a cluster has, along one dimension."),
    _subgroup_number("lane_id", "The thread's position in its subgroup, or warp.", ""),
    _subgroup_number("subgroup_id", "The subgroup's position in its block."),
    _subgroup_number("subgroup_size", "How many threads a subgroup has."),
    _subgroup_number("num_subgroups", "How many subgroups a block has."),
    OpSpec(
        "gpu.module",
        "$sym_name (`<` $offloadingHandler^ `>`)? ($targets^)? attr-dict-with-keyword $bodyRegion",
        "Holds functions and globals that are compiled for the device.",
        attributes={
            "sym_name": c.SYMBOL_NAME,
            "targets?": c.ARRAY,
            "offloadingHandler?": c.ANY_ATTRIBUTE,
        },
        regions={"bodyRegion": c.AT_MOST_ONE_BLOCK._replace(summary=c.ONE_BLOCK.summary)},
        traits=t.ISOLATED | t.SYMBOL_TABLE | t.SYMBOL | t.SINGLE_BLOCK | t.NO_REGION_ARGUMENTS,
    ),
    OpSpec(
        "gpu.func",
        [
            custom(
                _read_function,
                _print_function,
                "@name(%a: T, ...) [-> U] [workgroup(%m: T, ...)] [private(%m: T, ...)] [kernel]",
            ),
            "attr-dict-with-keyword $body",
        ],
        "A function that runs on the device. The host can launch it if it is a `kernel`.",
        attributes={
            "sym_name": c.SYMBOL_NAME._replace(is_discardable=True),
            "function_type": c.FUNCTION_TYPE,
            "arg_attrs? res_attrs?": c.DICTIONARIES,
            "kernel?": c.UNIT,
            **_ATTRIBUTIONS,
            "known_block_size? known_grid_size? known_cluster_size?": c.SEGMENTS,
        },
        regions={"body": c.ANY_REGION},
        traits=t.ISOLATED | t.SYMBOL | t.FUNCTION | t.ORDERED | t.NEEDS_TERMINATOR,
        parents="gpu.module",
        verify=_function,
        example="gpu.func @«name»() kernel {\n\t«»\n\tgpu.return\n}",
    ),
    OpSpec(
        "gpu.return",
        "attr-dict ($values^ `:` type($values))?",
        "Returns from a `gpu.func`.",
        operands={"values*": c.ANY_TYPE},
        traits=t.TERMINATOR,
        parents="gpu.func",
        effects=PURE,
        verify_around=_return,
    ),
    _launch_row({}, before("main")),
    _launch_row({"asyncObject?": c.ANY_TYPE}, since("main")),
    OpSpec(
        "gpu.terminator",
        "attr-dict",
        "Ends the region of a `gpu.launch`.",
        traits=t.TERMINATOR,
        parents="gpu.launch",
        effects=PURE,
    ),
    OpSpec(
        "gpu.launch_func",
        [
            _WAITS,
            f"{_STREAM} $kernel",
            f"({_sizes('clusters', '^')})? {_sizes('blocks')} {_sizes('threads')}",
            custom(
                _read_kernel_arguments,
                _print_kernel_arguments,
                "[: T] [dynamic_shared_memory_size %bytes] [args(%a : T, ...)]",
            ),
            "attr-dict",
        ],
        "Runs a kernel on the device, once for each thread of each block of a grid.",
        operands={
            **_DEPENDENCIES,
            f"{_GRID} {_CLUSTER}": _LAUNCH_SIZE,
            "dynamicSharedMemorySize?": c.I32_TYPE,
            "kernelOperands* asyncObject?": c.ANY_TYPE,
        },
        results=_ASYNC,
        attributes={"kernel": c.SYMBOL},
        ties=[same(_GRID)],
        verify_around=_launch_func,
    ),
    OpSpec(
        "gpu.barrier",
        "attr-dict",
        "Waits until every thread of the block has come here.",
        effects=PURE,
        releases=before("23"),
    ),
    OpSpec(
        "gpu.barrier",
        "oilist(`memfence` $address_spaces | `scope` $scope "
        "| `named` `(` $named_barrier `:` type($named_barrier) `)`) attr-dict",
        "Waits until every thread of the block, or of another scope, has come here.",
        operands={"named_barrier?": c.ANY_TYPE},
        attributes={"address_spaces?": c.ARRAY, "scope?": c.enum("gpu.barrier_scope", "")},
        effects=PURE,
        releases=since("23"),
        words={"memfence": "The kinds of memory whose writes are visible afterwards."},
    ),
    OpSpec(
        "gpu.all_reduce",
        [
            custom(_read_operation, _print_operation, "[operation]"),
            f"$value (`uniform` $uniform^)? $body {_CONVERSION}",
        ],
        "Combines a value from every thread of the block, by an operation or by its region.",
        operands={"value": c.any_of(c.ANY_INTEGER, c.FLOAT)._replace(summary="Integer or Float")},
        results={"result": c.ANY_TYPE},
        attributes={"op?": _OPERATION, "uniform?": c.UNIT},
        regions={"body": c.ANY_REGION},
        ties=[same()],
        traits=t.ISOLATED | t.ORDERED | t.NEEDS_TERMINATOR,
        effects=PURE,
        verify_around=_all_reduce,
    ),
    OpSpec(
        "gpu.subgroup_reduce",
        "$op $value (`uniform` $uniform^)? (`cluster` `(` `size` `=` $cluster_size^ "
        f"(`,` `stride` `=` $cluster_stride^)? `)`)? {_CONVERSION}",
        "Combines a value from every thread of the subgroup.",
        operands={"value": _NUMBERS},
        results={"result": _NUMBERS},
        attributes={
            "op": _OPERATION,
            "uniform?": c.UNIT,
            "cluster_size?": c.I32,
            "cluster_stride?": c.I32._replace(default="1"),
        },
        ties=[same()],
        effects=PURE,
        verify=_reduces,
    ),
    OpSpec(
        "gpu.yield",
        "attr-dict ($values^ `:` type($values))?",
        "Ends a region with its values.",
        operands={"values*": c.ANY_TYPE},
        traits=t.TERMINATOR,
        effects=PURE,
    ),
    OpSpec(
        "gpu.shuffle",
        "$mode $value `,` $offset `,` $width attr-dict `:` type($value)",
        "Gives the value that another thread of the subgroup has, and whether that thread exists.",
        operands={"value": _NUMBERS, "offset width": c.I32_TYPE},
        results={"shuffleResult": _NUMBERS, "valid": c.BOOLEAN},
        attributes={"mode": c.enum("gpu.shuffle_mode", "Indexing modes supported by gpu.shuffle.")},
        ties=[same("value shuffleResult")],
        effects=PURE,
    ),
    OpSpec(
        "gpu.dynamic_shared_memory",
        "attr-dict `:` type($resultMemref)",
        "Gives the block's shared memory whose size the launch chose, as bytes.",
        results={"resultMemref": c.MEMREF},
        effects=PURE,
    ),
    OpSpec(
        "gpu.printf",
        "$format attr-dict (`,` $args^ `:` type($args))?",
        "Prints from the device, as C's `printf` does.",
        operands={"args*": c.any_of(c.INTEGER, c.FLOAT)},
        attributes={"format": c.STRING},
    ),
    OpSpec(
        "gpu.wait",
        [_WAITS, "attr-dict"],
        "Waits for work on the device or, with `async`, gives a token for all of it.",
        operands=_DEPENDENCIES,
        results=_ASYNC,
    ),
    OpSpec(
        "gpu.alloc",
        [
            _WAITS,
            "(`host_shared` $hostShared^)? ` ` `(` $dynamicSizes `)`",
            "(`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)",
        ],
        "Allocates memory on the device.",
        operands={**_DEPENDENCIES, "dynamicSizes* symbolOperands*": c.INDEX},
        results={"memref": c.MEMREF, **_ASYNC},
        attributes={"hostShared?": c.UNIT},
        effects=Effects(allocates="heap"),
    ),
    OpSpec(
        "gpu.dealloc",
        [_WAITS, "$memref attr-dict `:` type($memref)"],
        "Releases what `gpu.alloc` allocated.",
        operands={**_DEPENDENCIES, "memref": c.MEMREF},
        results=_ASYNC,
        effects=Effects(frees="memref"),
    ),
    OpSpec(
        "gpu.memcpy",
        [_WAITS, "$dst `,` $src `:` type($dst) `,` type($src) attr-dict"],
        "Copies the second memref to the first. Either may be on the host or the device.",
        operands={**_DEPENDENCIES, "dst src": c.MEMREF},
        results=_ASYNC,
        effects=Effects(reads="src", writes="dst"),
    ),
]


def _spaced(cases: str, name: str, record: str, about: str) -> AttributeSpec:
    return enum_attribute(cases, f"::mlir::gpu::{name}", about, Body.SPACED_CASE, record=record)


_ADDRESS_SPACES: Final = enum_attribute(
    "global workgroup private constant",
    "::mlir::gpu::AddressSpace",
    "Who sees some memory: the whole device, one block, or one thread.",
    record="GPU_AddressSpaceAttr",
)

DIALECT: Final = Dialect(
    "gpu",
    "Kernels, and the grid of blocks and threads that runs them, for any vendor's device.",
    ops=_OPS,
    types={"async.token": TypeSpec("Stands for work on the device that others can wait for.")},
    attributes={
        "address_space": _ADDRESS_SPACES._replace(newer={"constant": since("23")}),
        "dim": _spaced("x y z", "Dimension", "GPU_DimensionAttr", "A dimension of the grid."),
        "all_reduce_op": _spaced(
            "add mul minui minsi minnumf maxui maxsi maxnumf and or xor minimumf maximumf",
            "AllReduceOperation",
            "GPU_AllReduceOperationAttr",
            "How the threads' values are combined.",
        ),
        "shuffle_mode": _spaced(
            "xor up down idx",
            "ShuffleMode",
            "GPU_ShuffleModeAttr",
            "How the offset selects the other thread.",
        ),
        "barrier_scope": AttributeSpec(
            Body.UNCHECKED, about="Which threads a barrier waits for.", releases=since("23")
        ),
    },
    other_ops={
        """binary host_register host_unregister memset rotate set_default_device subgroup_broadcast
        warp_execute_on_lane_0

        subgroup_mma_compute subgroup_mma_constant_matrix subgroup_mma_elementwise
        subgroup_mma_extract_thread_local subgroup_mma_insert_thread_local subgroup_mma_load_matrix
        subgroup_mma_store_matrix

        create_2to4_spmat create_bsr create_coo create_coo_aos create_csc create_csr
        create_dn_tensor destroy_dn_tensor destroy_sp_mat sddmm sddmm_buffer_size set_csr_pointers
        spgemm_copy spgemm_create_descr spgemm_destroy_descr spgemm_work_estimation_or_compute
        spmat_get_size spmm spmm_buffer_size spmv spmv_buffer_size""": ALL,
        "ballot initialize_named_barrier": since("23"),
    },
    all_types=False,
    all_attributes=False,
    words={
        "uniform": "Either all threads come here, or none does.",
        "upper_bound": "A promise about how large the result can be.",
    },
)
