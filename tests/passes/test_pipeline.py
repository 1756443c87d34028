"""A pipeline's anchors choose the ops that each pass runs on."""

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.passes.base import PassError
from acc_lsp.passes.pipeline import (
    NeedsBuildError,
    calls_of_pipeline,
    read_step,
    run_pipeline,
    steps_of,
)
from acc_lsp.passes.registry import PASSES
from acc_lsp.passes.upstream import UPSTREAM_PASSES
from tests.passes.oracle import folded, nameless
from tests.passes.running import ROUTINE, SERIAL

BODY = """func.func private @callee()
func.func @f() {
  acc.serial {
    func.call @callee() : () -> ()
    acc.yield
  }
  return
}
"""
NESTED = f"{BODY}gpu.module @g {{\n{BODY}}}\nmodule @m {{\n{BODY}}}\n"


def read_pipeline(text):
    return steps_of(calls_of_pipeline(text))


def piped(text, pipeline):
    return run_pipeline(Document(text), read_pipeline(pipeline), "none").text


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("text", [NESTED, f"module {{\n{NESTED}}}\n"], ids=["bare", "in-module"])
@pytest.mark.parametrize(
    "nest",
    [
        "func.func(%s)",
        "any(%s)",
        "gpu.module(func.func(%s))",
        "any(func.func(%s))",
        "builtin.module(any(%s))",
        "gpu.module(gpu.module(func.func(%s)))",
    ],
)
def test_a_functions_pass_runs_where_llvm_runs_it(text, nest):
    pipeline = f"builtin.module({nest % SERIAL})"
    theirs = "\n".join(nameless(text, f"--pass-pipeline={pipeline}"))
    assert folded(piped(text, pipeline)) == folded(theirs)


@pytest.mark.needs("mlir-opt-22")
def test_a_modules_pass_runs_on_a_nested_module_alone():
    pipeline = f"builtin.module(builtin.module({ROUTINE}))"
    assert nameless(piped(NESTED, pipeline)) == nameless(NESTED, f"--pass-pipeline={pipeline}")


def test_a_modules_pass_cannot_run_on_a_function():
    with pytest.raises(PassError, match="cannot be nested in 'func"):
        read_pipeline(f"builtin.module(func.func({ROUTINE}))")


@pytest.mark.parametrize("name", [*sorted(UPSTREAM_PASSES - PASSES.keys()), "cse", "acc-my-own"])
def test_another_of_llvms_passes_needs_a_build(name):
    with pytest.raises(NeedsBuildError, match="--tools") as raised:
        read_step(name, "")
    assert "did you mean" not in str(raised.value)


def test_a_typo_is_still_a_typo():
    with pytest.raises(PassError, match=f"did you mean `{SERIAL}`"):
        read_step("acc-legalise-serial", "")
