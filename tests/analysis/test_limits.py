"""Hostile input gets an answer, under a memory cap and with no traceback."""

import json
import subprocess
import sys

import pytest

from acc_lsp.analysis.document import Document
from tests.support.lsp import ENVIRONMENT

DEEP = 20_000
MODULE = """module {
  acc.routine @r func(@f) seq
  func.func private @f() attributes {acc.routine_info = #acc.routine_info<[@r]>}
}
"""
CAPPED_CHECK = (
    "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30));"
    "from acc_lsp.__main__ import main; sys.exit(main())"
)


def doubling(sigil, first, twice):
    steps = (f"{sigil}a{n + 1} = {twice.replace('$', f'{sigil}a{n}')}\n" for n in range(200))
    return f"{sigil}a0 = {first}\n" + "".join(steps)


def call_chain():
    functions = (
        f"func.func @f{n}() {{\n  func.call @f{n + 1}() : () -> ()\n  return\n}}\n"
        for n in range(10_000)
    )
    start = "acc.serial {\n  func.call @f0() : () -> ()\n  acc.yield\n}\n"
    return start + "".join(functions) + "func.func private @f10000()\n"


# Each input, and the codes of its errors.
INPUTS = {
    "nested regions": (lambda: "acc.serial {\n" * DEEP + "acc.yield\n}\n" * DEEP, {"limit"}),
    "nested regions on a line": (lambda: '"a.b"() ({' * DEEP + "}) : () -> ()" * DEEP, {"limit"}),
    "nested types": (lambda: f"!t = {'tuple<' * DEEP}i1{'>' * DEEP}\n", {"limit"}),
    "nested function types": (lambda: f"!t = {'(' * DEEP}i1{') -> i1' * DEEP}\n", {"limit"}),
    "nested arrays": (lambda: f"#a = {'[' * DEEP}{']' * DEEP}\n", {"limit"}),
    "nested brackets": (lambda: f"a.b {'(' * DEEP}{')' * DEEP}\n", set()),
    "closing braces": (lambda: "}" * DEEP, {"syntax"}),
    "long string": (lambda: f'#a = "{"x " * 1_500_000}"\n', set()),
    "long array": (lambda: f"#a = dense<[{'1, ' * 1_000_000}1]> : tensor<1000001xi8>\n", set()),
    "long line of ops": (
        lambda: "".join(f"%{n} = arith.constant {n % 9} : i32 " for n in range(100_000)),
        set(),
    ),
    "long operand list": (
        lambda: "%0 = a.b\na.c " + ", ".join(["%0"] * 300_000) + "\n",
        set(),
    ),
    "unclosed string": (lambda: '#a = "' + "\\\\ " * 1_000_000, {"syntax"}),
    "many quotes": (lambda: '"\\' * DEEP, {"syntax"}),
    "many angles": (lambda: "a.b " + "!a.b<" * 900 + " x" * 100_000, {"syntax"}),
    "cyclic aliases": (
        lambda: "!a = !b\n!b = !a\n#c = [#c]\nfunc.func private @f(!a) attributes {x = #c}\n",
        {"undefined-alias"},
    ),
    "doubling types": (
        lambda: (
            doubling("!", "i1", "tuple<$, $>")
            + "func.func @f(%a: !a200) -> !a199 {\n  return %a : !a200\n}\n"
        ),
        set(),
    ),
    "doubling attributes": (
        lambda: doubling("#", "[]", "[$, $]") + "acc.init attributes {device_types = #a200}\n",
        set(),
    ),
    "many results": (lambda: "%a:4000000000 = a.b\na.c %a#3999999999\n", set()),
    "too many results": (lambda: "%a:4000000000 = arith.constant 1 : i32\n", {"syntax"}),
    "long number": (lambda: f"%a = arith.constant {'9' * 100_000} : f32\n", {"syntax"}),
    "control bytes": (lambda: "".join(map(chr, range(1, 128))) * 2000, {"syntax"}),
    "modules with the same names": (lambda: MODULE * 5000, set()),
    "call chain": (call_chain, set()),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory cap")
@pytest.mark.parametrize("name", INPUTS)
def test_input_is_answered(name):
    make, codes = INPUTS[name]
    done = subprocess.run(
        [sys.executable, "-c", CAPPED_CHECK, "check", "-", "--format", "json"],
        input=make().encode(),
        capture_output=True,
        env=ENVIRONMENT,
        check=False,
    )
    assert b"Traceback" not in done.stderr
    assert {one["code"] for one in json.loads(done.stdout) if one["severity"] == "error"} == codes
    assert done.returncode == bool(codes)


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_each_operand_of_a_long_list_is_placed(gap):
    document = Document("a.b " + f",{gap}".join(f"%{n}" for n in range(100_000)))
    (op,) = document.sections[0].root.ops
    found = [document.buffer.slice(op.range(use.span)) for use in op.parsed.uses]
    assert found == [f"%{n}" for n in range(100_000)]
