"""`acc-specialize-routines`, which LLVM lacks: the names, levels and text of the copies."""

# ruff: noqa: E501 - fixtures have an op a line

import re

import pytest

from tests.passes.oracle import nameless, printed
from tests.passes.running import COPIES, DECLARE, DEVICE, LOWERING, ROUTINE, offers, run, sides
from tests.support.corpus import ROOT, SEPARATOR
from tests.support.fixtures import diagnostics

NVIDIA, STAR = "[#acc.device_type<nvidia>]", "[#acc.device_type<star>]"
LEVELS = [
    # The routine's clauses, the device type, and the copy's suffix and level.
    ("gang", "none", "gang", "gang_dim1"),
    ("gang(dim: 1 : i64)", "none", "gang", "gang_dim1"),
    ("gang(dim: 2 : i64)", "none", "gang_dim2", "gang_dim2"),
    ("gang(dim: 3 : i64)", "nvidia", "gang_dim3", "gang_dim3"),
    ("worker", "none", "worker", "worker"),
    ("vector nohost", "none", "vector", "vector"),
    ("seq", "none", "seq", "seq"),
    ("implicit", "none", "seq", "seq"),
    (f"vector({NVIDIA})", "nvidia", "vector", "vector"),
    (f"vector({NVIDIA})", "radeon", "seq", "seq"),
    (f"vector({NVIDIA})", "none", "seq", "seq"),
    (f"gang(dim: 2 : i64 {NVIDIA})", "nvidia", "gang_dim2", "gang_dim2"),
    (f"worker({STAR}) vector({NVIDIA})", "radeon", "worker", "worker"),
    (f'bind("other" {NVIDIA}) worker', "radeon", "worker", "worker"),
]
TWO_LEVELS = sides("""
     acc.routine @coarse func(@foo) gang
     acc.routine @fine func(@foo) vector
     // CHECK-LABEL: @foo
     func.func private @foo(%n: i32) -> i32 attributes {hot, acc.routine_info = #acc.routine_info<[@coarse, @fine]>} {
       // CHECK: addi
       %twice = arith.addi %n, %n : i32 // why
       return %twice : i32
     } // end
    +func.func private @foo_gang(%n: i32) -> i32 attributes {hot, acc.specialized_routine = #acc.specialized_routine<@coarse, <gang_dim1>, "foo">} {
    +  %twice = arith.addi %n, %n : i32 // why
    +  return %twice : i32
    +}
    +func.func private @foo_vector(%n: i32) -> i32 attributes {hot, acc.specialized_routine = #acc.specialized_routine<@fine, <vector>, "foo">} {
    +  %twice = arith.addi %n, %n : i32 // why
    +  return %twice : i32
    +}
""")


def program(*clauses, name="foo", body=" {\n  return\n}"):
    routines = "".join(f"acc.routine @r{n} func(@{name}) {one}\n" for n, one in enumerate(clauses))
    listed = ", ".join(f"@r{n}" for n in range(len(clauses)))
    info = f"attributes {{acc.routine_info = #acc.routine_info<[{listed}]>}}"
    return f"{routines}func.func private @{name}() {info}{body}\n"


def copies(text):
    return re.findall(r"@(\w+)\(.*specialized_routine<@(\w+), <(\w+)>", text)


def test_a_gang_and_a_vector_routine_give_two_copies():
    before, after = TWO_LEVELS
    assert run(before, COPIES) == after
    assert run(after, COPIES) == after
    assert not diagnostics(after)


def test_the_manuals_example():
    manual = (ROOT / "docs" / "passes.md").read_text(encoding="utf-8")
    before, after = sides(manual.split("```diff")[1].partition("```")[0])
    assert run(before, LOWERING) == after


@pytest.mark.parametrize(("clauses", "device", "suffix", "level"), LEVELS)
def test_levels(clauses, device, suffix, level):
    result = run(program(clauses), f"{COPIES}=device-type={device}")
    assert copies(result) == [(f"foo_{suffix}", "r0", level)]


@pytest.mark.needs("mlir-opt-22")
def test_llvm_accepts_the_copies_and_the_generic_form_gives_the_same():
    texts = [TWO_LEVELS[0], program("seq", name='"a \\22b"'), *(program(row[0]) for row in LEVELS)]
    text, flag = SEPARATOR.join(texts), f"{COPIES}=device-type=nvidia"
    generic = printed(text, "--mlir-print-op-generic")
    assert nameless(run(generic, flag)) == nameless(run(text, flag))


@pytest.mark.parametrize(
    "text",
    [
        program("seq", body=""),
        program('bind("other") seq'),
        program(f'bind("other" {NVIDIA}) seq'),
        "acc.routine @r func(@missing) seq\n",
        "memref.global @g : memref<i32>\nacc.routine @r func(@g) seq\n",
        # As acc-routine-lowering leaves it.
        "acc.routine @r func(@foo_0) seq\nfunc.func @foo_0() attributes {acc.specialized_routine"
        ' = #acc.specialized_routine<@r, <seq>, "foo">} {\n  return\n}\n',
    ],
)
def test_routines_that_get_no_copy(text):
    flag = f"{COPIES}=device-type=nvidia"
    assert run(text, flag) == text
    assert not list(offers(text, flag))


@pytest.mark.parametrize(
    "holder",
    [
        "func.func private @foo_seq()",
        "memref.global @foo_seq : memref<i32>",
        "acc.routine @dangling func(@foo_seq) seq",
        'acc.routine @bound func(@x) bind("foo_seq") seq',
    ],
)
def test_names_never_clash(holder):
    result = run(program("seq", "implicit") + holder, COPIES)
    assert copies(result) == [("foo_seq_1", "r0", "seq"), ("foo_seq_2", "r1", "seq")]


def test_an_action_on_a_routine_makes_one_copy_and_the_pass_then_skips_it():
    found = {title: result() for _, title, result in offers(TWO_LEVELS[0], COPIES)}
    assert found.pop("Specialize @foo for gang_dim1, vector") == TWO_LEVELS[1]
    assert [copies(text) for text in found.values()] == [
        [("foo_gang", "coarse", "gang_dim1")],
        [("foo_vector", "fine", "vector")],
    ]
    for text in found.values():
        assert sorted(copies(run(text, COPIES))) == copies(TWO_LEVELS[1])


def test_a_copy_goes_in_its_functions_module():
    inner = program("seq")
    result = run(f"module @a {{\n{inner}}}\nmodule @b {{\n{inner}}}\n", COPIES)
    assert [len(copies(part)) for part in result.split("module @")] == [0, 1, 1]


def test_later_passes_see_the_copy_as_device_code():
    body = """ {
      %g = memref.get_global @g : memref<i32>
      acc.wait
      func.call @leaf() : () -> ()
      return
    }"""
    others = "memref.global @g : memref<i32>\nfunc.func private @leaf()\n"
    text = run(program("seq", body=body), COPIES)
    copy_alone = others + text[text.index("func.func private @foo_seq") :]
    assert "acc.declare" in run(copy_alone, DECLARE).splitlines()[0]
    result = run(others + text, DEVICE, ROUTINE)
    assert ["acc.wait" in part for part in result.split("@foo_seq")] == [True, False]
