"""Expectations that fit an error of ours, but that `mlir-opt --verify-diagnostics` may not meet."""

import pytest

from tests.cli.test_lit import llvm_verifies, verifies

EXPECT = "// expected-error@+1 {{at least one}}\n"
SET = f"{EXPECT}acc.set\n"
VERDICTS = [
    (EXPECT.replace("+1", "+2") + SET, False),
    (SET + SET, False),
    (f"func.func @f() {{\n{SET}return\n}}\nfunc.func @g() {{\n{SET}return\n}}\n", True),
    (f"{SET}func.func @f() {{\n{SET}return\n}}\n", False),
    (SET + "// expected-error@+1 {{is unknown}}\nacc.inti\n", False),
    ("".join(f"// expected-error@+1 {{{{undeclared}}}}\nacc.init if(%{v})\n" for v in "ab"), True),
    (f'{EXPECT}acc.set loc("a.f90":1:2)', False),
    (f"{EXPECT}acc.set loc(unknown)", False),
    ('// expected-error@unknown {{at least one}}\nacc.set loc("a.f90":1:2)', False),
    ('// expected-error@unknown {{at least one}}\nacc.set loc("name")', True),
    ('// expected-error@+1 {{undeclared}}\nacc.init if(%a) loc("a.f90":1:2)', True),
]


@pytest.mark.parametrize(("text", "passes"), VERDICTS)
def test_verdict(text, passes):
    assert verifies(text) == passes


@pytest.mark.needs("mlir-opt-22")
def test_the_verdicts_are_llvms():
    assert [text for text, passes in VERDICTS if llvm_verifies(text) != passes] == []
