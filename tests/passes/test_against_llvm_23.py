"""The passes give the IR that LLVM 23.1's give, and respelling writes what it reads."""

import re

import pytest

from acc_lsp.passes.base import PassError
from tests.passes.oracle import DRIVER_ALONE, functions, without_constants
from tests.passes.programs import plain_program
from tests.passes.respell.support import respelled
from tests.passes.running import (
    BIND,
    DECLARE,
    DEVICE,
    FALLBACK,
    HOST,
    LOWERING,
    ROUTINE,
    SERIAL,
    run,
    without_recipes,
)
from tests.support.corpus import CORPUS, FORTRAN, SEPARATOR, corpus_files, sections
from tests.support.llvm import MLIR_OPT_23, flang_outputs, opt

pytestmark = pytest.mark.needs("node")
EVERYWHERE = f"--pass-pipeline=builtin.module(gpu.module(any({BIND})),any({BIND}))"
GENERIC = "--mlir-print-op-generic"


def printed(text, *flags):
    verdict = opt(text, "--split-input-file", *flags, tool=MLIR_OPT_23)
    assert verdict.accepted, verdict.errors
    return verdict.output


def comparable(text, flag):
    if not flag.startswith((DEVICE, HOST, SERIAL)):
        return printed(text, GENERIC).splitlines()
    return without_constants(printed(text, DRIVER_ALONE, GENERIC))


def assert_same_as_llvm(text, flag):
    result = run(text, flag, release="23")
    theirs = printed(text, EVERYWHERE if flag == BIND else f"--{flag}", GENERIC)
    assert comparable(result, flag) == comparable(theirs, flag)
    assert run(result, flag, release="23") == result
    return result


@pytest.mark.needs("corpus")
@pytest.mark.parametrize("form", ["custom", "generic"])
@pytest.mark.parametrize(
    ("name", "flag"),
    [
        ("acc-routine-lowering", LOWERING),
        ("acc-bind-routine", BIND),
        ("acc-implicit-routine", ROUTINE),
        ("acc-implicit-routine", LOWERING),
        ("acc-specialize-for-device", DEVICE),
        ("acc-specialize-for-device", f"{DEVICE}=the-device-types=3,4"),
        ("acc-specialize-for-host-fallback", FALLBACK),
        ("legalize-serial", SERIAL),
        ("acc-implicit-declare", DECLARE),
    ],
)
def test_llvms_pass_tests(name, flag, form):
    text = (CORPUS / "llvm-23" / f"{name}.mlir").read_text()
    # This build of LLVM lacks the dialect `test`.
    text = SEPARATOR.join(part for part in sections(text) if "test.call_and_store" not in part)
    text = printed(text, GENERIC) if form == "generic" else text
    assert assert_same_as_llvm(text, flag) != text


@pytest.mark.needs("corpus")
def test_orphans_differ_only_where_llvm_is_wrong():
    """It writes to an argument that is private, and takes an unknown step to be positive."""
    text = (CORPUS / "llvm-23" / "acc-specialize-for-host.mlir").read_text()
    results = run(text, HOST, release="23"), printed(text, f"--{HOST}")
    ours, theirs = (functions(comparable(result, HOST)) for result in results)
    differing = {one[0] for one, other in zip(ours, theirs, strict=True) if one != other}
    assert differing == {
        "private_attached_to_loop",
        "orphan_between_compute_regions",
        "orphan_loop_variable_bounds",
    }


ROUTINES = """\
acc.routine @r func(@f) gang(dim: 2 : i64) nohost
acc.routine @q func(@g) worker([#acc.device_type<nvidia>])
acc.routine @s func(@h) gang(dim: 3 : i64)
acc.routine @outside func(@declared) seq
func.func private @declared()
func.func private @f(%a: i32 {my.x}, %c: i1) -> (i32, i1)
    attributes {acc.routine_info = #acc.routine_info<[@r]>, my.flag} {
  cf.cond_br %c, ^done, ^again
^done:
  return %a, %c : i32, i1
^again:
  %x:2 = call @f(%a, %c) : (i32, i1) -> (i32, i1)
  return %x#0, %c : i32, i1
}
func.func @g_1() { return }
func.func @g(%a: i32, %width: i1) {
  %result:2 = call @f(%a, %width) : (i32, i1) -> (i32, i1)
  return
}
func.func @h() { call @h() : () -> () return }
"""


@pytest.mark.parametrize("option", ["", "=device-type=nvidia"])
def test_routines_of_every_shape(option):
    assert_same_as_llvm(ROUTINES, LOWERING + option)
    assert_same_as_llvm(printed(ROUTINES, GENERIC), LOWERING + option)


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("name", ["routines", "routine_bindings"])
def test_routine_lowering_on_flangs_output(name):
    """This LLVM has no FIR, so it can read only what is left without data clauses."""
    program = next(one for one in FORTRAN if one.stem == name)
    text = without_recipes(run(flang_outputs(program), FALLBACK))
    # Nor can it find the callee of a `fir.call`, to put a `nohost` routine's copy there.
    text = text.replace(" nohost", "")
    assert_same_as_llvm(opt(text, GENERIC, tool="fir-opt-22").output, LOWERING)


def test_routine_lowering_on_random_programs():
    texts = (re.sub(r" attributes \{acc.spec.*\}", "", plain_program(seed)) for seed in range(10))
    assert_same_as_llvm(SEPARATOR.join(texts), LOWERING)


def test_a_constant_without_a_value_is_declared():
    text = """memref.global constant @k : memref<4xf32>
    func.func @f() {
      acc.serial { %0 = memref.get_global @k : memref<4xf32> acc.yield }
      return
    }"""
    assert "acc.declare" in assert_same_as_llvm(text, DECLARE)


def test_on_device_is_false_where_no_device_type_is_named():
    text = """func.func @f(%m: memref<i1>) {
      acc.serial {
        %t = arith.constant 2 : i32
        %0 = acc.on_device %t : i32 -> i1
        memref.store %0, %m[] : memref<i1>
        acc.yield
      }
      return
    }"""
    assert "%0 = arith.constant false" in assert_same_as_llvm(text, DEVICE)


@pytest.mark.needs("corpus")
@pytest.mark.parametrize("folder", ["llvm-22", "llvm-main"])
def test_what_is_respelt_for_23_is_read_by_it(folder):
    written = 0
    for path in corpus_files(folder):
        for text in sections(path.read_text()) if path.suffix == ".mlir" else ():
            if "expected-error" in text or re.search(r"fir\.|test\.call", text):
                continue
            try:
                result = respelled(text, "23")
            except PassError:
                continue
            verdict = opt(result, tool=MLIR_OPT_23)
            assert verdict.accepted, (path.name, verdict.errors)
            written += 1
    assert written > 30


@pytest.mark.needs("corpus")
def test_tests_of_23_come_back_from_main_as_the_same_ir():
    for path in corpus_files("llvm-23"):
        text = path.read_text()
        before = opt(text, "--split-input-file", tool=MLIR_OPT_23)
        if before.accepted:
            assert printed(respelled(respelled(text, "main"), "23")) == before.output, path.name
