// A parallel loop that calls a routine. There is nothing wrong with it.
acc.routine @axpy_routine func(@axpy) seq
func.func @axpy(%a: f32, %x: f32, %y: f32) -> f32
    attributes {acc.routine_info = #acc.routine_info<[@axpy_routine]>} {
  %ax = arith.mulf %a, %x : f32
  %sum = arith.addf %ax, %y : f32
  return %sum : f32
}

func.func @saxpy(%a: f32, %x: memref<1024xf32>, %y: memref<1024xf32>) {
  %first = arith.constant 0 : index
  %count = arith.constant 1024 : index
  %one = arith.constant 1 : index
  %dx = acc.copyin varPtr(%x : memref<1024xf32>) -> memref<1024xf32> {name = "x"}
  %dy = acc.copyin varPtr(%y : memref<1024xf32>) -> memref<1024xf32>
      {dataClause = #acc<data_clause acc_copy>, name = "y"}
  acc.parallel dataOperands(%dx, %dy : memref<1024xf32>, memref<1024xf32>) {
    acc.loop gang vector control(%i : index) = (%first : index) to (%count : index) step (%one : index) {
      %xi = memref.load %dx[%i] : memref<1024xf32>
      %yi = memref.load %dy[%i] : memref<1024xf32>
      %new = func.call @axpy(%a, %xi, %yi) : (f32, f32, f32) -> f32
      memref.store %new, %dy[%i] : memref<1024xf32>
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.delete accPtr(%dx : memref<1024xf32>) {dataClause = #acc<data_clause acc_copyin>, name = "x"}
  acc.copyout accPtr(%dy : memref<1024xf32>) to varPtr(%y : memref<1024xf32>)
      {dataClause = #acc<data_clause acc_copy>, name = "y"}
  return
}
