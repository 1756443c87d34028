"""A new op, a new clause and a new release each take one row in one file."""

import shutil
import subprocess
import sys

import pytest

from tests.support.corpus import ROOT

NEW_OP = """    OpSpec(
        "acc.prefetch",
        [[k.IF], "$var `:` type($var) attr-dict"],
        "Starts to move a variable to the device.",
        operands={"var": c.VARIABLE} | k.CONDITION,
        effects=Effects(reads="var"),
        releases=having(Feature.MAP_INFO),
    ),
"""
NEW_CLAUSE = """            Clause("pure", Form.FLAG, attribute="pure"),
"""
NEW_RELEASE = """    Release("24", "LLVM 24"),
"""
PREFETCH = "func.func @f(%a: TYPE) {\n  acc.prefetch %a : TYPE\n  return\n}\n"
ROUTINE = "func.func private @f()\nacc.routine @r func(@f) seq pure\n"


def insert(path, row, after):
    text = path.read_text()
    assert text.count(after) == 1
    path.write_text(text.replace(after, after + row))


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    """Runs a copy of the package that has the three rows."""
    folder = tmp_path_factory.mktemp("extended")
    dialect = shutil.copytree(ROOT / "server" / "acc_lsp", folder / "acc_lsp") / "dialect"
    (ops,) = (
        one
        for one in dialect.rglob("*.py")
        if "\n_OPS: Final = [\n" in one.read_text() and "acc.routine" in one.read_text()
    )
    insert(ops, NEW_OP, "\n_OPS: Final = [\n")
    insert(ops, NEW_CLAUSE, 'Clause("nohost", Form.FLAG, attribute="nohost"),\n')
    insert(dialect / "releases.py", NEW_RELEASE, 'Release("23", "LLVM 23"),\n')

    def run(text, release):
        command = [
            sys.executable,
            "-m",
            "acc_lsp",
            "check",
            "--llvm",
            release,
            "--select=error",
            "-",
        ]
        done = subprocess.run(command, input=text, capture_output=True, text=True, cwd=folder)
        return done.returncode, done.stdout

    return run


def test_a_new_op_is_read_and_checked_in_the_releases_that_have_it(check):
    text = PREFETCH.replace("TYPE", "memref<f32>")
    assert check(text, "main")[0] == 0
    assert "custom op 'acc.prefetch' is unknown (under LLVM 24)" in check(text, "24")[1]
    assert "operand #0 must be any pointer" in check(PREFETCH.replace("TYPE", "i32"), "main")[1]


def test_a_new_clause_is_read_and_suggested(check):
    assert check(ROUTINE, "22")[0] == 0
    assert "did you mean `pure`?" in check(ROUTINE.replace("pure", "pur"), "22")[1]
