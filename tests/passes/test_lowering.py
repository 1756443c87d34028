"""The exact text that passes write inside functions: what changes, and that nothing else does."""

# ruff: noqa: E501 - fixtures have an op a line

import pytest

from tests.passes.oracle import printed
from tests.passes.running import DECLARE, DEVICE, FALLBACK, HOST, SERIAL, run, sides
from tests.support.corpus import SEPARATOR

FIXTURES = {
    "serial-keeps-its-clauses": (
        SERIAL,
        """
         func.func @f(%c1_i32: i32, %go: i1) {
        +  %c1_i32_1 = arith.constant 1 : i32
           // CHECK: acc.parallel
        -  acc.serial   async(%c1_i32 : i32) if(%go) { // one lane
        +  acc.parallel   async(%c1_i32 : i32) if(%go) num_gangs({%c1_i32_1 : i32}) num_workers(%c1_i32_1 : i32) vector_length(%c1_i32_1 : i32) { // one lane
             acc.yield
           } attributes {defaultAttr = #acc<defaultvalue none>}
           return
         }
        """,
    ),
    "a-variable-is-hoisted-and-a-constant-declared": (
        DECLARE,
        """
         memref.global @v : memref<i32> = dense<0>
        -memref.global constant @k : memref<i32> = dense<1> // one
        +memref.global constant @k : memref<i32> = dense<1> {acc.declare = #acc.declare<dataClause = acc_copyin>} // one
         func.func @f() {
        +  %v = memref.get_global @v : memref<i32>
           acc.parallel {
        -    %v = memref.get_global @v : memref<i32>
             %k = memref.get_global @k : memref<i32>
             memref.copy   %k, %v : memref<i32> to memref<i32>
             acc.yield
           }
           return
         }
        """,
    ),
    "a-construct-gives-way-to-its-body": (
        DEVICE,
        """
         func.func @f(%a: memref<i32>, %n: i32) attributes {acc.specialized_routine = #acc.specialized_routine<@r, <seq>, "g">} {
        -  %d = acc.create varPtr(%a : memref<i32>) -> memref<i32>
        -  acc.data dataOperands(%d : memref<i32>) {
        -    // CHECK: memref.store
        -    memref.store %n,%d[] : memref<i32> // here
        -    acc.terminator
        -  }
        +  // CHECK: memref.store
        +  memref.store %n,%a[] : memref<i32> // here
           return
         }
        """,
    ),
    # LLVM 22 gets the rest wrong.
    "an-atomic-update-keeps-all-its-ops": (
        HOST,
        """
         func.func @f(%a: memref<i32>, %n: i32) {
        -  acc.atomic.update %a : memref<i32> {
        -  ^bb0(%old: i32):
        -    %less = arith.cmpi slt, %old, %n : i32
        -    %new = arith.select %less, %old, %n : i32
        -    acc.yield %new : i32
        -  }
        +  %old = memref.load %a[] : memref<i32>
        +  %less = arith.cmpi slt, %old, %n : i32
        +  %new = arith.select %less, %old, %n : i32
        +  memref.store %new, %a[] : memref<i32>
           return
         }
        """,
    ),
    "a-construct-keeps-all-its-blocks": (
        FALLBACK,
        """
         func.func @f(%a: memref<i32>, %n: i32) {
        -  acc.serial {
        +  scf.execute_region {
             cf.br ^next
           ^next:
             memref.store %n, %a[] : memref<i32>
        -    acc.yield
        +    scf.yield
           }
           return
         }
        """,
    ),
    "a-loop-that-counts-down-runs": (
        HOST,
        """
         func.func @f(%a: memref<index>, %from: index, %to: index) {
           %down = arith.constant -2 : index
        -  acc.loop control(%i : index) = (%from : index) to (%to : index) step (%down : index) {
        +  %c0 = arith.constant 0 : index
        +  %c1 = arith.constant 1 : index
        +  %gap = arith.subi %to, %from overflow<nsw> : index
        +  %span = arith.addi %gap, %down overflow<nsw> : index
        +  %trips = arith.divsi %span, %down : index
        +  scf.for %trip = %c0 to %trips step %c1 {
        +    %offset = arith.muli %trip, %down overflow<nsw> : index
        +    %i = arith.addi %offset, %from overflow<nsw> : index
             memref.store %i, %a[] : memref<index>
        -    acc.yield
        -  } attributes {inclusiveUpperbound = array<i1: true>, seq = [#acc.device_type<none>]}
        +  }
           return
         }
        """,
    ),
    "a-declare-goes-with-its-operands": (
        FALLBACK,
        """
         func.func @f(%a: memref<i32>) {
        -  %d = acc.getdeviceptr varPtr(%a : memref<i32>) -> memref<i32>
        -  acc.declare_exit dataOperands(%d : memref<i32>)
           return
         }
        """,
    ),
}


@pytest.mark.parametrize("name", FIXTURES)
def test_only_the_marked_lines_change(name):
    flag, fixture = FIXTURES[name]
    before, after = sides(fixture)
    assert run(before, flag) == after
    assert run(after, flag) == after


@pytest.mark.needs("mlir-opt-22")
def test_llvm_accepts_both_sides():
    printed(SEPARATOR.join(text for _, fixture in FIXTURES.values() for text in sides(fixture)))
