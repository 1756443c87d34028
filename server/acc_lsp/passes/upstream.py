"""The names of LLVM's passes for OpenACC, of any release, whether or not we have them."""

from typing import Final

UPSTREAM_PASSES: Final = frozenset(
    {
        "acc-bind-routine",
        "acc-cg-to-gpu",
        "acc-compute-lowering",
        "acc-declare-action-conversion",
        "acc-declare-gpu-module-insertion",
        "acc-emit-remarks-data",
        "acc-emit-remarks-loop",
        "acc-emit-remarks-private",
        "acc-fir-map-info-prep",
        "acc-if-clause-lowering",
        "acc-implicit-data",
        "acc-implicit-declare",
        "acc-implicit-routine",
        "acc-initialize-fir-analyses",
        "acc-legalize-serial",
        "acc-loop-collapse",
        "acc-loop-tiling",
        "acc-materialize-routine-bind-targets",
        "acc-optimize-firstprivate-map",
        "acc-recipe-materialization",
        "acc-routine-lowering",
        "acc-routine-to-gpu-func",
        "acc-specialize-for-device",
        "acc-specialize-for-host",
        "acc-use-device-canonicalizer",
        "convert-openacc-to-scf",
        "fir-acc-recipe-bufferization",
        "offload-livein-value-canonicalization",
        "offload-target-verifier",
        "openacc-legalize-data-values",
    }
)
