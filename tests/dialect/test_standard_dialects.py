"""The rows of the standard dialects, and names that no row has, against LLVM."""

import subprocess
import sys
from pathlib import Path

import pytest

from acc_lsp.dialect import types
from tests.dialect.batches import disagreements
from tests.support.fixtures import applied, diagnostics, errors
from tests.support.llvm import MLIR_OPT_23, opt

BODIES = Path(__file__).with_name("standard_cases.txt").read_text().splitlines()
AROUND = """memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func private @callee(i32) -> i32
func.func @f(%c: i1, %i: i32, %l: i64, %n: index, %f: f32, %v: vector<4xi32>,
             %m: memref<8xf32>, %w: memref<4x4xf32>) {{
{}
return
}}
"""
TOOLS = [
    pytest.param("mlir-opt-22", marks=pytest.mark.needs("mlir-opt-22")),
    pytest.param(MLIR_OPT_23, marks=pytest.mark.needs("corpus", "node"), id="23"),
]


@pytest.mark.parametrize("tool", TOOLS)
def test_verdicts_and_words_are_llvms(tool):
    texts = [AROUND.format(body.replace("; ", "\n")) for body in BODIES]
    assert disagreements(texts, tool) == []


VALID = [
    "%0 = index.sizeof {\n  llvm.noinline\n}\n",
    "%0 = arith.constant true\nscf.if %0 {\n} else {\n} {\n  llvm.noinline\n}\n",
    "emitc.func @f() {\n  return\n}\n",
    "emitc.func @f(%a: i32) -> i32 {\n  %0 = call @f(%a) : (i32) -> i32\n  return %0 : i32\n}\n",
    "func.func @f() {\n  call @f() {\n    llvm.noinline\n  } : () -> ()\n  return\n}\n",
    "%0 = arith.constant 1 : index\n%1 = acc.bounds extent(%0 : index) {\n  a.b\n}\n",
    "".join(f"#a{number} = {number}\n" for number in range(100))
    + '#n = "f"\n"func.func"() <{function_type = () -> (), sym_name = #n, '
    'sym_visibility = "private"}>'
    " ({}) : () -> ()\nfunc.call @f() : () -> ()\n",
    'memref.global @g : memref<f32> {sym_name = "h"}\n%0 = memref.get_global @h : memref<f32>\n',
    'acc.routine @r func(@r) seq attributes {sym_name = "q"}\nfunc.func private @r()\n',
    "func.func private @f() attributes {no_inline = 3, arg_attrs = 3}\n",
    "func.func @f(%a: memref<04xi032>) -> memref<4xi32> {\n  return %a : memref<4xi32>\n}\n",
    "func.func @f(%a: memref<f32>) {\n"
    "  %0 = acc.copyin varPtr(%a : memref<f32>) -> memref<f32> {synthetic = 3}\n  return\n}\n",
]


@pytest.mark.parametrize("text", VALID)
def test_odd_but_valid_text_draws_no_error(text):
    assert errors(text, "22") == []


@pytest.mark.needs("mlir-opt-22")
def test_llvm_accepts_that_text():
    assert [text for text in VALID if not opt(text).accepted] == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("func.func @f() {\n  %1 = test.foo 1 : i32\n  retrun\n}\n", "unknown-name"),
        ("func.func @f(%n: i32) {\n  vector.print %n : i32\n}\n", "missing-terminator"),
        (
            "func.func @f() {\nacc.serial {\ncall @f() : () -> ()\nacc.yield\n}\nreturn\n}\n",
            "unknown-name",
        ),
    ],
)
def test_mistakes_beside_ops_without_a_row(text, code):
    assert [found.rule.code for found in errors(text)] == [code]


@pytest.mark.parametrize(
    ("name", "release", "codes"),
    [
        ("arith.cnstant", "auto", ["unknown-name"]),
        ("arith.brand_new", "auto", []),
        ("arith.brand_new", "main", []),
        ("arith.brand_new", "22", ["not-in-release"]),
        ("acc.something_else", "auto", []),
        ("ac.init", "auto", ["misspelt-dialect"]),
        ("cir.call", "auto", []),
        ("mine.init", "22", []),
    ],
)
def test_an_unknown_op(name, release, codes):
    assert [found.rule.code for found in diagnostics(f"{name}\n", release)] == codes


def test_a_bare_list_of_devices_moves_to_the_dictionary():
    text = "acc.serial wait([#acc.device_type<nvidia>]) {\n  acc.yield\n}\n"
    assert diagnostics(text) == diagnostics(text, "main") == []
    (hint,) = diagnostics(text, "23")
    mended = "acc.serial {\n  acc.yield\n} attributes {waitOnly = [#acc.device_type<nvidia>]}\n"
    assert applied(text, hint.fixes[0]) == mended


@pytest.mark.parametrize(
    ("left", "right", "differ"),
    [
        ("memref<4 x ? x f32, 0>", "memref<4x?xf32>", False),
        ("memref<4xf32, strided<[1], offset: 0>>", "memref<4xf32, strided<[1]>>", False),
        ("memref<4xf32, strided<[1]>>", "memref<4xf32>", True),
        ("memref<4xf32, affine_map<(d0) -> (d0)>>", "memref<4xf32>", False),
        ("memref<4x4xf32, affine_map<(d0, d1) -> (d1, d0)>>", "memref<4x4xf32>", True),
        ("memref<4xf32, #map>", "memref<4xf32>", False),
        ("memref<4x!alias>", "memref<4xf32>", False),
        ("!acc<declare_token>", "!acc.declare_token", False),
        ("!mine.a<1>", "!mine.a<2>", False),
        ("!mine.a", "!mine.b", True),
    ],
)
def test_types_differ_only_where_that_is_certain(left, right, differ):
    assert types.differ(left, right) == types.differ(right, left) == differ


def test_a_check_loads_only_the_tables_that_its_file_uses():
    script = (
        "import sys; from tests.support.fixtures import errors;"
        "errors('%0 = arith.constant 1 : i32');"
        "print(*sorted(n for n in sys.modules if '.tables.' in n or n == 'xdsl'))"
    )
    root = Path(__file__).parents[2]
    environment = {"PYTHONPATH": f"{root}:{root / 'server'}"}
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=environment, check=True
    )
    loaded = {name.removeprefix("acc_lsp.dialect.tables.") for name in done.stdout.split()}
    assert {name.partition(".")[0] for name in loaded} - {"acc"} == {"arith"}
