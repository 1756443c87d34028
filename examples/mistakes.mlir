// Three independent mistakes. mlir-opt stops at the first.
func.func @fill(%a: memref<64xf32>, %value: f32) {
  %first = arith.constant 0 : index
  %count = arith.constant 64 : index
  %one = arith.constant 1 : index
  acc.parallel num_gang({%count : index}) {
    acc.loop gang control(%i : index) = (%first : index) to (%count : index) step (%one : index) {
      memref.store %valeu, %a[%i] : memref<64xf32>
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.yield
  }
  return
}
