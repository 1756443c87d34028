// RUN: mlir-opt %s -split-input-file -cse | FileCheck %s

// CHECK-LABEL: func.func @passes
// CHECK-NEXT: %[[ONE:.*]] = arith.constant 1
// CHECK-NEXT: arith.addi %[[ONE]], %[[ONE]]
func.func @passes() -> i32 {
  %one = arith.constant 1 : i32
  %again = arith.constant 1 : i32
  %sum = arith.addi %one, %again : i32 // keep me
  return %sum : i32
}

// -----

// CHECK-LABEL: func.func @fails
// CHECK-NEXT: arith.constant 3
func.func @fails() -> i32 {
  %two = arith.constant 2 : i32
  return %two : i32
}
