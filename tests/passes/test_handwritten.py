"""Passes on what people write and no printer does."""

import pytest

from tests.passes.oracle import nameless
from tests.passes.programs import plain_program
from tests.passes.running import COPIES, EVERY_PASS, FALLBACK, SERIAL, run, sides


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("flag", EVERY_PASS)
def test_type_aliases_do_not_change_the_result(flag):
    text = plain_program(3)
    aliased = "!int = i32\n!size = index\n" + text.replace(": i32", ": !int").replace(
        ": index", ": !size"
    )
    assert nameless(run(aliased, flag)) == nameless(run(text, flag))


def test_an_entry_op_gives_way_to_a_variable_that_unknown_syntax_defines():
    before, after = sides("""
         func.func @f(%a: !llvm.ptr, %x: i32) {
           omp.parallel private(@p %a -> %own : !llvm.ptr) {
        -    %d = acc.copyin varPtr(%own : !llvm.ptr) varType(i32) -> !llvm.ptr
        -    %e = acc.present varPtr(%d : !llvm.ptr) varType(i32) -> !llvm.ptr
        -    llvm.store %x, %e : i32, !llvm.ptr
        +    llvm.store %x, %own : i32, !llvm.ptr
             omp.terminator
           }
           return
         }
    """)
    assert run(before, FALLBACK) == after


def test_a_comment_outlives_the_attribute_that_legalizing_drops():
    text = "func.func @f() {\nacc.serial {\n} attributes {selfAttr, // why\n my.x}\nreturn\n}\n"
    assert "} attributes {selfAttr // why\n }\n" in run(text, SERIAL)


def test_a_copy_whose_link_is_an_alias_is_not_made_again():
    text = """
        #link = #acc.specialized_routine<@r, <seq>, "f">
        acc.routine @r func(@f) seq
        func.func @f() attributes {acc.routine_info = #acc.routine_info<[@r]>} { return }
        func.func @copy() attributes {acc.specialized_routine = #link} { return }
    """
    assert run(text, COPIES) == text
