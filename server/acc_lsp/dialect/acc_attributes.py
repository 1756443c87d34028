"""The table of the acc dialect's attributes and types."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import Final, NamedTuple

from acc_lsp.dialect import types
from acc_lsp.dialect.releases import ALL, MAIN, ONLY_MAIN, SINCE_23

_PROCESSOR: Final = "::mlir::gpu::Processor"


class Body(Enum):
    CASE = auto()
    """`<nvidia>`"""
    SPACED_CASE = auto()
    """`#acc<data_clause acc_copy>`, which main writes as `#acc.data_clause<acc_copy>`"""
    CASE_LIST = auto()
    """`#acc<par_dims[block_x, thread_x]>`"""
    FIELDS = auto()
    """`<dataClause = acc_create, implicit = true>`"""
    STRING = auto()
    ROUTINES = auto()
    SPECIALIZATION = auto()
    UNCHECKED = auto()


class AttributeSpec(NamedTuple):
    body: Body
    cases: tuple[str, ...] = ()
    """An enum's cases, or the names of the fields."""
    cpp_name: str = ""
    """LLVM's messages name an enum by its C++ type."""
    combines: bool = False
    """Several cases may be given, separated by commas."""
    releases: tuple[str, ...] = ALL

    @property
    def unknown_case(self) -> str:
        """As the oldest release that has the attribute words it."""
        if self.cpp_name == _PROCESSOR:
            return f"expected one of {_PROCESSOR} enum names: {', '.join(self.cases)}"
        listed = ", ".join(case for case in self.cases if case not in CASES_SINCE_23)
        return f"expected ::mlir::acc::{self.cpp_name} to be one of: {listed}"


def _enum(
    cases: str,
    cpp_name: str,
    body: Body = Body.CASE,
    releases: tuple[str, ...] = ALL,
    *,
    combines: bool = False,
) -> AttributeSpec:
    return AttributeSpec(body, tuple(cases.split()), cpp_name, combines, releases)


_CONSTRUCTS: Final = (
    "parallel kernels loop data enter_data exit_data host_data atomic declare init shutdown set "
    "update routine wait runtime_api serial"
)
_DATA_CLAUSES: Final = (
    "copyin copyin_readonly copy copyout copyout_zero present create create_zero delete attach "
    "detach no_create private firstprivate deviceptr getdeviceptr update_host update_self "
    "update_device use_device reduction declare_device_resident declare_link cache cache_readonly"
)
_DIMENSIONS: Final = "sequential thread_x thread_y thread_z block_x block_y block_z"
_MAP_FLAGS: Final = (
    "none to from delete ptr_and_obj private literal implicit devptr managed_devptr no_create "
    "gang_private worker_private vector_private init_zero device_resident if_present present "
    "descriptor reduction"
)
CASES_SINCE_23: Final = ("maximumf", "minimumf", "maxnumf", "minnumf")

ATTRIBUTES: Final = {
    "device_type": _enum("none star default host multicore nvidia radeon", "DeviceType"),
    "par_level": _enum("seq gang_dim1 gang_dim2 gang_dim3 worker vector", "ParLevel"),
    "gang_arg_type": _enum("Num Dim Static", "GangArgType"),
    "combined_constructs": _enum(
        "kernels_loop parallel_loop serial_loop", "CombinedConstructsType"
    ),
    "recipe_kind": _enum("private_recipe firstprivate_recipe reduction_recipe", "RecipeKind"),
    "reduction_operator": _enum(
        "none add mul max min iand ior xor eqv neqv land lor " + " ".join(CASES_SINCE_23),
        "ReductionOperator",
    ),
    "defaultvalue": _enum("present none", "ClauseDefaultValue", Body.SPACED_CASE),
    "data_clause": _enum(
        " ".join(f"acc_{name}" for name in _DATA_CLAUSES.split()), "DataClause", Body.SPACED_CASE
    ),
    "data_clause_modifier": _enum(
        "none zero readonly alwaysin alwaysout always capture",
        "DataClauseModifier",
        Body.SPACED_CASE,
        combines=True,
    ),
    "construct": _enum(
        " ".join(f"acc_construct_{name}" for name in _CONSTRUCTS.split()),
        "Construct",
        Body.SPACED_CASE,
    ),
    "declare": AttributeSpec(Body.FIELDS, ("dataClause", "implicit")),
    "declare_action": AttributeSpec(
        Body.FIELDS, ("preAlloc", "postAlloc", "preDealloc", "postDealloc")
    ),
    "var_name": AttributeSpec(Body.STRING),
    "routine_info": AttributeSpec(Body.ROUTINES),
    "specialized_routine": AttributeSpec(Body.SPECIALIZATION),
    "par_dim": _enum(_DIMENSIONS, _PROCESSOR, releases=SINCE_23),
    "par_dims": _enum(_DIMENSIONS, _PROCESSOR, Body.CASE_LIST, SINCE_23),
    "active_par_dims": _enum(_DIMENSIONS, _PROCESSOR, Body.CASE_LIST, SINCE_23),
    "gpu_block_redundant": AttributeSpec(Body.UNCHECKED, releases=SINCE_23),
    "chunk_size": AttributeSpec(Body.UNCHECKED, releases=SINCE_23),
    "loop_loc": AttributeSpec(Body.UNCHECKED, releases=ONLY_MAIN),
    "desc_kind": _enum(
        "none cfi memref openacc", "DataDescKind", Body.CASE, ONLY_MAIN, combines=True
    ),
    "map_flags": _enum(_MAP_FLAGS, "MapFlags", Body.CASE, ONLY_MAIN, combines=True),
}

DEVICE_TYPES: Final = ATTRIBUTES["device_type"].cases

TYPES: Final = {types.BOUNDS: ALL, types.DECLARE_TOKEN: ALL, types.PRIVATE: SINCE_23}


def spell_attribute(name: str, inside: str, release: str) -> str:
    """An enum or a record around its cases or fields."""
    body = ATTRIBUTES[name].body
    if body is Body.CASE_LIST:
        return f"#acc<{name}[{inside}]>"
    if body is Body.SPACED_CASE and release != MAIN:
        return f"#acc<{name} {inside}>"
    return f"#acc.{name}<{inside}>"


def device_list(devices: Iterable[str]) -> str:
    return "[" + ", ".join(f"#acc.device_type<{device}>" for device in devices) + "]"
