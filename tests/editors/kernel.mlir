acc.routine @scale_routine func(@scale) vector
func.func private @scale(f32) -> f32
    attributes {acc.routine_info = #acc.routine_info<[@scale_routine]>}

func.func @scale_device(%x: f32) -> f32 attributes {acc.specialized_routine =
    #acc.specialized_routine<@scale_routine, <vector>, "scale">} {
  return %x : f32
}

func.func private @clamp(f32) -> f32

func.func @apply(%a: memref<64xf32>, %first: index, %count: index, %one: index) {
  %da = acc.present varPtr(%a : memref<64xf32>) -> memref<64xf32> {name = "a"}
  acc.parallel dataOperands(%da : memref<64xf32>) {
    acc.loop gang control(%i : index) = (%first : index) to (%count : index) step (%one : index) {
      %old = memref.load %da[%i] : memref<64xf32>
      %new = func.call @clamp(%old) : (f32) -> f32
      memref.store %new, %da[%i] : memref<64xf32>
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.yield
  }
  acc.delete accPtr(%da : memref<64xf32>) {dataClause = #acc<data_clause acc_present>, name = "a"}
  return
}
