"""Inputs on both sides of each branch of LLVM's parsers and verifiers."""

import re
from pathlib import Path

import pytest

from tests.dialect.batches import disagreements
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import assert_marked, errors
from tests.support.llvm import opt

VALUES = (
    "%n: i32, %x: index, %c: i1, %r: f32, %m: memref<i32>, %m2: memref<i32>, %p: !llvm.ptr, "
    "%u: memref<*xf32>, %t: tensor<4xf32>, %b: !acc.data_bounds_ty"
)
FIR_VALUES = (
    ", %fr: !fir.ref<i32>, %fb: !fir.box<!fir.array<?xf32>>, %fh: !fir.heap<i32>, "
    "%fl: !fir.llvm_ptr<i32>, %fa: !fir.array<4xi32>, %fk: !fir.class<none>"
)
SHORTHANDS = {
    "CONTROL": "control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32)",
    "INDEPENDENT": "independent = [$none]",
    "{YIELD}": "{\n acc.yield\n}",
    "{END}": "{\n acc.terminator\n}",
    " ;; ": "\n",
}


def expanded(case):
    for short, long in SHORTHANDS.items():
        case = case.replace(short, long)
    case = re.sub(r"\$([a-z]+)", r"#acc.device_type<\1>", case)
    if case.startswith("TOP "):
        return case.removeprefix("TOP ") + "\n"
    before, _, body = case.rpartition(" THEN ")
    values = VALUES + FIR_VALUES * ("fir." in case)
    return f"{before}\nfunc.func @f({values}) {{\n{body}\nreturn\n}}\n"


def cases_for(tool):
    lines = Path(__file__).with_name("verifier_cases.txt").read_text().splitlines()
    texts = [expanded(line) for line in lines if line and not line.startswith("//")]
    return [text for text in texts if ("fir." in text) == tool.startswith("fir")]


TOOLS = [
    pytest.param(name, marks=pytest.mark.needs(name)) for name in ("mlir-opt-22", "fir-opt-22")
]


@pytest.mark.parametrize("tool", TOOLS)
def test_as_written(tool):
    assert disagreements(cases_for(tool), tool) == []


@pytest.mark.parametrize("tool", TOOLS)
def test_acc_ops_in_generic_form(tool):
    unverified = ("--mlir-very-unsafe-disable-verifier-on-parsing", "--verify-each=0")
    texts = [text for text in cases_for(tool) if re.search(r"^[^#]*(?<!!)\bacc\.", text)]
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
