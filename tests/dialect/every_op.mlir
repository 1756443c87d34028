// Each acc op of LLVM 22, with each of its clauses. Every section is valid.
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {dataClause = #acc<data_clause acc_copy>, name = "a"}
  acc.parallel dataOperands(%d : memref<8xf32>) async(%n : i32) num_gangs({%n : i32, %k : index}, {%n : i32} [#acc.device_type<nvidia>]) num_workers(%n : i32 [#acc.device_type<radeon>]) vector_length(%k : index) wait({devnum: %n : i32, %k : index}) self(%c) if(%c) {
    acc.yield
  } attributes {defaultAttr = #acc<defaultvalue present>}
  acc.copyout accPtr(%d : memref<8xf32>) to varPtr(%a : memref<8xf32>) {dataClause = #acc<data_clause acc_copy>}
  return
}
// -----
acc.private.recipe @own : memref<8xf32> init {
^bb0(%original: memref<8xf32>):
  acc.yield %original : memref<8xf32>
} destroy {
^bb0(%original: memref<8xf32>):
  acc.terminator
}
acc.firstprivate.recipe @first : memref<8xf32> init {
^bb0(%original: memref<8xf32>):
  acc.yield %original : memref<8xf32>
} copy {
^bb0(%from: memref<8xf32>, %to: memref<8xf32>):
  acc.terminator
}
acc.reduction.recipe @sum : memref<8xf32> reduction_operator <add> init {
^bb0(%original: memref<8xf32>):
  acc.yield %original : memref<8xf32>
} combiner {
^bb0(%left: memref<8xf32>, %right: memref<8xf32>):
  acc.yield %left : memref<8xf32>
}
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %o = acc.private varPtr(%a : memref<8xf32>) recipe(@own) -> memref<8xf32>
  %f = acc.firstprivate varPtr(%b : memref<8xf32>) recipe(@first) -> memref<8xf32>
  %r = acc.reduction varPtr(%a : memref<8xf32>) recipe(@sum) -> memref<8xf32>
  acc.serial combined(loop) async wait private(%o : memref<8xf32>) firstprivate(%f : memref<8xf32>) reduction(%r : memref<8xf32>) {
    acc.loop combined(serial) private(%o : memref<8xf32>) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      acc.yield
    } attributes {seq = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>}
    acc.yield
  } attributes {selfAttr}
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %h = acc.cache varPtr(%a : memref<8xf32>) -> memref<8xf32> {modifiers = #acc<data_clause_modifier readonly>}
  acc.kernels async(%n : i32 [#acc.device_type<nvidia>]) wait([#acc.device_type<host>], {%n : i32} [#acc.device_type<nvidia>]) {
    acc.loop gang([#acc.device_type<radeon>], {num=%n : i32, static=%k : index} [#acc.device_type<nvidia>]) worker(%n : i32) vector([#acc.device_type<radeon>], %n : i32 [#acc.device_type<nvidia>]) tile({%n : i32, %n : i32}) cache(%h : memref<8xf32>) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      acc.yield
    } attributes {auto_ = [#acc.device_type<none>], seq = [#acc.device_type<host>], collapse = [1], collapseDeviceType = [#acc.device_type<none>]}
    acc.terminator
  }
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  acc.loop gang worker {
    scf.for %j = %k to %k step %k {
    }
    acc.yield
  } attributes {independent = [#acc.device_type<none>]}
  %sum = acc.loop gang({dim=%n : i32}) {
    acc.yield %n : i32
  } (i32) attributes {independent = [#acc.device_type<none>], unstructured}
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %s = acc.bounds lowerbound(%k : index) upperbound(%n : i32) extent(%k : index) stride(%k : index) startIdx(%k : index) {strideInBytes = true}
  %lowerbound = acc.get_lowerbound %s : (!acc.data_bounds_ty) -> index
  %upperbound = acc.get_upperbound %s : (!acc.data_bounds_ty) -> index
  %stride = acc.get_stride %s : (!acc.data_bounds_ty) -> index
  %extent = acc.get_extent %s : (!acc.data_bounds_ty) -> index
  %d = acc.create varPtr(%a : memref<8xf32>) varType(tensor<8xf32>) varPtrPtr(%p : !llvm.ptr) bounds(%s) async(%n : i32) -> memref<8xf32> {modifiers = #acc<data_clause_modifier zero,capture>, implicit = true}
  acc.data if(%c) async dataOperands(%d : memref<8xf32>) wait({%n : i32}) {
    acc.terminator
  }
  acc.delete accPtr(%d : memref<8xf32>) bounds(%s) async {dataClause = #acc<data_clause acc_create>}
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %t = acc.attach varPtr(%a : memref<8xf32>) -> memref<8xf32> {structured = false}
  acc.enter_data if(%c) async(%n : i32) wait_devnum(%n : i32) wait(%n, %k : i32, index) dataOperands(%t : memref<8xf32>)
  %g = acc.getdeviceptr varPtr(%a : memref<8xf32>) -> memref<8xf32>
  acc.exit_data async wait dataOperands(%g : memref<8xf32>) attributes {finalize}
  acc.detach accPtr(%g : memref<8xf32>)
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %u = acc.update_device varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %g = acc.getdeviceptr varPtr(%b : memref<8xf32>) -> memref<8xf32>
  acc.update if(%c) async(%n : i32) wait({%k : index}) dataOperands(%u, %g : memref<8xf32>, memref<8xf32>) attributes {ifPresent}
  acc.update_host accPtr(%g : memref<8xf32>) to varPtr(%b : memref<8xf32>)
  %w = acc.use_device varPtr(%a : memref<8xf32>) -> memref<8xf32>
  acc.host_data if(%c) dataOperands(%w : memref<8xf32>) {
    acc.terminator
  } attributes {ifPresent}
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %d = acc.present varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %e = acc.nocreate varPtr(%b : memref<8xf32>) -> memref<8xf32>
  %m = acc.firstprivate_map varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %q = acc.deviceptr varPtr(%p : !llvm.ptr) varType(f64) -> !llvm.ptr
  acc.kernel_environment dataOperands(%d, %e, %q : memref<8xf32>, memref<8xf32>, !llvm.ptr) async(%n : i32) wait({%n : i32}) {
    acc.wait(%n, %k : i32, index) async(%n : i32) wait_devnum(%n : i32) if(%c)
  }
  return
}
// -----
acc.global_ctor @make {
  acc.terminator
}
acc.global_dtor @free {
  acc.terminator
}
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  %r = acc.declare_device_resident varPtr(%a : memref<8xf32>) -> memref<8xf32>
  %l = acc.declare_link varPtr(%b : memref<8xf32>) -> memref<8xf32>
  %token = acc.declare_enter dataOperands(%r : memref<8xf32>)
  acc.declare dataOperands(%l : memref<8xf32>) {
    acc.terminator
  }
  acc.declare_exit token(%token) dataOperands(%r : memref<8xf32>)
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  acc.init device_num(%n : i32) if(%c) attributes {device_types = [#acc.device_type<nvidia>]}
  acc.set default_async(%n : i32) device_num(%k : index) attributes {device_type = #acc.device_type<nvidia>}
  acc.shutdown if(%c)
  return
}
// -----
func.func @f(%a: memref<8xf32>, %b: memref<8xf32>, %p: !llvm.ptr, %x: memref<i32>, %v: memref<i32>, %n: i32, %k: index, %c: i1) {
  acc.atomic.read if(%c) %v = %x : memref<i32>, memref<i32>, i32
  acc.atomic.capture if(%c) {
    acc.atomic.read %v = %x : memref<i32>, memref<i32>, i32
    acc.atomic.write %x = %n : memref<i32>, i32
  }
  acc.atomic.capture {
    acc.atomic.update %x : memref<i32> {
    ^bb0(%old: i32):
      acc.yield %old : i32
    }
    acc.atomic.read %v = %x : memref<i32>, memref<i32>, i32
  }
  return
}
// -----
acc.routine @one func(@g) bind("g_cuda" [#acc.device_type<nvidia>], @h) gang(dim: 2 : i64) nohost
acc.routine @two func(@g) worker ([#acc.device_type<nvidia>]) seq ([#acc.device_type<host>]) implicit
acc.routine @three func(@h) vector
func.func private @g() attributes {acc.routine_info = #acc.routine_info<[@one, @two]>}
func.func private @h() attributes {acc.specialized_routine = #acc.specialized_routine<@three, <vector>, "g">}
memref.global @v : memref<f32> {acc.declare = #acc.declare<dataClause = acc_create, implicit = true>, acc.declare_action = #acc.declare_action<postAlloc = @g>}
