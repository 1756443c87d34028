"""The passes give the IR that LLVM 22's give, on its own tests and on flang's output."""

import re
import subprocess
from functools import cache

import pytest

from tests.passes.oracle import DRIVER_ALONE, folded, functions, nameless, printed, verdict_on
from tests.passes.programs import plain_program
from tests.passes.running import (
    COPIES,
    DATA,
    DECLARE,
    DEVICE,
    EVERY_PASS,
    FALLBACK,
    HOST,
    ROUTINE,
    SERIAL,
    run,
)
from tests.support.corpus import CORPUS, FORTRAN, SEPARATOR, corpus_files, name_of, sections
from tests.support.fixtures import errors
from tests.support.llvm import flang_outputs

PASS_TESTS = [
    ("acc-implicit-routine.mlir", ROUTINE),
    ("acc-implicit-routine.mlir", f"{ROUTINE}=device-type=nvidia"),
    ("acc-specialize-for-device.mlir", DEVICE),
    ("acc-specialize-for-host-fallback.mlir", FALLBACK),
    ("legalize-serial.mlir", SERIAL),
    ("acc-implicit-declare.mlir", DECLARE),
]
PROGRAMS = tuple(one for one in FORTRAN if not one.stem.startswith("unparsable"))
"""LLVM 22 cannot read back what flang prints for the others."""
MISCOMPILED = {
    "_QPatomics": "it keeps only the first op of an atomic update",
    "_QPbranches": "it keeps only the first block of a construct",
    "_QPloop_clauses": "it gives scf.for a negative step",
    "_QPprivates": "it lets the region write the caller's array, which is private",
}
"""Functions that LLVM 22's host fallback gets wrong. test_lowering.py has the right answers."""
IN_DOUBT = {"_QMlevelsPdrive": "a callee gets a firstprivate scalar, and may write it"}
ACCEPTED = tuple(one for one in PROGRAMS if not one.stem.startswith("declare_"))
"""Its host fallback fails on the others: it takes away the operands of a declare op."""


def comparable(text, flag, *, by_llvm=False):
    has_driver = not flag.startswith((ROUTINE, DECLARE))
    return (folded if has_driver else nameless)(text, *[f"--{flag}"] * by_llvm)


def assert_same_as_llvm(text, flag):
    result = run(text, flag, release="22")
    assert comparable(result, flag) == comparable(text, flag, by_llvm=True)
    assert run(result, flag, release="22") == result
    return result


def in_form(text, form):
    return printed(text, "--mlir-print-op-generic") if form == "generic" else text


@pytest.mark.needs("mlir-opt-22", "corpus")
@pytest.mark.parametrize("form", ["custom", "generic"])
@pytest.mark.parametrize(("name", "flag"), PASS_TESTS)
def test_llvms_pass_tests(name, flag, form):
    text = in_form((CORPUS / "llvm-22" / name).read_text(), form)
    assert assert_same_as_llvm(text, flag) != text


@pytest.mark.needs("mlir-opt-22", "corpus")
@pytest.mark.parametrize("flag", EVERY_PASS)
def test_every_op_in_llvms_tests(flag):
    text = (CORPUS / "llvm-22" / "ops.mlir").read_text()
    if flag in (COPIES, HOST, FALLBACK):  # LLVM lacks the first, and crashes in the others
        printed(run(text, flag))
    else:
        assert_same_as_llvm(text, flag)


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flag", [ROUTINE, SERIAL, DECLARE])
def test_random_programs(flag):
    # LLVM 22, unlike its successors, would mark a specialized function that is called.
    texts = (re.sub(r" attributes \{acc.spec.*\}", "", plain_program(seed)) for seed in range(20))
    texts = (re.sub(r"acc.routine .*\n(?!.*routine_info)", "", text) for text in texts)
    text = SEPARATOR.join(texts)
    assert assert_same_as_llvm(text, flag) != text


@cache
def flang_sections(form, programs):
    """LLVM would split the file at a string that one of the programs prints."""
    outputs = (flang_outputs(program, form).replace('"// -', '"// =') for program in programs)
    return SEPARATOR.join(outputs)


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("form", ["hlfir", "generic", "debug"])
@pytest.mark.parametrize("flag", [flag for flag in EVERY_PASS if flag != DATA])
def test_flangs_output(flag, form):
    # LLVM 22's pass crashes on a generic routine that has only `bindStrName`.
    crashes = {"routine_bindings"} if (flag, form) == (ROUTINE, "generic") else ()
    text = flang_sections(form, tuple(one for one in PROGRAMS if one.stem not in crashes))
    if flag not in (COPIES, FALLBACK):
        result = assert_same_as_llvm(text, flag)
    else:
        printed(result := run(text, flag))
        assert run(result, flag) == result
    assert flag == DEVICE or result != text


def differing_functions(text, flag):
    ours, theirs = functions(folded(run(text, flag))), functions(folded(text, f"--{flag}"))
    return {one[0] for one, other in zip(ours, theirs, strict=True) if one != other}


@pytest.mark.needs("mlir-opt-22", "corpus")
@pytest.mark.parametrize("form", ["custom", "generic"])
def test_orphans_differ_only_where_llvm_writes_to_a_private_argument(form):
    text = in_form((CORPUS / "llvm-22" / "acc-specialize-for-host.mlir").read_text(), form)
    assert differing_functions(text, HOST) == {
        "private_attached_to_loop",
        "orphan_between_compute_regions",
    }


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("form", ["hlfir", "generic"])
def test_host_fallback_differs_only_where_llvm_is_wrong(form):
    assert differing_functions(flang_sections(form, ACCEPTED), FALLBACK) == {
        *MISCOMPILED,
        *IN_DOUBT,
    }
    for program in {*PROGRAMS} - {*ACCEPTED}:
        assert verdict_on(flang_outputs(program, form), f"--{FALLBACK}").errors


@pytest.mark.needs("flang-22", "fir-opt-22")
def test_the_devices_pass_on_a_copy_of_each_of_flangs_functions():
    """Flang itself leaves that pass nothing to do."""
    routine = r"  acc.routine @routine_\1 func(@\1) seq\n\g<0>"
    text = re.sub(r"  func.func @(\w+)\(", routine, flang_sections("hlfir", ACCEPTED))
    text = run(text, ROUTINE, COPIES)
    assert run(text, DEVICE).count("acc.copyin") * 2 == text.count("acc.copyin")
    assert differing_functions(text, DEVICE) == {
        f"{name}_seq" for name in ("_QPbranches", *IN_DOUBT)
    }
    assert assert_same_as_llvm(text, DECLARE) != text


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("program", sorted({*FORTRAN} - {*PROGRAMS}), ids=name_of)
def test_flangs_output_that_llvm_cannot_read(program):
    result = run(flang_outputs(program), *EVERY_PASS)
    assert not errors(result)
    assert not re.search(r"acc\.(parallel|serial|kernels|loop)\b", result)


@pytest.mark.needs("corpus")
@pytest.mark.parametrize("release", ["23", "main"])
def test_tests_of_later_releases_stay_valid(release):
    changed = 0
    for path in corpus_files(f"llvm-{release}"):
        for text in sections(path.read_text()):
            # Some tests have later attributes, and main's expect a callee to be refused.
            for flag in () if errors(text, release) or "must" in text else EVERY_PASS:
                if (result := run(text, flag, release=release)) != text:
                    assert not errors(result, release), (path.name, flag)
                    assert run(result, flag, release=release) == result, (path.name, flag)
                    changed += 1
    assert changed


@pytest.mark.needs("FileCheck-22", "mlir-opt-22", "corpus")
@pytest.mark.parametrize(("name", "flag"), PASS_TESTS[1:-1])
def test_results_satisfy_the_check_lines_of_llvm_23(name, flag):
    path = CORPUS / "llvm-23" / name
    text = path.read_text()
    result = run(text, flag + "=the-device-types=3,4" * (flag == DEVICE), release="23")
    assert re.findall("// CHECK.*", result) == re.findall("// CHECK.*", text)
    # LLVM 22 cannot print a result that has 23's ops.
    verdict = verdict_on(result, *[DRIVER_ALONE] * (flag == SERIAL))
    output = verdict.output if verdict.accepted else re.sub("//.*", "", result)
    subprocess.run(["FileCheck-22", path], input=output, text=True, check=True)
