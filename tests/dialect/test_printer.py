"""Printing an op in either form and reading it back gives the same op, for us and for LLVM."""

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.dialect import registry
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.printer import Operand, OpParts, RegionParts, is_same_op, parts_of, print_op
from acc_lsp.dialect.releases import ALL, NOT_IN_RELEASE
from acc_lsp.syntax.parsed import LABEL
from tests.support.corpus import CORPUS, EVERY_OP, FORTRAN, corpus_files, sections
from tests.support.fixtures import errors
from tests.support.llvm import MLIR_OPT_23, opt

IN_FULL = ("acc", "arith", "builtin", "cf", "complex", "func", "index", "math", "memref", "scf")
"""Every op of these that was read in custom form is printed in it."""


class Reprinter:
    """Prints a whole text again, op by op, and notes those that come out in the other form."""

    def __init__(self, release, *, generic):
        self.release, self.generic, self.fallbacks = release, generic, set()

    def text(self, text):
        return "\n".join(self.body(Document(text).sections[0].root.ops)) + "\n"

    def body(self, ops):
        return [line for op in ops for line in self.lines(op)]

    def lines(self, op):
        parts = parts_of(op)
        if parts is None:
            return self.as_written(op)
        printed = print_op(parts, self.release, generic=self.generic)
        lacks = op.parsed.rejections.get(self.release)
        assert printed.rejection == "" or (lacks and lacks.code == NOT_IN_RELEASE), op.text(
            op.parsed.span
        )
        if printed.is_generic and not (self.generic or op.parsed.generic):
            self.fallbacks.add(op.name)
        bodies = [self.region(op, one, printed.is_generic) for one in parts.regions]
        return printed.lines(bodies)

    def region(self, op, parts, is_generic):
        ops = [] if parts.source is None else op.regions[parts.source].ops
        has_label = ops and ops[0].name == LABEL
        lines = self.body(ops[1:] if has_label and parts.arguments else ops)
        spec = registry.op_spec(op.name)
        end = spec.implicit_terminator if spec and is_generic and not parts.is_empty else ""
        if end and not (ops and ops[-1].parsed.traits & t.TERMINATOR):
            regions = [RegionParts()] if end.endswith("in_parallel") else []
            lines += print_op(OpParts(end, regions=regions), self.release).lines()
        return lines

    def as_written(self, op):
        lines, done = [], 0
        for span, region in zip(op.parsed.regions, op.regions, strict=True):
            lines += [
                op.text(span._replace(start=done, end=span.start + 1)),
                *self.body(region.ops),
            ]
            done = span.start + 1
        return [*lines, op.text(op.parsed.span._replace(start=done))]


def described(text):
    ops = Document(text).sections[0].root.walk()
    implicit = {"acc.yield", "acc.terminator", "scf.yield", "scf.reduce", "fir.result", "fir.end"}
    found = filter(None, map(parts_of, ops))
    return [one for one in found if one.name not in implicit or any(one.operands.values())]


def valid_sections(folder):
    texts = (text for path in corpus_files(folder) for text in sections(path.read_text()))
    return [text for text in texts if "expected-error" not in text]


def assert_round_trip(texts, release):
    for generic in (False, True):
        printer = Reprinter(release, generic=generic)
        for text in texts:
            again = printer.text(text)
            assert [found.message for found in errors(again)] == []
            before, after = (
                sorted(described(one), key=lambda op: op.name) for one in (text, again)
            )
            assert len(before) == len(after)
            assert [pair for pair in zip(before, after, strict=True) if not is_same_op(*pair)] == []
        assert {name for name in printer.fallbacks if name.partition(".")[0] in IN_FULL} == set()


@pytest.mark.parametrize("release", ALL)
def test_our_samples_in_each_spelling(release):
    assert_round_trip(sections(EVERY_OP.read_text()), release)


@pytest.mark.needs("corpus")
@pytest.mark.parametrize(
    ("folder", "release"), [("llvm-22", "22"), ("llvm-23", "main"), ("llvm-main", "main")]
)
def test_the_corpus(folder, release):
    assert_round_trip(valid_sections(folder), release)


def assert_llvm_agrees(texts, release, tool):
    accepted = [text for text in texts if opt(text, tool=tool).accepted]
    assert len(accepted) > len(texts) / 2
    for generic in (False, True):
        printer = Reprinter(release, generic=generic)
        again = "// -----\n".join(map(printer.text, accepted))
        ours = opt(again, "--split-input-file", tool=tool)
        theirs = opt("// -----\n".join(accepted), "--split-input-file", tool=tool)
        assert ours.errors == []
        assert ours.output.splitlines() == theirs.output.splitlines()


@pytest.mark.needs("fir-opt-22", "flang-22")
def test_llvm_reads_flangs_output_back(flang):
    forms = ("hlfir", "fir", "generic")
    texts = [flang(program, forms[number % 3]) for number, program in enumerate(FORTRAN[::2])]
    assert_llvm_agrees(texts, "22", "fir-opt-22")


@pytest.mark.needs("corpus", "node")
@pytest.mark.parametrize("dialect", ["Arith", "Builtin", "ControlFlow", "MemRef", "SCF"])
def test_llvm_reads_the_standard_dialects_back(dialect):
    text = (CORPUS / "other-dialects" / dialect / "ops.mlir").read_text()
    assert_llvm_agrees(sections(text), "23", MLIR_OPT_23)


COPYIN = OpParts(
    "acc.copyin",
    {"var": [Operand("%a", "memref<4xf32>")]},
    {"varType": "f32", "dataClause": "#acc<data_clause acc_copy>", "structured": "true"},
    ["%0"],
    ["memref<4xf32>"],
)


@pytest.mark.parametrize(
    ("release", "text"),
    [
        ("22", "-> memref<4xf32> {dataClause = #acc<data_clause acc_copy>}"),
        ("main", "dataClause(acc_copy) -> memref<4xf32>"),
    ],
)
def test_what_is_implied_is_left_out(release, text):
    start = "%0 = acc.copyin varPtr(%a : memref<4xf32>) "
    assert print_op(COPYIN, release).lines() == [start + text]


def test_what_custom_form_cannot_say_is_printed_in_generic_form():
    operands = {"lhs": [Operand("%a", "i32")], "rhs": [Operand("%b", "i64")]}
    printed = print_op(OpParts("arith.addi", operands, {}, ["%0"], ["i32"]), "22")
    assert printed.lines() == ['%0 = "arith.addi"(%a, %b) : (i32, i64) -> i32']


def test_a_release_that_lacks_the_op_says_so():
    parts = OpParts("acc.predicate_region", regions=[RegionParts()])
    assert print_op(parts, "22").rejection == "custom op 'acc.predicate_region' is unknown"


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("memref.alloca() {alignment = 64 : i64} :", "memref.alloca() alignment = 64 :"),
        ("memref.load %m[] {alignment = 4 : i64} :", "memref.load %m[] alignment(4) :"),
        ("math.isnan %x {fastmath = #arith.fastmath<nsz>} :", "math.isnan %x fastmath<nsz> :"),
        (
            "func.call @f(%x) {arg_attrs = [{a.b}], res_attrs = [{}]} : (f32) ->",
            "func.call @f(%x) arg_attrs = [{a.b}], res_attrs = [{}] : (f32) ->",
        ),
    ],
)
def test_mains_spelling_of_the_standard_dialects(older, newer):
    type_ = "memref<f32>" if "memref" in older else "f32"
    texts = {"22": f"%0 = {older} {type_}", "main": f"%0 = {newer} {type_}"}
    for written_for, text in texts.items():
        op = Document(text).sections[0].root.ops[0]
        assert {one: print_op(parts_of(op), one).lines()[0] for one in texts} == texts
        assert [one for one in texts if one not in op.parsed.rejections] == [written_for]
