"""flang's dialects go on growing after the release that their tables are held against."""

import pytest

from tests.support.fixtures import errors

FUNCTION = "func.func @f(%p: !fir.ref<i32>, %v: i32) {\n  OP\n  return\n}\n"


def codes(op, release):
    return [one.rule.code for one in errors(FUNCTION.replace("OP", op), release)]


@pytest.mark.parametrize(
    "op",
    [
        "%0 = fir.load %p streaming : !fir.ref<i32>",
        "fir.store %v to %p scope(%v) ordering<strict> : !fir.ref<i32>",
        "%0 = fir.alloca i32 padded(4)",
        '%0 = fir.declare %p fresh("x") {uniq_name = "a"} : (!fir.ref<i32>) -> !fir.ref<i32>',
    ],
)
def test_a_clause_that_we_have_never_seen_is_an_error_only_for_22(op):
    assert [codes(op, release) for release in ("auto", "23", "main")] == [[], [], []]
    assert codes(op, "22") == ["not-in-release"]


@pytest.mark.parametrize(
    "op",
    [
        "fir.store %v into %p : !fir.ref<i32>",
        "fir.call @f(%p, %v) fastmth<contract> : (!fir.ref<i32>, i32) -> ()",
        "fir.store %v to to %p : !fir.ref<i32>",
        "%0 = fir.load %p streaming : !fir.ref<i32> i32",
        "%0 = arith.addi %v, %v streaming : i32",
    ],
)
def test_a_mistake_stays_one(op):
    assert codes(op, "auto") == codes(op, "main") != []
