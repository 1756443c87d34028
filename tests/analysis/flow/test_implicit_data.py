"""What each variable of a construct gets, against LLVM 22's `acc-implicit-data`."""

from pathlib import Path

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.analysis.implicit_data import implicit_clauses, variable_name
from acc_lsp.analysis.values import resolve
from acc_lsp.dialect import traits as t
from tests.support.corpus import CORPUS, FORTRAN, name_of
from tests.support.llvm import opt

PIPELINE = "--pass-pipeline=builtin.module(acc-initialize-fir-analyses,acc-implicit-data)"
# The pass crashes on the first, and fir-opt cannot read what flang prints for the others.
BEYOND_LLVM = ("procedures", "unparsable_async", "unparsable_loop_levels", "unparsable_wait")
GROUPS = "dataClauseOperands firstprivateOperands"
MEMREFS = """
memref.global @g : memref<4xf32>
func.func @f(%a: memref<8xf32>, %s: memref<f32>, %n: memref<index>,
             %z: memref<complex<f32>>) {
  %m = memref.alloc() {acc.var_name = #acc.var_name<"mine">} : memref<8xf32>
  %view = memref.cast %m : memref<8xf32> to memref<?xf32>
  %part = memref.subview %m[0][4][1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %g = memref.get_global @g : memref<4xf32>
  %again = memref.get_global @g : memref<4xf32>
  %d = acc.copyin varPtr(%m : memref<8xf32>) -> memref<8xf32>
  %e = acc.nocreate varPtr(%s : memref<f32>) -> memref<f32>
  %f = acc.deviceptr varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %h = acc.create varPtr(%g : memref<4xf32>) -> memref<4xf32>
  acc.data dataOperands(%d, %e, %f, %h : memref<8xf32>, memref<f32>, memref<8xf32>, memref<4xf32>) {
    acc.serial {
      "some.use"(%view, %part, %s, %a, %again) : (memref<?xf32>,
        memref<4xf32, strided<[1]>>, memref<f32>, memref<8xf32>, memref<4xf32>) -> ()
      acc.yield
    }
    acc.terminator
  }
  acc.kernels {
    "some.use"(%m, %view, %s, %n, %z)
      : (memref<8xf32>, memref<?xf32>, memref<f32>, memref<index>, memref<complex<f32>>) -> ()
    acc.terminator
  }
  acc.data {
    acc.parallel {
      "some.use"(%a, %s) : (memref<8xf32>, memref<f32>) -> ()
      acc.yield
    }
    acc.terminator
  } attributes {defaultAttr = #acc<defaultvalue present>}
  return
}
"""


def constructs(text):
    for section in Document(text).sections:
        for op in section.root.walk():
            if op.parsed.traits & t.COMPUTE:
                yield op, section.index


def written(construct, index):
    entries = [resolve(construct, use).op for use in index.model(construct).uses(GROUPS)]
    return [
        (
            index.model(entry).data_clause.removeprefix("acc_"),
            entry.string(name.span) if (name := entry.parsed.attributes.get("name")) else "",
            index.aliases.expand_type(entry.parsed.uses[0].type).replace(" ", ""),
        )
        for entry in entries
    ]


def assert_as_llvm(text, verdict):
    assert verdict.accepted, verdict.errors
    pairs = list(zip(constructs(text), constructs(verdict.output), strict=True))
    for (op, index), after in pairs:
        ours = [
            (one.clause, variable_name(one.value, index), one.type.replace(" ", ""))
            for one in implicit_clauses(op, index)
        ]
        assert sorted(ours + written(op, index)) == sorted(written(*after)), op


@pytest.mark.needs("mlir-opt-22")
def test_memrefs():
    assert_as_llvm(MEMREFS, opt(MEMREFS, "--acc-implicit-data"))


@pytest.mark.needs("corpus", "mlir-opt-22")
@pytest.mark.parametrize("name", ["acc-implicit-data", "acc-implicit-data-reduction"])
def test_upstream(name):
    texts = (CORPUS / "llvm-23" / f"{name}.mlir").read_text().split("// -----")
    verdicts = [(text, opt(text, "--acc-implicit-data")) for text in texts]
    accepted = [pair for pair in verdicts if pair[1].accepted]
    assert len(accepted) > len(texts) // 2
    for text, verdict in accepted:
        assert_as_llvm(text, verdict)


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("form", ["hlfir", "fir"])
@pytest.mark.parametrize(
    "program", [Path(__file__).parent / "cases" / "implicit.f90", *FORTRAN], ids=name_of
)
def test_flang_output(flang, program, form):
    text = flang(program, form)
    verdict = opt(text, PIPELINE, tool="fir-opt-22")
    if program.stem in BEYOND_LLVM:
        assert not verdict.accepted
    else:
        assert_as_llvm(text, verdict)
