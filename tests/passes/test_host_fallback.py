"""Host fallback keeps a program's meaning: flang compiles the result, and it runs."""

import re
import subprocess
from pathlib import Path

import pytest

from acc_lsp.passes.base import PassError
from tests.passes.oracle import printed
from tests.passes.running import FALLBACK, run, sides, without_recipes
from tests.support.llvm import flang_outputs

PROGRAMS = (Path(__file__).parent / "host_programs.f90").read_text()
EXPECTED = dict(map(reversed, re.findall(r"! prints: (.*)\nsubroutine (\w+)", PROGRAMS)))


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("release", ["22", "23"])
def test_programs_print_what_openacc_asks_for(release, tmp_path):
    calls = "".join(f"call {name}(down)\n" for name in EXPECTED)
    source = tmp_path / "programs.f90"
    source.write_text(
        f"{PROGRAMS}\ninteger :: down\ndown = command_argument_count() - 1\n{calls}end\n"
    )
    lowered = without_recipes(run(flang_outputs(source), FALLBACK, release=release))
    (tmp_path / "host.fir").write_text(lowered)
    for arguments in ("-fc1 -emit-obj host.fir -o host.o", "host.o -o host"):
        subprocess.run(["flang-22", *arguments.split()], cwd=tmp_path, check=True)
    output = subprocess.run([tmp_path / "host"], capture_output=True, text=True, check=True).stdout
    assert dict(zip(EXPECTED, map(str.strip, output.splitlines()), strict=True)) == EXPECTED


RECIPE = """\
acc.firstprivate.recipe @own : memref<i32> init {
^bb0(%a: memref<i32>):
  %copy = memref.alloc() : memref<i32>
  acc.yield %copy : memref<i32>
} copy {
^bb0(%a: memref<i32>, %b: memref<i32>):
  memref.copy %a, %b : memref<i32> to memref<i32>
  acc.terminator
} destroy {
^bb0(%a: memref<i32>, %b: memref<i32>):
  memref.dealloc %b : memref<i32>
  acc.terminator
}
"""
STORE = "memref.store %n, %p[] : memref<i32>"
LOAD = "%v = memref.load %x[] : memref<i32>"


def on_local(inside, after):
    return f"""{RECIPE}func.func @f(%n: i32) {{
  %x = memref.alloca() : memref<i32>
  %p = acc.firstprivate varPtr(%x : memref<i32>) recipe(@own) -> memref<i32>
  acc.serial firstprivate(%p : memref<i32>) {{
    {inside}
    acc.yield
  }}
  {after}
  return
}}
"""


@pytest.mark.parametrize(
    ("inside", "after", "is_copied"),
    [
        (STORE, LOAD, True),
        (STORE, '"my.op"(%x) : (memref<i32>) -> ()', True),
        (STORE.replace("%p", "%x"), LOAD, True),
        (STORE, "", False),
        (STORE, f"{STORE.replace('%p', '%x')}\n  {LOAD}", False),
        ("%w = memref.load %p[] : memref<i32>", LOAD, False),
    ],
)
def test_a_copy_is_made_only_where_sharing_could_be_seen(inside, after, is_copied):
    assert run(on_local(inside, after), FALLBACK).count("memref.alloc()") == 1 + is_copied


@pytest.mark.needs("mlir-opt-22")
def test_the_copy_comes_from_the_recipe():
    before, after = sides("""
         func.func @f(%x: memref<i32>, %n: i32) {
        -  %p = acc.firstprivate varPtr(%x : memref<i32>) recipe(@own) -> memref<i32>
        -  acc.serial firstprivate(%p : memref<i32>) {
        -    memref.store %n, %p[] : memref<i32> // mine
        -    acc.yield
        -  }
        +  %copy = memref.alloc() : memref<i32>
        +  memref.copy %x, %copy : memref<i32> to memref<i32>
        +  memref.store %n, %copy[] : memref<i32> // mine
        +  memref.dealloc %copy : memref<i32>
           return
         }
    """)
    assert run(RECIPE + before, FALLBACK) == RECIPE + after
    printed(RECIPE + after)


@pytest.mark.needs("flang-22")
@pytest.mark.parametrize("clause", ["firstprivate(o)", ""])
def test_an_optional_argument_is_not_copied_blindly(clause, tmp_path):
    source = tmp_path / "optional.f90"
    source.write_text(
        f"subroutine s(o)\ninteger, optional :: o\n!$acc serial {clause}\n"
        "if (present(o)) o = o + 1\n!$acc end serial\nend\n"
    )
    with pytest.raises(PassError, match="optional argument"):
        run(flang_outputs(source), FALLBACK)
