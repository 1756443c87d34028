"""One mistake gives one error, where the mistake is, and the rest is still checked."""

import pytest

from tests.support.corpus import SAXPY
from tests.support.fixtures import assert_marked, errors

LATER_FAULT = "func.func @later() {\n  acc.init if(%nowhere)\n  return\n}\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("acc.parallel", "acc.paralel", "did you mean `acc.parallel`?"),
        ("acc.parallel", "acc.parallel num_gang({%one : index})", "did you mean `num_gangs`?"),
        ("gang vector", "gang vectr", "did you mean `vector`?"),
        ("gang vector", "gang({num=%one : index, ) vector", "new value expected after comma"),
        ("(%one : index) {", "(%one : index)", "expected '{' to begin a region"),
        ("    } attributes", "     attributes", "attributes"),
        ("attributes {independent", "attributes independent", "expected '{' in attribute"),
        ('name = "y"}', 'name = "y}', "expected '\"' in string literal"),
        ("%xi = memref.load", "%xi = memref.load}", "expected"),
        ("%xi = memref.load", "%xi memref.load", "expected '=' after SSA name"),
        ("      %new =", "      %half\n      %new =", "expected '=' after SSA name"),
        ("      %new =", "      %half =\n      %new =", "expected operation name"),
        ("      %new =", "      %half = arith.addf %xi,\n      %new =", "expected SSA operand"),
        ("      %new =", "      acc.kernels {\n      %new =", "expected '}' to close the region"),
        ("      %new =", "      }\n      %new =", "expected operation name"),
        ("%dx[%i] : memref<1024xf32>", "%dx[%i] : memref<1024xf32", "expected ',' or '>'"),
        ("%a: f32, %x: memref", '%a: f32, "%x: memref', "in string literal"),
    ],
)
def test_one_mistake_gives_one_error(old, new, message):
    text = SAXPY.replace(old, new, 1) + LATER_FAULT
    mistake, later = errors(text)
    assert message in mistake.message
    assert mistake.range.start.line == SAXPY[: SAXPY.index(old)].count("\n")
    assert later.rule.code == "undefined-value"


def test_independent_errors_are_all_reported():
    assert_marked("""
        func.func @f(%n: i32) {
          acc.paralel {
        //^^^^^^^^^^^ unknown-name
            acc.init device_num(%m : i32)
            //                  ^^ undefined-value
            acc.yield
          }
          acc.init device_num(%n : i64)
          //                  ^^ value-type-mismatch
          func.call @f() : () -> ()
          //        ^^ call-mismatch: incorrect number of operands
          return
        }
        func.func private @f()
        //                ^^ duplicate-symbol
        """)


def test_of_two_misplaced_aliases_the_later_is_the_repeat():
    text = "module {\n\n\n#a = 1\n}\nmodule {\n#a = 2\n}\n"
    repeats = [one for one in errors(text) if one.rule.code == "redefined-alias"]
    assert [one.range.start.line for one in repeats] == [6]
