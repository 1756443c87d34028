"""Inputs on both sides of each branch of LLVM's parsers and verifiers."""

import re
from pathlib import Path

import pytest

from tests.dialect.batches import disagreements
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import assert_marked, errors
from tests.support.llvm import MLIR_OPT_23, opt

VALUES = (
    "%n: i32, %x: index, %c: i1, %r: f32, %m: memref<i32>, %m2: memref<i32>, %p: !llvm.ptr, "
    "%u: memref<*xf32>, %t: tensor<4xf32>, %b: !acc.data_bounds_ty"
)
FIR_VALUES = (
    ", %fr: !fir.ref<i32>, %fb: !fir.box<!fir.array<?xf32>>, %fh: !fir.heap<i32>, "
    "%fl: !fir.llvm_ptr<i32>, %fa: !fir.array<4xi32>, %fk: !fir.class<none>, "
    "%fm: !fir.ref<!fir.array<?x4xf32>>, %fs: !fir.boxchar<1>, %fc: !fir.ref<!fir.char<1,?>>, "
    "%ft: !fir.ref<RECORD>, %s1: !fir.shape<1>, %s2: !fir.shape<2>, %l1: !fir.shift<1>, "
    "%c1: !fir.slice<1>, %e1: !hlfir.expr<4xf32>, %e2: !hlfir.expr<?x4xf32>, "
    "%el: !hlfir.expr<4x!fir.logical<4>>"
)
SHORTHANDS = {
    "CONTROL": "control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32)",
    "INDEPENDENT": "independent = [$none]",
    "{YIELD}": "{\n acc.yield\n}",
    "{END}": "{\n acc.terminator\n}",
    " ;; ": "\n",
    "BOX": "!fir.box<!fir.array<?xf32>>",
    "MATRIX": "!fir.ref<!fir.array<?x4xf32>>",
    "RECORD": "!fir.type<t{k:i32,v:!fir.array<3xf32>}>",
}


def expanded(case):
    for short, long in SHORTHANDS.items():
        case = case.replace(short, long)
    case = re.sub(r"\$([a-z]+)", r"#acc.device_type<\1>", case)
    if case.startswith("TOP "):
        return case.removeprefix("TOP ") + "\n"
    before, _, body = case.rpartition(" THEN ")
    values = VALUES + FIR_VALUES.replace("RECORD", SHORTHANDS["RECORD"]) * ("fir." in case)
    return f"{before}\nfunc.func @f({values}) {{\n{body}\nreturn\n}}\n"


def cases_in(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()
    return [expanded(line) for line in lines if line and not line.startswith("//")]


def cases_for(tool):
    texts = cases_in("verifier_cases.txt")
    own = {MLIR_OPT_23: "verifier_cases_23.txt", "fir-opt-22": "verifier_cases_fir.txt"}.get(tool)
    shared = [text for text in texts if ("fir." in text) == tool.startswith("fir")]
    return shared + (cases_in(own) if own else [])


TOOLS = [
    *(pytest.param(name, marks=pytest.mark.needs(name)) for name in ("mlir-opt-22", "fir-opt-22")),
    pytest.param(MLIR_OPT_23, marks=pytest.mark.needs("corpus", "node")),
]


@pytest.mark.parametrize("tool", TOOLS)
def test_as_written(tool):
    assert disagreements(cases_for(tool), tool) == []


@pytest.mark.parametrize("tool", TOOLS)
def test_in_generic_form(tool):
    unverified = ("--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=0")
    texts = [text for text in cases_for(tool) if re.search(r"^[^#]*(?<!!)\b(acc|fir)\.", text)]
    flags = ("--split-input-file", "--mlir-print-op-generic", *unverified)
    printed = opt(SEPARATOR.join(texts), *flags, tool=tool).output.split(SEPARATOR)
    assert len(printed) == len(texts)
    assert disagreements([text for text in printed if text.strip()], tool) == []


def test_a_quoted_case_is_judged_for_each_op():
    assert_marked(
        """
        acc.data {acc.terminator} attributes {defaultAttr = #acc<defaultvalue "present">}
        acc.data {acc.terminator} attributes {defaultAttr = #acc<defaultvalue "presnt">}
        //                                                                    ^^^^^^^^ unknown-name
        """
    )


@pytest.mark.parametrize(
    ("clause", "advice"),
    [
        ("dataOperands(%m)", "written `dataOperands(%a, %b : T, U)`"),
        ("num_workers(%n)", "written `num_workers(%v : T [device], ...)`"),
        ("copyin(%m : memref<i32>)", "whose result goes in `dataOperands`"),
    ],
)
def test_a_clause_written_as_in_a_directive(clause, advice):
    (found,) = errors(expanded(f"acc.parallel {clause} {{YIELD}}"))
    assert advice in found.message


def test_an_alias_in_a_link_is_not_taken_for_a_name():
    assert_marked(
        """
        #link = @r
        acc.routine @r func(@f) seq
        func.func private @f() attributes {acc.routine_info = #acc.routine_info<[#link]>}
        """
    )


def test_a_loop_with_aliases_is_offered_a_mode():
    loop = "acc.loop control(%i : !t) = (%n : !t) to (%n : !t) step (%n : !t) {YIELD}"
    (found,) = errors(expanded(f"!t = i32 THEN {loop}"))
    assert "Make the loop `seq`" in [fix.title for fix in found.fixes]


@pytest.mark.parametrize(
    ("op", "message"),
    [
        (
            "%w = acc.par_width {par_dim = #acc.par_dim<gang>}",
            "expected one of ::mlir::gpu::Processor enum names",
        ),
        (
            '"acc.reduction_combine"(%m, %u) <{reductionOperator = #acc.reduction_operator<add>}>'
            " : (memref<i32>, memref<*xf32>) -> ()",
            "requires all operands to have the same type",
        ),
        (
            '%v = "acc.reduction_init"(%m) <{reductionOperator = #acc.reduction_operator<add>}> ({'
            " ;; acc.yield %m : memref<i32> ;; }) : (memref<i32>) -> memref<f32>",
            "all of {var, result} have same type",
        ),
        ("acc.serial { ;; acc.yield %n : i32 ;; }", "region branch point has 1 operands"),
    ],
)
def test_rules_of_later_releases(op, message):
    (found,) = errors(expanded(op), "23")
    assert message in found.message
