"""What each `#acc` attribute means, and each of its enum cases or fields."""

from typing import Final, NamedTuple

ATTRIBUTES: Final = {
    "device_type": """The kind of device that a clause is for. A device's own clause replaces the
        default one.""",
    "par_level": "The level of parallelism that a specialized function is made for.",
    "gang_arg_type": "What one operand of a loop's `gang` clause gives.",
    "combined_constructs": "The combined directive that a loop is a part of.",
    "recipe_kind": "One of the three kinds of recipe.",
    "reduction_operator": "How a reduction merges two partial results.",
    "defaultvalue": "The argument of a `default` clause.",
    "data_clause": "The clause that the user wrote, which a data op is a part of.",
    "data_clause_modifier": "The modifiers of a data clause. Several may be given.",
    "construct": "Names an OpenACC directive.",
    "declare": "Marks a variable that a `declare` directive names, with the clause that does.",
    "declare_action": """Marks an op that allocates or frees a `declare`d variable, and names the
        functions that keep the device in step.""",
    "var_name": "A variable's name in the source, for messages.",
    "routine_info": "Lists a function's `acc.routine` ops, which make it callable on the device.",
    "specialized_routine": """Marks a function as a device copy of another. It gives the routine
        that it was made for, its level, and the original's name.""",
    "par_dim": "One dimension of a GPU launch.",
    "par_dims": "The GPU dimensions that an op's work is spread over.",
    "active_par_dims": "The GPU dimensions whose threads all run an op.",
    "gpu_block_redundant": "Every GPU block runs the whole loop, rather than a share of it.",
    "chunk_size": "How many consecutive iterations are dealt out at a time.",
    "loop_loc": "The source locations of a loop directive and of the loops that it covers.",
    "desc_kind": "The kinds of descriptor that tell the runtime a variable's shape.",
    "map_flags": "What the runtime does on mapping and unmapping a variable.",
}


class Marker(NamedTuple):
    """A key that the dialect puts in the dictionary of any op."""

    text: str
    attribute: str = ""
    """The kind of `#acc` attribute that it holds, if any."""


MARKERS: Final = {
    **{
        f"acc.{name}": Marker(ATTRIBUTES[name], name)
        for name in (
            "routine_info",
            "specialized_routine",
            "declare",
            "declare_action",
            "var_name",
            "par_dims",
            "active_par_dims",
            "gpu_block_redundant",
            "chunk_size",
        )
    },
    "acc.collapse_count": Marker("How many loops were collapsed into this one."),
    "acc.from_default": Marker("This data op follows from a `default` clause."),
}

_DIMENSIONS: Final = {
    "sequential": "No GPU dimension: one thread does the work in order.",
    "thread_x": "The threads of a block along x, to which vector lanes are mapped.",
    "thread_y": "The threads of a block along y, to which workers are mapped.",
    "thread_z": "The threads of a block along z.",
    **{
        f"block_{axis}": f"The blocks of the grid along {axis}, to which gang dimension {number} "
        "is mapped."
        for number, axis in enumerate("xyz", 1)
    },
}
_DIRECTIVES: Final = (
    "parallel kernels loop data host_data atomic declare init shutdown set update routine wait "
    "serial"
)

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

CASES: Final = {
    "device_type": {
        "none": "No `device_type` was written: this is the default for all devices.",
        "star": "`device_type(*)`: all devices that the directive does not name.",
        "default": "The implementation's default type of device.",
        "host": "The host's CPU, on one thread.",
        "multicore": "The host's CPU, on all of its cores.",
        "nvidia": "NVIDIA GPUs.",
        "radeon": "AMD GPUs.",
    },
    "par_level": {
        "seq": "Holds no parallel loop.",
        **{
            f"gang_dim{number}": f"May hold gang loops up to dimension {number}, and finer ones."
            for number in (1, 2, 3)
        },
        "worker": "May hold worker and vector loops.",
        "vector": "May hold vector loops.",
    },
    "gang_arg_type": {
        "Num": "The operand is the number of gangs.",
        "Dim": "The operand is the gang dimension.",
        "Static": "The operand is the size of each gang's chunks.",
    },
    "combined_constructs": {
        f"{name}_loop": f"The loop of a `{name} loop` directive."
        for name in ("kernels", "parallel", "serial")
    },
    "recipe_kind": {
        f"{name}_recipe": f"An `acc.{name}.recipe`."
        for name in ("private", "firstprivate", "reduction")
    },
    "reduction_operator": {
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
    "defaultvalue": {
        "present": "Arrays and records that no clause names must be on the device already.",
        "none": "Each variable that the region uses must be named in a data clause.",
    },
    "data_clause": {
        case: f"`{spelling}`: {effect}." for case, (spelling, effect) in WRITTEN_CLAUSES.items()
    },
    "data_clause_modifier": {
        "none": "No modifier.",
        "zero": "Newly allocated device memory is set to zero.",
        "readonly": "The device only reads the data.",
        "alwaysin": "Copies to the device even if the data is there already.",
        "alwaysout": "Copies to the host even if the data stays on the device.",
        "always": "Both `alwaysin` and `alwaysout`.",
        "capture": "The device gets its own copy even where it shares memory with the host.",
    },
    "construct": {
        **{f"acc_construct_{name}": f"The `{name}` directive." for name in _DIRECTIVES.split()},
        "acc_construct_enter_data": "The `enter data` directive.",
        "acc_construct_exit_data": "The `exit data` directive.",
        "acc_construct_runtime_api": "No directive, but a call of the OpenACC runtime library.",
    },
    "declare": {
        "dataClause": "The clause of the `declare` directive that names the variable.",
        "implicit": "The compiler added this, because device code uses the variable.",
    },
    "declare_action": {
        "preAlloc": "The function to call before the variable is allocated.",
        "postAlloc": "The function to call after the variable is allocated.",
        "preDealloc": "The function to call before the variable is freed.",
        "postDealloc": "The function to call after the variable is freed.",
    },
    "par_dim": _DIMENSIONS,
    "par_dims": _DIMENSIONS,
    "active_par_dims": _DIMENSIONS,
    "desc_kind": {
        "none": "No descriptor.",
        "cfi": "A Fortran descriptor, as in `ISO_Fortran_binding.h`.",
        "memref": "A memref's descriptor.",
        "openacc": "The OpenACC runtime's own, made from `bounds`.",
    },
    "map_flags": {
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
}
