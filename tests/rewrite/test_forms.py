"""Any op, printed in either form and read back, is the same op."""

import re

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.dialect.model import op_model
from acc_lsp.dialect.printer import is_same_op, parts_of
from acc_lsp.rewrite.forms import convert, selected_ops
from acc_lsp.text.buffer import apply_edits
from acc_lsp.text.positions import Position, Range
from tests.passes.programs import plain_program, with_awkward_layout
from tests.passes.running import sides
from tests.support.corpus import FORTRAN, corpus_files, name_of
from tests.support.fixtures import errors
from tests.support.llvm import MLIR_OPT_23, flang_outputs, opt

_DEFAULT = r"\w+ = (?:\[\]|0 : i64)|(?:gpu\.)?kernel\b"
SAYS_NOTHING = re.compile(rf" \{{(?:{_DEFAULT})\}}|(?<=\{{)(?:(?:{_DEFAULT}), )+|, (?:{_DEFAULT})")
"""LLVM's custom parsers add empty lists and zeros, and `kernel` has two spellings."""


def converted(text, *, generic, selection=None, release="auto"):
    document, edits = Document(text, release), []
    for section in document.sections:
        ops = selected_ops(section.root, selection) if selection else section.root.walk()
        edits += convert(section.index, document.buffer, list(ops), generic=generic)
    return apply_edits(document.buffer, edits)


def names_in_form(text, *, generic):
    ops = (op for section in Document(text).sections for op in section.root.walk())
    return {op.name for op in ops if op_model(op.parsed) and op.parsed.generic == generic}


def all_parts(text):
    ops = (op for section in Document(text).sections for op in section.root.walk())
    return [parts_of(op) for op in ops if op.parsed.generic]


def assert_same_in_both_forms(text, tool, release):
    def as_llvm_reads(text):
        verdict = opt(text, "--split-input-file", "--mlir-print-op-generic", tool=tool)
        return verdict.accepted, verdict.output or verdict.errors

    def meaning(text):
        is_valid, output = as_llvm_reads(text)
        assert is_valid, output
        return SAYS_NOTHING.sub("", output).splitlines()

    is_valid, expected = as_llvm_reads(text)
    if not is_valid:
        return
    generic = converted(text, generic=True, release=release)
    assert meaning(generic) == meaning(text)
    assert names_in_form(generic, generic=False) == set()
    assert meaning(converted(generic, generic=False, release=release)) == meaning(text)
    assert meaning(converted(expected, generic=False, release=release)) == meaning(text)


@pytest.mark.needs("corpus", "mlir-opt-22")
def test_the_tests_of_llvm_22():
    for path in corpus_files("llvm-22"):
        assert_same_in_both_forms(path.read_text(), "mlir-opt-22", "22")


@pytest.mark.needs("corpus", "node")
def test_the_tests_of_llvm_23():
    for path in corpus_files("llvm-23"):
        assert_same_in_both_forms(path.read_text(), MLIR_OPT_23, "23")


@pytest.mark.needs("corpus")
def test_the_tests_of_main():
    for path in corpus_files("llvm-main"):
        generic = converted(path.read_text(), generic=True, release="main")
        custom = converted(generic, generic=False, release="main")
        assert not errors(generic, "main"), path.name
        assert not errors(custom, "main"), path.name
        again = converted(custom, generic=True, release="main")
        assert all(map(is_same_op, all_parts(again), all_parts(generic))), path.name


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("program", FORTRAN[::3], ids=name_of)
def test_flangs_output(program):
    text = flang_outputs(program).replace('"// -', '"// =')
    assert_same_in_both_forms(text, "fir-opt-22", "22")


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("seed", range(4))
def test_comments_survive_in_any_layout(seed):
    text = with_awkward_layout(plain_program(seed), seed)
    assert_same_in_both_forms(text, "mlir-opt-22", "22")
    back = converted(converted(text, generic=True), generic=False)
    assert sorted(re.findall("// note.*", back)) == sorted(re.findall("// note.*", text))


def test_the_op_at_the_cursor_changes_alone():
    custom, generic = sides("""
         func.func @f(%n: index) {
           // CHECK: scf.for
        -  scf.for %i = %n to %n step %n { // each
        +  "scf.for"(%n, %n, %n) ({ // each
        +  ^bb0(%i: index):
             %twice = arith.addi %i,  %i : index
        -  }
        +    "scf.yield"() : () -> ()
        +  }) : (index, index, index) -> ()
           return
         }
    """)
    cursor = Range(Position(2, 4), Position(2, 4))
    assert converted(custom, generic=True, selection=cursor) == generic
    assert converted(generic, generic=False, selection=cursor) == custom


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize(
    "body",
    [
        "func.func @f() {\n  scf.forall (%i) in (4) {\n  }\n  return\n}\n",
        "func.func @f(i32) {\n^bb0(%x: i32):\n  return\n}\n",
    ],
)
def test_what_custom_form_implies_or_puts_elsewhere(body):
    assert opt(body).accepted
    assert_same_in_both_forms(body, "mlir-opt-22", "22")


@pytest.mark.parametrize("base", ["!t", "!fir.type<t>"])
def test_a_component_whose_number_is_written_elsewhere_stays_in_custom_form(base):
    line = f"%y = fir.coordinate_of %a, y : (!fir.ref<{base}>) -> !fir.ref<f32>"
    text = (
        "!t = !fir.type<t{x:i32,y:f32}>\n"
        f"func.func @f(%a: !fir.ref<{base}>) {{\n  {line}\n  return\n}}\n"
    )
    generic = converted(text, generic=True)
    assert '"func.return"' in generic
    assert line in generic
