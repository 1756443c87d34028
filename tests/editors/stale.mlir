func.func private @"<i>clamp</i>"(f32) -> f32

func.func @fill(%x: f32) -> f32 {
  %a = memref.alloca() : memref<f32>
  memref.store %x, %a[] : memref<f32>
  %da = acc.copyin varPtr(%a : memref<f32>) -> memref<f32> {name = "<b>\22a\22</b>"}
  acc.serial dataOperands(%da : memref<f32>) {
    %new = func.call @"<i>clamp</i>"(%x) : (f32) -> f32
    memref.store %new, %da[] : memref<f32>
    acc.yield
  }
  acc.delete accPtr(%da : memref<f32>) {dataClause = #acc<data_clause acc_copyin>}
  %old = memref.load %a[] : memref<f32>
  return %old : f32
}
