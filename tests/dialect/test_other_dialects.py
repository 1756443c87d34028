"""What we claim to know of ops outside acc is what LLVM knows."""

from itertools import product

import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.dialect import types
from acc_lsp.syntax.parsed import NOT_OPS
from tests.dialect.batches import disagreements
from tests.support.corpus import FORTRAN, name_of
from tests.support.fixtures import errors
from tests.support.llvm import opt

CASTS = [
    f"arith.{name}"
    for name in (
        *("extsi", "extui", "extf", "trunci", "truncf", "sitofp", "uitofp", "fptosi", "fptoui"),
        *("index_cast", "index_castui", "bitcast"),
    )
]
SCALARS = ["i1", "i8", "i32", "ui8", "index", "f16", "bf16", "tf32", "f32", "complex<f32>"]
VECTORS = ["vector<2xi8>", "vector<2xf32>", "vector<2xindex>", "vector<3xi32>"]
MEMREFS = ["memref<2xi32>", "memref<2xindex>", "memref<?xf32>"]


def ops_by_place(text):
    """By the path of positions, which terminators that the custom form leaves out do not shift."""
    found = {}
    work = [((), Document(text).sections[0].root)]
    while work:
        path, region = work.pop()
        for number, op in enumerate(op for op in region.ops if op.name not in NOT_OPS):
            found[(*path, number)] = op
            work += [((*path, number, n), inner) for n, inner in enumerate(op.regions)]
    return found


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("program", FORTRAN, ids=name_of)
def test_result_types_are_those_of_the_generic_form(flang, program):
    custom, generic = (ops_by_place(flang(program, form)) for form in ("hlfir", "generic"))
    # A few ops print their regions in another order in the two forms.
    twins = ((op, generic.get(place)) for place, op in custom.items() if op.parsed.results)
    pairs = [(op, twin) for op, twin in twins if twin and twin.name == op.name]
    assert len(pairs) > len(custom) / 3
    known = [(op, twin) for op, twin in pairs if op.parsed.result_types is not None]
    wrong = [
        (op, ours, theirs)
        for op, twin in known
        for ours, theirs in zip(op.parsed.result_types, twin.parsed.result_types, strict=True)
        if types.differ(ours, theirs)
    ]
    assert wrong == []
    assert len(known) >= 0.95 * len(pairs), {op.name for op, twin in set(pairs) - set(known)}


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("name", CASTS)
def test_casts(name):
    texts = [
        f"func.func @f(%a: {source}) {{\n  %b = {name} %a : {source} to {target}\n  return\n}}\n"
        for source, target in [*product(SCALARS + VECTORS, repeat=2), *product(MEMREFS, repeat=2)]
    ]
    assert disagreements(texts, "mlir-opt-22") == []


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize(
    "last", ["memref.copy %a, %a : memref<f32> to memref<f32>", '"a.b"() : () -> ()']
)
def test_a_block_that_ends_with_an_op_outside_our_table(last):
    text = f"func.func @f(%a: memref<f32>) {{\n  {last}\n}}\n"
    assert (not errors(text)) == opt(text).accepted


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("form", ["module {{{}}}", '"builtin.module"() ({{{}}}) : () -> ()'])
@pytest.mark.parametrize("body", ["", "^a:", "^a: ^b:", "acc.init", "acc.init\n^b:", "^a(%n: i1):"])
def test_the_blocks_of_a_module(form, body):
    text = form.format(f"\n{body}\n")
    assert [found.message for found in errors(text)] == opt(text).errors


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize(
    "given",
    [
        '<{function_type = () -> (), sym_name = "f"}>',
        '<{sym_name = "f"}>',
        "<{function_type = () -> ()}>",
    ],
)
def test_the_attributes_of_a_generic_function(given):
    text = f'"func.func"() {given} ({{\n  "func.return"() : () -> ()\n}}) : () -> ()\n'
    assert [found.message for found in errors(text)] == opt(text).errors
