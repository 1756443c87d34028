"""`acc-implicit-data` gives LLVM 22's IR."""

import pytest

from tests.analysis.flow.test_implicit_data import BEYOND_LLVM
from tests.passes.oracle import nameless, printed, verdict_on
from tests.passes.programs import plain_program
from tests.passes.running import DATA, offers, run, sides
from tests.support.corpus import CORPUS, FORTRAN, SEPARATOR, name_of, sections
from tests.support.llvm import flang_outputs

ON_FIR = f"--pass-pipeline=builtin.module(acc-initialize-fir-analyses,{DATA})"


def assert_same_as_llvm(text, flag=DATA):
    result = run(text, flag, release="22")
    assert nameless(result) == nameless(text, ON_FIR if "fir." in text else f"--{flag}")
    assert run(result, flag, release="22") == result
    return result


@pytest.mark.needs("mlir-opt-22", "corpus")
@pytest.mark.parametrize("form", ["custom", "generic"])
@pytest.mark.parametrize("option", ["", "=enable-implicit-reduction-copy=false"])
@pytest.mark.parametrize("name", ["", "-reduction"])
def test_llvms_tests(name, option, form):
    text = (CORPUS / "llvm-23" / f"acc-implicit-data{name}.mlir").read_text()
    text = SEPARATOR.join(part for part in sections(text) if "func.func" in part)
    text = printed(text, "--mlir-print-op-generic") if form == "generic" else text
    assert assert_same_as_llvm(text, DATA + option) != text


@pytest.mark.needs("mlir-opt-22")
def test_random_programs():
    # In the other two, LLVM ends a mapping inside the construct, after an exit op there.
    seeds = sorted({*range(20)} - {5, 19})
    assert_same_as_llvm(SEPARATOR.join(map(plain_program, seeds)))


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("form", ["hlfir", "fir"])
@pytest.mark.parametrize("program", FORTRAN, ids=name_of)
def test_flangs_output(program, form):
    text = flang_outputs(program, form).replace('"// -', '"// =')
    if program.stem in BEYOND_LLVM:
        assert not verdict_on(text, ON_FIR).accepted
    else:
        assert_same_as_llvm(text)


def test_the_action_writes_the_clauses_of_one_construct():
    before, after = sides("""
         func.func @f(%a: memref<4xf32>, %i: index) {
        +  %a_device = acc.present varPtr(%a : memref<4xf32>) -> memref<4xf32> {acc.from_default, implicit = true, name = ""}
           // CHECK: acc.kernels
        -  acc.kernels {
        -    %x = memref.load %a[%i] : memref<4xf32> // read
        +  acc.kernels dataOperands(%a_device : memref<4xf32>) {
        +    %x = memref.load %a_device[%i] : memref<4xf32> // read
             acc.terminator
           } attributes {defaultAttr = #acc<defaultvalue present>}
        +  acc.delete accPtr(%a_device : memref<4xf32>) {dataClause = #acc<data_clause acc_present>, implicit = true, name = ""}
           acc.kernels {
             %x = memref.load %a[%i] : memref<4xf32>
             acc.terminator
           }
           return
         }
    """)  # noqa: E501
    _, title, result = next(offers(before, DATA))
    assert (title, result()) == ("Write out the implicit data clauses", after)
