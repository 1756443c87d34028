"""A comment may stand wherever space may, also within a builtin type or attribute."""

import pytest

from tests.support.fixtures import errors
from tests.support.llvm import opt

TEXTS = [
    "memref.global @g : memref<2xi32> = dense<[1, // n > 0\n 2]>\n",
    "#s = affine_set<(d0) : (d0 >= 0, // x > 0\n  d0 <= 4)>\n",
    'func.func private @f(tuple<i32, // an odd " and a <\n f32>)\n',
    'func.func private @f() attributes {t.a = dense<"a//b"> : tensor<1x!t.s>, t.b = #t.u<a//b>}\n',
]


@pytest.mark.parametrize("text", TEXTS)
def test_no_error(text):
    assert errors(text) == []


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("text", TEXTS)
def test_llvm_agrees(text):
    assert opt(text, "--allow-unregistered-dialect").accepted
