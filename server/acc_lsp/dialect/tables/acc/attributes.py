"""The acc dialect's attributes and types.

`routine_info` has its symbols as items; `specialized_routine` has the routine, the level and the
name; fields are `entries`.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Final, NamedTuple

from acc_lsp.dialect import types
from acc_lsp.dialect.releases import ALL, Feature, having, since
from acc_lsp.dialect.schema import AttributeSpec, Body, enum_attribute
from acc_lsp.dialect.types import TypeSpec
from acc_lsp.syntax.parsed import Attribute, Kind

if TYPE_CHECKING:
    from acc_lsp.dialect.attribute_reader import AttributeReader

WRITTEN_CLAUSES: Final = {
    "acc_copyin": ("copyin", "copies to the device at the start, and not back"),
    "acc_copyin_readonly": ("copyin(readonly:)", "copies to the device, which only reads it"),
    "acc_copy": ("copy", "copies to the device at the start, and back at the end"),
    "acc_copyout": ("copyout", "allocates on the device, and copies back at the end"),
    "acc_copyout_zero": ("copyout(zero:)", "starts as zero on the device, and is copied back"),
    "acc_present": ("present", "must be on the device already"),
    "acc_create": ("create", "allocates on the device, and copies neither way"),
    "acc_create_zero": ("create(zero:)", "starts as zero on the device, and is not copied back"),
    "acc_delete": ("delete", "releases the device's copy, without copying it back"),
    "acc_attach": ("attach", "points the device's copy of a pointer at device memory"),
    "acc_detach": ("detach", "undoes an `attach`"),
    "acc_no_create": ("no_create", "uses the device's copy if there is one, else the host's"),
    "acc_private": ("private", "gives each gang or thread an uninitialized copy"),
    "acc_firstprivate": ("firstprivate", "gives each gang a copy of the host's value"),
    "acc_deviceptr": ("deviceptr", "is a device address already"),
    "acc_getdeviceptr": ("getdeviceptr", "stands for no clause, and only looks up an address"),
    "acc_update_host": ("update host", "copies from the device to the host now"),
    "acc_update_self": ("update self", "copies from the device to the host now"),
    "acc_update_device": ("update device", "copies from the host to the device now"),
    "acc_use_device": ("use_device", "shows host code the device's address"),
    "acc_reduction": ("reduction", "merges the threads' partial results at the end"),
    "acc_declare_device_resident": ("declare device_resident", "lives on the device only"),
    "acc_declare_link": ("declare link", "is mapped only when a data clause names it"),
    "acc_cache": ("cache", "is kept in the device's fastest memory"),
    "acc_cache_readonly": ("cache(readonly:)", "is kept in fast memory, and only read"),
}
"""For each `data_clause`, how a directive spells it, and what it does."""

_DIRECTIVES: Final = (
    "parallel kernels loop data enter_data exit_data host_data atomic declare init shutdown set "
    "update routine wait runtime_api serial"
)
_CONSTRUCTS: Final = {
    f"acc_construct_{name}": f"The `{name}` directive." for name in _DIRECTIVES.split()
} | {
    "acc_construct_enter_data": "The `enter data` directive.",
    "acc_construct_exit_data": "The `exit data` directive.",
    "acc_construct_runtime_api": "No directive, but a call of the OpenACC runtime library.",
}
_DIMENSIONS: Final = {
    "sequential": "No GPU dimension: one thread does the work in order.",
    "thread_x": "The threads of a block along x, to which vector lanes are mapped.",
    "thread_y": "The threads of a block along y, to which workers are mapped.",
    "thread_z": "The threads of a block along z.",
    "block_x": "The blocks of the grid along x, to which gang dimension 1 is mapped.",
    "block_y": "The blocks of the grid along y, to which gang dimension 2 is mapped.",
    "block_z": "The blocks of the grid along z, to which gang dimension 3 is mapped.",
}
_DECLARE: Final = {
    "dataClause": "The clause of the `declare` directive that names the variable.",
    "implicit": "The compiler added this, because device code uses the variable.",
}
_ACTIONS: Final = {
    "preAlloc": "The function to call before the variable is allocated.",
    "postAlloc": "The function to call after the variable is allocated.",
    "preDealloc": "The function to call before the variable is freed.",
    "postDealloc": "The function to call after the variable is freed.",
}
_NEWER_OPERATORS: Final = ("maximumf", "minimumf", "maxnumf", "minnumf")


def _enum(
    cpp_name: str,
    about: str,
    cases: Mapping[str, str],
    body: Body = Body.CASE,
    releases: tuple[str, ...] = ALL,
    *,
    combines: bool = False,
    record: str = "",
) -> AttributeSpec:
    return enum_attribute(
        cases,
        f"::mlir::acc::{cpp_name}",
        about,
        body,
        combines=combines,
        record=record or f"OpenACC_{cpp_name}Attr",
        releases=releases,
    )


def _dimensions(about: str, body: Body, releases: tuple[str, ...]) -> AttributeSpec:
    spec = enum_attribute(_DIMENSIONS, "::mlir::gpu::Processor", about, body, releases=releases)
    return spec._replace(wording="expected one of {cpp_name} enum names: {cases}")


def _field(cursor: "AttributeReader", name: str) -> Attribute:
    if name == "dataClause":
        with cursor.parameter("DeclareAttr", name, "DataClauseAttr"):
            return cursor.stripped("acc.data_clause")
    if name != "implicit":
        with cursor.parameter("DeclareActionAttr", name, "SymbolRefAttr"):
            return cursor.or_alias(cursor.symbol)
    with cursor.parameter("DeclareAttr", name, "bool"):
        value = cursor.attribute()
        if value.kind not in (Kind.BOOL, Kind.INTEGER):
            cursor.fail("expected integer value", value.span)
    return value


def _fields(about: str, names: Mapping[str, str]) -> AttributeSpec:
    def read(cursor: "AttributeReader", attribute: Attribute) -> None:
        cursor.expect("<")
        for _ in cursor.commas() if cursor.token != ">" else ():
            key, open_ = cursor.here, [one for one in names if one not in attribute.entries]
            cursor.offer(open_, attribute.type)
            name = cursor.word("expected a parameter name in struct")
            if name not in open_:
                cursor.misspelt(f"duplicate or unknown struct parameter name: {name}", key, open_)
            cursor.mark_case(key, attribute.type, name)
            cursor.expect("=")
            attribute.entries[name] = _field(cursor, name)
            attribute.entries[name].key = key
        if "dataClause" in names and "dataClause" not in attribute.entries:
            cursor.fail("struct is missing required parameter: dataClause")
        cursor.expect(">")

    return AttributeSpec(Body.FIELDS, tuple(names), about=about, read=read, meanings=names)


def _name(cursor: "AttributeReader", attribute: Attribute) -> None:
    cursor.expect("<")
    with cursor.parameter("OpenACC_VarNameAttr", "name", "::llvm::StringRef"):
        attribute.items = [cursor.string()]
    cursor.expect(">")


def _routines(cursor: "AttributeReader", attribute: Attribute) -> None:
    cursor.expect("<")
    cursor.expect("[")
    with cursor.parameter("RoutineInfoAttr", "accRoutines", "::llvm::ArrayRef<SymbolRefAttr>"):
        attribute.items = [cursor.or_alias(cursor.symbol) for _ in cursor.commas()]
    cursor.expect("]")
    cursor.expect(">")


def _specialization(cursor: "AttributeReader", attribute: Attribute) -> None:
    record = "SpecializedRoutineAttr"
    cursor.expect("<")
    with cursor.parameter(record, "routine", "SymbolRefAttr"):
        attribute.items.append(cursor.or_alias(cursor.symbol))
    cursor.expect(",")
    with cursor.parameter(record, "level", "ParLevelAttr"):
        attribute.items.append(cursor.stripped("acc.par_level"))
    cursor.expect(",")
    with cursor.parameter(record, "funcName", "StringAttr"):
        attribute.items.append(cursor.or_alias(cursor.string))
    cursor.expect(">")


ATTRIBUTES: Final = {
    "device_type": _enum(
        "DeviceType",
        """The kind of device that a clause is for. A device's own clause replaces the default
        one.""",
        {
            "none": "No `device_type` was written: this is the default for all devices.",
            "star": "`device_type(*)`: all devices that the directive does not name.",
            "default": "The implementation's default type of device.",
            "host": "The host's CPU, on one thread.",
            "multicore": "The host's CPU, on all of its cores.",
            "nvidia": "NVIDIA GPUs.",
            "radeon": "AMD GPUs.",
        },
    ),
    "par_level": _enum(
        "ParLevel",
        "The level of parallelism that a specialized function is made for.",
        {
            "seq": "Holds no parallel loop.",
            "gang_dim1": "May hold gang loops up to dimension 1, and finer ones.",
            "gang_dim2": "May hold gang loops up to dimension 2, and finer ones.",
            "gang_dim3": "May hold gang loops up to dimension 3, and finer ones.",
            "worker": "May hold worker and vector loops.",
            "vector": "May hold vector loops.",
        },
    ),
    "gang_arg_type": _enum(
        "GangArgType",
        "What one operand of a loop's `gang` clause gives.",
        {
            "Num": "The operand is the number of gangs.",
            "Dim": "The operand is the gang dimension.",
            "Static": "The operand is the size of each gang's chunks.",
        },
    ),
    "combined_constructs": _enum(
        "CombinedConstructsType",
        "The combined directive that a loop is a part of.",
        {
            "kernels_loop": "The loop of a `kernels loop` directive.",
            "parallel_loop": "The loop of a `parallel loop` directive.",
            "serial_loop": "The loop of a `serial loop` directive.",
        },
        record="OpenACC_CombinedConstructsAttr",
    ),
    "recipe_kind": _enum(
        "RecipeKind",
        "One of the three kinds of recipe.",
        {
            "private_recipe": "An `acc.private.recipe`.",
            "firstprivate_recipe": "An `acc.firstprivate.recipe`.",
            "reduction_recipe": "An `acc.reduction.recipe`.",
        },
    ),
    "reduction_operator": _enum(
        "ReductionOperator",
        "How a reduction merges two partial results.",
        {
            "none": "No built-in operator: only the `combiner` says how to merge.",
            "add": "The sum. It starts at 0.",
            "mul": "The product. It starts at 1.",
            "max": "The greatest value. It starts at the type's least.",
            "min": "The least value. It starts at the type's greatest.",
            "iand": "Bitwise and. It starts with all bits set.",
            "ior": "Bitwise or. It starts at 0.",
            "xor": "Bitwise exclusive or. It starts at 0.",
            "eqv": "Fortran's `.eqv.`. It starts as true.",
            "neqv": "Fortran's `.neqv.`. It starts as false.",
            "land": "Logical and. It starts as true.",
            "lor": "Logical or. It starts as false.",
            "maximumf": "The greatest floating-point value, or NaN if any is NaN.",
            "minimumf": "The least floating-point value, or NaN if any is NaN.",
            "maxnumf": "The greatest floating-point value that is not NaN.",
            "minnumf": "The least floating-point value that is not NaN.",
        },
    )._replace(newer=dict.fromkeys(_NEWER_OPERATORS, since("23"))),
    "defaultvalue": _enum(
        "ClauseDefaultValue",
        "The argument of a `default` clause.",
        {
            "present": "Arrays and records that no clause names must be on the device already.",
            "none": "Each variable that the region uses must be named in a data clause.",
        },
        Body.SPACED_CASE,
        record="DefaultValueAttr",
    ),
    "data_clause": _enum(
        "DataClause",
        "The clause that the user wrote, which a data op is a part of.",
        {case: f"`{word}`: {effect}." for case, (word, effect) in WRITTEN_CLAUSES.items()},
        Body.SPACED_CASE,
    ),
    "data_clause_modifier": _enum(
        "DataClauseModifier",
        "The modifiers of a data clause. Several may be given.",
        {
            "none": "No modifier.",
            "zero": "Newly allocated device memory is set to zero.",
            "readonly": "The device only reads the data.",
            "alwaysin": "Copies to the device even if the data is there already.",
            "alwaysout": "Copies to the host even if the data stays on the device.",
            "always": "Both `alwaysin` and `alwaysout`.",
            "capture": "The device gets its own copy even where it shares memory with the host.",
        },
        Body.SPACED_CASE,
        combines=True,
    ),
    "construct": _enum("Construct", "Names an OpenACC directive.", _CONSTRUCTS, Body.SPACED_CASE),
    "declare": _fields(
        "Marks a variable that a `declare` directive names, with the clause that does.", _DECLARE
    ),
    "declare_action": _fields(
        """Marks an op that allocates or frees a `declare`d variable, and names the functions
        that keep the device in step.""",
        _ACTIONS,
    ),
    "var_name": AttributeSpec(
        Body.CUSTOM,
        about="A variable's name in the source, for messages.",
        read=_name,
        shown='<"name">',
    ),
    "routine_info": AttributeSpec(
        Body.CUSTOM,
        about="Lists a function's `acc.routine` ops, which make it callable on the device.",
        read=_routines,
        shown="<[@routine, ...]>",
    ),
    "specialized_routine": AttributeSpec(
        Body.SPECIALIZATION,
        about="""Marks a function as a device copy of another. It gives the routine that it was made
        for, its level, and the original's name.""",
        read=_specialization,
        shown='<@routine, <level>, "original">',
    ),
    "par_dim": _dimensions("One dimension of a GPU launch.", Body.CASE, since("23")),
    "par_dims": _dimensions(
        "The GPU dimensions that an op's work is spread over.", Body.CASE_LIST, since("23")
    ),
    "active_par_dims": _dimensions(
        "The GPU dimensions whose threads all run an op.",
        Body.CASE_LIST,
        having(Feature.GPU_SCHEDULING),
    ),
    "gpu_block_redundant": AttributeSpec(
        Body.UNCHECKED,
        about="Every GPU block runs the whole loop, rather than a share of it.",
        releases=having(Feature.GPU_SCHEDULING),
    ),
    "chunk_size": AttributeSpec(
        Body.UNCHECKED,
        about="How many consecutive iterations are dealt out at a time.",
        releases=having(Feature.GPU_SCHEDULING),
    ),
    "loop_loc": AttributeSpec(
        Body.UNCHECKED,
        about="The source locations of a loop directive and of the loops that it covers.",
        releases=since("23"),
    ),
    "desc_kind": _enum(
        "DataDescKind",
        "The kinds of descriptor that tell the runtime a variable's shape.",
        {
            "none": "No descriptor.",
            "cfi": "A Fortran descriptor, as in `ISO_Fortran_binding.h`.",
            "memref": "A memref's descriptor.",
            "openacc": "The OpenACC runtime's own, made from `bounds`.",
        },
        releases=having(Feature.MAP_INFO),
        combines=True,
    ),
    "map_flags": _enum(
        "MapFlags",
        "What the runtime does on mapping and unmapping a variable.",
        {
            "none": "Only allocates and releases.",
            "to": "Copies to the device on mapping.",
            "from": "Copies to the host on unmapping.",
            "delete": "Unmaps whatever the reference count is.",
            "ptr_and_obj": "Maps a pointer with its target, and attaches it.",
            "private": "The kernel gets its own copy, which no other construct sees.",
            "literal": "Passes the value itself rather than an address.",
            "implicit": "The compiler added this mapping.",
            "devptr": "The address is a device address already.",
            "managed_devptr": "The address is in managed memory, which host and device both reach.",
            "no_create": "Allocates nothing if the data is not on the device.",
            "gang_private": "Each gang has its own copy.",
            "worker_private": "Each worker has its own copy.",
            "vector_private": "Each vector lane has its own copy.",
            "init_zero": "Sets newly allocated device memory to zero.",
            "device_resident": "The data lives on the device only.",
            "if_present": "Does nothing if the data is not on the device.",
            "present": "The data must be on the device already.",
            "descriptor": "The mapping involves a descriptor of the data.",
            "reduction": "The variable takes the result of a reduction.",
        },
        releases=having(Feature.MAP_INFO),
        combines=True,
    ),
}

DEVICE_TYPES: Final = ATTRIBUTES["device_type"].cases

TYPE_SPECS: Final = {
    "data_bounds_ty": TypeSpec("One dimension of an array section, as `acc.bounds` gives it."),
    "declare_token": TypeSpec("Pairs an `acc.declare_enter` with its `acc.declare_exit`."),
    "private_type": TypeSpec(
        "A handle to per-thread storage of a type, as `acc.privatize` gives it.",
        types.wrapper,
        types.POINTER_LIKE,
        since("23"),
    ),
}
TYPES: Final = {f"!acc.{name}": spec.releases for name, spec in TYPE_SPECS.items()}


class Marker(NamedTuple):
    """A key that the dialect puts in the dictionary of any op."""

    text: str
    attribute: str = ""
    """The kind of `#acc` attribute that it holds, if any."""


_HELD: Final = (
    "routine_info specialized_routine declare declare_action var_name par_dims active_par_dims "
    "gpu_block_redundant chunk_size"
)
MARKERS: Final = {
    **{f"acc.{name}": Marker(ATTRIBUTES[name].about, name) for name in _HELD.split()},
    "acc.collapse_count": Marker("How many loops were collapsed into this one."),
    "acc.from_default": Marker("This data op follows from a `default` clause."),
}


def spell_attribute(name: str, inside: str, release: str) -> str:
    """An enum or a record around its cases or fields."""
    return ATTRIBUTES[name].spell(f"acc.{name}", inside, release)


def device_list(devices: Iterable[str]) -> str:
    return "[" + ", ".join(f"#acc.device_type<{device}>" for device in devices) + "]"
