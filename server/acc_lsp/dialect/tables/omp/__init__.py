"""OpenMP, which a file may use beside OpenACC."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import sharing
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import ALL, since
from acc_lsp.dialect.schema import AttributeSpec, Body, Dialect, OpSpec, enum_attribute
from acc_lsp.dialect.structures import bracketed_enum, structure
from acc_lsp.dialect.tables.omp import constructs, mapping
from acc_lsp.dialect.types import TypeSpec
from acc_lsp.syntax.parsed import Kind

_OPS: Final = [*constructs.OPS, *mapping.OPS]


def _later(spec: OpSpec) -> OpSpec:
    """Most clauses change from release to release, so after 22 only an op's meaning is known."""
    return OpSpec(
        spec.name,
        None,
        spec.about,
        operands={"operands*": c.ANY_TYPE},
        results={"results*": c.ANY_TYPE},
        regions={"regions*": c.ANY_REGION},
        traits=spec.traits & (t.ISOLATED | t.ORDERED | t.SYMBOL),
        releases=since("23"),
    )


def _enum(cases: str, name: str, about: str) -> AttributeSpec:
    return enum_attribute(cases, f"::mlir::omp::{name}", about, Body.SPACED_CASE)


def _in_parentheses(cases: str, name: str, about: str) -> AttributeSpec:
    return bracketed_enum("(...)", cases, f"::mlir::omp::{name}", about)


DIALECT: Final = Dialect(
    "omp",
    "OpenMP's constructs, as flang and clang print them.",
    ops=[
        *_OPS,
        *(_later(spec) for spec in _OPS if spec.releases != ALL and spec.name != "omp.taskloop"),
    ],
    types={"map_bounds_ty": TypeSpec("The mapped part of one dimension of an array.")},
    attributes={
        "bindkind": _enum("parallel teams thread", "ClauseBindKind", "Which threads run a loop."),
        "cancellationconstructtype": _enum(
            "parallel loop sections taskgroup",
            "ClauseCancellationConstructType",
            "The kind of construct that is cancelled.",
        ),
        "clause_map_flags": _enum(
            " ".join(mapping.MAP_FLAGS), "ClauseMapFlags", "Which way, and when, data is copied."
        )._replace(combines=True, separator="|"),
        "variable_capture_kind": _in_parentheses(
            "This ByRef ByCopy VLAType", "VariableCaptureKind", "How a region gets a variable."
        ),
        "clause_task_depend": _in_parentheses(
            "taskdependin taskdependout taskdependinout taskdependmutexinoutset taskdependinoutset",
            "ClauseTaskDepend",
            "Whether a task reads or writes a variable.",
        ),
        "data_sharing_type": sharing.kind_attribute(
            "private firstprivate",
            "::mlir::omp::DataSharingClauseType",
            "Whether a thread's copy starts undefined, or with the original's value.",
        ),
        "declaretarget": structure(
            "Says that a function or a global is also needed on a device.",
            {
                "device_type?": "omp.device_type",
                "capture_clause?": "omp.capture_clause",
                "automap?": Kind.BOOL,
            },
        ),
        "device_type": _in_parentheses(
            "any host nohost", "DeclareTargetDeviceType", "Where a version of it is needed."
        ),
        "capture_clause": _in_parentheses(
            "none to link enter", "DeclareTargetCaptureClause", "The clause that names it."
        ),
        "grainsizetype": _enum("strict", "ClauseGrainsizeType", "The size is exact."),
        "memoryorderkind": _enum(
            "seq_cst acq_rel acquire release relaxed",
            "ClauseMemoryOrderKind",
            "How an atomic access is ordered with other accesses.",
        ),
        "numtaskstype": _enum("strict", "ClauseNumTasksType", "The number is exact."),
        "order_mod": _enum(
            "reproducible unconstrained",
            "OrderModifier",
            "Whether each run gives an iteration to the same thread.",
        ),
        "orderkind": _enum("concurrent", "ClauseOrderKind", "Iterations may run in any order."),
        "procbindkind": _enum(
            "primary master close spread", "ClauseProcBindKind", "Where the threads are placed."
        ),
        "reduction_modifier": _in_parentheses(
            "defaultmod inscan task", "ReductionModifier", "What else takes part in a reduction."
        ),
        "sched_mod": _enum(
            "none monotonic nonmonotonic simd",
            "ScheduleModifier",
            "Whether a thread gets its chunks in order.",
        ),
        "schedulekind": _enum(
            "static dynamic guided auto runtime distribute",
            "ClauseScheduleKind",
            "How iterations are dealt out to the threads.",
        ),
    },
    other_ops={
        """allocate_dir canonical_loop declare_mapper declare_mapper.info new_cli ordered
        target_allocmem target_freemem tile unroll_heuristic""": ALL,
        """affinity_entry alloc_shared_mem allocate_free atomic.compare declare_simd
        free_shared_mem fuse groupprivate iterator scope taskloop.context taskloop.wrapper
        unroll_partial""": since("23"),
    },
    all_types=False,
    all_attributes=False,
    words={
        "if": "The construct takes effect only if this holds.",
        "nowait": "Threads go on without waiting for each other at its end.",
        "private": "Variables of which each thread has its own copy.",
        "reduction": "Variables whose copies are combined at the end.",
    },
)
