"""CUDA Fortran, as flang prints it: device memory, transfers and kernels."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects, Loop
from acc_lsp.dialect.releases import before
from acc_lsp.dialect.schema import Dialect, OpSpec, custom, enum_attribute
from acc_lsp.dialect.structures import structure
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_SIZES: Final = ("grid", "block")
_BOUNDS: Final = (("=", "lowerbound"), ("to", "upperbound"), ("step", "step"))


def _on_the_heap(view: View) -> str | None:
    if view.cases("data_attr")[0] in ("constant", "shared"):
        return "expect device, managed, pinned or unified cuda attribute"
    return None


def _stream_problem(view: View) -> Fault | None:
    stream = view.type("stream") if view.has("stream") else None
    if stream and stream.name == q.REF and str(stream.element) != "i64":
        return Fault("stream is expected to be an i64 reference", at="stream")
    return None


def _allocation(view: View) -> Fault | str | None:
    if view.has("pinned") and view.has("stream"):
        return "pinned and stream cannot appears at the same time"
    if q.loaded(view.type("box")).name not in q.DESCRIPTORS:
        article = "a " if view.name == "cuf.allocate" else ""
        return f"expect box to be a reference to {article}class or box type value"
    if view.has("source") and q.loaded(view.type("source")).name not in q.DESCRIPTORS:
        return "expect source to be a reference to/or a class or box type value"
    if view.has("errmsg") and q.loaded(view.type("errmsg")).name != q.BOX:
        return "expect errmsg to be a reference to/or a box type value"
    if view.has("errmsg") and not view.has("hasStat"):
        return "expect stat attribute when errmsg is provided"
    return _stream_problem(view)


def _transfer(view: View) -> str | None:
    source, target = view.type("src"), view.type("dst")
    if view.has("shape") and source.name not in q.ADDRESSES and target.name not in q.ADDRESSES:
        return "shape can only be specified on data transfer with references"
    if source.name in (*q.ADDRESSES, *q.DESCRIPTORS) or q.is_trivial(source):
        return None
    return (
        "expect src and dst to be references or descriptors or src to be a constant: "
        f"'{source}' - '{target}'"
    )


def _read_sizes(reading: "Reading") -> None:
    cursor = reading.cursor
    for group in _SIZES:
        if group == "block":
            cursor.expect(",")
        if cursor.accept("("):
            reading.add(group, [cursor.use() for _ in cursor.until(")")])
        elif not cursor.accept("*"):
            reading.add(group, [cursor.use()])


def _print_sizes(printing: "Printing") -> None:
    sizes = (
        f"({printing.names(group)})" if len(printing.operands(group)) > 1 else printing.names(group)
        for group in _SIZES
    )
    printing.write(", ".join(size or "*" for size in sizes))


def _read_loop(reading: "Reading") -> None:
    cursor = reading.cursor
    cursor.expect("(")
    counters = [cursor.typed_argument() for _ in cursor.until(")")]
    for keyword, group in _BOUNDS:
        cursor.expect(keyword)
        cursor.expect("(")
        first = cursor.index
        reading.add(group, cursor.typed_uses())
        if len(reading.uses(group)) != len(counters):
            reading.fail(f"expected {len(counters)} operands", cursor.since(first))
        cursor.expect(")")


def _print_loop(printing: "Printing") -> None:
    printing.write(f"({', '.join(f'{one.name} : {one.type}' for one in printing.arguments())})")
    for keyword, group in _BOUNDS:
        printing.write(f"{keyword} ({printing.names(group)} : {', '.join(printing.types(group))})")


def _kernel(view: View) -> Fault | str | None:
    if len({view.count(group) for _, group in _BOUNDS}) > 1:
        return "expect same number of values in lowerbound, upperbound and step"
    operations = view.model.items("reduceAttrs")
    if len(operations) != view.count("reduceOperands"):
        return "expect same number of values in reduce operands and reduce attributes"
    if any(operation.type != "fir.reduce_attr" for operation in operations):
        return "expect reduce attributes to be ReduceAttr"
    return _stream_problem(view)


def _read_address_type(reading: "Reading") -> None:
    """LLVM prints it without `!fir.ref`."""
    cursor = reading.cursor
    if cursor.accept("<"):
        reading.set_types("addr", [f"{q.REF}<{cursor.type()}>"])
        cursor.expect(">")
    else:
        reading.syntax("type($addr)")


def _print_address_type(printing: "Printing") -> None:
    printing.write(printing.types("addr")[0].removeprefix(q.REF))


def _clause(name: str) -> str:
    return f"(`{name}` `(` ${name}^ `:` type(${name}) `)`)?"


_SIZED: Final = (
    "$in_type (`(` $typeparams^ `:` type($typeparams) `)`)? (`,` $shape^ `:` type($shape))?"
)
_NAMED: Final = {"in_type": c.TYPE, "uniq_name? bindc_name?": c.STRING}
_FLAGS: Final = {"hasStat? hasDoubleDescriptor? pointer?": c.UNIT}
_OPEN: Final = "`` `<` `` `<` `` `<`"
_CLOSE: Final = "`>` `` `>` `` `>`"
_LLVM_POINTER: Final = c.named("LLVM pointer type", "!llvm.ptr")

_OPS: Final = [
    OpSpec(
        "cuf.alloc",
        f"{_SIZED} attr-dict `->` type($ptr)",
        "Allocates a local variable in device, managed, pinned or unified memory.",
        operands={"typeparams* shape*": r.INTEGER},
        results={"ptr": r.REF},
        attributes={**_NAMED, "data_attr": r.CUDA_MEMORY},
        effects=Effects(allocates="heap"),
        verify=_on_the_heap,
    ),
    OpSpec(
        "cuf.free",
        "$devptr `:` type($devptr) attr-dict",
        "Releases what `cuf.alloc` allocated.",
        operands={"devptr": r.ADDRESS},
        attributes={"data_attr": r.CUDA_MEMORY},
        effects=Effects(frees="devptr"),
        verify=_on_the_heap,
    ),
    OpSpec(
        "cuf.allocate",
        [
            "$box `:` type($box)",
            *map(_clause, ("source", "errmsg", "stream", "pinned")),
            "attr-dict `->` type($stat)",
        ],
        "`ALLOCATE` for a variable with a CUDA attribute. The result is the status.",
        operands={
            "box": r.REF,
            "errmsg?": r.LEGAL_VARIABLE,
            "stream?": r.REF,
            "pinned? source?": r.LEGAL_VARIABLE,
        },
        results={"stat": r.INTEGER},
        attributes={"data_attr?": r.CUDA_MEMORY, **_FLAGS, "device_source?": c.UNIT},
        effects=Effects(reads="box source", writes="box errmsg pinned"),
        verify=_allocation,
    ),
    OpSpec(
        "cuf.deallocate",
        f"$box `:` type($box) {_clause('errmsg')} attr-dict `->` type($stat)",
        "`DEALLOCATE` for a variable with a CUDA attribute. The result is the status.",
        operands={"box": r.REF, "errmsg?": r.LEGAL_VARIABLE},
        results={"stat": r.INTEGER},
        attributes={"data_attr": r.CUDA_MEMORY, **_FLAGS},
        effects=Effects(reads="box", writes="box errmsg"),
        verify=_allocation,
    ),
    OpSpec(
        "cuf.data_transfer",
        "$src `to` $dst (`,` $shape^ `:` type($shape))? attr-dict `:` type($src) `,` type($dst)",
        "An assignment of which at least one side is on the device.",
        operands={"src": c.ANY_TYPE, "dst": r.LEGAL_VARIABLE, "shape?": r.SHAPE_OR_SHIFT},
        attributes={
            "transfer_kind": c.enum("cuf.cuda_transfer", "CUDA Fortran data transfer kind")
        },
        effects=Effects(reads="src", writes="dst"),
        verify=_transfer,
    ),
    OpSpec(
        "cuf.shared_memory",
        f"(`[` $offset^ `:` type($offset) `]`)? {_SIZED} (`align` $alignment^)? "
        "attr-dict `->` type($ptr)",
        "Gives the address of a variable that the threads of a block share.",
        operands={"typeparams* shape* offset?": r.INTEGER},
        results={"ptr": r.REF},
        attributes={**_NAMED, "alignment?": c.I64, "isStatic?": c.UNIT},
        effects=Effects(allocates="stack"),
    ),
    OpSpec(
        "cuf.kernel_launch",
        f"$callee {_OPEN} $grid_x `,` $grid_y `,` $grid_z `,` $block_x `,` $block_y `,` $block_z "
        f"(`,` $bytes^ (`,` $stream^ `:` type($stream))?)? {_CLOSE} `` `(` $args `)` "
        "(`:` `(` type($args)^ `)`)? attr-dict",
        "Starts a `GLOBAL` subroutine on the device, on a grid of blocks of threads.",
        operands={
            "grid_x grid_y grid_z block_x block_y block_z bytes?": c.I32_TYPE,
            "stream?": r.REF,
            "args*": c.ANY_TYPE,
        },
        attributes={"callee": c.SYMBOL, "arg_attrs? res_attrs?": c.DICTIONARIES},
        verify=_stream_problem,
        words={"bytes": "How much shared memory each block gets beyond what is declared."},
    ),
    OpSpec(
        "cuf.kernel",
        [
            _OPEN,
            custom(_read_sizes, _print_sizes, "* | %grid | (%x, ...), * | %block | (%x, ...)"),
            f"(`,` `stream` `=` $stream^ `:` type($stream))? {_CLOSE}",
            "(`reduce` `(` $reduceOperands^ `:` type($reduceOperands) `:` $reduceAttrs `)`)?",
            custom(
                _read_loop,
                _print_loop,
                "(%i : index) = (%lower : index) to (%upper : index) step (%step : index)",
            ),
            "$region attr-dict",
        ],
        "`!$cuf kernel do`: runs nested loops on the device. A `*` leaves a size to the runtime.",
        operands={
            "grid* block*": c.I32_TYPE,
            "stream?": r.REF,
            "lowerbound* upperbound* step*": c.INDEX,
            "reduceOperands*": c.ANY_TYPE,
        },
        attributes={"n?": c.I64, "reduceAttrs?": c.ARRAY},
        regions={"region": c.ANY_REGION},
        traits=t.LOOP | t.ORDERED | t.NEEDS_TERMINATOR,
        effects=Effects(loop=Loop("lowerbound", "upperbound", "step", inclusive=True)),
        verify=_kernel,
    ),
    OpSpec(
        "cuf.device_address",
        ["$hostSymbol attr-dict `->`", custom(_read_address_type, _print_address_type, "T")],
        "Gives the address that a global has on the device.",
        results={"addr": r.REF},
        attributes={"hostSymbol": c.SYMBOL},
        effects=PURE,
    ),
    OpSpec(
        "cuf.sync_descriptor",
        "$globalName attr-dict",
        "Copies a global's descriptor from the host to the device.",
        attributes={"globalName": c.SYMBOL},
    ),
    OpSpec(
        "cuf.register_module",
        "$name attr-dict `->` type($modulePtr)",
        "Makes a module of device code known to the CUDA runtime.",
        results={"modulePtr": _LLVM_POINTER},
        attributes={"name": c.SYMBOL},
    ),
    OpSpec(
        "cuf.register_kernel",
        "$name `(` $modulePtr `:` type($modulePtr) `)` attr-dict",
        "Makes a kernel of a registered module known to the CUDA runtime.",
        operands={"modulePtr": _LLVM_POINTER},
        attributes={"name": c.SYMBOL},
    ),
    OpSpec(
        "cuf.stream_cast",
        "$stream attr-dict `:` type($stream)",
        "Turns a stream into the token that ops of the `gpu` dialect wait for.",
        operands={"stream": c.any_of(r.REF, _LLVM_POINTER)},
        results={"token": c.STREAM},
        effects=PURE,
        verify=_stream_problem,
    ),
]

DIALECT: Final = Dialect(
    "cuf",
    "CUDA Fortran in flang: device memory, transfers and kernels.",
    ops=_OPS,
    attributes={
        "cuda": enum_attribute(
            "constant device managed pinned shared unified",
            "::cuf::DataAttribute",
            "The kind of memory that a variable is in.",
            record="cuf_DataAttributeAttr",
        ),
        "cuda_proc": enum_attribute(
            "host device host_device global grid_global",
            "::cuf::ProcAttribute",
            "Where a procedure runs. A `global` one is a kernel.",
            record="cuf_ProcAttributeAttr",
        ),
        "cuda_transfer": enum_attribute(
            "device_host host_device device_device",
            "::cuf::DataTransferKind",
            "From where to where an assignment copies.",
            record="cuf_DataTransferKindAttr",
        ),
        "launch_bounds": structure(
            "The most threads that a kernel's block has, and the fewest blocks on a processor.",
            {"maxTPB minBPM? upperBoundClusterSize?": Kind.INTEGER},
        ),
        "cluster_dims": structure(
            "How many blocks a kernel's cluster has.", {"x y z": Kind.INTEGER}
        ),
    },
    complete_in=before("23"),
    words={**r.WORDS, "stream": "The queue in which the device does it."},
)
