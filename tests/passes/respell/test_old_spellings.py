import pytest

from tests.support.fixtures import all_fixed, applied, assert_marked, errors, summary
from tests.support.llvm import opt

NONE = "[#acc.device_type<none>]"
RANGE = "(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32)"
RECIPE = """acc.private.recipe @p : memref<f32> init {
^bb0(%original: memref<f32>):
  acc.yield %original : memref<f32>
}
"""


def function(body):
    head = "func.func @f(%a: memref<f32>, %b: memref<f32>, %n: i32, %m: i64, %p: !llvm.ptr) {"
    return f"{RECIPE}{head}\n{body}\nreturn\n}}\n"


def loop(clauses="", attributes=f"independent = {NONE}", control="control"):
    return f"acc.loop {clauses} {control}{RANGE} {{\nacc.yield\n}} attributes {{{attributes}}}"


def private(name, variable, recipe=""):
    return f"%{name} = acc.private varPtr(%{variable} : memref<f32>){recipe} -> memref<f32>\n"


def upgraded(text):
    for _ in range(5):
        found = [one for one in errors(text) if one.rule.code == "old-spelling" and one.fixes]
        if not found:
            return text
        assert found[0].fixes[0].is_only_answer
        text = applied(text, found[0].fixes[0])
    pytest.fail("the fixes do not converge")


UPGRADES = {
    "recipes": (
        private("x", "a")
        + private("y", "b")
        + "acc.parallel private(@p -> %x : memref<f32>, @p -> %y : memref<f32>) {\n}",
        private("x", "a", " recipe(@p)")
        + private("y", "b", " recipe(@p)")
        + "acc.parallel private(%x, %y : memref<f32>, memref<f32>) {\n}",
    ),
    "recipe without an entry op": (
        "acc.serial private(@p -> %a : memref<f32>) {\n}",
        private("private_a_6", "a", " recipe(@p)")
        + "acc.serial private(%private_a_6 : memref<f32>) {\n}",
    ),
    "gang": (
        loop("gang(num=%n : i32, static=%m: i64)"),
        loop("gang({num=%n : i32, static=%m: i64})"),
    ),
    "empty gang": (loop("gang()"), loop("gang")),
    "tile": (loop("tile(%n, %m : i32, i64)"), loop("tile({%n : i32, %m : i64})")),
    "control": (loop("vector", control=""), loop("vector")),
    "num_gangs and wait": (
        "acc.parallel num_gangs(%n : i32, %m : i64) wait(%n : i32) {\n}",
        "acc.parallel num_gangs({%n : i32, %m : i64}) wait({%n : i32}) {\n}",
    ),
    "seq": (loop("", "seq"), loop("", f"seq = {NONE}")),
    "auto": (loop("", "auto"), loop("", f"auto_ = {NONE}")),
    "collapse": (
        loop("", "collapse = 1 : i64, independent"),
        loop("", f"collapse = [1], collapseDeviceType = {NONE}, independent = {NONE}"),
    ),
    "several": (
        loop("gang(num=%n : i32) tile(%n : i32)", "independent", control=""),
        loop("gang({num=%n : i32}) tile({%n : i32})"),
    ),
    "varPtr": (
        "%d = acc.copyin varPtr(%p : !llvm.ptr, f32) -> !llvm.ptr",
        "%d = acc.copyin varPtr(%p : !llvm.ptr) varType(f32) -> !llvm.ptr",
    ),
    "atomic": (
        "acc.atomic.read %a = %b : memref<f32>, f32",
        "acc.atomic.read %a = %b : memref<f32>, memref<f32>, f32",
    ),
}
each_upgrade = pytest.mark.parametrize(("old", "new"), UPGRADES.values(), ids=list(UPGRADES))


@each_upgrade
def test_the_fix_writes_the_present_spelling(old, new):
    assert upgraded(function(old)) == function(new)
    assert summary(errors(function(new))) == []


@pytest.mark.needs("mlir-opt-22")
@each_upgrade
def test_llvm_22_rejects_the_old_and_accepts_the_new(old, new):
    verdict = opt(function(old))
    assert not verdict.accepted
    assert opt(function(new)).accepted
    assert any(verdict.errors[0] in one.llvm_text for one in errors(function(old)))


@pytest.mark.needs("mlir-opt-19", "mlir-opt-22")
def test_what_llvm_19_prints_is_upgraded():
    body = "\n".join([UPGRADES["recipes"][0], UPGRADES["atomic"][0]])
    printed = opt(function(body), tool="mlir-opt-19")
    assert printed.accepted
    assert opt(upgraded(printed.output)).accepted


def test_the_error_is_on_each_old_clause_and_replaces_the_syntax_error():
    assert_marked(
        """
        %n = arith.constant 4 : i32
        acc.loop gang(num=%n : i32) vector tile(%n, %n : i32, i32) {
        //       ^^^^^^^^^^^^^^^^^^ old-spelling: expected '{': `gang(num=...)` is from before
        //                                 ^^^^^^^^^^^^^^^^^^^^^^^ old-spelling: without braces
          acc.yield
        }
        """
    )


@pytest.mark.parametrize(
    "body",
    [
        loop("vektor tile(%n, %m : i32, i64)"),
        loop("tile(%n, %m : i32)"),
        loop("", f"auto, seq = {NONE}"),
        "acc.wait(%n : i32) oops",
        "acc.kernel_environment wait(%n : i32) oops {\n}",
    ],
)
def test_other_mistakes_are_not_blamed_on_age(body):
    assert "old-spelling" not in [one.rule.code for one in errors(function(body))]


@pytest.mark.parametrize(
    "body",
    [
        "acc.parallel private(@p -> %n : i32) {\n}",
        "acc.parallel private(@p -> %p : !llvm.ptr) {\n}",
        private("x", "a", " recipe(@p)") + "acc.parallel private(@q -> %x : memref<f32>) {\n}",
    ],
)
def test_no_fix_where_22_needs_more_than_the_text_says(body):
    assert [(one.rule.code, one.fixes) for one in errors(function(body))] == [("old-spelling", ())]


def test_an_upgrade_goes_ahead_when_it_uncovers_more_that_is_old():
    text = (
        "%n = arith.constant 8 : i32\n"
        "acc.loop gang(num=%n : i32) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {"
        "\n  acc.yield\n} attributes {collapse = 1, auto}\n"
    )
    assert not errors(all_fixed(text))
