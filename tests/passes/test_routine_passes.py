"""`acc-routine-lowering` and `acc-bind-routine`, where LLVM 23.1 cannot be the judge."""

import re

import pytest

from acc_lsp.passes.base import PassError
from tests.passes.respell.support import respelled
from tests.passes.running import BIND, LOWERING, ROUTINE, offers, run
from tests.passes.test_against_llvm_23 import ROUTINES
from tests.support.corpus import FORTRAN
from tests.support.fixtures import diagnostics, errors
from tests.support.llvm import flang_outputs

PROGRAMS = [program for program in FORTRAN if program.stem.startswith("routine")]
BOUND = """\
acc.routine @r func(@f) seq bind("fast" [#acc.device_type<nvidia>])
func.func private @f(i32) attributes {acc.routine_info = #acc.routine_info<[@r]>}
func.func @g(%a: i32) {
  acc.serial {
    func.call @f(%a) : (i32) -> () // first
    func.call @f(%a) : (i32) -> ()
    acc.yield
  }
  return
}
"""
ON_NVIDIA = f"{BIND}=device-type=nvidia"


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("form", ["hlfir", "generic", "debug"])
def test_flangs_output_gains_no_error_or_warning(form):
    for program in PROGRAMS:
        text = flang_outputs(program, form)
        result = run(text, BIND, LOWERING)
        assert "acc.compute_region" in result
        assert not errors(result), program.name
        codes = [{found.rule.code for found in diagnostics(one)} for one in (text, result)]
        assert codes[1] <= codes[0], program.name
        assert run(result, BIND, LOWERING) == result


def test_main_keeps_the_original_of_a_nohost_routine():
    result = run(respelled(ROUTINES, "main"), LOWERING, release="main")
    assert "func.func private @f(" in result
    assert '<{origin = "acc.routine"}>' in result
    assert not errors(result, "main")


def test_llvm_22_has_nothing_to_lower_to():
    with pytest.raises(PassError, match="use --llvm 23"):
        run(ROUTINES, LOWERING, release="22")


def test_a_routine_without_a_function_is_refused():
    with pytest.raises(PassError, match="function not found in symbol table"):
        run("acc.routine @r func(@gone) seq\n", LOWERING)


def test_an_action_lowers_one_routine():
    results = {title: result() for _, title, result in offers(ROUTINES, LOWERING)}
    result = results["Lower @g to a compute region for the device"]
    assert re.findall(r"specialized_routine<(@\w+)", result) == ["@q"]


def test_a_bind_counts_for_its_device_type():
    assert run(BOUND, BIND) == BOUND
    expected = BOUND.replace("call @f", "call @fast") + "func.func private @fast(i32)\n"
    assert run(BOUND, ON_NVIDIA) == expected


def test_an_action_binds_one_call():
    results = [result() for _, title, result in offers(BOUND, ON_NVIDIA) if "@fast" in title]
    assert [result.count("call @fast") for result in results] == [1, 1]


def test_main_refuses_to_mark_a_callee_without_a_body():
    text = re.sub(r"acc.routine .*\n| attributes .*", "", BOUND)
    assert "acc.routine" in run(text, ROUTINE, release="23")
    with pytest.raises(PassError, match='must be marked with acc routine: "f"'):
        run(text, ROUTINE, release="main")


def test_a_function_that_names_its_arguments_in_a_label():
    text = (
        "acc.routine @r func(@f) vector\n"
        "func.func @f(i32) attributes {acc.routine_info = #acc.routine_info<[@r]>} {\n"
        "^bb0(%x: i32):\n  return\n}\n"
    )
    lowered = run(text, "acc-routine-lowering")
    assert lowered.count("^bb0(") == lowered.count("(i32) attributes") == 2
    assert errors(lowered) == []
