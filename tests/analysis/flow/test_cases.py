"""Programs that LLVM accepts and that give wrong results, and the same programs corrected."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.analysis.flow.support import found, warnings
from tests.support.fixtures import applied, diagnostics
from tests.support.llvm import FORMS, opt

CASES = Path(__file__).parent / "cases"

# The rule, the variable, its line in the source, and the replacements that correct the program.
FAULTS = {
    "freed-while-mapped": (
        *("freed-while-mapped", "tmp", 7),
        {"  deallocate(tmp)\n": "", "end subroutine": "deallocate(tmp)\nend subroutine"},
    ),
    "lost-write": ("stale-read", "q", 11, {"copyin(q)": "copy(q)"}),
    "no-reduction": ("loop-race", "s", 9, {"copy(s)": "reduction(+:s)"}),
    "no-wait": ("missing-wait", "z", 11, {"  !$acc exit": "!$acc wait(4)\n!$acc exit"}),
    "shared-scratch": ("loop-race", "hold", 8, {"create(hold)": "private(hold)"}),
    "skipped-copyout": (
        *("skipped-copyout", "y", 10),
        {"copyout(y)\n  !$acc exit data delete(y)": "delete(y)\n!$acc exit data copyout(y)"},
    ),
    "stale-copy": ("stale-read", "c", 10, {"c = 0.5\n": "c = 0.5\n!$acc update device(c)\n"}),
}
CORRECTED_MAIN = {
    "scale = 2.0 ": "scale = 2.0\n!$acc update device(scale) ",
    "create(w) ": "copyin(w, g%v) ",
    "present(g, g%v)": "present(g, g%v) reduction(+:s) reduction(max:last)",
    "last = tmp(i) ": "last = max(last, tmp(i)) ",
    "  print *, r(1)": "!$acc update self(r)\nprint *, r(1)",
    "copyin(q) present(z)": "copyout(q) copyin(z)",
    "loop vector": "loop seq",
    "delete(r) ": "delete(r, w) ",
}


def corrected(source, replacements):
    for old, new in replacements.items():
        assert old in source
        source = source.replace(old, new)
    return source


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_is_found(flang, name, form):
    code, variable, line, _ = FAULTS[name]
    text = flang(CASES / f"{name}.f90", form)
    assert found(text) == [(code, variable)]
    (warning,) = warnings(text)
    assert warning.related
    assert warning.message.endswith(f"({name}.f90:{line})") == (form == "debug")


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("name", FAULTS)
def test_each_corrected_program_is_clean(compiled, name):
    source = corrected((CASES / f"{name}.f90").read_text(), FAULTS[name][-1])
    assert warnings(compiled(source)) == []


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("form", ["hlfir", "generic", "debug"])
@pytest.mark.parametrize("name", ["lost-write", "no-wait", "skipped-copyout", "stale-copy"])
def test_a_fix_mends_the_fault(flang, name, form):
    text = flang(CASES / f"{name}.f90", form)
    ((fix,),) = [one.fixes for one in warnings(text)]
    assert fix.is_only_answer
    assert not fix.is_safe
    fixed = applied(text, fix)
    assert warnings(fixed) == []
    assert opt(fixed, tool="fir-opt-22").accepted


def two_files():
    return [(CASES / "two-files" / f"{name}.f90").read_text() for name in ("grid", "main")]


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("form", ["hlfir", "fir"])
def test_a_program_with_many_faults(compiled, form):
    text = compiled("".join(two_files()), form)
    assert sorted(one for one in found(text) if one[0] != "call-level") == [
        ("freed-while-mapped", "w"),
        ("loop-race", "s"),
        ("loop-race", "z"),
        ("lost-private-write", "last"),
        ("lost-private-write", "s"),
        ("not-present", "g%v"),
        ("not-present", "z"),
        ("skipped-copyout", "r"),
        ("stale-read", "q"),
        ("stale-read", "scale"),
        ("undeclared-global", "bias"),
        ("uninitialized-read", "w"),
    ]


@pytest.mark.needs("flang-22")
def test_that_program_corrected(compiled):
    grid, main = two_files()
    grid = corrected(grid, {"bias(4)\n": "bias(4)\n!$acc declare copyin(bias)\n"})
    assert warnings(compiled(grid + corrected(main, CORRECTED_MAIN))) == []


def test_each_restriction_is_found():
    sections = (CASES / "openacc-rules.mlir").read_text().split("// -----")
    assert [[one.rule.code for one in warnings(text)] for text in sections] == [
        *[["gang-reduction"]] * 2,
        ["reduction-operator"],
        *[["kernels-size"]] * 2,
        ["reduction-operator"],
        *[["too-few-loops"]] * 2,
    ]


def test_the_restrictions_corrected():
    replacements = {
        "{%n : i32, %n : i32}": "{%n : i32}",
        "acc.loop gang reduction": "acc.loop worker reduction",
        "recipe(@mul)": "recipe(@add)",
        "gang({num=%n : i32})": "gang",
        "<iand>": "<max>",
        "collapse = [2]": "collapse = [1]",
    }
    assert warnings(corrected((CASES / "openacc-rules.mlir").read_text(), replacements)) == []


def loop_nest(directive, depth):
    loops = "".join(f"do i{level} = 1, n\n" for level in range(depth))
    return f"subroutine s(a, n)\n!$acc {directive}\n{loops}a = 0\n" + "end do\n" * depth + "end\n"


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("clause", ["collapse(2)", "tile(4, 4)"])
def test_flang_needs_as_many_loops_as_a_clause_counts(compiled, clause):
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        compiled(loop_nest(f"parallel loop private(a) {clause}", 1))
    # For `collapse`, flang stops at an internal check of the nest's depth.
    assert re.search(r"followed by 2 tightly-nested loops|level == 0", refusal.value.stderr)


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("clause", ["collapse(2)", "tile(4, 4)"])
def test_a_nest_that_is_deep_enough_is_clean(compiled, clause):
    assert warnings(compiled(loop_nest(f"parallel loop private(a) {clause}", 2))) == []


# clang 22 rejects each of the faults, and flang 22 none.
@pytest.mark.needs("flang-22")
@pytest.mark.parametrize(
    ("clauses", "is_fault"),
    [
        ("num_gangs(n) gang(num: n)", True),
        ("num_workers(n) worker(n)", True),
        ("vector_length(32) vector(32)", True),
        ("num_gangs(n, n)", True),
        ("num_gangs(n) gang(static: n)", False),
        ("num_gangs(n) worker(n)", False),
    ],
)
def test_the_sizes_of_kernels_in_what_flang_prints(compiled, clauses, is_fault):
    text = compiled(loop_nest(f"kernels loop private(a) {clauses}", 1))
    assert [one.rule.code for one in warnings(text)] == ["kernels-size"] * is_fault


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("form", FORMS)
def test_right_programs_near_a_fault(flang, form):
    assert [one.message for one in warnings(flang(CASES / "right.f90", form))] == []


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("stage", ["hlfir", "fir"])
def test_each_kind_of_fault(flang, stage):
    path = CASES / "wrong.f90"
    lines = enumerate(path.read_text().split("\n"), 1)
    marked = [
        (number, mark[1]) for number, line in lines if (mark := re.search(r". ! (\S+)$", line))
    ]
    text = flang(path, stage, "-mmlir", "--mlir-print-debuginfo")
    assert marked == sorted(
        (int(re.search(r"wrong\.f90:(\d+)\)$", one.message)[1]), one.rule.code)
        for one in diagnostics(text)
        if one.rule.code != "needs-routine"
    )
