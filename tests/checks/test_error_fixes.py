"""Each quick fix of an error removes it, adds none, and gives text that LLVM accepts."""

from collections import Counter

import pytest

from acc_lsp.checks.loops.verifier import INDEPENDENT, loop_example
from acc_lsp.checks.routines.verifier import routine_example
from tests.support.corpus import CORPUS, sections
from tests.support.fixtures import applied, errors, summary
from tests.support.llvm import opt

SEQ = "seq = [$<none>]"
OPAQUE = "func.func @f(%p: !llvm.ptr) {{\n  {}\n  return\n}}\n"
COPYIN = "%d = acc.copyin varPtr(%p : !llvm.ptr) {}-> !llvm.ptr\n"
COPYOUT = "  acc.copyout accPtr(%d : !llvm.ptr) to varPtr(%p : !llvm.ptr) {}"


def on_main(clauses, modes):
    text = loop_example(clauses, "").replace("attributes {}", modes)
    return text.replace("$", "#acc.device_type") + "acc.serial {\n} selfAttr\n"


def generic_loop(attributes):
    return (
        '"acc.loop"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>, '
        f"unstructured{attributes}"
        '}> ({\n  "acc.yield"() : () -> ()\n}) : () -> ()\n'
    ).replace("$", "#acc.device_type")


# The text, and for each fix its title (with `!` if it is the only answer) and part of its result.
CASES = [
    (
        loop_example("gang vector(%1 : i32)", SEQ),
        {
            "Replace `seq` with `independent`": "{independent = [$<none>]}",
            "Remove `gang` and `vector`": "acc.loop control",
        },
    ),
    (
        loop_example("gang([$<none>, $<host>])", "seq = [$<none>, $<radeon>]"),
        {
            "Replace `seq` with `independent`": "{seq = [$<radeon>], independent = [$<none>]}",
            "Remove `gang`": "gang([$<host>]) control",
        },
    ),
    (
        loop_example(
            "gang([$<none>], {num=%1 : i32} [$<host>])", f"{INDEPENDENT}, seq = [$<host>]"
        ),
        {
            "Remove `seq` for host": "{independent = [$<none>]}",
            "Remove `gang` for host": "acc.loop gang control",
        },
    ),
    (
        on_main("worker", "seq independent([$<host>])"),
        {
            "Replace `seq` with `independent`": "} independent([$<host>, $<none>])",
            "Remove `worker`": "acc.loop control",
        },
    ),
    (
        generic_loop(f", gang = [$<none>], {SEQ}"),
        {
            "Replace `seq` with `independent`": "gang = [$<none>], independent = [$<none>]}",
            "Remove `gang`": "unstructured, seq",
        },
    ),
    (
        loop_example("gang", ""),
        {"Make the loop `independent`": INDEPENDENT, "Make the loop `auto`": "auto_ = [$<none>]"},
    ),
    (
        on_main("gang", ""),
        {"Make the loop `independent`": "} independent", "Make the loop `auto`": "} auto_"},
    ),
    (
        generic_loop(", seq = [$<host>]"),
        {
            "Make the loop `independent`": f"{INDEPENDENT}}}>",
            "Make the loop `seq`": "seq = [$<host>, $<none>]",
            "Make the loop `auto`": "auto_ = [$<none>]}>",
        },
    ),
    (
        loop_example("", f"{INDEPENDENT}, {SEQ}"),
        {"Remove `seq`": f"{{{INDEPENDENT}}}", "Remove `independent`": f"{{{SEQ}}}"},
    ),
    (
        loop_example("", "seq = [$<none>, $<none>]"),
        {"!Remove the second `seq` for `none`": f"{{{SEQ}}}"},
    ),
    (
        loop_example("gang([$<host>, $<radeon>, $<host>])", INDEPENDENT),
        {"!Remove the second `gang` for `host`": "gang([$<host>, $<radeon>])"},
    ),
    (
        "%2 = arith.constant 2 : i32\n" + loop_example("vector(%1 : i32, %2 : i32)", INDEPENDENT),
        {"Remove the second `vector` for `none`": "vector(%1 : i32) control"},
    ),
    (
        loop_example("", f"{SEQ}, collapse = [1, 1], collapseDeviceType = [$<none>, $<none>]"),
        {"!Remove the second `collapse` for `none`": "[1], collapseDeviceType = [$<none>]}"},
    ),
    (routine_example("gang seq"), {"Remove `seq`": ") gang\n", "Remove `gang`": ") seq\n"}),
    (
        "acc.serial {\n  %0 = arith.constant 1 : i32 // one\n}\n",
        {"!End the block with `acc.yield`": "// one\n  acc.yield\n}"},
    ),
    (
        "acc.kernels {\r\n\t%0 = arith.constant 1 : i32\r\n}",
        {"!End the block with `acc.terminator`": "i32\r\n\tacc.terminator\r\n}"},
    ),
    ("func.func @f(%n: i32) {\n}\n", {"!End the block with `func.return`": "{\n  return\n}"}),
    ("func.func @f(%n: i32) -> i32 {\n}\n", {}),
    ("acc.kernels {\n  acc.yield\n}\n", {"!Change to `acc.terminator`": "  acc.terminator\n"}),
    (
        OPAQUE.format(COPYIN.format("varType(f64) ") + COPYOUT.format("")),
        {"!Write `varType(f64)`": "to varPtr(%p : !llvm.ptr) varType(f64)"},
    ),
    (OPAQUE.format(COPYIN.format("")), {"Write `varType(i8)`, as a start": "varType(i8) ->"}),
    (
        "%a = memref.alloc() : memref<f32>\n"
        "%d = acc.present varPtr(%a : memref<f32>) varType(memref<f32>) -> memref<f32>\n",
        {"!Write `varType(f32)`": "varType(f32)"},
    ),
    ("acc.paralel {\n}\n", {"!Change to `acc.parallel`": "acc.parallel {"}),
    ("acc.kernals {\n}\n", {"!Change to `acc.kernels`": "acc.kernels {"}),
    ("acc.parallel_op {\n}\n", {"Change to `acc.parallel`": "acc.parallel {"}),
]


def results(text):
    (error,) = errors(text)
    return {"!" * fix.is_only_answer + fix.title: applied(text, fix) for fix in error.fixes}


@pytest.mark.parametrize(("text", "expected"), CASES, ids=range(len(CASES)))
def test_fixes(text, expected):
    found = results(text)
    assert list(found) == list(expected)
    for title, fixed in found.items():
        assert expected[title].replace("$", "#acc.device_type") in fixed
        assert summary(errors(fixed)) == []


@pytest.mark.needs("mlir-opt-22")
def test_llvm_accepts_the_results():
    fixed = [one for text, _ in CASES if "selfAttr" not in text for one in results(text).values()]
    verdict = opt("\n// -----\n".join(fixed), "--split-input-file")
    assert verdict.accepted, verdict.errors


@pytest.mark.needs("corpus")
def test_no_fix_of_upstreams_mistakes_adds_an_error():
    outcomes = []
    for text in sections((CORPUS / "llvm-22" / "invalid.mlir").read_text()):
        found = errors(text)
        before = Counter(one.rule.code for one in found)
        for fix in (fix for one in found for fix in one.fixes):
            after = errors(applied(text, fix))
            outcomes.append((fix.title, Counter(one.rule.code for one in after) - before))
    assert len(outcomes) > 20
    assert [outcome for outcome in outcomes if outcome[1]] == []
